/* The series of one metric that are shown together. */
#ifndef FG_STACK_SIDES_H
#define FG_STACK_SIDES_H

#include "stack/series.h"

/* One series of any side, or a butterfly: the callees and then the callers. */
struct fg_sides {
	const struct fg_series *series[2];
	unsigned count;
};

/* Whether its frames are leaf first, so that self weight belongs to the first. */
static inline bool fg_series_is_callers(const struct fg_series *series)
{
	return fg_str_is(series->side, "callers");
}

/* A butterfly's callers or callees; of one series, that one. */
static inline const struct fg_series *fg_sides_get(const struct fg_sides *sides, bool callers)
{
	return sides->series[callers && sides->count == 2];
}

/* Release it with free(list.items). */
struct fg_sides_list {
	struct fg_sides *items;
	size_t count, capacity;
};

/* Fills a zeroed list with every series of `table`, in the order of fg_series_compare. Within a
 * metric come the callees and callers, then the lines that have no side, then any other sides. */
struct fg_error *fg_sides_list(struct fg_sides_list *list, const struct fg_series_table *table);

/* The first entry with the metric of `series`, which is one of the table's. Warns of the lines
 * that its other entries hold, as a view leaves them out. */
const struct fg_sides *fg_sides_choose(const struct fg_sides_list *list,
				       const struct fg_series *series, const struct fg_log *log);

#endif
