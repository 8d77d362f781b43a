#include "format/bpftrace/entry.h"

#include "format/shared/perf-names.h"
#include "format/shared/rust-names.h"

/* "NAME+OFFSET[@FILE:LINE]" or an address; in the mode perf, "ADDRESS NAME+OFFSET (MODULE)". */
static struct fg_symbol parse_frame(struct fg_str line)
{
	struct fg_symbol symbol = { .native = true };
	struct fg_str text = fg_str_trim(line), rest = text, first;
	if (fg_str_next_word(&rest, &first) && rest.len &&
	    fg_str_to_u64(first, 16, &symbol.address)) {
		text = fg_str_trim(rest);
		const char *open = fg_str_opening_parenthesis(text);
		if (open && open > text.data && open[-1] == ' ') {
			fg_perf_set_module(&symbol, fg_span(open + 1, fg_str_end(text) - 1));
			text = fg_span(text.data, open - 1);
		}
	}
	symbol.inlined = fg_str_drop_prefix(&text, "[inlined] ");
	const char *at = fg_str_find_last(text, '@');
	if (at && fg_position_parse(fg_span(at + 1, fg_str_end(text)), &symbol))
		text = fg_span(text.data, at);
	const char *plus = fg_str_find_last(text, '+');
	struct fg_str offset = plus ? fg_span(plus + 1, fg_str_end(text)) : fg_str("");
	uint64_t number;
	unsigned base = fg_str_drop_prefix(&offset, "0x") ? 16 : 10;
	if (fg_str_to_u64(offset, base, &number))
		text = fg_span(text.data, plus);
	symbol.function = text;
	symbol.named_by_address = fg_str_starts(text, "0x");
	return symbol;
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
	struct fg_symbol symbol = parse_frame(line);
	symbol.kernel = kernel;
	symbol.function = fg_rust_tidy(symbol.function, &reading->name);
	struct fg_error *err = fg_text_reader_push(&reading->text, &symbol);
	if (!err && (reading->name.failed || !FG_PUSH(known, sites->items[sites->count - 1])))
		return fg_error_no_memory();
	return err;
}

/* By its outermost frame: an address in the upper half, or one of Linux's ways in. */
static bool looks_like_kernel(struct fg_str stack)
{
	static const char *const entries[] = {
		"0xffff",
		"ffff",
		"entry_SYS",
		"entry_INT80",
		"do_syscall_",
		"ret_from_",
		"asm_",
		"el0",
		"page_fault",
		"system_call",
		"secondary_startup",
		"common_startup",
		"start_kernel",
		"start_secondary",
		"__secondary_switch",
		"__primary_switch",
	};
	const char *newline = fg_str_find_last(stack, '\n');
	struct fg_str root = fg_str_trim(newline ? fg_span(newline + 1, fg_str_end(stack)) : stack);
	for (size_t i = 0; i < FG_COUNT(entries); i++)
		if (fg_str_starts(root, entries[i]))
			return true;
	return false;
}

/* Of two stacks the kernel's is the first, by custom, unless the second looks like it. */
static bool is_kernel_stack(const struct fg_bpftrace *reading, size_t index)
{
	const struct fg_str *stacks = reading->stacks.items;
	return looks_like_kernel(stacks[index]) || (index == 0 && reading->stacks.count == 2 &&
						    stacks[1].len && !looks_like_kernel(stacks[1]));
}

static struct fg_error *push_stacks(struct fg_bpftrace *reading, bool kernel)
{
	struct fg_error *err = NULL;
	for (size_t i = 0; i < reading->stacks.count; i++) {
		if (is_kernel_stack(reading, i) != kernel)
			continue;
		struct fg_str rest = reading->stacks.items[i], line;
		while (!err && fg_str_next_line(&rest, &line))
			if (line.len)
				err = push_frame(reading, line, kernel);
	}
	return err;
}

/* Takes one part off a key. An empty one is a stack with no frames. */
static bool take_part(struct fg_bpftrace *reading, struct fg_str *key)
{
	while (fg_str_drop_prefix(key, " "))
		;
	struct fg_str part = { key->data, 0 }, line;
	if (!fg_str_drop_prefix(key, "\n")) {
		while (part.len < key->len && !strchr(",\n", key->data[part.len]))
			part.len++;
		*key = fg_str_from(*key, FG_MAX(part.len, key->len && key->data[0] != ','));
		part = fg_str_trim(part);
		return part.len ? FG_PUSH(&reading->scalars, part)
				: FG_PUSH(&reading->stacks, part);
	}
	part.data = key->data;
	while (key->len && key->data[0] != ',' && fg_str_next_line(key, &line))
		if (line.len)
			part = fg_span(part.data, fg_str_end(line));
	return FG_PUSH(&reading->stacks, part);
}

static bool split_key(struct fg_bpftrace *reading, struct fg_str key)
{
	reading->stacks.count = reading->scalars.count = 0;
	do {
		if (!take_part(reading, &key))
			return false;
	} while (fg_str_drop_prefix(&key, ",") || key.len);
	return true;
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
	if (!split_key(reading, key))
		return fg_error_no_memory();
	if (!reading->stacks.count)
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
	for (size_t i = 0; !err && i < reading->scalars.count; i++)
		err = fg_text_reader_key(text, reading->scalars.items[i], &sample);
	fg_ids_reverse(&text->sites, frame_count, text->sites.count);
	return err ? err : fg_text_reader_emit_sum(text, sample);
}

struct fg_error *fg_bpftrace_finish(struct fg_bpftrace *reading, struct fg_error *err)
{
	fg_intern_release(&reading->maps_left_out);
	free(reading->stacks.items);
	free(reading->scalars.items);
	for (size_t i = 0; i < FG_COUNT(reading->frames); i++) {
		fg_intern_release(&reading->frames[i]);
		free(reading->frame_sites[i].items);
	}
	fg_buf_release(&reading->name);
	return fg_text_reader_finish(&reading->text, err);
}
