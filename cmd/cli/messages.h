/* All that a command says on stderr. Bytes in a message never act as escapes. */
#ifndef CLI_MESSAGES_H
#define CLI_MESSAGES_H

#include "base/log.h"

enum cli_status {
	CLI_YES,
	CLI_NO,
	CLI_ERROR,
	CLI_CANNOT_RUN = 125, /* the error of a command that passes on another's status */
};

struct cli_messages {
	const char *command;
	enum cli_status error_status;
	bool no_warnings;
	bool no_progress;
};

extern struct cli_messages cli_messages;

/* Gives the library's warnings and progress to stderr. */
extern struct fg_log cli_log;

/* "fg-NAME: ...", whatever --no-warnings says. */
FG_PRINTF(1, 2) void cli_say(const char *format, ...);

/* Says and frees the error, unless the reader of our output has only gone away. */
void cli_report(struct fg_error *err);

/* The same, and exits. */
_Noreturn void cli_die(struct fg_error *err);
FG_PRINTF(1, 2) _Noreturn void cli_usage_error(const char *format, ...);

#endif
