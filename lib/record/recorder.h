/* Samples a command or running processes through perf_event_open. A thread of its own turns the
 * kernel's rings into a stream of perf.data in pipe mode, and never waits for the stream's reader.
 * Start, read the stream to its end, finish, wait for the command, and free. */
#ifndef FG_RECORD_RECORDER_H
#define FG_RECORD_RECORDER_H

#include "record/options.h"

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
