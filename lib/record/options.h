/* What to record, and how that went. */
#ifndef FG_RECORD_OPTIONS_H
#define FG_RECORD_OPTIONS_H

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
	 * to, run exec or started a thread. False says that memory ran out. */
	bool (*on_task)(void *context, int32_t pid);
	void *context;

	const struct fg_log *log;
};

struct fg_record_outcome {
	uint64_t samples;   /* in the stream */
	uint64_t lost;	    /* for want of room */
	uint64_t throttled; /* an estimate of those that the kernel did not take */
};

#endif
