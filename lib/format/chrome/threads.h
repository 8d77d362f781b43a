/* The threads of a trace, and the labels that they give. Ids are texts: most are numbers, quoted or
 * not, but some tracers write a name there. */
#ifndef FG_FORMAT_CHROME_THREADS_H
#define FG_FORMAT_CHROME_THREADS_H

#include "format/sample.h"

/* Places in `texts`. */
struct fg_trace_thread {
	uint32_t pid, tid;
};

/* Ready for use when zeroed. */
struct fg_trace_threads {
	struct fg_intern texts;
	struct fg_intern threads;    /* each a struct fg_trace_thread */
	struct fg_ids thread_names;  /* by thread: a text + 1 */
	struct fg_ids process_names; /* by a pid's text: a text + 1 */
	struct fg_ids owners; /* by a tid's text: its one thread that has a pid, + 1; or FG_NONE */
	struct fg_label tags[2];
};

void fg_trace_threads_release(struct fg_trace_threads *threads);

/* Numbers a thread. Either id may be empty. */
struct fg_error *fg_trace_thread(struct fg_trace_threads *threads, struct fg_str pid,
				 struct fg_str tid, uint32_t *thread);

struct fg_error *fg_trace_name_thread(struct fg_trace_threads *threads, uint32_t thread,
				      struct fg_str name);
struct fg_error *fg_trace_name_process(struct fg_trace_threads *threads, struct fg_str pid,
				       struct fg_str name);

/* Sets the ids, the tags, which last until the next call, and `comm` unless it is set. */
void fg_trace_thread_describe(struct fg_trace_threads *threads, uint32_t thread,
			      struct fg_sample *sample);

#endif
