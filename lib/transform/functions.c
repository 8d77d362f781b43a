/* A function's total is how much the running total of all stacks grew while the function was on the
 * path. So only the frames in which a stack differs from the one before cost anything. */
#include "transform/functions.h"

#include "stack/labels.h"

static void put_name(struct fg_buf *name, const struct fg_frame *frame, bool with_line)
{
	fg_buf_add(name, fg_frame_qualified(frame));
	if (!frame->file.len)
		return;
	fg_buf_puts(name, " (");
	fg_buf_add(name, frame->file);
	if (with_line) {
		fg_buf_putc(name, ':');
		fg_buf_number(name, frame->line, 10, 1);
	}
	fg_buf_putc(name, ')');
}

uint32_t fg_functions_learn(struct fg_functions *functions, uint32_t frame)
{
	struct fg_buf *name = &functions->name;
	name->len = 0;
	struct fg_frame parts = fg_frame_parse(functions->frames->items[frame]);
	if (functions->key)
		functions->key(name, &parts);
	else
		put_name(name, &parts, functions->by_line);
	struct fg_error *err = fg_buf_error(name);
	if (!err && functions->rename)
		err = fg_rename_apply(functions->rename, name, &functions->scratch);
	bool failed = err;
	fg_error_free(err);
	if (failed || !FG_EXTEND(&functions->of_frame, (size_t)frame + 1))
		return FG_NONE;
	uint32_t function = fg_intern(&functions->names, fg_buf_str(name));
	if (function != FG_NONE)
		functions->of_frame.items[frame] = function + 1;
	return function;
}

void fg_functions_release(struct fg_functions *functions)
{
	fg_intern_release(&functions->names);
	free(functions->of_frame.items);
	free(functions->last_entry.items);
	fg_buf_release(&functions->name);
	fg_buf_release(&functions->scratch);
}

static inline uint32_t cached_entry(const struct fg_tally *tally, uint32_t function)
{
	if (!tally->entries.count)
		return FG_NONE;
	const struct fg_ids *last = &tally->functions->last_entry;
	uint32_t entry = function < last->count ? last->items[function] : FG_NONE;
	bool valid =
		entry < tally->entries.count && tally->entries.items[entry].function == function;
	return valid ? entry : FG_NONE;
}

static uint32_t find_or_add_entry(struct fg_tally *tally, uint32_t function)
{
	struct fg_ids *last = &tally->functions->last_entry;
	uint32_t entry = function == FG_NONE ? FG_NONE : fg_intern(&tally->index, FG_KEY(function));
	if (entry == FG_NONE || !FG_EXTEND(&tally->entries, (size_t)entry + 1) ||
	    !FG_EXTEND(last, (size_t)function + 1))
		return FG_NONE;
	tally->entries.items[entry].function = function;
	return last->items[function] = entry;
}

struct fg_cost fg_tally_cost(const struct fg_tally *tally, uint32_t function)
{
	uint32_t entry = cached_entry(tally, function);
	if (entry == FG_NONE)
		entry = fg_intern_find(&tally->index, FG_KEY(function));
	return entry < tally->entries.count ? tally->entries.items[entry].cost
					    : (struct fg_cost){ 0 };
}

/* A total wraps below zero here, and comes back in leave_to. */
static bool enter(struct fg_tally *tally, uint32_t frame)
{
	uint32_t function = fg_function_of(tally->functions, frame);
	uint32_t index = cached_entry(tally, function);
	if (index == FG_NONE && (index = find_or_add_entry(tally, function)) == FG_NONE)
		return false;
	tally->path_entries.items[tally->path.count] = index;
	tally->path.items[tally->path.count++] = frame;
	struct fg_tally_entry *entry = &tally->entries.items[index];
	if (!entry->on_path++) {
		entry->cost.total -= tally->total;
		entry->cost.total_before -= tally->total_before;
	}
	return true;
}

static struct fg_tally_entry *entry_at(struct fg_tally *tally, size_t depth)
{
	return &tally->entries.items[tally->path_entries.items[depth]];
}

static void leave_to(struct fg_tally *tally, size_t depth)
{
	while (tally->path.count > depth) {
		struct fg_tally_entry *entry = entry_at(tally, --tally->path.count);
		if (!--entry->on_path) {
			entry->cost.total += tally->total;
			entry->cost.total_before += tally->total_before;
		}
	}
}

struct fg_error *fg_tally_add(struct fg_tally *tally, const struct fg_stack *stack)
{
	uint32_t shared = FG_MIN(tally->path.count, stack->depth);
	if (shared)
		shared = fg_common_ids(tally->path.items, stack->frames, shared);
	leave_to(tally, shared);
	if (!FG_RESERVE(&tally->path, stack->depth) ||
	    !FG_RESERVE(&tally->path_entries, stack->depth))
		return fg_error_no_memory();
	for (uint32_t i = shared; i < stack->depth; i++)
		if (!enter(tally, stack->frames[i]))
			return fg_error_no_memory();

	struct fg_error *err = fg_weight_add(&tally->total, stack->weight);
	if (!err)
		err = fg_weight_add(&tally->total_before, stack->before);
	if (err)
		return err;
	size_t leaf = fg_labels_leaf_first(stack->labels) ? 0 : stack->depth - 1;
	struct fg_cost *cost = &entry_at(tally, leaf)->cost;
	cost->self += stack->weight;
	cost->self_before += stack->before;
	return NULL;
}

void fg_tally_settle(struct fg_tally *tally)
{
	leave_to(tally, 0);
}

void fg_tally_release(struct fg_tally *tally)
{
	free(tally->entries.items);
	fg_intern_release(&tally->index);
	free(tally->path.items);
	free(tally->path_entries.items);
	*tally = (struct fg_tally){ .functions = tally->functions };
}
