/* What ends a recording early: SIGINT, SIGTERM, SIGHUP, or the reader of our output going away.
 * None is passed on to the command. It gets those of the terminal by itself, and the rest are not
 * its. */
#ifndef CLI_ENDING_H
#define CLI_ENDING_H

#include "record/recorder.h"

/* Call it before the recorder starts. Exits on failure. */
void cli_ending_catch_signals(bool has_command);

/* From now until cli_ending_unwatch, a thread stops `recorder` when a signal has come or nobody
 * reads `output_fd` any more. */
struct fg_error *cli_ending_watch(struct fg_recorder *recorder, int output_fd);
void cli_ending_unwatch(void);

/* Gives the status to exit with. After SIGTERM or SIGHUP it does not wait for the command. */
int cli_ending_wait(struct fg_recorder *recorder);

#endif
