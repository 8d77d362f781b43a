#include "format/drawn/drawn.h"

/* flamegraph.pl's --total widens the root, and leaves no other sign. */
static void warn_of_padding(const struct fg_total_tree *tree, const char *file,
			    const struct fg_log *log)
{
	fg_weight total = 0;
	for (size_t i = 0; i < tree->count; i++)
		total += tree->items[i].self;
	double share = tree->count ? fg_weight_percent(tree->items->self, total) : 0;
	if (share >= FG_PERCENT_WORTH_A_WARNING)
		fg_warn(log,
			"%s: %.0f%% of the weight is under no frame, and is now [unknown]; if it "
			"was drawn with --total, drop that with fg-filter -vFx '[unknown]'",
			file, share);
}

struct fg_error *fg_drawing_emit(const struct fg_drawing *drawing, const char *file,
				 struct fg_emitter *emitter)
{
	struct fg_sample sample = { .tidied = true, .leaf_first = drawing->is_reversed };
	struct fg_str metric = fg_buf_str(&drawing->metric), unit = fg_buf_str(&drawing->unit);
	/* That is every tool's word for what it was not told, so it is as plain as folded text. */
	if (!metric.len && fg_str_is(unit, "samples"))
		unit.len = 0;
	struct fg_error *err =
		fg_emitter_metric(emitter, metric.len ? metric : unit, unit, &sample.metric);
	if (!err)
		err = fg_total_tree_emit(&drawing->tree, sample, emitter);
	if (err)
		return fg_error_at(err, "%s", file);
	fg_warn(emitter->log,
		"%s: it is a picture, so frames that were too thin to draw are now part of their "
		"%s",
		file, drawing->is_reversed ? "callees" : "callers");
	if (!drawing->knows_total)
		warn_of_padding(&drawing->tree, file, emitter->log);
	if (drawing->is_differential)
		fg_warn(emitter->log, "%s: it is differential, and only its widths are read", file);
	if (drawing->tree.excess)
		fg_warn(emitter->log,
			"%s: some frames count more than their callers, as when counts are "
			"rounded, and were lightened by %g in all",
			file, fg_weight_to_double(drawing->tree.excess));
	return NULL;
}

void fg_drawing_release(struct fg_drawing *drawing)
{
	free(drawing->tree.items);
	fg_buf_release(&drawing->metric);
	fg_buf_release(&drawing->unit);
}
