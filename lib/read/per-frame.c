#include "read/per-frame.h"

#include <strings.h>

static bool mentions(struct fg_str name, const char *word)
{
	for (size_t len = strlen(word); name.len >= len; name = fg_str_from(name, 1))
		if (strncasecmp(name.data, word, len) == 0)
			return true;
	return false;
}

/* A profile that does not name its metric is taken at the user's word. */
static bool may_be_cycles(struct fg_str metric, struct fg_str unit)
{
	if (unit.len && !fg_str_is(unit, "count"))
		return fg_str_is(unit, "cycles");
	return !metric.len || fg_str_is(metric, FG_UNNAMED_METRIC) || mentions(metric, "cycle") ||
	       mentions(metric, "clk_unhalted");
}

bool fg_per_frame_takes(const struct fg_per_frame_opts *opts, struct fg_str metric,
			struct fg_str unit)
{
	return opts->hertz ? may_be_cycles(metric, unit) : fg_time_unit(unit) != 0;
}

struct fg_error *fg_per_frame_refusal(const struct fg_per_frame_opts *opts, struct fg_str metric,
				      struct fg_str unit)
{
	if (!opts->hertz && may_be_cycles(metric, unit))
		return fg_error_new(
			"milliseconds per frame need --cpu-freq, to turn cycles into time");
	if (fg_time_unit(unit))
		return fg_error_new("%.*s is in %.*s, not cycles; leave out --cpu-freq",
				    FG_SHOW(metric), FG_SHOW(unit));
	return fg_error_new("the metric '%.*s' is neither cycles nor time, so it has no "
			    "milliseconds per frame; record cycles or cpu-clock",
			    FG_SHOW(metric));
}

static struct fg_error *scale_both(fg_weight *weight, fg_weight *before, struct fg_ratio ratio)
{
	struct fg_error *err = fg_weight_scale(weight, ratio);
	return err || !*before ? err : fg_weight_scale(before, ratio);
}

struct fg_error *fg_per_frame_to_ticks(struct fg_str unit, struct fg_sample *sample)
{
	struct fg_ratio nanoseconds = { fg_time_unit(unit), 1 };
	return nanoseconds.numerator > 1 ? scale_both(&sample->weight, &sample->before, nanoseconds)
					 : NULL;
}

struct fg_error *fg_per_frame_scale(const struct fg_per_frame_opts *opts, struct fg_stack *line)
{
	fg_weight hertz = opts->hertz ? opts->hertz : fg_weight_of(FG_SECOND);
	return scale_both(&line->weight, &line->before,
			  (struct fg_ratio){ fg_weight_of(1000), opts->frames * hertz });
}
