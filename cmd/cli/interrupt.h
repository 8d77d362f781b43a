/* Ctrl-C reaches a whole pipeline. If a profiler is at its head, that ends its recording, and the
 * commands behind it should finish. If one of our commands is, reading files, it dies with its
 * output incomplete, and so must those behind it. It tells them by a mark on its pipe. */
#ifndef CLI_INTERRUPT_H
#define CLI_INTERRUPT_H

#include "stack/input.h"

/* Has `handler` take a signal, unless our parent chose to ignore it. A command that we start thus
 * gets each signal as it would without us. */
void cli_catch(int number, void (*handler)(int));

/* The same with a handler that does nothing. */
void cli_survive(int number);

/* A handler that abandons the outputs, and lets the signal end the process. */
void cli_die_of(int number);

/* From now on a fatal signal abandons the outputs, but for the first SIGINT if `input` has a pipe.
 */
void cli_catch_signals(const struct fg_input *input);

bool cli_was_interrupted(void);

/* Call it when `input` has been read. Dies of a SIGINT that was put off, unless what came is worth
 * keeping. */
void cli_settle_interrupt(const struct fg_input *input, bool got_stacks);

#endif
