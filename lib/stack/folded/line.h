/* The syntax of one folded line, from the right: its weights. */
#ifndef FG_STACK_FOLDED_LINE_H
#define FG_STACK_FOLDED_LINE_H

#include "stack/weight.h"

/* A line without what surrounds its content. A comment comes back empty. */
static inline struct fg_str fg_line_content(struct fg_str line)
{
	line = fg_str_trim(fg_str_trim_line(line));
	if (fg_str_is(line, "#") || fg_str_starts(line, "# "))
		line.len = 0;
	return line;
}

/* Takes the last word off `line` if it is a number, and the blanks before it. A weight past the
 * limit comes back as FG_WEIGHT_LIMIT. */
static inline bool fg_line_take_weight(struct fg_str *line, fg_weight *weight)
{
	struct fg_str word = fg_str_last_word(*line);
	if (!fg_decimal_parse(word, FG_WEIGHT_PLACES, weight))
		return false;
	line->len -= word.len;
	while (line->len && fg_is_blank(line->data[line->len - 1]))
		line->len--;
	return true;
}

/* The same for the first of two weights, which needs a stack before it. */
static inline bool fg_line_take_before(struct fg_str *line, fg_weight *before)
{
	return fg_str_last_word(*line).len < line->len && fg_line_take_weight(line, before);
}

#endif
