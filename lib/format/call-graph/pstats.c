/* What Python's cProfile and profile save:
 *
 *	{ FUNCTION: (primitive calls, calls, own, cumulative, { FUNCTION: CALL }) }
 *
 * A FUNCTION is (file, line, name), and a CALL (calls, primitive calls, own, cumulative) or a bare
 * count. */
#include <math.h>

#include "format/call-graph/infer.h"
#include "format/call-graph/marshal.h"
#include "format/format.h"

#define BUILT_IN "~"

enum metric {
	TIME, /* in nanoseconds */
	CALLS,
	METRIC_COUNT,
};

struct figures {
	int64_t own[METRIC_COUNT];
	int64_t cumulative;
};

struct reading {
	struct fg_emitter *emitter;
	struct fg_str document;
	struct fg_cursor cursor;
	const char *last_value;
	struct fg_marshal marshal;
	struct fg_call_graph graph;
	struct fg_intern texts, functions;
	struct fg_ids sites;  /* by the graph's function */
	struct fg_ids by_key; /* that function, by place in `functions` */
};

static struct fg_marshal_value take(struct reading *reading, struct fg_cursor *cursor)
{
	if (cursor == &reading->cursor && !cursor->overran)
		reading->last_value = cursor->rest.data;
	return fg_marshal_take(&reading->marshal, cursor);
}

static struct fg_error *unexpected(const struct reading *reading, const char *expected)
{
	if (reading->marshal.failed)
		return fg_error_no_memory();
	return reading->cursor.overran ? fg_error_new("the file is cut short")
				       : fg_error_new("pstats has %s here", expected);
}

/* Takes the first items of a tuple of `count`, of these kinds. */
static bool take_items(struct reading *reading, struct fg_marshal_value tuple, size_t count,
		       const enum fg_marshal_kind *kinds, struct fg_marshal_value *items)
{
	struct fg_cursor earlier = { .rest = tuple.earlier };
	bool sound = tuple.kind == FG_MARSHAL_TUPLE && tuple.count == count;
	for (size_t i = 0; sound && i < count; i++) {
		items[i] = take(reading, tuple.earlier.data ? &earlier : &reading->cursor);
		sound = items[i].kind == kinds[i];
	}
	return sound;
}

/* `profile`'s calibration can make a time negative. */
static int64_t whole(double number)
{
	const double limit = 0x1p62;
	return number > 0 ? llrint(FG_MIN(number, limit)) : 0;
}

static struct fg_error *add_function(struct reading *reading, const struct fg_marshal_value *key)
{
	struct fg_symbol symbol = { .function = key[2].text, .line = whole(key[1].number) };
	if (!fg_str_is(key[0].text, BUILT_IN))
		symbol.file = key[0].text;
	/* "<string>" and "<frozen os>" could not be told from a function's name. */
	if (!fg_str_starts(symbol.file, "<")) {
		const char *folder_end = fg_str_find_last(symbol.file, '\\');
		symbol.module =
			folder_end ? fg_span(folder_end + 1, fg_str_end(symbol.file)) : symbol.file;
	}
	uint32_t site;
	struct fg_error *err = fg_emitter_site(reading->emitter, &symbol, 1, &site);
	return err || (FG_PUSH(&reading->by_key, reading->sites.count) &&
		       FG_PUSH(&reading->sites, site))
		       ? err
		       : fg_error_no_memory();
}

static struct fg_error *take_function(struct reading *reading, struct fg_marshal_value tuple,
				      uint32_t *function)
{
	static const enum fg_marshal_kind kinds[] = { FG_MARSHAL_TEXT, FG_MARSHAL_NUMBER,
						      FG_MARSHAL_TEXT };
	struct fg_marshal_value items[FG_COUNT(kinds)] = { 0 };
	if (!take_items(reading, tuple, FG_COUNT(kinds), kinds, items))
		return items[2].kind == FG_MARSHAL_CODE
			       ? fg_error_new("python -m profile has saved the program's code "
					      "here, which is never read; record with -m cProfile")
			       : unexpected(reading, "a file, a line and a name");
	int64_t key[] = { fg_intern(&reading->texts, items[0].text), whole(items[1].number),
			  fg_intern(&reading->texts, items[2].text) };
	uint32_t place = fg_intern(&reading->functions, FG_KEY(key));
	if (key[0] == FG_NONE || key[2] == FG_NONE || place == FG_NONE)
		return fg_error_no_memory();
	struct fg_error *err = place == reading->by_key.count ? add_function(reading, items) : NULL;
	*function = err ? 0 : reading->by_key.items[place];
	return err;
}

static const enum fg_marshal_kind figure_kinds[] = {
	FG_MARSHAL_NUMBER, FG_MARSHAL_NUMBER,	  FG_MARSHAL_NUMBER,
	FG_MARSHAL_NUMBER, FG_MARSHAL_DICTIONARY,
};

static struct figures figures_of(const struct fg_marshal_value *items, size_t calls)
{
	return (struct figures){
		.own = { whole(items[2].number * FG_SECOND), whole(items[calls].number) },
		.cumulative = whole(items[3].number * FG_SECOND),
	};
}

/* A call says how much of the callee's own cost is its caller's. That goes to a twin of the callee
 * that only this caller calls, so the last two frames of a stack are exact. `rest` loses it. */
static struct fg_error *add_call(struct reading *reading, uint32_t caller, uint32_t callee,
				 struct figures call, struct figures *rest)
{
	for (int i = 0; i < METRIC_COUNT; i++) {
		call.own[i] = FG_MIN(call.own[i], rest->own[i]);
		rest->own[i] -= call.own[i];
	}
	rest->cumulative -= caller == callee ? 0 : FG_MIN(call.cumulative, rest->cumulative);
	uint32_t twin = reading->sites.count, from = reading->sites.items[caller],
		 leaf = reading->sites.items[callee];
	int64_t below[] = { call.cumulative - call.own[TIME], call.own[CALLS] };
	struct fg_call_graph *graph = &reading->graph;
	struct fg_error *err = FG_PUSH(&reading->sites, leaf) ? NULL : fg_error_no_memory();
	if (!err)
		err = fg_call_graph_add(graph, (struct fg_call){ twin, FG_NONE, leaf }, call.own);
	if (!err)
		err = fg_call_graph_add(graph, (struct fg_call){ caller, twin, from }, call.own);
	return err ? err
		   : fg_call_graph_add(graph, (struct fg_call){ caller, callee, from }, below);
}

static struct fg_error *take_callers(struct reading *reading, uint32_t callee, struct figures *rest)
{
	struct fg_marshal_value key, items[FG_COUNT(figure_kinds) - 1];
	while ((key = take(reading, &reading->cursor)).kind != FG_MARSHAL_END) {
		uint32_t caller;
		struct fg_error *err = take_function(reading, key, &caller);
		if (err)
			return err;
		struct fg_marshal_value value = take(reading, &reading->cursor);
		struct figures call = { .own[CALLS] = whole(value.number) };
		if (take_items(reading, value, FG_COUNT(items), figure_kinds, items))
			call = figures_of(items, 0);
		else if (value.kind != FG_MARSHAL_NUMBER)
			return unexpected(reading, "the counts and times of a call");
		err = add_call(reading, caller, callee, call, rest);
		if (err)
			return err;
	}
	return NULL;
}

static struct fg_error *take_entry(struct reading *reading, struct fg_marshal_value key)
{
	uint32_t function;
	struct fg_error *err = take_function(reading, key, &function);
	if (err)
		return err;
	struct fg_marshal_value items[FG_COUNT(figure_kinds)];
	if (!take_items(reading, take(reading, &reading->cursor), FG_COUNT(items), figure_kinds,
			items))
		return unexpected(reading, "a function's counts, times and callers");
	struct figures rest = figures_of(items, 1);
	err = take_callers(reading, function, &rest);
	struct fg_call own = { function, FG_NONE, reading->sites.items[function] };
	if (!err)
		err = fg_call_graph_add(&reading->graph, own, rest.own);
	/* The calls that no caller made were made before the profiler started. */
	if (!err && rest.own[CALLS])
		err = fg_call_graph_add(&reading->graph, (struct fg_call){ FG_NONE, function, 0 },
					(int64_t[]){ rest.cumulative, rest.own[CALLS] });
	return err;
}

static struct fg_error *add_metric(struct reading *reading, const char *name, const char *unit,
				   fg_weight grain)
{
	struct fg_call_metric metric = { .grain = grain, .name = fg_str(name) };
	struct fg_error *err =
		fg_emitter_metric(reading->emitter, metric.name, fg_str(unit), &metric.number);
	return err || FG_PUSH(&reading->graph.metrics, metric) ? err : fg_error_no_memory();
}

static struct fg_error *take_document(struct reading *reading)
{
	struct fg_error *err = add_metric(reading, "time", "seconds", FG_WEIGHT_ONE / FG_SECOND);
	if (!err)
		err = add_metric(reading, "calls", "count", FG_WEIGHT_ONE);
	if (!err && take(reading, &reading->cursor).kind != FG_MARSHAL_DICTIONARY)
		err = unexpected(reading, "a dictionary");
	for (struct fg_marshal_value key;
	     !err && (key = take(reading, &reading->cursor)).kind != FG_MARSHAL_END;)
		err = take_entry(reading, key);
	if (err || !reading->cursor.rest.len)
		return err;
	reading->last_value = reading->cursor.rest.data;
	return fg_error_new("more follows the profile; give each in a file of its own");
}

static struct fg_error *read_file(struct fg_source *source, struct fg_emitter *emitter)
{
	struct reading reading = { .emitter = emitter };
	struct fg_error *err = fg_source_read_all(source, &reading.document);
	if (err)
		return err;
	const char *file = fg_source_name(source);
	reading.cursor.rest = reading.document;
	err = take_document(&reading);
	if (err)
		err = fg_error_at(err, "%s: byte %zu", file,
				  reading.last_value
					  ? (size_t)(reading.last_value - reading.document.data)
					  : 0);
	else
		err = fg_call_graph_emit(&reading.graph, (struct fg_sample){ 0 }, emitter, file);
	if (!err)
		fg_call_graph_warn(emitter, file);
	fg_marshal_release(&reading.marshal);
	fg_call_graph_release(&reading.graph);
	fg_intern_release(&reading.texts);
	fg_intern_release(&reading.functions);
	free(reading.sites.items);
	free(reading.by_key.items);
	return err;
}

/* A dictionary whose first key is a tuple of three. The top bit of a type may be set. */
static bool probe(const struct fg_head *head)
{
	const char *bytes = head->bytes.data;
	return head->bytes.len > 3 && (bytes[0] & 0x7f) == '{' && (bytes[1] & 0x7e) == '(' &&
	       bytes[2] == 3;
}

const struct fg_format fg_format_pstats = { "pstats", probe, read_file, &fg_call_graph_advice };
