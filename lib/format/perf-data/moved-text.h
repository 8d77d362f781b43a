/* To put its text on huge pages, a program copies it to anonymous memory at the same address. The
 * recording then shows a JIT's code, though the code is still that of the file. */
#ifndef FG_FORMAT_PERF_DATA_MOVED_TEXT_H
#define FG_FORMAT_PERF_DATA_MOVED_TEXT_H

#include "format/perf-data/modules.h"

/* If `mapping`, which is about to join `maps`, is such a copy, gives it the file's module and bias.
 * `program` is the module of the process's executable, or NULL. */
bool fg_perf_find_moved_text(const struct fg_perf_maps *maps, const struct fg_perf_module *program,
			     const struct fg_perf_mmap *mmap, struct fg_perf_mapping *mapping);

#endif
