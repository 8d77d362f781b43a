/* Scripts that teach a shell a command's flags, made from its option tables. */
#ifndef CLI_COMPLETION_H
#define CLI_COMPLETION_H

#include "cli/options.h"

#define CLI_SHELL_NAMES "bash|zsh|fish"
enum cli_shell {
	CLI_BASH,
	CLI_ZSH,
	CLI_FISH,
};

/* A shell offers files for an argument named FILE, folders for DIR, and the words of a cli_choice.
 * A hint gives the words of any other. One without `option` ends a table of them. */
struct cli_hint {
	const char *option;
	const char *words; /* "a|b"; NULL if that is what its setter says that it expected */
	bool is_list;	   /* it takes several, with commas between */
};

/* `tables` ends in NULL, and `hints` may be NULL. The operands are files, unless it
 * `runs_command`. */
void cli_completion_write(enum cli_shell shell, const char *command, bool runs_command,
			  const struct cli_option *const *tables, const struct cli_hint *hints,
			  struct fg_buf *text);

#endif
