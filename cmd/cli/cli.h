/* What all commands share. A main is cli_parse, cli_start, library calls and cli_finish. */
#ifndef CLI_CLI_H
#define CLI_CLI_H

#include "cli/clash.h"
#include "cli/completion.h"
#include "cli/messages.h"
#include "cli/options.h"
#include "io/sink.h"
#include "stack/input.h"

struct cli_command {
	const char *name;
	const char *usage;    /* what follows the name in the usage line, and what it does */
	const char *examples; /* indented lines */
	const struct cli_option *options;
	const struct cli_option *shared_options; /* with another command; may be NULL */
	const struct cli_hint *hints;		 /* may be NULL */
	bool rewrites;	   /* it writes folded text, and so takes --keep-order */
	bool runs_command; /* options end at the first operand, and it fails with 125 */
};

struct cli {
	struct fg_input input; /* its paths are the operands */
	const char *output_path;
	enum cli_product writes; /* CLI_FOLDED if the command `rewrites`; set it before cli_start */
	bool keep_order;
	struct fg_intern names;
	struct fg_intern labels;     /* those that the input wants */
	struct fg_input_facts facts; /* of the input, once it is read */
	struct fg_sink *sink;	     /* from cli_start on */
};

/* Exits on a mistake, and after --help, --version or --completion. */
struct cli *cli_parse(const struct cli_command *command, int argc, char **argv);

/* Takes the first operand, which is not a file; a usage error if there is none. */
const char *cli_take_operand(struct cli *cli, const char *what);

/* The command uses this label, so a profiler's own format is to supply it. */
void cli_want_label(struct cli *cli, struct fg_str key);

/* Checks and opens the output. Set `keep_order` first if the command streams anyway. Exits on
 * failure. */
void cli_open_output(struct cli *cli);

/* The same for a command that reads files. With no operand the input is stdin, or ./perf.data if
 * that is a terminal. The first SIGINT then drains a pipe. */
void cli_start(struct cli *cli);

/* Reports `err` and exits; or commits all outputs and gives 0 if the answer is `yes`, else 1. */
int cli_finish(struct cli *cli, struct fg_error *err, bool yes);

#endif
