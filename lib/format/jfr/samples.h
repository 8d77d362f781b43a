/* The events of a whole chunk as samples: their metrics, threads, states and times. */
#ifndef FG_FORMAT_JFR_SAMPLES_H
#define FG_FORMAT_JFR_SAMPLES_H

#include "format/jfr/chunk.h"

/* `pid` is 0 if it is unknown. `written` gets a bit for each metric whose stacks were needed. */
struct fg_error *fg_jfr_emit(struct fg_jfr_chunk *chunk, int64_t pid, struct fg_emitter *emitter,
			     unsigned *written);

#endif
