/* The weight of each series, as fg-filter -c prints it. */
#ifndef FG_TRANSFORM_FILTER_TOTALS_H
#define FG_TRANSFORM_FILTER_TOTALS_H

#include "io/sink.h"
#include "stack/series.h"

struct fg_consumer fg_totals_consumer(struct fg_series_table *totals);

/* A sorted line for each series: its labels if it has any, then its weights. Zero if there is no
 * series. */
struct fg_error *fg_totals_write(const struct fg_series_table *totals, bool differential,
				 struct fg_sink *sink);

#endif
