#include "tui/scene/merging.h"

#include "stack/frame.h"

struct fg_error *fg_merging_init(struct fg_merging *merging, struct fg_functions *functions)
{
	const struct fg_intern *frames = functions->frames;
	struct fg_ids first = { 0 }; /* by text: the first frame that has it */
	struct fg_buf name = { 0 };
	merging->merged = fg_calloc(frames->count, sizeof(*merging->merged));
	bool ok =
		merging->merged && fg_intern_borrow(&merging->names, frames->items, frames->count);
	for (uint32_t id = 0; ok && id < frames->count; id++) {
		struct fg_frame frame = fg_frame_parse(frames->items[id]);
		merging->merged[id] = id;
		if (!frame.file.len)
			continue;
		merging->has_lines = true;
		name.len = 0;
		fg_buf_add(&name, functions->names.items[fg_function_of(functions, id)]);
		fg_buf_add(&name,
			   fg_span(fg_str_end(frame.position), fg_str_end(frames->items[id])));
		uint32_t text =
			name.failed ? FG_NONE : fg_intern(&merging->texts, fg_buf_str(&name));
		ok = text != FG_NONE && (text < first.count || FG_PUSH(&first, id));
		if (ok) {
			merging->merged[id] = first.items[text];
			merging->names.items[id] = merging->texts.items[text];
		}
	}
	free(first.items);
	fg_buf_release(&name);
	return ok ? NULL : fg_error_no_memory();
}

void fg_merging_release(struct fg_merging *merging)
{
	free(merging->merged);
	fg_intern_release(&merging->names);
	fg_intern_release(&merging->texts);
}

struct fg_error *fg_merging_apply(struct fg_merging *merging, const struct fg_profile *from,
				  struct fg_profile *into)
{
	struct fg_ids frames = { 0 };
	struct fg_error *err = NULL;
	into->names = &merging->names;
	for (size_t line = 0; !err && line < from->lines.count; line++) {
		struct fg_stack stack = fg_profile_stack(from, line);
		if (!FG_RESERVE(&frames, stack.depth)) {
			err = fg_error_no_memory();
			break;
		}
		for (uint32_t i = 0; i < stack.depth; i++)
			frames.items[i] = merging->merged[stack.frames[i]];
		stack.frames = frames.items;
		err = fg_profile_add(into, &stack);
	}
	free(frames.items);
	return err;
}
