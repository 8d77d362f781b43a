/* Each function's own cost climbs toward the roots as a piece. At a function, all that has come up
 * is divided among its callers as their calls cost, exactly. So own costs are always right, and
 * without cycles so are those of each call and each function with its callees.
 *
 * A heavy piece is split in those proportions too. Light ones go whole, scattered over the callers,
 * which keeps the stacks about as many as the calls and not as the paths. */
#include "format/call-graph/infer.h"

#include <inttypes.h>

#include "format/call-graph/cycles.h"

enum {
	DEEPEST = 1000,
	FINEST_SPLIT = 20000, /* the lightest part that is split off, as a share of the total */
	SPARE_PIECES = 100000,
	BATCH = 16,
};

__extension__ typedef unsigned __int128 product;

/* A frame, and the step below it toward the leaf. */
struct step {
	uint32_t site, callee;
};

struct piece {
	uint64_t cost;
	uint32_t top; /* in `steps` */
	uint32_t depth;
};

struct pieces {
	struct piece *items;
	size_t count, capacity;
};

struct share {
	uint64_t quota, left;
	uint32_t call;
};

struct inference {
	const struct fg_call_graph *graph;
	struct fg_call_index callers;
	bool *cut;
	uint32_t *order;

	size_t metric;
	uint64_t lightest;
	struct pieces *waiting; /* by function */
	struct pieces finished;
	size_t piece_count;
	FG_ARRAY(struct step) steps;
	FG_ARRAY(struct share) shares;
	bool failed; /* memory ran out */
};

/* Takes a piece up through a call, or starts one at a function's own cost. */
static void climb(struct inference *inference, struct piece piece, const struct fg_call *call)
{
	if (!piece.cost)
		return;
	struct pieces *pieces = &inference->finished;
	if (call->caller != FG_NONE && piece.depth++ < DEEPEST) {
		inference->failed |=
			inference->steps.count == FG_NONE ||
			!FG_PUSH(&inference->steps, (struct step){ call->site, piece.top });
		piece.top = inference->steps.count - 1;
		pieces = &inference->waiting[call->caller];
	}
	inference->failed |= !FG_PUSH(pieces, piece);
	inference->piece_count++;
}

static void give(struct inference *inference, struct piece *piece, struct share *share,
		 uint64_t cost)
{
	struct piece part = *piece;
	part.cost = FG_MIN(cost, share->left);
	piece->cost -= part.cost;
	share->left -= part.cost;
	climb(inference, part, &inference->graph->calls.items[share->call]);
}

static int by_quota(const void *left, const void *right)
{
	const struct share *a = left, *b = right;
	return a->quota != b->quota ? FG_COMPARE(b->quota, a->quota) : FG_COMPARE(a->call, b->call);
}

/* `part` in `whole` of `cost`, to the nearest. Shares round their running sum, so they add up. */
static uint64_t portion(uint64_t cost, product part, product whole)
{
	for (; whole >> 64; whole >>= 1)
		part >>= 1;
	return (cost * part + whole / 2) / whole;
}

/* Where the calls cost nothing in this metric, the first one decides, and then their number. */
static void set_quotas(struct inference *inference, uint64_t cost)
{
	const struct fg_call_graph *graph = inference->graph;
	struct share *shares = inference->shares.items;
	size_t count = inference->shares.count;
	const size_t metrics[] = { inference->metric, 0, graph->metrics.count - 1 };
	product whole = 0, so_far = 0;
	for (size_t choice = 0; !whole; choice++)
		for (size_t i = 0; i < count; i++) {
			int64_t weight =
				choice < FG_COUNT(metrics)
					? fg_call_costs(graph, shares[i].call)[metrics[choice]]
					: 1;
			whole += shares[i].quota = FG_MAX(weight, 0);
		}
	qsort(shares, count, sizeof(*shares), by_quota);
	for (uint64_t i = 0, given = 0; i < count; given += shares[i++].quota) {
		so_far += shares[i].quota;
		shares[i].quota = shares[i].left = portion(cost, so_far, whole) - given;
	}
}

static void split_heavy(struct inference *inference, struct piece *piece, uint64_t all)
{
	uint64_t whole = piece->cost, so_far = 0;
	for (size_t i = 0; i < inference->shares.count; i++) {
		struct share *share = &inference->shares.items[i];
		if ((product)whole * share->quota < (product)inference->lightest * all)
			return;
		so_far += share->quota;
		give(inference, piece, share, portion(whole, so_far, all) - (whole - piece->cost));
	}
}

/* A stride that visits all of `count` places, with neighbours far apart in time. Pieces from one
 * callee lie together, and must not all go to one caller. */
static size_t scattering_stride(size_t count)
{
	const double golden_section = 0.618;
	for (size_t stride = (size_t)((double)count * golden_section) + 1;; stride++) {
		size_t divisor = count;
		for (size_t other = stride, rest; other; other = rest) {
			rest = divisor % other;
			divisor = other;
		}
		if (divisor == 1)
			return stride;
	}
}

static void divide(struct inference *inference, struct pieces *pieces)
{
	uint64_t all = 0;
	for (size_t i = 0; i < pieces->count; i++)
		all += pieces->items[i].cost;
	set_quotas(inference, all);
	for (size_t i = 0; i < pieces->count; i++)
		split_heavy(inference, &pieces->items[i], all);
	struct share *share = inference->shares.items;
	size_t stride = scattering_stride(pieces->count);
	for (size_t i = 0, place = 0; i < pieces->count; i++) {
		struct piece *piece = &pieces->items[place];
		for (; piece->cost; share += !share->left)
			give(inference, piece, share, piece->cost);
		place = (place + stride) % pieces->count;
	}
}

static void pass_on(struct inference *inference, uint32_t function, struct pieces *pieces)
{
	static const struct fg_call from_outside = { .caller = FG_NONE };
	const struct fg_call_index *callers = &inference->callers;
	inference->shares.count = 0;
	for (uint32_t i = callers->first[function]; i < callers->first[function + 1]; i++)
		if (!inference->cut[callers->calls[i]])
			inference->failed |= !FG_PUSH(&inference->shares,
						      (struct share){ .call = callers->calls[i] });
	inference->piece_count -= pieces->count;
	if (inference->shares.count > 1) {
		divide(inference, pieces);
		return;
	}
	const struct fg_call *only =
		inference->shares.count
			? &inference->graph->calls.items[inference->shares.items->call]
			: &from_outside;
	for (size_t i = 0; i < pieces->count; i++)
		climb(inference, pieces->items[i], only);
}

static int64_t own_cost(const struct inference *inference, size_t call)
{
	return inference->graph->calls.items[call].callee == FG_NONE
		       ? fg_call_costs(inference->graph, call)[inference->metric]
		       : 0;
}

/* False if that made too many pieces. Light ones alone are never more than the calls. */
static bool try_to_infer(struct inference *inference)
{
	const struct fg_call_graph *graph = inference->graph;
	inference->finished.count = inference->steps.count = inference->piece_count = 0;
	for (size_t i = 0; i < graph->calls.count; i++)
		climb(inference, (struct piece){ FG_MAX(own_cost(inference, i), 0), FG_NONE, 0 },
		      &graph->calls.items[i]);
	size_t most = graph->calls.count + SPARE_PIECES;
	for (uint32_t i = 0; i < graph->function_count; i++) {
		struct pieces *pieces = &inference->waiting[inference->order[i]];
		if (pieces->count && inference->piece_count <= most && !inference->failed)
			pass_on(inference, inference->order[i], pieces);
		free(pieces->items);
		*pieces = (struct pieces){ 0 };
	}
	return inference->piece_count <= most;
}

/* The steps of a stack lie far apart, so several stacks wait for memory at once. */
static void follow_steps(const struct step *steps, const struct piece *pieces, size_t count,
			 uint32_t (*sites)[DEEPEST])
{
	uint32_t next[BATCH], deepest = 0;
	for (size_t i = 0; i < count; i++) {
		next[i] = pieces[i].top;
		deepest = FG_MAX(deepest, pieces[i].depth);
	}
	for (uint32_t level = 0; level < deepest; level++)
		for (size_t i = 0; i < count; i++)
			if (next[i] != FG_NONE) {
				sites[i][level] = steps[next[i]].site;
				next[i] = steps[next[i]].callee;
			}
}

static struct fg_error *emit_pieces(const struct inference *inference, struct fg_sample sample,
				    struct fg_emitter *emitter)
{
	const struct pieces *pieces = &inference->finished;
	uint32_t sites[BATCH][DEEPEST];
	struct fg_error *err = inference->failed ? fg_error_no_memory() : NULL;
	for (size_t i = 0; !err && i < pieces->count; i++) {
		const struct piece *piece = &pieces->items[i];
		if (i % BATCH == 0)
			follow_steps(inference->steps.items, piece,
				     FG_MIN(pieces->count - i, BATCH), sites);
		sample.sites = sites[i % BATCH];
		sample.site_count = FG_MIN(piece->depth, DEEPEST);
		sample.weight =
			piece->cost * inference->graph->metrics.items[inference->metric].grain;
		sample.truncation = piece->depth > DEEPEST ? FG_TRUNCATED_MAX_STACK : FG_WHOLE;
		err = fg_emitter_add(emitter, &sample);
	}
	return err;
}

static struct fg_error *emit_metric(struct inference *inference, struct fg_sample sample,
				    struct fg_emitter *emitter, const char *file)
{
	const struct fg_call_metric *metric = &inference->graph->metrics.items[inference->metric];
	product total = 0, negative = 0;
	for (size_t i = 0; i < inference->graph->calls.count; i++) {
		int64_t cost = own_cost(inference, i);
		total += FG_MAX(cost, 0);
		negative -= FG_MIN(cost, 0);
	}
	if (total > INT64_MAX || negative > INT64_MAX)
		return fg_error_new("the total of %.*s is over the limit of 2^63",
				    FG_SHOW(metric->name));
	sample.metric = metric->number;
	sample.weight = total * metric->grain;
	if (!fg_emitter_writes(emitter, metric->number))
		return total ? fg_emitter_add(emitter, &sample) : NULL;
	if (negative)
		fg_warn(emitter->log,
			"%s: left out a %.*s of -%" PRIu64 " beside its %" PRIu64
			", as no weight is negative",
			file, FG_SHOW(metric->name), (uint64_t)negative, (uint64_t)total);
	inference->lightest = total / FINEST_SPLIT + 1;
	while (!try_to_infer(inference) && !inference->failed)
		inference->lightest *= 2;
	return emit_pieces(inference, sample, emitter);
}

struct fg_error *fg_call_graph_emit(const struct fg_call_graph *graph, struct fg_sample labels,
				    struct fg_emitter *emitter, const char *file)
{
	struct inference inference = {
		.graph = graph,
		.cut = fg_calloc(graph->calls.count, sizeof(bool)),
		.order = fg_calloc(graph->function_count, sizeof(uint32_t)),
		.waiting = fg_calloc(graph->function_count, sizeof(struct pieces)),
	};
	bool ready = fg_call_index_build(&inference.callers, graph, true) && inference.cut &&
		     inference.order && inference.waiting &&
		     fg_call_graph_cut_cycles(graph, inference.cut, inference.order);
	struct fg_error *err = ready ? NULL : fg_error_no_memory();
	for (; !err && inference.metric < graph->metrics.count; inference.metric++)
		err = emit_metric(&inference, labels, emitter, file);
	fg_call_index_release(&inference.callers);
	free(inference.cut);
	free(inference.order);
	free(inference.waiting);
	free(inference.finished.items);
	free(inference.steps.items);
	free(inference.shares.items);
	return err ? fg_error_at(err, "%s", file) : NULL;
}

void fg_call_graph_warn(const struct fg_emitter *emitter, const char *file)
{
	if (!emitter->wants.totals_only)
		fg_warn(emitter->log,
			"%s: it holds callers and callees, not stacks: each function's own weight "
			"is exact, and deeper stacks are inferred",
			file);
}

const struct fg_advice fg_call_graph_advice = {
	.no_symbols = "install its debug symbols, and record again",
	.no_lines = "build with -g, and record again",
	.truncated =
		(const char *const[FG_TRUNCATION_COUNT]){
			[FG_TRUNCATED_MAX_STACK] = "no more than 1,000 frames are inferred" },
	.knows_truncation = true,
};
