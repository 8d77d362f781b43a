/* Samples a command or running processes through perf_event_open. A thread of its own turns the
 * kernel's rings into a stream of perf.data in pipe mode, and never waits for the stream's reader.
 * Start, read the stream to its end, finish, wait for the command, and free. */
#ifndef FG_RECORD_RECORDER_H
#define FG_RECORD_RECORDER_H

#include <stddef.h>

#include "base/log.h"

enum {
	FG_RECORD_FREQUENCY = 999,
	FG_RECORD_STACK_BYTES = 16384,
	FG_RECORD_MAX_STACK_BYTES = 65528,
};

/* Zero is each field's default. What it points to must outlive the recorder. */
struct fg_record_opts {
	/* Either a command or processes. The lists of strings end with NULL. */
	char *const *command;
	char *const *environment; /* NAME=VALUE, to add to the command's or replace what it has */
	bool stdout_to_stderr;	  /* the command's */
	const int32_t *pids;
	size_t pid_count;

	int64_t duration;	   /* in nanoseconds; a command runs on after it */
	uint64_t frequency;	   /* samples a second */
	const char *const *events; /* as "cycles:u" or "sched:sched_switch" */
	size_t event_count;
	bool frame_pointers;  /* and not copies of the stack */
	uint32_t stack_bytes; /* of each copy; rounded up to 8 */
	bool wall;	      /* adds context switches, with their stacks if the kernel allows */

	/* If it has a name, this empty file, which can seek, becomes a perf.data as well. */
	const char *data_name;
	int data_fd;

	/* May be NULL. The recorder's thread calls it soon after a process has begun, been attached
	 * to, run exec or started a thread. */
	void (*on_task)(void *context, int32_t pid);
	void *context;

	const struct fg_log *log;
};

struct fg_record_outcome {
	uint64_t samples;   /* in the stream */
	uint64_t lost;	    /* for want of room */
	uint64_t throttled; /* an estimate of those that the kernel did not take */
};

struct fg_recorder;

/* The command gets the signal mask, ignored signals, limits and inheritable descriptors that the
 * caller has now. It runs only if this succeeds. On failure `*status` is what to exit with: 127 if
 * there is no such command, 126 if it cannot be run, and else 125. */
struct fg_error *fg_recorder_start(const struct fg_record_opts *opts, struct fg_recorder **recorder,
				   int *status);

/* The end of a pipe to read from, which stays the recorder's. */
int fg_recorder_stream(const struct fg_recorder *recorder);

/* The command's process, or 0. */
int32_t fg_recorder_pid(const struct fg_recorder *recorder);

/* Ends the recording, and so the stream, but no process. A signal handler may call it. */
void fg_recorder_stop(struct fg_recorder *recorder);

/* Stops, drops what has not been read, completes the file, and warns of throttling and of
 * buffers that were too small. Call it once.
 */
struct fg_error *fg_recorder_finish(struct fg_recorder *recorder,
				    struct fg_record_outcome *outcome);

/* After finishing: waits for the command, and gives its status, or 128 + N for a signal. Gives 0
 * if there is no command, and -1 if it still runs and `block` is false. */
int fg_recorder_wait(struct fg_recorder *recorder, bool block);

/* Leaves every process running. `recorder` may be NULL. */
void fg_recorder_free(struct fg_recorder *recorder);

#endif
