/* VTune's top-down report. */
#include "format/csv/call-tree.h"
#include "format/table.h"

/* Such as "CPU Time:Self" and "Hardware Event Count:INST_RETIRED.ANY:Self". Ratios do not add. */
static bool metric_for(struct fg_str heading, struct fg_csv_metric *metric)
{
	if ((!fg_str_drop_suffix(&heading, ":Self") && !fg_str_drop_suffix(&heading, ": Self")) ||
	    fg_str_search(heading, "Rate") || fg_str_find(heading, '%'))
		return false;
	bool is_time = fg_str_search(heading, "Time");
	*metric = (struct fg_csv_metric){
		.name = heading,
		.unit = is_time ? "milliseconds" : "",
		.is_count = !is_time,
		.in_seconds = is_time,
		.rank = !fg_str_is(heading, "CPU Time"),
	};
	return true;
}

struct fg_error *fg_import_vtune(struct fg_source *source, struct fg_emitter *emitter)
{
	static const struct fg_csv_layout layout = {
		.function = "Function Stack",
		.module = "Module",
		.file = "Source File",
		.line = "Source Line",
		.metric_for = metric_for,
		.wanted = "the top-down report with a column such as 'CPU Time:Self'",
	};
	return fg_csv_tree_read(source, emitter, &layout);
}
