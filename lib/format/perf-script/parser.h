/* A worker's part of reading perf script text: from a block of lines to samples. Frame lines repeat
 * all the time, so each is only looked up, and parsed when it is new. */
#ifndef FG_FORMAT_PERF_SCRIPT_PARSER_H
#define FG_FORMAT_PERF_SCRIPT_PARSER_H

#include "format/emitter.h"
#include "format/perf-script/layout.h"
#include "io/blocks.h"

/* A sample, a PERF_RECORD_ line, or a line that is neither. */
struct fg_perf_entry {
	struct fg_perf_header header;
	const char *fault;
	uint64_t awaits;     /* the cookie that ended its frames, or 0 */
	uint32_t line;	     /* in the block, from 0 */
	uint32_t frames_end; /* in the parser's `frames` */
};

struct fg_perf_frame_facts {
	uint32_t site_plus_one;		/* for the commit to fill */
	uint32_t expansion_plus_one[2]; /* for --inline to fill: as a leaf, and as a caller */
	uint32_t callers[2];		/* the lines that came after it last, plus one; or 0 */
	bool is_frame, inlined, is_cookie;
};

/* Ready for use when zeroed. */
struct fg_perf_parser {
	/* Each a frame's line, then perhaps a newline and its source line, then perhaps a newline
	 * and the module of the frame that it was inlined into. */
	struct fg_intern keys;
	FG_ARRAY(struct fg_perf_frame_facts) facts; /* by key */
	struct fg_buf scratch;

	FG_ARRAY(struct fg_perf_entry) entries;
	struct fg_ids frames; /* keys, leaf first */
};

struct fg_error *fg_perf_parse(struct fg_perf_parser *parser, const struct fg_perf_layout *layout,
			       const struct fg_format_wants *wants, struct fg_block *block);
void fg_perf_parser_release(struct fg_perf_parser *parser);

/* False if the key is no frame. */
bool fg_perf_key_parse(struct fg_str key, struct fg_symbol *symbol);

#endif
