#include "render/view.h"

struct fg_error *fg_view_choose(struct fg_view *view, const struct fg_profile *profile,
				const char *metric, const struct fg_log *log)
{
	*view = (struct fg_view){ .profile = profile,
				  .series.default_metric = profile->default_metric };
	if (!profile->lines.count)
		return fg_error_new("no stacks in the input");
	uint32_t chosen;
	struct fg_sides_list list = { 0 };
	struct fg_error *err = fg_series_of_profile(&view->series, profile);
	if (!err)
		err = fg_series_choose(&view->series, metric, log, &chosen);
	if (!err)
		err = fg_sides_list(&list, &view->series);
	if (!err)
		view->shown = *fg_sides_choose(&list, &view->series.items[chosen], log);
	free(list.items);
	return err ? err : fg_tree_source_init(&view->source, profile, &view->series);
}

void fg_view_release(struct fg_view *view)
{
	fg_tree_source_release(&view->source);
	fg_series_release(&view->series);
}
