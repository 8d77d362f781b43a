/* The recorder's thread. It empties the rings into a pipe and a file until the recording ends, and
 * never waits for the pipe's reader before that. */
#ifndef FG_RECORD_PUMP_H
#define FG_RECORD_PUMP_H

#include <poll.h>
#include <pthread.h>
#include <stdatomic.h>

#include "record/data-file.h"
#include "record/drain.h"
#include "record/queue.h"

struct fg_pump {
	/* Set these before starting. They are the thread's until it is joined, and it releases the
	 * counters and rings as soon as it can. */
	struct fg_drain drain;
	struct fg_data_file file;
	struct fg_buf round; /* records that are to come first */
	struct fg_ids pids;  /* it ends when these all have */
	uint64_t deadline;   /* or then, unless this is 0 */

	int stream; /* the end to read from */
	int pipe, wake;
	atomic_bool stopping, unread;
	struct fg_queue queue;
	FG_ARRAY(struct pollfd) polled;
	pthread_t thread;
	bool running;
	struct fg_error *err;
};

void fg_pump_init(struct fg_pump *pump);

/* Makes its descriptors, and sends the stream's first bytes, which the file does not get. */
struct fg_error *fg_pump_open(struct fg_pump *pump, struct fg_str beginning);
struct fg_error *fg_pump_start(struct fg_pump *pump);

/* A signal handler may call it. */
void fg_pump_stop(struct fg_pump *pump);

/* Stops it, drops what has not been read, and gives its error. */
struct fg_error *fg_pump_join(struct fg_pump *pump);

void fg_pump_release(struct fg_pump *pump);

#endif
