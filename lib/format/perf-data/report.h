/* What there is to say once a recording has been read. */
#ifndef FG_FORMAT_PERF_DATA_REPORT_H
#define FG_FORMAT_PERF_DATA_REPORT_H

#include "format/perf-data/emit.h"

/* Gives the emitter the facts for --list and the causes of missing symbols, and warns of the rest
 * that was left out. */
struct fg_error *fg_perf_report(const struct fg_perf_batcher *batcher,
				const struct fg_perf_output *output, struct fg_source *source);

extern const struct fg_advice fg_perf_advice;

#endif
