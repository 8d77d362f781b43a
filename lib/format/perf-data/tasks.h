/* The threads and address spaces of the recorded machine, as its records change them. */
#ifndef FG_FORMAT_PERF_DATA_TASKS_H
#define FG_FORMAT_PERF_DATA_TASKS_H

#include "format/perf-data/fields.h"
#include "format/perf-data/modules.h"

/* What a sample needs of its moment. Whoever copies one holds its maps, and must drop them. */
struct fg_perf_context {
	struct fg_str comm;
	struct fg_perf_maps *user, *kernel;
	struct fg_perf_module *jit;	   /* what names its process's anonymous code, or NULL */
	struct fg_perf_module *symbol_map; /* a map that simpleperf has embedded */
	enum fg_perf_runtime runtime;
	bool exited;
};

/* Set the first, and zero the rest. */
struct fg_perf_tasks {
	struct fg_perf_modules *modules;
	bool keep_exited; /* samples may come long after their process has gone */

	struct fg_perf_task **items;
	size_t count, capacity;
	struct fg_intern tids, comms;
	struct fg_arena arena;
	struct fg_perf_maps *kernel;
	uint64_t generations;

	FG_ARRAY(struct fg_perf_task *) exited;
	uint64_t exit_count, thread_exits;
	FG_ARRAY(struct fg_perf_task *) unused;
	size_t count_after_sweep;
};

/* Applies an MMAP, MMAP2, KSYMBOL, COMM, FORK or EXIT. Errors name neither file nor place. */
struct fg_error *fg_perf_tasks_apply(struct fg_perf_tasks *tasks,
				     const struct fg_perf_record *record);

struct fg_error *fg_perf_tasks_context(struct fg_perf_tasks *tasks,
				       const struct fg_perf_fields *sample,
				       struct fg_perf_context *context);

/* perf record --off-cpu writes a long wait's two ids in either order, by version. The process is
 * the one that has maps. */
void fg_perf_tasks_order_ids(const struct fg_perf_tasks *tasks, struct fg_perf_fields *wait);

struct fg_error *fg_perf_tasks_comm(struct fg_perf_tasks *tasks, int32_t tid, struct fg_str *comm);

void fg_perf_tasks_release(struct fg_perf_tasks *tasks);

#endif
