/* A call tree as a table: a row for each node, callers first, with columns of self weights. */
#ifndef FG_FORMAT_CSV_CALL_TREE_H
#define FG_FORMAT_CSV_CALL_TREE_H

#include "format/format.h"

struct fg_csv_metric {
	struct fg_str name;
	const char *unit;
	bool is_count;	 /* so that a mark among its digits can only group them */
	bool in_seconds; /* as written; they are read as milliseconds */
	unsigned rank;	 /* the least is the default, and of those the leftmost */
};

struct fg_csv_layout {
	/* Headings. The first two mark the header; without `level`, names are indented. */
	const char *function, *level;
	const char *module, *file, *line;
	/* False if the column holds no self weight. */
	bool (*metric_for)(struct fg_str heading, struct fg_csv_metric *metric);
	const char *wanted; /* for messages: what to export */
};

struct fg_error *fg_csv_tree_read(struct fg_source *source, struct fg_emitter *emitter,
				  const struct fg_csv_layout *layout);

#endif
