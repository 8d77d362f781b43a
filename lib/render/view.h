/* What a view of one metric shows of a profile: the metric, and one side or a butterfly's two. */
#ifndef FG_RENDER_VIEW_H
#define FG_RENDER_VIEW_H

#include "stack/tree/build.h"

struct fg_view {
	const struct fg_profile *profile;
	struct fg_series_table series;
	struct fg_tree_source source;
	struct fg_sides shown;
};

/* Chooses `metric`, or the default if that is NULL, and warns of the lines that are left out. A
 * profile without stacks is an error. Release the view after an error too. */
struct fg_error *fg_view_choose(struct fg_view *view, const struct fg_profile *profile,
				const char *metric, const struct fg_log *log);
void fg_view_release(struct fg_view *view);

static inline bool fg_view_is_callers(const struct fg_view *view, unsigned side)
{
	return fg_series_is_callers(view->shown.series[side]);
}

/* The tree of one side. See struct fg_tree for `least_total`. */
static inline struct fg_error *fg_view_tree(const struct fg_view *view, unsigned side,
					    fg_weight least_total, struct fg_tree *tree)
{
	return fg_tree_build(tree, &view->source, &view->shown, 1, fg_view_is_callers(view, side),
			     least_total);
}

#endif
