/* The unfolded output of BCC's profile and offcputime: frames from the leaf, "- COMM (ID)" and a
 * sum. */
#include "format/shared/located.h"
#include "format/shared/probe.h"
#include "format/shared/text-reader.h"

struct reading {
	struct fg_text_reader text;
	struct fg_sample sample;
	struct fg_buf comm;
	bool has_metric, is_off_cpu, is_indented;
	bool has_task; /* so its sum comes next */
	FG_ARRAY(struct fg_str) frames;
	struct fg_arena frame_texts;
	size_t kernel_frames; /* if "--" has told them */
};

static bool parse_task(struct fg_str line, struct fg_str *comm, int64_t *id)
{
	const char *open = fg_str_ends(line, ")") ? fg_str_find_last(line, '(') : NULL;
	if (!open || line.len < 2 || *line.data != '-' || !fg_is_blank(line.data[1]))
		return false;
	*comm = fg_str_trim(fg_span(line.data + 1, open));
	return fg_str_to_i64(fg_span(open + 1, fg_str_end(line) - 1), id);
}

/* With -v, -a or -s it is "[#N] [0xADDRESS] FUNCTION[+0xOFFSET] [(MODULE+0xOFFSET)]". */
static struct fg_symbol parse_frame(struct fg_str text)
{
	struct fg_symbol symbol = { .native = true };
	struct fg_str word;
	uint64_t offset;
	if (fg_str_starts(text, "#"))
		fg_str_next_word(&text, &word);
	text = fg_str_trim(text);
	if (fg_str_drop_prefix(&text, "0x") && fg_str_next_word(&text, &word))
		fg_str_to_u64(word, 16, &symbol.address);
	const char *open = fg_str_opening_parenthesis(text);
	if (open && open > text.data && open[-1] == ' ' &&
	    fg_str_search(fg_span(open, fg_str_end(text)), "+0x")) {
		symbol.module = fg_span(open + 1, fg_str_end(text) - 1);
		fg_offset_take(&symbol.module, &offset);
		text = fg_span(text.data, open);
	}
	symbol.function = fg_str_trim(text);
	fg_offset_take(&symbol.function, &offset);
	if (fg_str_is(symbol.function, "[unknown]"))
		symbol.function.len = 0;
	return symbol;
}

static void forget_stack(struct reading *reading)
{
	reading->frames.count = reading->kernel_frames = reading->text.sites.count = 0;
	reading->has_task = false;
	fg_arena_release(&reading->frame_texts);
}

/* Only the heading tells the two tools apart. */
static struct fg_error *set_metric(struct reading *reading, struct fg_str heading)
{
	forget_stack(reading);
	reading->has_metric = true;
	reading->is_off_cpu = fg_str_starts(heading, "Tracing off-CPU time");
	struct fg_emitter *emitter = reading->text.emitter;
	return reading->is_off_cpu
		       ? fg_emitter_metric(emitter, fg_str(FG_OFF_CPU_METRIC),
					   fg_str("microseconds"), &reading->sample.metric)
		       : fg_emitter_counts(emitter, &reading->sample.metric);
}

static struct fg_error *take_sum(struct reading *reading, uint64_t sum)
{
	struct fg_error *err = NULL;
	for (size_t i = 0; !err && i < reading->frames.count; i++) {
		struct fg_symbol symbol = parse_frame(reading->frames.items[i]);
		symbol.kernel = i < reading->kernel_frames;
		err = fg_text_reader_push(&reading->text, &symbol);
	}
	if (!err && !reading->has_metric)
		err = fg_emitter_metric(reading->text.emitter, fg_str(FG_UNNAMED_METRIC),
					fg_str(""), &reading->sample.metric);
	struct fg_sample sample = reading->sample;
	sample.weight = fg_weight_of(sum);
	sample.count = reading->has_metric && !reading->is_off_cpu ? sum : 0;
	sample.comm = fg_buf_str(&reading->comm);
	sample.has = reading->is_off_cpu ? FG_HAS_TID : FG_HAS_PID;
	reading->text.good_lines++;
	if (!err)
		err = fg_text_reader_emit_sum(&reading->text, sample);
	forget_stack(reading);
	return err;
}

static bool is_heading(struct fg_str line)
{
	return fg_str_starts(line, "Sampling at ") || fg_str_starts(line, "Tracing off-CPU time");
}

static struct fg_error *take_line(struct reading *reading, struct fg_str line)
{
	/* Frames are indented, unless a paste has undone that, so what is not is other text. */
	bool is_indented = fg_is_blank(*line.data);
	if (is_indented && !reading->is_indented)
		forget_stack(reading);
	reading->is_indented |= is_indented;
	if (reading->is_indented && !is_indented && !is_heading(line))
		return reading->frames.count || reading->has_task
			       ? fg_text_reader_skip(&reading->text, "a stack's lines are indented")
			       : NULL;
	line = fg_str_trim(line);
	uint64_t sum;
	struct fg_str comm;
	if (reading->has_task && fg_str_to_u64(line, 10, &sum))
		return take_sum(reading, sum);
	if (reading->has_task) {
		forget_stack(reading);
		return fg_text_reader_skip(&reading->text, "a stack's sum belongs here");
	}
	if (is_heading(line))
		return set_metric(reading, line);
	if (parse_task(line, &comm, &reading->sample.pid)) {
		reading->sample.tid = reading->sample.pid;
		reading->has_task = true;
		return fg_buf_set(&reading->comm, comm);
	}
	if (fg_str_is(line, "--")) {
		reading->kernel_frames = reading->frames.count;
		return NULL;
	}
	if (reading->frames.count == FG_MAX_DEPTH)
		return fg_text_reader_place(&reading->text, fg_stack_too_deep());
	line.data = fg_arena_copy(&reading->frame_texts, line);
	return line.data && FG_PUSH(&reading->frames, line) ? NULL : fg_error_no_memory();
}

static struct fg_error *read_file(struct fg_source *source, struct fg_emitter *emitter)
{
	struct reading reading = {
		.text = fg_text_reader_of(source, emitter),
		.sample = { .leaf_first = true, .comm_is_root = true },
	};
	struct fg_error *err = NULL;
	for (struct fg_str line; fg_text_reader_next(&reading.text, &line, &err);) {
		if (fg_str_starts(line, "WARN"))
			fg_warn(emitter->log, "%s: it says %.*s", fg_source_name(source),
				FG_SHOW(line));
		else if (line.len && !fg_str_is(line, "^C"))
			err = take_line(&reading, line);
	}
	if (!err && (reading.frames.count || reading.has_task))
		err = fg_text_reader_skip(&reading.text, "the text is cut short within a stack");
	fg_buf_release(&reading.comm);
	free(reading.frames.items);
	fg_arena_release(&reading.frame_texts);
	return fg_text_reader_finish(&reading.text, err);
}

static bool ends_stack(struct fg_str line, struct fg_str after)
{
	struct fg_str comm;
	int64_t id;
	uint64_t sum;
	return parse_task(fg_probe_next_text(line), &comm, &id) &&
	       fg_str_to_u64(fg_probe_next_text(after), 10, &sum);
}

static bool probe(const struct fg_head *head)
{
	return fg_probe_has_line(head, ends_stack);
}

const struct fg_format fg_format_bcc = { "bcc", probe, read_file, NULL };
