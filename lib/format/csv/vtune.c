/* VTune's top-down report. */
#include "format/csv/call-tree.h"
#include "format/csv/cells.h"
#include "format/shared/probe.h"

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

static struct fg_error *read_file(struct fg_source *source, struct fg_emitter *emitter)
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

static bool is_vtune_line(struct fg_str line, struct fg_str after)
{
	(void)after;
	return fg_csv_has_heading(line, "Function Stack");
}

static bool probe(const struct fg_head *head)
{
	return fg_probe_has_line(head, is_vtune_line);
}

const struct fg_format fg_format_vtune = { "vtune", probe, read_file, NULL };
