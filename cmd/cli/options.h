/* A command's flags are one table, which gives the parsing, --help and the shells' completions. */
#ifndef CLI_OPTIONS_H
#define CLI_OPTIONS_H

#include "base/memory.h"

/* Stores `value`, which is NULL for a flag without one. Returns NULL, or what was expected, as in
 * "a whole number". */
typedef const char *cli_setter(void *target, const char *value);

enum {
	CLI_MAX_OPTIONS = 96, /* of one command */
};

/* A row with only `help` is a heading, and an empty one ends the table. */
struct cli_option {
	const char *name;
	char letter;
	const char *argument; /* "FILE"; "[=MODE]" if it is optional; NULL if there is none */
	const char *help;
	cli_setter *set;
	void *target;
};

struct cli_strings {
	const char **items;
	size_t count, capacity;
};

/* The options of the command line, in order. */
extern struct cli_given {
	struct cli_given_option {
		const struct cli_option *option;
		const char *value;
	} * items;
	size_t count, capacity;
} cli_given;

/* The target of cli_choice. */
struct cli_choice {
	const char *words; /* "light|dark|auto" */
	int index;	   /* keeps its value if the flag is not given; 0 for no argument */
};

cli_setter cli_flag;	   /* bool */
cli_setter cli_text;	   /* const char * */
cli_setter cli_output;	   /* const char *: a FILE that is written; any other FILE is read */
cli_setter cli_append;	   /* struct cli_strings, for a flag that repeats */
cli_setter cli_choice;	   /* struct cli_choice */
cli_setter cli_whole;	   /* unsigned */
cli_setter cli_positive;   /* unsigned, from 1 */
cli_setter cli_real;	   /* double, more than 0 */
cli_setter cli_weight;	   /* fg_weight */
cli_setter cli_amount;	   /* struct fg_amount, from "5" or "5%" */
cli_setter cli_ratio;	   /* struct fg_ratio, more than 0 */
cli_setter cli_duration;   /* int64_t nanoseconds, from seconds; a whole number of microseconds */
cli_setter cli_time_range; /* struct fg_time_range */

/* The place of `word` among `words`, as in struct cli_choice, or -1. */
int cli_word_index(const char *words, struct fg_str word);

/* Whether it may be given without its argument. */
bool cli_option_is_optional(const struct cli_option *option);

/* Lists the rows of `tables`, which ends in NULL, without the headings. Returns their number. */
size_t cli_options_gather(const struct cli_option *const *tables,
			  const struct cli_option *options[CLI_MAX_OPTIONS]);

/* Runs the setters of `tables`, and returns the index of the first operand.
 * With `options_first`, all that follows that is an operand too. Exits on a mistake. */
int cli_options_parse(const struct cli_option *const *tables, bool options_first, int argc,
		      char **argv);

/* The name of an option of `table` that was given and is not among `words`, or NULL. */
const char *cli_option_given_besides(const struct cli_option *table, const char *words);

void cli_options_describe(const struct cli_option *const *tables, struct fg_buf *help);

#endif
