/* The runtimes that we know how to ask for the names of their code. */
#ifndef FG_FORMAT_PERF_DATA_RUNTIMES_H
#define FG_FORMAT_PERF_DATA_RUNTIMES_H

#include "base/memory.h"

enum fg_perf_runtime {
	FG_PERF_OTHER_RUNTIME,
	FG_PERF_JVM,
	FG_PERF_JVM_8, /* or older */
	FG_PERF_NODE,
	FG_PERF_PYTHON,
};

/* The runtime that a mapped file is. */
enum fg_perf_runtime fg_perf_runtime_of(struct fg_str path);

/* Appends why a running process's code has no names, and what to do. `streamed` says that samples
 * could not wait for them. */
void fg_perf_runtime_explain(enum fg_perf_runtime runtime, int32_t pid, bool streamed,
			     struct fg_buf *text);

#endif
