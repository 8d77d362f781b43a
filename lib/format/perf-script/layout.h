/* What -F left out cannot always be seen in one line, so it is learnt from a file's first lines. */
#ifndef FG_FORMAT_PERF_SCRIPT_LAYOUT_H
#define FG_FORMAT_PERF_SCRIPT_LAYOUT_H

#include "format/perf-script/header.h"

enum fg_perf_starts {
	FG_PERF_ANCHORED, /* the usual: each sample starts with a line that could be nothing else */
	FG_PERF_BARE,	  /* with a line such as "app 12", before its call chain */
	FG_PERF_ONE_LINE, /* each is a line such as "app 12 4005b1 main" */
	FG_PERF_HEADLESS, /* there are only call chains, between empty lines */
};

struct fg_perf_layout {
	enum fg_perf_starts starts;
	bool no_tid;
	bool has_chains;      /* so a sample's own line is never the last */
	bool ends_in_modules; /* every frame does, as "(/bin/app)" */
};

struct fg_perf_layout fg_perf_layout_learn(struct fg_str head);

bool fg_perf_ends_in_module(struct fg_str line);

/* Also the code that -F +srccode lists after a sample, as "|12       return x;". */
static inline bool fg_perf_is_comment(struct fg_str line)
{
	if (fg_str_starts(line, "|"))
		return line.len > 1 && fg_is_digit(line.data[1]);
	return fg_str_starts(line, "#") && (line.len == 1 || fg_is_blank(line.data[1]));
}

/* Whether `line`, with the text `after` it, starts a sample or a record. Parses it either way. */
bool fg_perf_starts_sample(const struct fg_perf_layout *layout, struct fg_str line,
			   struct fg_str after, struct fg_perf_header *header);

/* The length of the whole samples at the start of `text`. */
size_t fg_perf_whole_samples(const struct fg_perf_layout *layout, struct fg_str text);

#endif
