/* The one way this library uses threads. Each worker takes a piece of work, does it beside the
 * others, and commits it when all earlier pieces are committed. So results and errors come in the
 * order of the input whatever the number of threads, and only `work` must be thread-safe. */
#ifndef FG_BASE_WORKERS_H
#define FG_BASE_WORKERS_H

#include <stdatomic.h>
#include <stdbool.h>

#include "base/error.h"

#define FG_MAX_THREADS 256

struct fg_stages {
	void *context;
	size_t local_size; /* of `local`: a worker's own zeroed memory, for all its pieces */

	/* One at a time. Sets `*last` for the final piece, which may be empty. If it waits for
	 * input it must return soon after `*stop` turns true. */
	struct fg_error *(*take)(void *context, void *local, const atomic_bool *stop, bool *last);
	/* Beside the other workers' `take`, `work` and `commit`. May be NULL. */
	struct fg_error *(*work)(void *context, void *local);
	/* One at a time and in order, but beside the other workers' `take` and `work`. May be NULL.
	 */
	struct fg_error *(*commit)(void *context, void *local);
	/* Frees what `local` points to. May be NULL. */
	void (*release)(void *context, void *local);
};

/* How many workers `threads` stands for. */
unsigned fg_workers_count(unsigned threads);

/* Runs until the last piece or the first error. `threads` of 0 is one for each usable core. The
 * caller is one of them, and the others start only when there is work for them. */
struct fg_error *fg_workers_run(const struct fg_stages *stages, unsigned threads);

/* Calls `job` for each number below `count`, side by side and in no order, until one fails. */
struct fg_error *fg_workers_each(size_t count,
				 struct fg_error *(*job)(void *context, size_t number),
				 void *context, unsigned threads);

#endif
