/* What a view of one metric shows of a profile: the metric, and one side or a butterfly's two. */
#ifndef FG_RENDER_VIEW_H
#define FG_RENDER_VIEW_H

#include "stack/series.h"
#include "stack/tree.h"

struct fg_view {
	const struct fg_profile *profile;
	struct fg_series_table series;
	const struct fg_series *sides[2]; /* of a butterfly, the callees and then the callers */
	unsigned side_count;
};

/* Chooses `metric`, or the default if that is NULL, and warns of the lines that are left out. A
 * profile without stacks is an error. Release the view after an error too. */
struct fg_error *fg_view_choose(struct fg_view *view, const struct fg_profile *profile,
				const char *metric, const struct fg_log *log);
void fg_view_release(struct fg_view *view);

/* Turns to the metric of one of the view's series. */
void fg_view_show(struct fg_view *view, const struct fg_series *metric, const struct fg_log *log);

/* Whether a side's frames are leaf first, so that self weight belongs to the first. */
static inline bool fg_view_is_callers(const struct fg_view *view, unsigned side)
{
	return fg_str_is(view->sides[side]->side, "callers");
}

/* The tree of one side, in one column. See struct fg_tree_opts for `least_total`. */
struct fg_error *fg_view_tree(const struct fg_view *view, unsigned side, fg_weight least_total,
			      struct fg_tree *tree);

#endif
