/* The callgrind format, from Valgrind, Xdebug, yappi and others: one part or several, each of
 * "key: value" headings and then "key=name" lines and costs. */
#include "format/call-graph/callgrind-names.h"
#include "format/call-graph/infer.h"
#include "format/shared/probe.h"
#include "format/shared/text-reader.h"

enum {
	MOST_EVENTS = 64,
	MOST_POSITIONS = 3,
};

/* What the line before makes of the next line of numbers. */
enum expected {
	OWN_COST,
	CALL_COST,
	JUMP_SOURCE,
};

struct reading {
	struct fg_text_reader text;
	struct fg_callgrind_names names;
	struct fg_call_graph graph;
	struct fg_intern event_names;
	FG_ARRAY(struct fg_str) units; /* by place there, where a description gave one */

	struct fg_sample labels;
	struct fg_buf program;
	bool by_xdebug, awaits_sum, has_calls;
	size_t position_count, line_column;
	uint64_t positions[MOST_POSITIONS];

	struct fg_callgrind_name current, callee_name;
	uint32_t inlined_file, function, callee;
	enum expected expected;
	int64_t call_count;
	uint64_t callee_line;
};

static bool parse_number(struct fg_str text, uint64_t *number)
{
	unsigned base = fg_str_drop_prefix(&text, "0x") ? 16 : 10;
	return fg_str_to_u64(text, base, number);
}

static bool parse_cost(struct fg_str text, int64_t *cost)
{
	uint64_t size;
	bool negative = fg_str_drop_prefix(&text, "-");
	if (fg_str_is(text, "."))
		size = 0;
	else if (!parse_number(text, &size) || size > INT64_MAX)
		return false;
	*cost = negative ? -(int64_t)size : (int64_t)size;
	return true;
}

/* Each is absolute, or relative to what `positions` holds. */
static bool take_positions(const struct reading *reading, struct fg_str *rest, uint64_t *positions)
{
	for (size_t i = 0; i < reading->position_count; i++) {
		struct fg_str word;
		uint64_t number = 0;
		if (!fg_str_next_word(rest, &word))
			return false;
		bool back = fg_str_drop_prefix(&word, "-");
		bool relative = back || fg_str_drop_prefix(&word, "+") || fg_str_is(word, "*");
		if (!fg_str_is(word, "*") && !parse_number(word, &number))
			return false;
		positions[i] = !relative ? number : positions[i] + (back ? -number : number);
	}
	return true;
}

static uint64_t line_among(const struct reading *reading, const uint64_t *positions)
{
	return reading->line_column < reading->position_count ? positions[reading->line_column] : 0;
}

static struct fg_error *add_cost(struct reading *reading, uint32_t function, uint32_t file,
				 uint64_t line, uint32_t callee, const int64_t *costs)
{
	struct fg_call call = { function, callee, 0 };
	struct fg_error *err = fg_callgrind_site(&reading->names, function, file, line, &call.site);
	return err ? err : fg_call_graph_add(&reading->graph, call, costs);
}

static struct fg_error *take_costs(struct reading *reading, struct fg_str line)
{
	enum expected expected = reading->expected;
	reading->expected = OWN_COST;
	size_t event_count = reading->graph.metrics.count - 1;
	int64_t costs[MOST_EVENTS + 1];
	memset(costs, 0, (event_count + 1) * sizeof(*costs));
	bool sound = take_positions(reading, &line, reading->positions);
	struct fg_str word;
	for (size_t i = 0; sound && fg_str_next_word(&line, &word); i++)
		sound = i < event_count && parse_cost(word, &costs[i]);
	if (!sound || reading->function == FG_NONE)
		return fg_text_reader_skip(
			&reading->text, sound ? "a cost outside any function"
					      : "not the positions and costs that were declared");
	reading->text.good_lines++;
	if (expected == JUMP_SOURCE)
		return NULL;
	bool is_call = expected == CALL_COST;
	costs[event_count] = is_call ? reading->call_count : 0;
	struct fg_error *err = add_cost(reading, reading->function, reading->inlined_file,
					line_among(reading, reading->positions),
					is_call ? reading->callee : FG_NONE, costs);
	if (!err && is_call) { /* in the metric of calls, it is the callee's own cost too */
		memset(costs, 0, event_count * sizeof(*costs));
		err = add_cost(reading, reading->callee,
			       reading->names.functions.items[reading->callee].name.file,
			       reading->callee_line, FG_NONE, costs);
	}
	return fg_text_reader_place(&reading->text, err);
}

/* "calls=COUNT POSITIONS". A callee's object and file hold for one call, and its name lasts. */
static struct fg_error *take_call(struct reading *reading, struct fg_str value)
{
	struct fg_callgrind_name *given = &reading->callee_name, name = *given;
	struct fg_str count;
	if (name.function == FG_NONE || !fg_str_next_word(&value, &count) ||
	    !parse_cost(count, &reading->call_count))
		return fg_error_new("a call needs a cfn= before it, and a count");
	uint64_t target[MOST_POSITIONS];
	memcpy(target, reading->positions, sizeof(target));
	reading->callee_line =
		take_positions(reading, &value, target) ? line_among(reading, target) : 0;
	name.object = name.object == FG_NONE ? reading->current.object : name.object;
	name.file = name.file == FG_NONE ? reading->inlined_file : name.file;
	given->object = given->file = FG_NONE;
	reading->expected = CALL_COST;
	reading->has_calls = true;
	return fg_callgrind_function(&reading->names, name, &reading->callee);
}

static struct fg_error *start_function(struct reading *reading)
{
	reading->inlined_file = reading->current.file;
	reading->expected = OWN_COST;
	struct fg_error *err =
		fg_callgrind_function(&reading->names, reading->current, &reading->function);
	if (!err)
		reading->names.functions.items[reading->function].is_defined = true;
	return err;
}

static struct fg_error *take_name(struct reading *reading, struct fg_str key, struct fg_str value)
{
	uint32_t unused;
	const struct {
		const char *key;
		enum fg_callgrind_table table;
		uint32_t *text;
	} keys[] = {
		{ "cfn", FG_CALLGRIND_FUNCTIONS, &reading->callee_name.function },
		{ "cfi", FG_CALLGRIND_FILES, &reading->callee_name.file },
		{ "cfl", FG_CALLGRIND_FILES, &reading->callee_name.file },
		{ "cob", FG_CALLGRIND_OBJECTS, &reading->callee_name.object },
		{ "fi", FG_CALLGRIND_FILES, &reading->inlined_file },
		{ "fe", FG_CALLGRIND_FILES, &reading->inlined_file },
		{ "fn", FG_CALLGRIND_FUNCTIONS, &reading->current.function },
		{ "fl", FG_CALLGRIND_FILES, &reading->current.file },
		{ "ob", FG_CALLGRIND_OBJECTS, &reading->current.object },
		{ "jfi", FG_CALLGRIND_FILES, &unused },
		{ "jfn", FG_CALLGRIND_FUNCTIONS, &unused },
		{ "frfn", FG_CALLGRIND_FUNCTIONS, &unused },
	};
	size_t i = 0;
	while (i < FG_COUNT(keys) && !fg_str_is(key, keys[i].key))
		i++;
	struct fg_error *err = NULL;
	if (i < FG_COUNT(keys))
		err = fg_callgrind_text(&reading->names, keys[i].table, value, keys[i].text);
	else if (fg_str_is(key, "calls"))
		err = take_call(reading, value);
	else if (fg_str_is(key, "jump") || fg_str_is(key, "jcnd"))
		reading->expected = JUMP_SOURCE;
	else if (!fg_str_is(key, "rec"))
		return fg_text_reader_skip(&reading->text, "not a key of the callgrind format");
	if (fg_str_is(key, "fl"))
		reading->inlined_file = reading->current.file;
	if (!err && fg_str_is(key, "fn"))
		err = start_function(reading);
	return fg_text_reader_place(&reading->text, err);
}

static struct fg_error *add_metric(struct reading *reading, struct fg_str name, struct fg_str unit)
{
	uint32_t place = fg_intern(&reading->event_names, name);
	if (place == FG_NONE)
		return fg_error_no_memory();
	struct fg_call_metric metric = { .grain = FG_WEIGHT_ONE,
					 .name = reading->event_names.items[place] };
	struct fg_error *err = fg_emitter_metric(reading->text.emitter, name, unit, &metric.number);
	return err || FG_PUSH(&reading->graph.metrics, metric) ? err : fg_error_no_memory();
}

/* "Ir", "cpu(ms)" or "Time_(10ns)". Xdebug 2 names no units. */
static struct fg_error *add_event(struct reading *reading, struct fg_str name)
{
	struct fg_str unit = fg_str("count");
	const char *open = fg_str_opening_parenthesis(name);
	uint32_t place = fg_intern_find(&reading->event_names, name);
	if (open && open > name.data) {
		unit = fg_span(open + 1, fg_str_end(name) - 1);
		name = fg_span(name.data, open);
		fg_str_drop_suffix(&name, "_");
	} else if (place < reading->units.count && reading->units.items[place].len) {
		unit = reading->units.items[place];
	} else if (reading->by_xdebug && (fg_str_is(name, "Time") || fg_str_is(name, "Memory"))) {
		unit = fg_str(fg_str_is(name, "Time") ? "microseconds" : "bytes");
	}
	return add_metric(reading, name, unit);
}

/* "sysTime : sysTime (elapsed ms)" */
static struct fg_error *describe_event(struct reading *reading, struct fg_str value)
{
	struct fg_str name, unit = fg_str_last_word(value);
	if (!fg_str_drop_suffix(&unit, ")") || !fg_time_unit(unit) ||
	    !fg_str_next(&value, ':', &name))
		return NULL;
	size_t place = fg_intern(&reading->event_names, fg_str_trim(name));
	uint32_t kept = fg_intern(&reading->event_names, unit);
	if (place == FG_NONE || kept == FG_NONE || !FG_EXTEND(&reading->units, place + 1))
		return fg_error_no_memory();
	reading->units.items[place] = reading->event_names.items[kept];
	return NULL;
}

static struct fg_error *take_events(struct reading *reading, struct fg_str value)
{
	struct fg_error *err = NULL;
	reading->graph.metrics.count = 0;
	for (struct fg_str name; !err && fg_str_next_word(&value, &name);)
		err = reading->graph.metrics.count < MOST_EVENTS
			      ? add_event(reading, name)
			      : fg_error_new("the events are over the limit of %d", MOST_EVENTS);
	return err ? err : add_metric(reading, fg_str("calls"), fg_str("count"));
}

static struct fg_error *declare_positions(struct reading *reading, struct fg_str value)
{
	reading->line_column = MOST_POSITIONS;
	reading->position_count = 0;
	for (struct fg_str word; fg_str_next_word(&value, &word); reading->position_count++) {
		if (reading->position_count == MOST_POSITIONS)
			return fg_error_new("there are no positions but instr, bb and line");
		if (fg_str_is(word, "line"))
			reading->line_column = reading->position_count;
	}
	return NULL;
}

static struct fg_error *finish_part(struct reading *reading)
{
	struct fg_call_graph *graph = &reading->graph;
	if (!graph->calls.count)
		return NULL;
	reading->labels.comm = fg_buf_str(&reading->program);
	struct fg_error *err = fg_callgrind_join(&reading->names, graph);
	if (!err)
		err = fg_call_graph_add_entries(graph);
	if (!err)
		err = fg_call_graph_emit(graph, reading->labels, reading->text.emitter,
					 fg_source_name(reading->text.source));
	graph->calls.count = graph->costs.count = 0;
	fg_intern_release(&graph->keys);
	return err;
}

static bool starts_part(struct fg_str key)
{
	static const char *const keys[] = { "part", "pid", "thread", "cmd", "events" };
	for (size_t i = 0; i < FG_COUNT(keys); i++)
		if (fg_str_is(key, keys[i]))
			return true;
	return false;
}

static void take_id(struct reading *reading, struct fg_str value, unsigned bit, int64_t *id)
{
	if (fg_str_to_i64(value, id))
		reading->labels.has |= bit;
}

static struct fg_error *take_heading(struct reading *reading, struct fg_str key,
				     struct fg_str value)
{
	/* Valgrind writes its summary before the costs and its totals after them. */
	if (fg_str_is(key, "totals") || fg_str_is(key, "summary")) {
		reading->awaits_sum &= !reading->by_xdebug && fg_str_is(key, "summary");
		return NULL;
	}
	struct fg_error *err = starts_part(key) ? finish_part(reading) : NULL;
	if (err)
		return err;
	if (fg_str_is(key, "events")) {
		err = take_events(reading, value);
	} else if (fg_str_is(key, "event")) {
		err = describe_event(reading, value);
	} else if (fg_str_is(key, "positions")) {
		err = declare_positions(reading, value);
	} else if (fg_str_is(key, "pid")) {
		take_id(reading, value, FG_HAS_PID, &reading->labels.pid);
	} else if (fg_str_is(key, "thread")) {
		take_id(reading, value, FG_HAS_TID, &reading->labels.tid);
	} else if (fg_str_is(key, "cmd")) {
		err = fg_emitter_command(reading->text.emitter, value, &reading->program);
	} else if (fg_str_is(key, "creator") || fg_str_is(key, "version")) {
		reading->by_xdebug = fg_str_starts(value, "xdebug") || fg_str_is(value, "0.9.6");
		reading->awaits_sum = reading->by_xdebug || fg_str_starts(value, "callgrind-");
	}
	return fg_text_reader_place(&reading->text, err);
}

static struct fg_error *take_line(struct reading *reading, struct fg_str line)
{
	if (!line.len || *line.data == '#' || fg_str_starts(line, "===="))
		return NULL;
	bool has_events = reading->graph.metrics.count;
	if (has_events && (fg_is_digit(*line.data) || strchr("+-*", *line.data)))
		return take_costs(reading, line);
	struct fg_str key = { line.data, 0 };
	while (key.len < line.len && fg_is_letter(line.data[key.len]))
		key.len++;
	struct fg_str value = fg_str_from(line, key.len);
	if (fg_str_drop_prefix(&value, ":"))
		return take_heading(reading, key, fg_str_trim(value));
	if (has_events)
		return fg_str_drop_prefix(&value, "=")
			       ? take_name(reading, key, value)
			       : fg_text_reader_skip(&reading->text, "neither a name nor a cost");
	reading->text.banner_lines++;
	return NULL;
}

static struct fg_error *read_file(struct fg_source *source, struct fg_emitter *emitter)
{
	const struct fg_callgrind_name none = { FG_NONE, FG_NONE, FG_NONE };
	struct reading reading = {
		.text = fg_text_reader_of(source, emitter),
		.names.emitter = emitter,
		.position_count = 1,
		.current = none,
		.callee_name = none,
		.inlined_file = FG_NONE,
		.function = FG_NONE,
	};
	struct fg_error *err = NULL;
	for (struct fg_str line; fg_text_reader_next(&reading.text, &line, &err);)
		err = take_line(&reading, fg_str_trim(line));
	if (!err && (reading.awaits_sum || reading.expected != OWN_COST))
		err = fg_text_reader_skip(
			&reading.text, "the file is cut short, so costs and callers are missing");
	if (!err)
		err = finish_part(&reading);
	if (!err && reading.has_calls)
		fg_call_graph_warn(emitter, fg_source_name(source));
	fg_callgrind_names_release(&reading.names);
	fg_call_graph_release(&reading.graph);
	fg_intern_release(&reading.event_names);
	free(reading.units.items);
	fg_buf_release(&reading.program);
	return fg_text_reader_finish(&reading.text, err);
}

static bool declares_events(struct fg_str line, struct fg_str after)
{
	return fg_str_is(line, "# callgrind format") ||
	       (fg_str_starts(line, "events:") &&
		(fg_str_starts(after, "fn=") || fg_str_search(after, "\nfn=") ||
		 fg_str_search(after, "\nfl=")));
}

static bool probe(const struct fg_head *head)
{
	return fg_probe_has_line(head, declares_events);
}

const struct fg_format fg_format_callgrind = { "callgrind", probe, read_file,
					       &fg_call_graph_advice };
