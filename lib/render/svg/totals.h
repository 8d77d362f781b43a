/* The true weight of each name in a profile, drawn or not: what `fg-filter -c -x -F NAME` counts.
 */
#ifndef FG_RENDER_SVG_TOTALS_H
#define FG_RENDER_SVG_TOTALS_H

#include "render/view.h"

/* The names of a frame, which a pattern is tried on. */
enum fg_name_kind {
	FG_NAME_TEXT,
	FG_NAME_FUNCTION,
	FG_NAME_MODULE,
	FG_NAME_FILE,
	FG_NAME_KINDS,
};

struct fg_totals {
	struct fg_intern names;
	uint32_t (*names_of)[FG_NAME_KINDS]; /* by frame; FG_NONE for a part that it lacks */
	bool *occurs; /* by frame: in a stack that is shown, and not just among the names */
	/* By side and then by name: the weight of the stacks that have it. The second is NULL
	 * unless the profile is differential. */
	fg_weight *total[2], *total_before[2];
};

/* Release the totals after an error too. */
struct fg_error *fg_totals_build(struct fg_totals *totals, const struct fg_view *view);
void fg_totals_release(struct fg_totals *totals);

/* The most that a name weighs on any side. */
fg_weight fg_totals_most(const struct fg_totals *totals, uint32_t name, bool before);

#endif
