/* What the time flags do to a sample: the window of --meta, then --relative-time, --time and
 * --time-bucket. */
#ifndef FG_READ_TIMING_H
#define FG_READ_TIMING_H

#include "read/emitter.h"

/* Applies them. False if the sample is left out. */
bool fg_timing_place(struct fg_emitter *emitter, struct fg_sample *sample);

/* How long after `time` they next treat a sample differently, or INT64_MAX. */
int64_t fg_timing_until_bound(const struct fg_emitter *emitter, int64_t time);

#endif
