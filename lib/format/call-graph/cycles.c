/* A set of functions that all reach each other is a component. Its head is the one through which
 * most cost comes in, and the calls back to the head are cut, as a compiler finds loops. What is
 * left may hold smaller components, so this goes on in rounds. */
#include "format/call-graph/cycles.h"

enum {
	/* After the work of so many rounds over the whole graph, the rest is cut in one. */
	FULL_ROUNDS = 200,
};

struct function {
	uint32_t number, lowest; /* Tarjan's, from 1 */
	uint32_t component;	 /* the function of it that was reached first; FG_NONE while open */
	uint32_t parent, next_call;
	uint32_t head; /* of the component that is named after this function */
	bool is_cyclic;
	double incoming; /* from outside its component */
};

struct search {
	const struct fg_call_graph *graph;
	struct fg_call_index callees;
	struct function *functions;
	bool *passed_over; /* by call */
	uint32_t *open, open_count;
	uint32_t *found, found_count; /* functions as their components end: callees first */
	uint32_t clock;
};

static void enter(struct search *search, uint32_t id, uint32_t parent)
{
	struct function *function = &search->functions[id];
	function->number = function->lowest = ++search->clock;
	function->component = FG_NONE;
	function->parent = parent;
	function->next_call = search->callees.first[id];
	search->open[search->open_count++] = id;
}

static uint32_t leave(struct search *search, uint32_t id)
{
	struct function *functions = search->functions, *function = &functions[id];
	while (function->lowest == function->number && function->component == FG_NONE) {
		uint32_t member = search->open[--search->open_count];
		functions[member].component = id;
		search->found[search->found_count++] = member;
	}
	if (function->parent != FG_NONE)
		functions[function->parent].lowest =
			FG_MIN(functions[function->parent].lowest, function->lowest);
	return function->parent;
}

static void search_from(struct search *search, uint32_t id)
{
	for (enter(search, id, FG_NONE); id != FG_NONE;) {
		struct function *function = &search->functions[id];
		if (function->next_call == search->callees.first[id + 1]) {
			id = leave(search, id);
			continue;
		}
		uint32_t call = search->callees.calls[function->next_call++];
		uint32_t callee = search->graph->calls.items[call].callee;
		if (search->passed_over[call])
			continue;
		if (!search->functions[callee].number) {
			enter(search, callee, id);
			id = callee;
		} else if (search->functions[callee].component == FG_NONE) {
			function->lowest =
				FG_MIN(function->lowest, search->functions[callee].number);
		}
	}
}

static void find_components(struct search *search, const uint32_t *ids, uint32_t count)
{
	search->clock = search->found_count = 0;
	for (uint32_t i = 0; i < count; i++)
		search->functions[ids[i]].number = 0;
	for (uint32_t i = 0; i < count; i++)
		if (!search->functions[ids[i]].number)
			search_from(search, ids[i]);
}

/* A call that costs nothing is still a way in. */
static void come_in(struct search *search, uint32_t call)
{
	search->functions[search->graph->calls.items[call].callee].incoming +=
		1 + (double)FG_MAX(*fg_call_costs(search->graph, call), 0);
	search->passed_over[call] = true;
}

/* Keeps in `calls` those that lie within a component. */
static void pass_over_acyclic(struct search *search, struct fg_ids *calls)
{
	struct function *functions = search->functions;
	size_t kept = 0;
	for (size_t i = 0; i < calls->count; i++) {
		const struct fg_call *call = &search->graph->calls.items[calls->items[i]];
		if (search->passed_over[calls->items[i]])
			continue;
		if (functions[call->caller].component != functions[call->callee].component) {
			come_in(search, calls->items[i]);
			continue;
		}
		functions[call->caller].is_cyclic = true;
		calls->items[kept++] = calls->items[i];
	}
	calls->count = kept;
}

/* Lists the functions that lie in a cycle, and gives their number. */
static uint32_t choose_heads(struct search *search, uint32_t *cyclic)
{
	struct function *functions = search->functions;
	uint32_t count = 0;
	/* Backward, a component starts with the function that it is named after. */
	for (uint32_t i = search->found_count; i--;) {
		uint32_t id = search->found[i], *head = &functions[functions[id].component].head;
		if (id == functions[id].component ||
		    functions[id].incoming > functions[*head].incoming)
			*head = id;
		if (functions[id].is_cyclic)
			cyclic[count++] = id;
		functions[id].is_cyclic = false;
	}
	return count;
}

static void cut_in_rounds(struct search *search, struct fg_ids *calls, uint32_t *ids, bool *cut)
{
	const struct function *functions = search->functions;
	uint32_t count = search->graph->function_count;
	for (int64_t work_left = FULL_ROUNDS * (int64_t)calls->count; count;) {
		find_components(search, ids, count);
		pass_over_acyclic(search, calls);
		count = choose_heads(search, ids);
		for (uint32_t i = 0; i < count; i++)
			work_left -=
				search->callees.first[ids[i] + 1] - search->callees.first[ids[i]];
		for (size_t i = 0; i < calls->count; i++) {
			uint32_t place = calls->items[i];
			const struct fg_call *call = &search->graph->calls.items[place];
			const struct function *callee = &functions[call->callee];
			cut[place] = search->passed_over[place] =
				work_left < 0 ? callee->number <= functions[call->caller].number
					      : call->callee == functions[callee->component].head;
		}
	}
}

static void list_all(uint32_t *ids, uint32_t count)
{
	for (uint32_t i = 0; i < count; i++)
		ids[i] = i;
}

bool fg_call_graph_cut_cycles(const struct fg_call_graph *graph, bool *cut, uint32_t *order)
{
	uint32_t count = graph->function_count;
	struct search search = {
		.graph = graph,
		.functions = fg_calloc(count, sizeof(struct function)),
		.passed_over = fg_calloc(graph->calls.count, sizeof(bool)),
		.open = fg_calloc(count, sizeof(uint32_t)),
		.found = order,
	};
	uint32_t *ids = fg_calloc(count, sizeof(*ids));
	struct fg_ids calls = { 0 };
	bool ok = fg_call_index_build(&search.callees, graph, false) && search.functions &&
		  search.passed_over && search.open && ids &&
		  FG_RESERVE(&calls, graph->calls.count);
	for (uint32_t i = 0; ok && i < graph->calls.count; i++) {
		const struct fg_call *call = &graph->calls.items[i];
		if (call->caller == FG_NONE)
			come_in(&search, i);
		else if (call->caller == call->callee)
			cut[i] = search.passed_over[i] = true;
		else if (call->callee != FG_NONE)
			calls.items[calls.count++] = i;
	}
	if (ok) {
		list_all(ids, count);
		cut_in_rounds(&search, &calls, ids, cut);
		memcpy(search.passed_over, cut, graph->calls.count * sizeof(*cut));
		list_all(ids, count);
		find_components(&search, ids, count);
	}
	fg_call_index_release(&search.callees);
	free(search.functions);
	free(search.passed_over);
	free(search.open);
	free(ids);
	free(calls.items);
	return ok;
}
