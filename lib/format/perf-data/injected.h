/* perf inject -B drops a recording's mappings, and writes one with a build id before the first
 * sample that needs it. It makes those from perf's own tables, so they differ from the kernel's. */
#ifndef FG_FORMAT_PERF_DATA_INJECTED_H
#define FG_FORMAT_PERF_DATA_INJECTED_H

#include "format/perf-data/modules.h"

/* Gives a mapping that has a build id the form that perf record would have written. */
void fg_perf_mend_injected(struct fg_perf_mmap *mmap);

#endif
