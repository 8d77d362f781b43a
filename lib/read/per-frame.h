/* The cost of one rendered frame: cycles, or times, as milliseconds. */
#ifndef FG_READ_PER_FRAME_H
#define FG_READ_PER_FRAME_H

#include "read/options.h"

/* Whether weights of this metric can be converted: cycles if a frequency is given, else times. */
bool fg_per_frame_takes(const struct fg_per_frame_opts *opts, struct fg_str metric,
			struct fg_str unit);

/* Says why they cannot, and what to do. */
FG_FAILS struct fg_error *fg_per_frame_refusal(const struct fg_per_frame_opts *opts,
					       struct fg_str metric, struct fg_str unit);

/* Before merging, and exactly: makes a weight the ticks of one clock, whatever its unit. */
struct fg_error *fg_per_frame_to_ticks(struct fg_str unit, struct fg_sample *sample);

/* After merging, and rounding once: makes ticks milliseconds a frame. */
struct fg_error *fg_per_frame_scale(const struct fg_per_frame_opts *opts, struct fg_stack *line);

#endif
