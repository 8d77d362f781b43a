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
};

/* The unit that a series' labels give. A `name` that is not NULL overrides it. */
struct fg_unit fg_unit_of(const struct fg_series *series, const char *name);

/* Exact, except that sizes and times are rounded to three decimals. */
void fg_unit_format(struct fg_buf *buf, const struct fg_unit *unit, fg_weight weight);

/* Exact, with commas between thousands. */
void fg_format_grouped(struct fg_buf *buf, fg_weight weight);

/* With two decimals and the '%'. */
void fg_format_percent(struct fg_buf *buf, fg_weight part, fg_weight whole);

#endif
