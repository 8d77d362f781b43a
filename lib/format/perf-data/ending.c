#include "format/perf-data/ending.h"

#include "format/shared/perf-names.h"

static bool is_code(const struct fg_perf_place *place)
{
	return place->key.module && place->key.module->kind != FG_PERF_MODULE_DATA;
}

static bool starts_threads(struct fg_str name)
{
	return fg_str_starts(name, "libc.so") || fg_str_starts(name, "libc-2.") ||
	       fg_str_starts(name, "libpthread") || fg_str_starts(name, "ld-musl");
}

static bool is_loader(struct fg_str name)
{
	return fg_str_starts(name, "ld-linux") || fg_str_starts(name, "ld-2.") ||
	       fg_str_starts(name, "ld64.so") || fg_str_starts(name, "ld.so") ||
	       fg_str_is(name, "linker") || fg_str_is(name, "linker64");
}

/* A program's name, unlike a library's, has no dot. */
static bool holds_entries(struct fg_str name)
{
	return starts_threads(name) || is_loader(name) ||
	       (!fg_str_find(name, '.') && !fg_str_starts(name, "["));
}

/* For a chain of frame pointers with no entry that has a name. `last` is its outermost frame in
 * code. Distributions build the C and C++ libraries without frame pointers, so the chain of a
 * healthy program ends in the first frame of theirs, and then often in a stray value. */
static bool may_be_whole(struct fg_perf_place *const *frames, size_t depth, size_t last)
{
	struct fg_str module = fg_module_name(frames[last]->key.module->name);
	if (is_loader(module))
		return true;
	if (frames[last]->has_symbol || !last || frames[last - 1]->key.in_kernel ||
	    !is_code(frames[last - 1]))
		return false;
	/* std::thread calls its function from a routine that has no symbol. */
	if (starts_threads(module) || fg_str_starts(module, "libstdc++"))
		return true;
	/* A stripped static program ends its chain cleanly, in an entry that we cannot name. */
	return last + 1 == depth && frames[last]->key.module->kind == FG_PERF_MODULE_FILE;
}

/* Neither --symfs nor a compiler's flag helps where a stack stops in a JIT's code. */
static enum fg_truncation blame_jit(enum fg_perf_runtime runtime, enum fg_truncation limit)
{
	if (limit != FG_TRUNCATED_UNWIND_RULES && limit != FG_TRUNCATED_FRAME_POINTERS)
		return limit;
	if (runtime == FG_PERF_JVM || runtime == FG_PERF_JVM_8)
		return FG_TRUNCATED_JVM;
	return limit == FG_TRUNCATED_UNWIND_RULES ? FG_TRUNCATED_JIT : limit;
}

void fg_perf_judge_ending(struct fg_perf_place *const *frames, const struct fg_perf_item *item,
			  struct fg_sample *sample)
{
	size_t depth = item->depth;
	enum fg_truncation limit = item->limit;
	if (limit == FG_WHOLE)
		return;
	size_t last = depth;
	for (size_t i = depth; i-- > 0;) {
		if (frames[i]->is_entry && limit != FG_TRUNCATED_NOT_RECORDED)
			return;
		if (last == depth && is_code(frames[i]))
			last = i;
	}
	bool in_user_code = last < depth && !frames[last]->key.in_kernel;
	/* Stray values can lead in a circle until the kernel gives up. */
	if (limit == FG_TRUNCATED_MAX_STACK && last + 1 != depth)
		limit = FG_TRUNCATED_FRAME_POINTERS;
	/* An unwinder that came as far as the C library or the program lacked only a name. */
	if (limit == FG_TRUNCATED_ON_DEVICE && in_user_code && last && !frames[last]->has_symbol &&
	    holds_entries(fg_module_name(frames[last]->key.module->name)))
		return;
	if (limit == FG_TRUNCATED_FRAME_POINTERS && in_user_code &&
	    may_be_whole(frames, depth, last))
		return;
	if (in_user_code && frames[last]->key.module->timed)
		limit = blame_jit(item->context.runtime, limit);
	if (in_user_code && frames[last]->switches_stacks &&
	    (limit == FG_TRUNCATED_UNWIND_RULES || limit == FG_TRUNCATED_STACK_COPY))
		limit = FG_TRUNCATED_GO_STACKS;
	sample->truncation = limit;
	sample->stops_in = in_user_code ? frames[last]->key.module->name : fg_str("");
}
