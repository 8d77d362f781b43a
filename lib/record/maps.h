/* Makes up the records of code that was mapped before the recording began. */
#ifndef FG_RECORD_MAPS_H
#define FG_RECORD_MAPS_H

#include "base/memory.h"

/* The kernel and its modules; nothing if their addresses are hidden. */
struct fg_error *fg_maps_of_kernel(struct fg_buf *out);

/* As one of its living threads sees it; nothing if that has ended since. */
struct fg_error *fg_maps_of_process(struct fg_buf *out, int32_t pid, int32_t tid);

#endif
