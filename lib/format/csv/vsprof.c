/* The call tree that Visual Studio's profiler exports, of sampling or of instrumentation. */
#include "format/csv/call-tree.h"
#include "format/table.h"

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

struct fg_error *fg_import_vsprof(struct fg_source *source, struct fg_emitter *emitter)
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
