/* Outputs that would destroy or feed an input, or that are named as what they are not. */
#ifndef CLI_CLASH_H
#define CLI_CLASH_H

#include "cli/options.h"
#include "stack/input.h"

/* What a command writes, which decides the names that its output may have. */
enum cli_product {
	CLI_TEXT,    /* a table or a list */
	CLI_FOLDED,  /* may replace an input that is folded text too */
	CLI_PICTURE, /* or a page, or another format that the name's ending chooses */
};

struct cli_target {
	const char *path; /* "-" is stdout */
	enum cli_product product;
	bool streams; /* it is written while the input is read */
};

/* Exits if the target is among the input's files or those that options name to be read. Warns of
 * text under the name of a picture. */
void cli_check_target(const struct cli_target *target, const struct fg_input *input);

#endif
