#include "read/emitter.h"

enum {
	MOST_HELD = 10000,
};

void fg_held_lines_release(struct fg_held_lines *held)
{
	free(held->stacks.items);
	fg_arena_release(&held->arena);
	*held = (struct fg_held_lines){ 0 };
}

static bool may_be_outranked(const struct fg_emitter *emitter)
{
	const struct fg_metrics *metrics = &emitter->file.metrics;
	for (size_t i = 0; !fg_emitter_writes_all(emitter) && i < metrics->count; i++)
		if (metrics->items[i].rank < metrics->items[emitter->file.chosen].rank)
			return true;
	return false;
}

static struct fg_error *hold(struct fg_held_lines *held, struct fg_stack stack)
{
	size_t size = stack.depth * sizeof(*stack.frames);
	uint32_t *frames = fg_arena_alloc(&held->arena, size);
	stack.labels.data = fg_arena_copy(&held->arena, stack.labels);
	if (!frames || !stack.labels.data)
		return fg_error_no_memory();
	stack.frames = memcpy(frames, stack.frames, size);
	return FG_PUSH(&held->stacks, stack) ? NULL : fg_error_no_memory();
}

static struct fg_error *start(struct fg_emitter *emitter)
{
	struct fg_held_lines *held = &emitter->file.held;
	struct fg_error *err = fg_emitter_check_metric(emitter);
	emitter->file.streamed = true;
	for (size_t i = 0; !err && i < held->stacks.count; i++)
		err = fg_emitter_write(emitter, &held->stacks.items[i]);
	fg_held_lines_release(held);
	return err;
}

struct fg_error *fg_streaming_add(struct fg_emitter *emitter, const struct fg_stack *stack)
{
	struct fg_import_file *file = &emitter->file;
	if (file->streamed)
		return fg_emitter_write(emitter, stack);
	if (file->held.stacks.count < MOST_HELD && may_be_outranked(emitter))
		return hold(&file->held, *stack);
	struct fg_error *err = start(emitter);
	return err ? err : fg_emitter_write(emitter, stack);
}

struct fg_error *fg_streaming_finish(struct fg_emitter *emitter)
{
	return emitter->file.held.stacks.count ? start(emitter) : NULL;
}
