/* The objects, files and functions of a callgrind file, and their sites. */
#ifndef FG_FORMAT_CALL_GRAPH_CALLGRIND_NAMES_H
#define FG_FORMAT_CALL_GRAPH_CALLGRIND_NAMES_H

#include "format/call-graph/graph.h"

enum fg_callgrind_table {
	FG_CALLGRIND_OBJECTS,
	FG_CALLGRIND_FILES,
	FG_CALLGRIND_FUNCTIONS,
};

/* Places in `texts`, or FG_NONE. Names repeat, so a function is all three. */
struct fg_callgrind_name {
	uint32_t object, file, function;
};

struct fg_callgrind_function {
	struct fg_callgrind_name name;
	uint32_t site; /* without a line; FG_NONE until it is needed */
	bool is_defined;
};

/* Set `emitter`, and zero the rest. */
struct fg_callgrind_names {
	struct fg_emitter *emitter;
	struct fg_intern texts, short_names;
	struct fg_ids text_by_short_name;
	struct fg_intern function_keys;
	FG_ARRAY(struct fg_callgrind_function) functions;
	struct fg_intern line_keys;
	struct fg_ids line_sites;
};

/* Reads "(ID) NAME", "(ID)" or "NAME". */
struct fg_error *fg_callgrind_text(struct fg_callgrind_names *names, enum fg_callgrind_table table,
				   struct fg_str value, uint32_t *text);

struct fg_error *fg_callgrind_function(struct fg_callgrind_names *names,
				       struct fg_callgrind_name name, uint32_t *function);

/* `file` is another than the function's own where code was inlined. */
struct fg_error *fg_callgrind_site(struct fg_callgrind_names *names, uint32_t function,
				   uint32_t file, uint64_t line, uint32_t *site);

/* Some writers leave out a callee's file or object. One that has no block of its own is taken for
 * the function of its name that has. */
struct fg_error *fg_callgrind_join(const struct fg_callgrind_names *names,
				   struct fg_call_graph *graph);

void fg_callgrind_names_release(struct fg_callgrind_names *names);

#endif
