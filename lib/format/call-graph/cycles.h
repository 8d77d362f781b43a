/* Cuts the calls that close a call graph's cycles. */
#ifndef FG_FORMAT_CALL_GRAPH_CYCLES_H
#define FG_FORMAT_CALL_GRAPH_CYCLES_H

#include "format/call-graph/graph.h"

/* Sets `cut`, which is by call and all false, and lists all functions in `order`, each before
 * those that still call it. False when memory runs out. */
bool fg_call_graph_cut_cycles(const struct fg_call_graph *graph, bool *cut, uint32_t *order);

#endif
