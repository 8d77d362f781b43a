/* Weights and shares as people read them: "1,234.5 samples", "3.25 MiB", "5.67%". */
#ifndef FG_RENDER_UNITS_H
#define FG_RENDER_UNITS_H

#include "stack/series.h"

#define FG_SAMPLES "samples"

struct fg_unit_step {
	const char *name; /* NULL ends the steps */
	double size;
};

struct fg_unit {
	struct fg_str name; /* follows the number, unless there are steps; may be empty */
	const struct fg_unit_step *steps; /* multiples such as KiB and MiB, or NULL */
	double size;			  /* of a weight of 1, in the least of them */
	bool always_plural;		  /* "1 samples" */
};

/* The unit that a series' labels give. A `name` that is not NULL overrides it. A weight without a
 * unit may be cycles or nanoseconds, so it has no name unless its metric is "samples". */
struct fg_unit fg_unit_of(const struct fg_series *series, const char *name);

/* The same for an SVG's <title>, where scripts expect flamegraph.pl's "samples" after any number
 * that has no other word. */
struct fg_unit fg_unit_of_title(const struct fg_series *series, const char *name);

/* Exact, except that sizes and times are rounded to three decimals. */
void fg_unit_format(struct fg_buf *buf, const struct fg_unit *unit, fg_weight weight);

/* For a weight that stands beside another, `distance` from it: with three significant digits, or as
 * many as show two of that distance. Large counts are in millions or billions. */
void fg_unit_format_near(struct fg_buf *buf, const struct fg_unit *unit, fg_weight weight,
			 fg_weight distance);

/* Means and scaled weights have nine decimals. People get three, or three significant digits. */
fg_weight fg_weight_rounded(fg_weight weight);

/* Exact, with commas between thousands. */
void fg_format_grouped(struct fg_buf *buf, fg_weight weight);

/* With two decimals and the '%'. */
void fg_format_percent(struct fg_buf *buf, fg_weight part, fg_weight whole);

/* The base of every percentage of change: the total before, of the whole profile. */
#define FG_CHANGE_BASE "the whole profile before"

/* "+30.00%", for a column whose table names the base; "+inf%" for growth if `whole_before` is 0. */
void fg_format_change_percent(struct fg_buf *buf, fg_weight before, fg_weight after,
			      fg_weight whole_before);

/* "100 to 400 (+30.00% of the whole profile before)". With a `whole_before` of 0, as when a
 * butterfly does not know it, "100 to 400 (+300)". The weights are rounded. */
void fg_unit_format_change(struct fg_buf *buf, const struct fg_unit *unit, fg_weight before,
			   fg_weight after, fg_weight whole_before);

#endif
