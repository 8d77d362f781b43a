#include "format/chrome/slices.h"

#include <inttypes.h>

struct open_slice {
	fg_json_decimal end;
	uint32_t node;
};

/* A sweep through one thread's time. */
struct sweep {
	struct fg_backlog *backlog;
	uint32_t origin;
	fg_json_decimal now;
	FG_ARRAY(struct open_slice) stack;
};

static void release_thread(struct fg_thread_slices *thread)
{
	free(thread->edges.items);
	free(thread->whole.items);
	*thread = (struct fg_thread_slices){ 0 };
}

void fg_slices_release(struct fg_slices *slices)
{
	for (size_t i = 0; i < slices->threads.count; i++)
		release_thread(&slices->threads.items[i]);
	free(slices->threads.items);
	*slices = (struct fg_slices){ 0 };
}

struct fg_error *fg_slices_add(struct fg_slices *slices, uint32_t thread, char phase, uint32_t site,
			       fg_json_decimal time, fg_json_decimal duration)
{
	struct fg_slice slice = {
		.start = time,
		.end = time + FG_MAX(duration, 0),
		.site = site,
		.order = slices->events,
		.closes = phase == 'E',
	};
	if (!slices->events++ || slice.end > slices->latest)
		slices->latest = slice.end;
	slices->unfinished += duration < 0;
	if (phase == 'X' && duration <= 0)
		return NULL;
	if (!FG_EXTEND(&slices->threads, (size_t)thread + 1))
		return fg_error_no_memory();
	struct fg_thread_slices *lists = &slices->threads.items[thread];
	struct fg_slice_list *list = phase == 'X' ? &lists->whole : &lists->edges;
	return FG_PUSH(list, slice) ? NULL : fg_error_no_memory();
}

/* Earlier, then longer, then as in the file: parents come before their children. */
static int outermost_first(const void *left, const void *right)
{
	const struct fg_slice *a = left, *b = right;
	if (a->start != b->start)
		return FG_COMPARE(a->start, b->start);
	return a->end != b->end ? FG_COMPARE(b->end, a->end) : FG_COMPARE(a->order, b->order);
}

static void sort(struct fg_slice_list *list)
{
	for (size_t i = 1; i < list->count; i++)
		if (outermost_first(&list->items[i - 1], &list->items[i]) > 0) {
			qsort(list->items, list->count, sizeof(*list->items), outermost_first);
			return;
		}
}

/* An E closes the innermost of `depth` slices, whatever its name. But where one slice ends just as
 * the next begins, the file may have that B first; then the name tells. */
static struct fg_slice take_closed(struct fg_slice *open, size_t depth, const struct fg_slice *end)
{
	struct fg_slice closed = open[depth - 1];
	if (depth > 1 && closed.start == end->start && closed.site != end->site &&
	    open[depth - 2].site == end->site) {
		closed = open[depth - 2];
		open[depth - 2] = open[depth - 1];
	}
	closed.end = end->start;
	return closed;
}

/* Turns the edges into whole slices. The part of `edges` that was read serves as the stack. */
static bool pair_edges(struct fg_slices *slices, struct fg_thread_slices *thread)
{
	struct fg_slice *edges = thread->edges.items;
	size_t depth = 0;
	sort(&thread->edges);
	for (size_t i = 0; i < thread->edges.count; i++) {
		if (!edges[i].closes)
			edges[depth++] = edges[i];
		else if (!depth)
			slices->unopened++;
		else if (!FG_PUSH(&thread->whole, take_closed(edges, depth--, &edges[i])))
			return false;
	}
	slices->unclosed += depth;
	for (size_t i = 0; i < depth; i++) {
		edges[i].end = slices->latest;
		if (!FG_PUSH(&thread->whole, edges[i]))
			return false;
	}
	return true;
}

/* Charges the time until then to the innermost slices, and closes those that have ended. */
static struct fg_error *advance(struct sweep *sweep, fg_json_decimal until)
{
	for (; sweep->stack.count; sweep->stack.count--) {
		const struct open_slice *top = &sweep->stack.items[sweep->stack.count - 1];
		fg_json_decimal end = FG_MIN(top->end, until);
		if (end > sweep->now) {
			struct fg_held_sample stretch = {
				.weight = end - sweep->now,
				.time = fg_backlog_time(sweep->now, FG_MICROSECOND),
				.node = top->node,
				.origin = sweep->origin,
			};
			struct fg_error *err = fg_backlog_add(sweep->backlog, &stretch);
			if (err)
				return err;
			sweep->now = end;
		}
		if (top->end > until)
			break;
	}
	sweep->now = until;
	return NULL;
}

/* A slice that outlasts the one it starts in is its child if it lies mostly inside, as when
 * rounding is at fault, and else cuts it short. Either way each instant counts once. */
static struct fg_error *enter(struct fg_slices *slices, struct sweep *sweep,
			      const struct fg_slice *slice)
{
	struct open_slice entered = { .end = slice->end };
	uint32_t parent = FG_NONE;
	bool overlaps = false;
	for (; sweep->stack.count; sweep->stack.count--) {
		const struct open_slice *top = &sweep->stack.items[sweep->stack.count - 1];
		overlaps |= entered.end > top->end;
		if (top->end - sweep->now >= entered.end - top->end) {
			parent = top->node;
			break;
		}
	}
	slices->overlapping += overlaps;
	if (sweep->stack.count == FG_MAX_DEPTH)
		return fg_stack_too_deep();
	struct fg_error *err =
		fg_call_tree_descend(&sweep->backlog->tree, parent, slice->site, 0, &entered.node);
	return err || FG_PUSH(&sweep->stack, entered) ? err : fg_error_no_memory();
}

struct fg_error *fg_slices_commit(struct fg_slices *slices, uint32_t thread,
				  struct fg_backlog *backlog, uint32_t origin)
{
	struct fg_thread_slices *lists = &slices->threads.items[thread];
	if (!pair_edges(slices, lists))
		return fg_error_no_memory();
	for (size_t i = 0; slices->children_first && i < lists->whole.count; i++)
		lists->whole.items[i].order = INT32_MAX - lists->whole.items[i].order;
	sort(&lists->whole);
	struct sweep sweep = { .backlog = backlog, .origin = origin };
	struct fg_error *err = NULL;
	for (size_t i = 0; !err && i < lists->whole.count; i++) {
		err = advance(&sweep, lists->whole.items[i].start);
		if (!err)
			err = enter(slices, &sweep, &lists->whole.items[i]);
	}
	if (!err)
		err = advance(&sweep, slices->latest);
	free(sweep.stack.items);
	release_thread(lists);
	return err;
}

void fg_slices_warn(const struct fg_slices *slices, const struct fg_source *source)
{
	const struct {
		uint64_t count;
		const char *what;
	} faults[] = {
		{ slices->unclosed, "B with no E, taken to last until the trace ends" },
		{ slices->unopened, "E with no B, left out" },
		{ slices->unfinished, "X with no duration, left out" },
		{ slices->overlapping,
		  "overlapping another's end, with the shared time counted once" },
	};
	struct fg_buf text = { 0 };
	for (size_t i = 0; i < FG_COUNT(faults); i++)
		if (faults[i].count)
			fg_buf_printf(&text, "%s%" PRIu64 " %s", text.len ? "; " : "",
				      faults[i].count, faults[i].what);
	if (text.len)
		fg_warn(fg_source_log(source), "%s: of %" PRIu64 " slice event%s: %s",
			fg_source_name(source), slices->events, fg_plural(slices->events),
			fg_buf_cstr(&text));
	fg_buf_release(&text);
}
