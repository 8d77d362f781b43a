#include "format/call-graph/graph.h"

__extension__ typedef __int128 balance;

static bool find_row(struct fg_call_graph *graph, struct fg_call call)
{
	if (graph->calls.count && !memcmp(&graph->calls.items[graph->last], &call, sizeof(call)))
		return true;
	graph->last = fg_intern(&graph->keys, FG_KEY(call));
	if (graph->last != graph->calls.count)
		return graph->last != FG_NONE;
	/* FG_NONE + 1 is 0. */
	graph->function_count =
		FG_MAX(graph->function_count, FG_MAX(call.caller + 1, call.callee + 1));
	return FG_PUSH(&graph->calls, call) &&
	       FG_EXTEND(&graph->costs, graph->calls.count * graph->metrics.count);
}

struct fg_error *fg_call_graph_add(struct fg_call_graph *graph, struct fg_call call,
				   const int64_t *costs)
{
	if (!find_row(graph, call))
		return fg_error_no_memory();
	int64_t *sums = fg_call_costs(graph, graph->last);
	for (size_t i = 0; i < graph->metrics.count; i++)
		if (__builtin_add_overflow(sums[i], costs[i], &sums[i]))
			return fg_error_new("a cost is over the limit of 2^63");
	return NULL;
}

/* What each function costs beyond what its callers pay for it. */
static void find_balances(const struct fg_call_graph *graph, size_t metric, balance *balances)
{
	memset(balances, 0, graph->function_count * sizeof(*balances));
	for (size_t i = 0; i < graph->calls.count; i++) {
		const struct fg_call *call = &graph->calls.items[i];
		if (call->caller != FG_NONE)
			balances[call->caller] += fg_call_costs(graph, i)[metric];
		if (fg_call_is_edge(call))
			balances[call->callee] -= fg_call_costs(graph, i)[metric];
	}
}

struct fg_error *fg_call_graph_add_entries(struct fg_call_graph *graph)
{
	size_t first = graph->calls.count;
	balance *balances = fg_calloc(graph->function_count, sizeof(*balances));
	bool ok = balances;
	/* The first metric picks the functions, as others, like memory, need not add up. */
	for (size_t metric = 0; ok && metric + 1 < graph->metrics.count; metric++) {
		find_balances(graph, metric, balances);
		for (uint32_t f = 0; ok && !metric && f < graph->function_count; f++)
			ok = balances[f] <= 0 || find_row(graph, (struct fg_call){ FG_NONE, f, 0 });
		for (size_t i = first; ok && i < graph->calls.count; i++) {
			balance cost = balances[graph->calls.items[i].callee];
			fg_call_costs(graph, i)[metric] =
				(int64_t)FG_MIN(FG_MAX(cost, 0), INT64_MAX);
		}
	}
	free(balances);
	return ok ? NULL : fg_error_no_memory();
}

void fg_call_graph_release(struct fg_call_graph *graph)
{
	free(graph->metrics.items);
	free(graph->calls.items);
	free(graph->costs.items);
	fg_intern_release(&graph->keys);
	*graph = (struct fg_call_graph){ 0 };
}

static uint32_t key_of(const struct fg_call *call, bool by_callee)
{
	return by_callee || call->callee == FG_NONE ? call->callee : call->caller;
}

bool fg_call_index_build(struct fg_call_index *index, const struct fg_call_graph *graph,
			 bool by_callee)
{
	uint32_t *first = fg_calloc((size_t)graph->function_count + 1, sizeof(*first));
	*index = (struct fg_call_index){ first, fg_calloc(graph->calls.count, sizeof(uint32_t)) };
	if (!first || !index->calls)
		return false;
	for (size_t i = 0; i < graph->calls.count; i++)
		if (key_of(&graph->calls.items[i], by_callee) != FG_NONE)
			first[key_of(&graph->calls.items[i], by_callee)]++;
	for (uint32_t f = 0; f < graph->function_count; f++)
		first[f + 1] += first[f];
	for (size_t i = graph->calls.count; i--;)
		if (key_of(&graph->calls.items[i], by_callee) != FG_NONE)
			index->calls[--first[key_of(&graph->calls.items[i], by_callee)]] = i;
	return true;
}

void fg_call_index_release(struct fg_call_index *index)
{
	free(index->first);
	free(index->calls);
}
