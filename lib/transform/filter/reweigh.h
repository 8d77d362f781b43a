/* Scaling lines and dropping light ones: the steps that come after merging. */
#ifndef FG_TRANSFORM_FILTER_REWEIGH_H
#define FG_TRANSFORM_FILTER_REWEIGH_H

#include "stack/series.h"

/* Set the first four, and zero the rest. A differential line stays if either weight is enough. */
struct fg_reweigh {
	struct fg_consumer next;
	struct fg_ratio scale; /* zero for none */
	fg_weight least;
	fg_weight least_percent; /* of the line's series, at most 100 */

	struct fg_series_table totals;
	uint64_t kept;
};

/* Multiplies the scale by `factor`. False if the product has too many digits to be exact. */
bool fg_reweigh_scale_by(struct fg_reweigh *reweigh, struct fg_ratio factor);

/* Scales and passes on each line as it comes. It knows no totals, and so no percentage. */
struct fg_consumer fg_reweigh_consumer(struct fg_reweigh *reweigh);

/* Passes on the lines of `profile`, sorted. */
struct fg_error *fg_reweigh_profile(struct fg_reweigh *reweigh, const struct fg_profile *profile,
				    struct fg_sink *sink);
void fg_reweigh_release(struct fg_reweigh *reweigh);

#endif
