/* The call tree that Visual Studio's profiler exports, of sampling or of instrumentation. */
#include "format/csv/call-tree.h"
#include "format/csv/cells.h"
#include "format/shared/probe.h"

static bool metric_for(struct fg_str heading, struct fg_csv_metric *metric)
{
	/* The best first: percentages are rounded, and calls are not costs. */
	static const struct {
		const char *heading, *name, *unit;
		bool is_count;
	} columns[] = {
		{ "Exclusive Samples", "samples", "", true },
		{ "Exclusive Bytes", "alloc_space", "bytes", true },
		{ "Exclusive Allocations", "alloc_objects", "", true },
		{ "Elapsed Exclusive Time", "elapsed", "milliseconds", false },
		{ "Application Exclusive Time", "application", "milliseconds", false },
		{ "Exclusive Samples %", "samples-share", "percent", false },
		{ "Elapsed Exclusive Time %", "elapsed-share", "percent", false },
		{ "Application Exclusive Time %", "application-share", "percent", false },
		{ "Number of Calls", "calls", "", true },
	};
	for (unsigned i = 0; i < FG_COUNT(columns); i++) {
		if (fg_str_is_caseless(heading, columns[i].heading)) {
			*metric = (struct fg_csv_metric){
				.name = fg_str(columns[i].name),
				.unit = columns[i].unit,
				.is_count = columns[i].is_count,
				.rank = i,
			};
			return true;
		}
	}
	return false;
}

static struct fg_error *read_file(struct fg_source *source, struct fg_emitter *emitter)
{
	static const struct fg_csv_layout layout = {
		.function = "Function Name",
		.level = "Level",
		.module = "Module Name",
		.file = "Source File",
		.line = "Function Line Number",
		.metric_for = metric_for,
		.wanted = "the call tree with its exclusive columns",
	};
	return fg_csv_tree_read(source, emitter, &layout);
}

static bool starts_with_level(struct fg_str line, char level)
{
	return line.len > 2 && line.data[0] == level && strchr(",;", line.data[1]) &&
	       line.data[2] == '"';
}

/* A header in another language cannot be read, but the rows show what to say. */
static bool is_vsprof_line(struct fg_str line, struct fg_str after)
{
	return (fg_csv_has_heading(line, "Level") && fg_csv_has_heading(line, "Function Name")) ||
	       (starts_with_level(line, '0') && fg_str_search(line, ".exe\"") &&
		starts_with_level(fg_probe_next_text(after), '1'));
}

static bool probe(const struct fg_head *head)
{
	return fg_probe_has_line(head, is_vsprof_line);
}

const struct fg_format fg_format_vsprof = { "vsprof", probe, read_file, NULL };
