#include "format/drawn/drawn.h"

struct fg_error *fg_drawn_emit(const struct fg_total_tree *boxes, struct fg_str unit,
			       bool is_differential, const char *file, struct fg_emitter *emitter)
{
	struct fg_sample sample = { .tidied = true };
	/* That is every tool's word for what it was not told, so it is as plain as folded text. */
	unit.len = fg_str_is(unit, "samples") ? 0 : unit.len;
	struct fg_error *err = fg_emitter_metric(emitter, unit, unit, &sample.metric);
	if (!err)
		err = fg_total_tree_emit(boxes, sample, emitter);
	if (err)
		return fg_error_at(err, "%s", file);
	fg_warn(emitter->log,
		"%s: it is a picture, so frames that were too thin to draw are now part of their "
		"callers",
		file);
	if (is_differential)
		fg_warn(emitter->log, "%s: it is differential, and only its widths are read", file);
	if (boxes->excess)
		fg_warn(emitter->log,
			"%s: some frames count more than their callers, as when counts are "
			"rounded, "
			"and were lightened by %g in all",
			file, fg_weight_to_double(boxes->excess));
	return NULL;
}
