#include "format/bpftrace/entry.h"

#include "format/bpftrace/frame.h"
#include "format/shared/rust-names.h"

static struct fg_symbol name_frame(struct fg_bpftrace *reading, struct fg_str line)
{
	struct fg_bpftrace_frame frame = fg_bpftrace_frame_parse(line, reading->in_json);
	struct fg_str *function = &frame.symbol.function;
	if (frame.is_guess && !reading->has_guessed)
		fg_warn(reading->text.skips.log,
			"%s: bpftrace's JSON joins addresses to names, so '%.*s' and others may "
			"start wrongly; print text, or stacks without the mode perf",
			reading->text.skips.file, FG_SHOW(*function));
	reading->has_guessed |= frame.is_guess;
	if (!frame.is_bare_address) {
		*function = fg_rust_tidy(*function, &reading->name);
		return frame.symbol;
	}
	reading->name.len = 0;
	fg_buf_puts(&reading->name, "0x");
	fg_buf_add(&reading->name, *function);
	*function = fg_buf_str(&reading->name);
	return frame.symbol;
}

static struct fg_error *push_frame(struct fg_bpftrace *reading, struct fg_str line, bool kernel)
{
	struct fg_ids *known = &reading->frame_sites[kernel], *sites = &reading->text.sites;
	uint32_t id = fg_intern(&reading->frames[kernel], line);
	if (id == FG_NONE)
		return fg_error_no_memory();
	if (id < known->count) {
		reading->text.good_lines++;
		return FG_PUSH(sites, known->items[id]) ? NULL : fg_error_no_memory();
	}
	struct fg_symbol symbol = name_frame(reading, line);
	symbol.kernel = kernel;
	struct fg_error *err = fg_text_reader_push(&reading->text, &symbol);
	if (!err && (reading->name.failed || !FG_PUSH(known, sites->items[sites->count - 1])))
		return fg_error_no_memory();
	return err;
}

static bool looks_like_kernel(struct fg_str stack)
{
	const char *newline = fg_str_find_last(stack, '\n');
	return fg_bpftrace_enters_kernel(newline ? fg_span(newline + 1, fg_str_end(stack)) : stack);
}

/* Of two stacks the kernel's is the first, by custom, unless the second looks like it. */
static bool is_kernel_stack(const struct fg_bpftrace *reading, size_t index)
{
	const struct fg_str *stacks = reading->key.stacks.items;
	return looks_like_kernel(stacks[index]) || (index == 0 && reading->key.stacks.count == 2 &&
						    stacks[1].len && !looks_like_kernel(stacks[1]));
}

static struct fg_error *push_stacks(struct fg_bpftrace *reading, bool kernel)
{
	struct fg_error *err = NULL;
	for (size_t i = 0; i < reading->key.stacks.count; i++) {
		if (is_kernel_stack(reading, i) != kernel)
			continue;
		struct fg_str rest = reading->key.stacks.items[i], line;
		while (!err && fg_str_next_line(&rest, &line))
			if (line.len)
				err = push_frame(reading, line, kernel);
	}
	return err;
}

struct fg_error *fg_bpftrace_leave_out(struct fg_bpftrace *reading, struct fg_str map,
				       const char *fault)
{
	size_t known = reading->maps_left_out.count;
	uint32_t id = fg_intern(&reading->maps_left_out, map);
	if (id == known)
		fg_warn(reading->text.skips.log, "%s: left out the map %.*s, which has %s",
			reading->text.skips.file, FG_SHOW(map), fault);
	return id == FG_NONE ? fg_error_no_memory() : NULL;
}

struct fg_error *fg_bpftrace_entry(struct fg_bpftrace *reading, struct fg_str map,
				   struct fg_str key, struct fg_str value)
{
	struct fg_text_reader *text = &reading->text;
	if (!fg_bpftrace_key_split(&reading->key, key))
		return fg_error_no_memory();
	if (!reading->key.stacks.count)
		return fg_bpftrace_leave_out(reading, map, "no stacks");
	struct fg_sample sample = { .leaf_first = true };
	if (!fg_weight_parse(value, &sample.weight))
		return fg_text_reader_skip(text, "the value is no count; use count() or sum()");

	fg_str_drop_prefix(&map, "@");
	text->sites.count = 0;
	text->good_lines++;
	struct fg_error *err =
		map.len ? fg_emitter_metric(text->emitter, map, fg_str(""), &sample.metric)
			: fg_emitter_counts(text->emitter, &sample.metric);
	err = err ? err : push_stacks(reading, true);
	err = err ? err : push_stacks(reading, false);
	size_t frame_count = text->sites.count;
	for (size_t i = 0; !err && i < reading->key.scalars.count; i++)
		err = fg_text_reader_key(text, reading->key.scalars.items[i], &sample);
	fg_ids_reverse(&text->sites, frame_count, text->sites.count);
	return err ? err : fg_text_reader_emit_sum(text, sample);
}

struct fg_error *fg_bpftrace_finish(struct fg_bpftrace *reading, struct fg_error *err)
{
	fg_intern_release(&reading->maps_left_out);
	fg_bpftrace_key_release(&reading->key);
	for (size_t i = 0; i < FG_COUNT(reading->frames); i++) {
		fg_intern_release(&reading->frames[i]);
		free(reading->frame_sites[i].items);
	}
	fg_buf_release(&reading->name);
	return fg_text_reader_finish(&reading->text, err);
}
