#include "format/shared/backlog.h"

struct fg_backlog fg_backlog_for(struct fg_source *source, struct fg_emitter *emitter)
{
	return (struct fg_backlog){
		.source = source,
		.emitter = emitter,
		.keeps_each = emitter->wants.each_sample,
	};
}

void fg_backlog_release(struct fg_backlog *backlog)
{
	fg_call_tree_release(&backlog->tree);
	free(backlog->samples.items);
	free(backlog->by_node.items);
	free(backlog->by_pair.items);
	fg_intern_release(&backlog->pairs);
	free(backlog->shares.items);
	free(backlog->last_share.items);
}

/* Most nodes belong to one thread, and are found without hashing. */
static uint32_t *find_sum(struct fg_backlog *backlog, const struct fg_held_sample *sample)
{
	size_t place = (uint32_t)(sample->node + 1);
	if (!FG_EXTEND(&backlog->by_node, place + 1))
		return NULL;
	uint32_t *slot = &backlog->by_node.items[place];
	if (!*slot || backlog->samples.items[*slot - 1].origin == sample->origin)
		return slot;
	uint32_t pair[] = { sample->node, sample->origin };
	place = fg_intern(&backlog->pairs, FG_KEY(pair));
	return place != FG_NONE && FG_EXTEND(&backlog->by_pair, place + 1)
		       ? &backlog->by_pair.items[place]
		       : NULL;
}

static struct fg_error *append(struct fg_backlog *backlog, const struct fg_held_sample *sample)
{
	struct fg_held_sample held = *sample;
	held.order = backlog->samples.count;
	held.time = backlog->keeps_each ? held.time : FG_NO_TIME;
	return FG_PUSH(&backlog->samples, held) ? NULL : fg_error_no_memory();
}

struct fg_error *fg_backlog_add(struct fg_backlog *backlog, const struct fg_held_sample *sample)
{
	if (backlog->keeps_each)
		return append(backlog, sample);
	uint32_t *slot = find_sum(backlog, sample);
	if (!slot)
		return fg_error_no_memory();
	if (!*slot) {
		*slot = backlog->samples.count + 1;
		return append(backlog, sample);
	}
	struct fg_held_sample *sum = &backlog->samples.items[*slot - 1];
	sum->count += sample->count;
	return fg_weight_add(&sum->weight, sample->weight);
}

static const struct fg_leaf_share *share_at(const struct fg_backlog *backlog, uint32_t plus_one)
{
	return plus_one ? &backlog->shares.items[plus_one - 1] : NULL;
}

struct fg_error *fg_backlog_share(struct fg_backlog *backlog, uint32_t node, uint32_t site,
				  uint64_t parts)
{
	if (!FG_EXTEND(&backlog->last_share, (size_t)node + 1))
		return fg_error_no_memory();
	uint32_t *last = &backlog->last_share.items[node];
	struct fg_leaf_share share = { parts, parts, site, *last };
	share.parts_so_far += *last ? share_at(backlog, *last)->parts_so_far : 0;
	if (!FG_PUSH(&backlog->shares, share))
		return fg_error_no_memory();
	*last = backlog->shares.count;
	return NULL;
}

static int by_time(const void *left, const void *right)
{
	const struct fg_held_sample *a = left, *b = right;
	return a->time != b->time ? FG_COMPARE(a->time, b->time) : FG_COMPARE(a->order, b->order);
}

void fg_backlog_sort_by_time(struct fg_backlog *backlog)
{
	if (backlog->keeps_each && backlog->samples.count)
		qsort(backlog->samples.items, backlog->samples.count,
		      sizeof(*backlog->samples.items), by_time);
}

struct emission {
	struct fg_backlog *backlog;
	fg_origin_describer *describe;
	void *context;
	struct fg_ids sites;
};

/* `parts` in `all` of `count`, to the nearest. */
static uint64_t portion(uint64_t count, uint64_t parts, uint64_t all)
{
	return ((fg_weight)count * parts + all / 2) / all;
}

/* Rounds the shares' running sum and not each share, so that they add up. */
static struct fg_error *emit_shares(struct emission *emission, const struct fg_leaf_share *share,
				    struct fg_sample *sample)
{
	uint64_t count = sample->count, all = share->parts_so_far;
	fg_weight each = count ? sample->weight / count : 0;
	struct fg_error *err = NULL;
	for (; !err && share; share = share_at(emission->backlog, share->earlier)) {
		sample->count = portion(count, share->parts_so_far, all) -
				portion(count, share->parts_so_far - share->parts, all);
		sample->weight = each * sample->count;
		emission->sites.items[0] = share->site;
		if (sample->count)
			err = fg_emitter_add(emission->backlog->emitter, sample);
	}
	return err;
}

static struct fg_error *emit_sample(struct emission *emission, size_t index)
{
	const struct fg_backlog *backlog = emission->backlog;
	const struct fg_held_sample *held = &backlog->samples.items[index];
	struct fg_error *err = fg_call_tree_stack(&backlog->tree, held->node, &emission->sites);
	struct fg_sample sample = {
		.weight = held->weight,
		.count = held->count,
		.sites = emission->sites.items,
		.site_count = emission->sites.count,
		.leaf_first = true,
		.time = held->time,
	};
	emission->describe(emission->context, held->origin, &sample);
	sample.has |= held->time == FG_NO_TIME ? 0 : FG_HAS_TIME;
	const struct fg_leaf_share *share =
		held->node < backlog->last_share.count
			? share_at(backlog, backlog->last_share.items[held->node])
			: NULL;
	if (!err)
		err = share ? emit_shares(emission, share, &sample)
			    : fg_emitter_add(backlog->emitter, &sample);
	if (!err)
		return NULL;
	uint64_t byte = held->node == FG_NONE ? 0 : backlog->tree.nodes.items[held->node].byte;
	return byte ? fg_json_error_at(err, backlog->source, byte)
		    : fg_error_at(err, "%s", fg_source_name(backlog->source));
}

static struct fg_error *emit_sums(struct emission *emission, const struct fg_ids *slots)
{
	struct fg_error *err = NULL;
	for (size_t i = 0; !err && i < slots->count; i++)
		if (slots->items[i])
			err = emit_sample(emission, slots->items[i] - 1);
	return err;
}

struct fg_error *fg_backlog_emit(struct fg_backlog *backlog, fg_origin_describer *describe,
				 void *context)
{
	struct emission emission = { .backlog = backlog, .describe = describe, .context = context };
	struct fg_error *err = fg_call_tree_check(&backlog->tree, backlog->source);
	for (size_t i = 0; !err && backlog->keeps_each && i < backlog->samples.count; i++)
		err = emit_sample(&emission, i);
	/* Sums go in the order of the nodes, where neighbours share callers that are in cache. */
	if (!err)
		err = emit_sums(&emission, &backlog->by_node);
	if (!err)
		err = emit_sums(&emission, &backlog->by_pair);
	free(emission.sites.items);
	return err;
}

struct fg_error *fg_backlog_read_time(const struct fg_json_value *value, fg_json_decimal *time)
{
	const fg_json_decimal limit = fg_weight_of(10000000000000000000u);
	struct fg_error *err = fg_json_to_decimal(value, time);
	if (!err && (*time >= limit || *time <= -limit))
		err = fg_json_unexpected(value, "a time under 10^19");
	return err;
}

int64_t fg_backlog_time(fg_json_decimal time, int64_t unit)
{
	fg_json_decimal nanoseconds = time / (FG_SECOND / unit);
	return nanoseconds > INT64_MAX / 2 || nanoseconds < -INT64_MAX / 2 ? FG_NO_TIME
									   : (int64_t)nanoseconds;
}
