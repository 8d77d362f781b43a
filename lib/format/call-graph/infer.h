/* Stacks from a call graph. */
#ifndef FG_FORMAT_CALL_GRAPH_INFER_H
#define FG_FORMAT_CALL_GRAPH_INFER_H

#include "format/call-graph/graph.h"

/* For the descriptor of a format that calls these. */
extern const struct fg_advice fg_call_graph_advice;

/* Emits the stacks of each metric, with the labels of `labels`. Errors name `file`. */
struct fg_error *fg_call_graph_emit(const struct fg_call_graph *graph, struct fg_sample labels,
				    struct fg_emitter *emitter, const char *file);

/* Says, once for a file, that its stacks are inferred. */
void fg_call_graph_warn(const struct fg_emitter *emitter, const char *file);

#endif
