/* The keys, as ? lists them. */
#ifndef FG_TUI_STATE_HELP_H
#define FG_TUI_STATE_HELP_H

#include <stddef.h>

/* A line without keys is a heading. */
struct fg_help_line {
	const char *keys, *meaning;
};

extern const struct fg_help_line fg_help_lines[];
extern const size_t fg_help_line_count;

#endif
