/* Starts a command in two steps, so that counters can be put on its process before it runs. That
 * process is never stopped: it waits on a socket, and exits if we close that or die. */
#ifndef FG_RECORD_LAUNCH_H
#define FG_RECORD_LAUNCH_H

#include "record/options.h"

enum {
	FG_STATUS_OWN_FAILURE = 125,
	FG_STATUS_CANNOT_RUN = 126,
	FG_STATUS_NOT_FOUND = 127,
};

/* Ready for use when zeroed. */
struct fg_launch {
	int32_t pid;
	bool held;
	int gate; /* while it is held */
	bool reaped;
	int status; /* once it is reaped */
};

struct fg_error *fg_launch_prepare(struct fg_launch *launch, const struct fg_record_opts *opts);

/* Returns once it has been executed. If it could not be, sets `*status`. */
struct fg_error *fg_launch_go(struct fg_launch *launch, const char *name, int *status);

/* As fg_recorder_wait. */
int fg_launch_wait(struct fg_launch *launch, bool block);

/* A command that is still held never runs. */
void fg_launch_release(struct fg_launch *launch);

#endif
