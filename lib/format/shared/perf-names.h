/* What the names of perf's modules and events tell, in its text and in perf.data alike. */
#ifndef FG_FORMAT_SHARED_PERF_NAMES_H
#define FG_FORMAT_SHARED_PERF_NAMES_H

#include "base/log.h"
#include "format/sample.h"

/* A module's base name, without " (deleted)"; empty if it is unknown. */
struct fg_str fg_module_name(struct fg_str path);

/* As simpleperf's reports name the modules of JIT code. */
#define FG_JIT_APP_CACHE "[JIT app cache]"
#define FG_JIT_ZYGOTE_CACHE "[JIT zygote cache]"
#define FG_JIT_CACHE "[JIT cache]"

/* The one of those three that `path` stands for, or `path` itself. */
struct fg_str fg_java_module(struct fg_str path);

/* Sets the module, and whether it is the kernel's or a JIT's. */
void fg_perf_set_module(struct fg_symbol *symbol, struct fg_str module);

/* The unit of an event's period; empty for a plain count. */
struct fg_str fg_perf_event_unit(struct fg_str event);

/* perf record --off-cpu stamps a long wait with its end, and a span goes by its start. */
static inline uint64_t fg_perf_wait_start(uint64_t end, uint64_t length)
{
	return end - FG_MIN(end, length);
}

/* Of samples whose deferred call chain never came, if there are any. */
void fg_perf_warn_of_unjoined(const struct fg_log *log, const char *file, uint64_t count);

#endif
