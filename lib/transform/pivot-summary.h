/* What share of a profile a pivot kept, and at which functions it split the stacks. */
#ifndef FG_TRANSFORM_PIVOT_SUMMARY_H
#define FG_TRANSFORM_PIVOT_SUMMARY_H

#include "stack/series.h"
#include "transform/functions.h"

struct fg_pivot_share {
	uint32_t series, function; /* FG_NONE for the stacks that were dropped */
	double weight, before;
};

/* Set `functions.frames`, and zero the rest. */
struct fg_pivot_summary {
	struct fg_functions functions;

	bool differential;
	struct fg_series_table series;
	struct fg_intern pairs;			/* of a series and a function */
	FG_ARRAY(struct fg_pivot_share) shares; /* by pair */
};

/* `place` is where the stack was split, or FG_NONE. */
struct fg_error *fg_pivot_summary_add(struct fg_pivot_summary *summary,
				      const struct fg_stack *stack, uint32_t place);

/* Gives `log` a line for each metric. No stack can be added after it. */
void fg_pivot_summary_report(struct fg_pivot_summary *summary, const struct fg_log *log);
void fg_pivot_summary_release(struct fg_pivot_summary *summary);

#endif
