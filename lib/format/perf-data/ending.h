/* Whether a stack reaches the entry of its thread. */
#ifndef FG_FORMAT_PERF_DATA_ENDING_H
#define FG_FORMAT_PERF_DATA_ENDING_H

#include "format/perf-data/places.h"

/* Sets `truncation` and `stops_in`. The frames, leaf first, are named; `limit` is as fg_perf_walk
 * gave it. A stack that may be whole is taken to be. */
void fg_perf_judge_ending(struct fg_perf_place *const *frames, size_t depth,
			  enum fg_truncation limit, struct fg_sample *sample);

#endif
