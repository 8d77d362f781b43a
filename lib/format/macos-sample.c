/* The report of macOS's sample: a tree for each thread, where a row counts its callees too. */
#include "format/shared/probe.h"
#include "format/shared/rust-names.h"
#include "format/shared/text-reader.h"

#define LOST_TREE "the blanks that make the tree are lost, or rows are missing"

enum {
	INDENT = 2,
};

struct row {
	size_t column;
	uint64_t unclaimed; /* its count, less those of its callees so far */
};

struct reading {
	struct fg_text_reader text;
	bool in_graph;
	FG_ARRAY(struct row) path; /* a thread, and then a row for each site */
	struct fg_sample thread;
	struct fg_buf thread_name, name;
};

/* Emits the self weight of the rows that start at `column` or further right. */
static struct fg_error *close_rows(struct reading *reading, size_t column)
{
	struct fg_error *err = NULL;
	struct fg_sample sample = reading->thread;
	sample.comm = fg_buf_str(&reading->thread_name);
	while (!err && reading->path.count &&
	       reading->path.items[reading->path.count - 1].column >= column) {
		sample.count = reading->path.items[--reading->path.count].unclaimed;
		sample.weight = fg_weight_of(sample.count);
		if (sample.count)
			err = fg_text_reader_emit(&reading->text, sample);
		reading->text.sites.count -= reading->path.count > 0;
	}
	return err;
}

static struct fg_error *open_thread(struct reading *reading, struct fg_str heading)
{
	struct fg_buf *name = &reading->thread_name;
	reading->thread.has &= ~FG_HAS_TID;
	if (fg_id_after(heading, "Thread_", &reading->thread.tid))
		reading->thread.has |= FG_HAS_TID;
	name->len = 0;
	for (struct fg_str word; fg_str_next_word(&heading, &word);) {
		fg_buf_puts(name, name->len ? " " : "");
		fg_buf_add(name, word);
	}
	reading->text.good_lines++;
	return fg_buf_error(name);
}

/* FUNCTION  (in MODULE) + OFFSETS  [ADDRESSES]  FILE:LINE */
static struct fg_error *push_frame(struct reading *reading, struct fg_str text)
{
	struct fg_symbol symbol = { .native = true };
	const char *addresses = fg_str_search(text, "  [0x");
	if (addresses) {
		struct fg_str after = fg_span(addresses + 5, fg_str_end(text)), list = { 0 }, first;
		fg_str_next(&after, ']', &list);
		if (fg_str_next(&list, ',', &first))
			fg_str_to_u64(first, 16, &symbol.address);
		fg_position_parse(fg_str_trim(after), &symbol);
		text = fg_span(text.data, addresses);
	}
	const char *in = fg_str_search(text, " (in "), *close = fg_str_find_last(text, ')');
	if (in && close && close > in) {
		symbol.module = fg_span(in + 5, close);
		text = fg_str_trim(fg_span(text.data, in));
	}
	if (!fg_str_is(text, "???"))
		symbol.function = fg_rust_tidy(text, &reading->name);
	return reading->name.failed ? fg_error_no_memory()
				    : fg_text_reader_push(&reading->text, &symbol);
}

static struct fg_error *take_row(struct reading *reading, struct row row, struct fg_str text)
{
	struct fg_error *err = close_rows(reading, row.column);
	if (err)
		return err;
	bool is_thread = !reading->path.count;
	if (is_thread && (fg_str_search(text, " (in ") || fg_str_search(text, " [0x")))
		return fg_text_reader_place(&reading->text,
					    fg_error_new("a function under no thread: " LOST_TREE));
	if (!is_thread) {
		struct row *caller = &reading->path.items[reading->path.count - 1];
		if (row.unclaimed > caller->unclaimed)
			return fg_text_reader_place(&reading->text,
						    fg_error_new("the callees have more samples "
								 "than their caller: " LOST_TREE));
		caller->unclaimed -= row.unclaimed;
		if (row.column > caller->column + INDENT)
			err = fg_text_reader_skip(&reading->text,
						  "rows are missing before this one");
		if (err)
			return err;
	}
	if (!FG_PUSH(&reading->path, row))
		return fg_error_no_memory();
	return is_thread ? open_thread(reading, text) : push_frame(reading, text);
}

static void take_header_line(struct reading *reading, struct fg_str line)
{
	struct fg_emitter *emitter = reading->text.emitter;
	reading->text.banner_lines++;
	reading->in_graph = fg_str_is(line, "Call graph:");
	if (fg_str_drop_prefix(&line, "Path:"))
		fg_emitter_fact(emitter, FG_FACT_COMMAND, fg_str_trim(line));
	else if (fg_str_drop_prefix(&line, "Date/Time:"))
		fg_emitter_fact(emitter, FG_FACT_DATE, fg_str_trim(line));
	else if (fg_str_starts(line, "Analysis of sampling ") &&
		 fg_id_after(line, "(pid ", &reading->thread.pid))
		reading->thread.has |= FG_HAS_PID;
}

static bool ends_graph(struct fg_str line)
{
	return fg_str_starts(line, "Total number in stack") || fg_str_starts(line, "Sort by top") ||
	       fg_str_starts(line, "Binary Images") || fg_str_starts(line, "Analysis of sampling");
}

static struct fg_error *take_line(struct reading *reading, struct fg_str line)
{
	if (!reading->in_graph || ends_graph(line)) {
		struct fg_error *err = close_rows(reading, 0);
		take_header_line(reading, line);
		return err;
	}
	struct row row = { 0 };
	while (row.column < line.len && strchr(" +!:|", line.data[row.column]))
		row.column++;
	struct fg_str rest = fg_str_from(line, row.column), count;
	if (!fg_str_next_word(&rest, &count) || !fg_str_to_u64(count, 10, &row.unclaimed) ||
	    !rest.len)
		return fg_text_reader_skip(&reading->text, "not a row of the call graph");
	return take_row(reading, row, fg_str_trim(rest));
}

static struct fg_error *read_file(struct fg_source *source, struct fg_emitter *emitter)
{
	struct reading reading = {
		.text = fg_text_reader_of(source, emitter),
		.thread.comm_is_root = true,
	};
	struct fg_error *err = fg_emitter_counts(emitter, &reading.thread.metric);
	for (struct fg_str line; fg_text_reader_next(&reading.text, &line, &err);)
		if (reading.text.unended && reading.in_graph && !fg_str_ends(line, "]"))
			err = fg_text_reader_cut(&reading.text);
		else if (line.len)
			err = take_line(&reading, line);
	if (!err && reading.in_graph)
		fg_warn(reading.text.skips.log,
			"%s: the report ends within its call graph; if it was cut, the last "
			"callers "
			"have the weight of their missing callees",
			reading.text.skips.file);
	err = err ? err : close_rows(&reading, 0);
	free(reading.path.items);
	fg_buf_release(&reading.thread_name);
	fg_buf_release(&reading.name);
	return fg_text_reader_finish(&reading.text, err);
}

static bool is_macos_sample_line(struct fg_str line, struct fg_str after)
{
	if (fg_str_starts(line, "Analysis of sampling ") && fg_str_search(line, " (pid "))
		return !fg_probe_ends_in_number(line);
	struct fg_str next =
		fg_str_is(line, "Call graph:") ? fg_probe_next_text(after) : fg_str("");
	return next.len && fg_is_digit(next.data[0]);
}

static bool probe(const struct fg_head *head)
{
	return fg_probe_has_line(head, is_macos_sample_line);
}

const struct fg_format fg_format_macos_sample = { "macos-sample", probe, read_file, NULL };
