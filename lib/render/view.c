#include "render/view.h"

/* The two sides of a pivot; without them, the lines that have no side, or else the least side. */
static void choose_sides(struct fg_view *view, const struct fg_series *metric)
{
	const struct fg_series *callees = NULL, *callers = NULL, *other = NULL;
	for (size_t i = 0; i < view->series.count; i++) {
		const struct fg_series *series = &view->series.items[i];
		if (!fg_series_same_metric(series, metric))
			continue;
		if (fg_str_is(series->side, "callees"))
			callees = series;
		else if (fg_str_is(series->side, "callers"))
			callers = series;
		else if (!other || fg_str_compare(series->labels, other->labels) < 0)
			other = series;
	}
	view->sides[0] = callees ? callees : callers ? callers : other;
	view->sides[1] = callees ? callers : NULL;
	view->side_count = view->sides[1] ? 2 : 1;
}

static void warn_of_other_sides(const struct fg_view *view, const struct fg_log *log)
{
	uint64_t all = 0, left_out = 0;
	for (size_t i = 0; i < view->series.count; i++) {
		const struct fg_series *series = &view->series.items[i];
		if (!fg_series_same_metric(series, view->sides[0]))
			continue;
		all += series->lines;
		if (series != view->sides[0] && series != view->sides[1])
			left_out += series->lines;
	}
	if (left_out)
		fg_warn(log,
			"left out %llu of %llu stacks, which have another side label or none; "
			"choose with fg-filter --label or --hide-label side=PATTERN",
			(unsigned long long)left_out, (unsigned long long)all);
}

void fg_view_show(struct fg_view *view, const struct fg_series *metric, const struct fg_log *log)
{
	choose_sides(view, metric);
	warn_of_other_sides(view, log);
}

struct fg_error *fg_view_choose(struct fg_view *view, const struct fg_profile *profile,
				const char *metric, const struct fg_log *log)
{
	*view = (struct fg_view){ .profile = profile };
	if (!profile->lines.count)
		return fg_error_new("no stacks in the input");
	uint32_t chosen;
	struct fg_error *err = fg_series_of_profile(&view->series, profile);
	if (!err)
		err = fg_series_choose(&view->series, metric, log, &chosen);
	if (!err)
		fg_view_show(view, &view->series.items[chosen], log);
	return err;
}

void fg_view_release(struct fg_view *view)
{
	fg_series_release(&view->series);
}

struct fg_error *fg_view_tree(const struct fg_view *view, unsigned side, fg_weight least_total,
			      struct fg_tree *tree)
{
	return fg_tree_of_series(tree, view->profile, &view->series, view->sides[side],
				 least_total);
}
