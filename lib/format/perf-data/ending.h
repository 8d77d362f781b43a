/* Whether a stack reaches the entry of its thread. */
#ifndef FG_FORMAT_PERF_DATA_ENDING_H
#define FG_FORMAT_PERF_DATA_ENDING_H

#include "format/perf-data/batch.h"
#include "format/perf-data/places.h"

/* Sets `truncation` and `stops_in`. The frames are those of the walked `item`, and are named. A
 * stack that may be whole is taken to be. */
void fg_perf_judge_ending(struct fg_perf_place *const *frames, const struct fg_perf_item *item,
			  struct fg_sample *sample);

#endif
