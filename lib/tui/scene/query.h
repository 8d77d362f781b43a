/* What the viewer is asked to show of its input. A query is a value: what it points to never
 * changes, so another thread can read a copy. */
#ifndef FG_TUI_SCENE_QUERY_H
#define FG_TUI_SCENE_QUERY_H

#include "render/table/values.h"
#include "stack/times.h"
#include "transform/filter/steps.h"

/* A pattern that is to match whole. */
struct fg_target {
	struct fg_str pattern; /* empty for none */
	bool literal;
	struct fg_str name; /* what to call it */
	size_t namesakes;   /* the frames of other functions that it matches too */
};

/* A list from the last filter to the first. Each works on what the one before it left. */
struct fg_query_filter {
	const struct fg_query_filter *previous;
	enum fg_step step;
	struct fg_target target;
};

#define FG_MAX_FILTERS 64

struct fg_query {
	/* These shape the tree, in this order. A pivot and an inversion exclude each other. */
	struct fg_time_range time;
	const struct fg_query_filter *last_filter;
	struct fg_target pivot;
	bool inverted;
	bool merged; /* a function's lines are one frame */

	struct fg_str search;
	enum fg_order ranking;
};

/* Lists the filters in the order in which they run, and returns their number. */
static inline size_t fg_query_filters(const struct fg_query *query,
				      const struct fg_query_filter *filters[FG_MAX_FILTERS])
{
	size_t count = 0;
	for (const struct fg_query_filter *f = query->last_filter; f; f = f->previous)
		count++;
	size_t place = count;
	for (const struct fg_query_filter *f = query->last_filter; f; f = f->previous)
		filters[--place] = f;
	return count;
}

#endif
