/* A profile that has only each function's own cost, and that of the calls between each caller and
 * callee. Stacks are inferred from it; see infer.c. */
#ifndef FG_FORMAT_CALL_GRAPH_GRAPH_H
#define FG_FORMAT_CALL_GRAPH_GRAPH_H

#include "format/emitter.h"

/* Functions are numbered from 0 by the format. With no callee this is the caller's own cost, and
 * with no caller it is what came from outside the profile. */
struct fg_call {
	uint32_t caller, callee;
	uint32_t site; /* the caller's frame */
};

struct fg_call_metric {
	uint32_t number; /* the emitter's */
	fg_weight grain; /* what a cost of 1 weighs */
	struct fg_str name;
};

/* Zero it, and push the metrics before any call. The last one must count calls. */
struct fg_call_graph {
	FG_ARRAY(struct fg_call_metric) metrics;
	FG_ARRAY(struct fg_call) calls;
	FG_ARRAY(int64_t) costs; /* a row for each call, a column for each metric */
	struct fg_intern keys;
	uint32_t last; /* the call that was added to last */
	uint32_t function_count;
};

static inline int64_t *fg_call_costs(const struct fg_call_graph *graph, size_t call)
{
	return &graph->costs.items[call * graph->metrics.count];
}

static inline bool fg_call_is_edge(const struct fg_call *call)
{
	return call->caller != FG_NONE && call->callee != FG_NONE;
}

/* Adds a cost for each metric. */
struct fg_error *fg_call_graph_add(struct fg_call_graph *graph, struct fg_call call,
				   const int64_t *costs);

/* Adds a call from outside for each function that costs more, with its callees, than its callers
 * explain. */
struct fg_error *fg_call_graph_add_entries(struct fg_call_graph *graph);

void fg_call_graph_release(struct fg_call_graph *graph);

/* The calls of function f are calls[first[f]] up to calls[first[f + 1]]. */
struct fg_call_index {
	uint32_t *first, *calls;
};

/* Indexes the calls that have a callee by that, or those between two functions by their caller.
 * False when memory runs out. */
bool fg_call_index_build(struct fg_call_index *index, const struct fg_call_graph *graph,
			 bool by_callee);
void fg_call_index_release(struct fg_call_index *index);

#endif
