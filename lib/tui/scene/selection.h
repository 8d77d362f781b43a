/* Runs a query over the store, through the transforms that the commands use. */
#ifndef FG_TUI_SCENE_SELECTION_H
#define FG_TUI_SCENE_SELECTION_H

#include "stack/series.h"
#include "tui/scene/query.h"
#include "tui/scene/store.h"

#define FG_STRIP_BINS 4096

/* The weight over time of the stacks that pass the filters, whatever the range of time. */
struct fg_strips {
	int64_t start, end; /* equal if no line has a time */
	struct fg_series_table series;
	double *bins;		     /* FG_STRIP_BINS for each series */
	FG_ARRAY(fg_weight) untimed; /* by series: what the bins lack */
};

/* `profile` is empty, and has the store's names. The store must outlast it. For differential lines,
 * `wholes` gets the totals before of the whole window, whatever the query. */
struct fg_error *fg_select(const struct fg_store *store, const struct fg_query *query,
			   struct fg_profile *profile, struct fg_strips *strips,
			   struct fg_series_table *wholes);

/* The weight in each of `columns` equal spans, for the metric of `series`. */
void fg_strips_resample(const struct fg_strips *strips, const struct fg_series *series,
			double *weights, int columns);

/* The weight of that metric that has no time, where other lines have one. */
fg_weight fg_strips_untimed(const struct fg_strips *strips, const struct fg_series *series);

/* The time at the left edge of such a column, in whole microseconds. */
int64_t fg_strips_time(const struct fg_strips *strips, int column, int columns);

void fg_strips_release(struct fg_strips *strips);

#endif
