/* From simpleperf's maps to modules, and from places in those to names. */
#ifndef FG_FORMAT_SIMPLEPERF_NAMES_H
#define FG_FORMAT_SIMPLEPERF_NAMES_H

#include "format/perf-data/modules.h"

/* As fg_perf_modules_map. */
struct fg_error *fg_simpleperf_map(struct fg_perf_modules *modules, const struct fg_perf_mmap *mmap,
				   struct fg_perf_mapping *mapping);

/* A process's perf-PID.map has no map record. If the recording holds it, this sets `*module`. */
struct fg_error *fg_simpleperf_symbol_map(struct fg_perf_modules *modules, int32_t pid,
					  struct fg_perf_module **module);

/* `locations` has what the module's binary says of the place, if it has one. This puts
 * the recording's own symbol there instead, unless the binary knows better. `name` is room for it.
 */
struct fg_error *fg_simpleperf_locate(const struct fg_perf_modules *modules,
				      const struct fg_perf_module *module, uint64_t offset,
				      struct fg_locations *locations, struct fg_buf *name);

/* Appends why a module has frames without a name, and what to do. False leaves that to its binary.
 */
bool fg_simpleperf_explain(const struct fg_perf_modules *modules,
			   const struct fg_perf_module *module, struct fg_buf *text);

#endif
