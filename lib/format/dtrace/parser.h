/* A worker's part of reading DTrace's text: from a block of lines to records. A record is the
 * frames of one or more stacks, leaf first, perhaps with other keys, and then a count. */
#ifndef FG_FORMAT_DTRACE_PARSER_H
#define FG_FORMAT_DTRACE_PARSER_H

#include "io/blocks.h"
#include "stack/stack.h"

#define FG_DTRACE_FRAME_INDENT 14

struct fg_dtrace_record {
	fg_weight weight;
	struct fg_str keys[2]; /* those printed before the stacks, and after */
	const char *fault;     /* if set, it is no record */
	bool is_banner;	       /* no fault if it comes before all records */
	uint32_t line;	       /* in the block, from 0 */
	uint32_t frames_end;
};

struct fg_dtrace_frame {
	uint32_t sites_plus_one[2]; /* in a user and in a kernel stack; for the commit to fill */
	uint32_t caller_plus_one;   /* the line that came after it last */
	bool in_kernel_proper;
};

/* Ready for use when zeroed. */
struct fg_dtrace_parser {
	struct fg_intern lines;
	FG_ARRAY(struct fg_dtrace_frame) facts; /* by line */
	FG_ARRAY(struct fg_dtrace_record) records;
	struct fg_ids frames; /* each a line's id times two, plus one in a kernel stack */
};

struct fg_error *fg_dtrace_parse(struct fg_dtrace_parser *parser, struct fg_block *block);
void fg_dtrace_parser_release(struct fg_dtrace_parser *parser);

/* The length of the whole records at the start of `text`. */
size_t fg_dtrace_whole_records(struct fg_str text);

/* Whether the text has a module or is an address. A Markdown fence has backticks too. */
static inline bool fg_dtrace_names_code(struct fg_str text)
{
	return (fg_str_find(text, '`') && !fg_str_starts(text, "``")) || fg_str_starts(text, "0x");
}

/* Takes the module and its backtick off a frame's text. */
struct fg_str fg_dtrace_take_module(struct fg_str *frame);

#endif
