#include "format/firefox/document.h"

#include "format/shared/json.h"

enum {
	MOST_POSITIONS = 32, /* of the Gecko form's columns */
	ANY = FG_JSON_OBJECT | FG_JSON_ARRAY | FG_JSON_TEXT | FG_JSON_BOOLEAN | FG_JSON_NULL,
};

enum tag {
	CELL = 1,
	ROW,
	ROW_CELL,
	SCHEMA_POSITION,
	WEIGHT_TYPE,
	STRING,
	PROCESS,
	PROCESS_AS_TEXT,
	THREADS,
	THREAD,
	NAME,
	PROCESS_NAME,
	PID,
	TID,
	START_TIME,
	SYMBOLICATED,
	PRODUCT,
	CPU_UNIT,
	TIME_UNIT,
	LIBRARIES_AS_TEXT,
	LIBRARY,
	LIBRARY_NAME,
	LIBRARY_PATH,
	LIBRARY_CODE_ID,
	LIBRARY_START,
	LIBRARY_END,
	LIBRARY_OFFSET,
	FIRST_TABLE,
	FIRST_COLUMN = FIRST_TABLE + FG_FIREFOX_TABLE_COUNT,
};

struct reading {
	struct fg_firefox_document *document;
	struct fg_firefox_scope *scope;
	struct fg_firefox_table *table;
	struct fg_firefox_column *column; /* NULL if it is not wanted */
	unsigned depth_in_text;
	bool lacks_symbols;

	/* A Gecko table's rows, as columns by position. Its schema may come after them. */
	struct fg_firefox_column positional[MOST_POSITIONS];
	uint32_t positions[FG_FIREFOX_COLUMN_COUNT]; /* + 1 */
	bool has_schema;
	uint32_t wanted_positions, non_numeric_positions; /* a bit for each */
	size_t row_count, position;
};

static const struct fg_json_rule cell_rules[] = {
	{ NULL, FG_JSON_NUMBER | FG_JSON_NULL, CELL, NULL },
	{ 0 },
};

#define COLUMN(key, name)                                                                          \
	{                                                                                          \
		key, FG_JSON_ARRAY, FIRST_COLUMN + FG_FIREFOX_##name, cell_rules                   \
	}

static const struct fg_json_rule table_rules[] = {
	COLUMN("stack", STACK),
	COLUMN("time", TIME),
	COLUMN("timeDeltas", TIME_DELTA),
	COLUMN("weight", WEIGHT),
	COLUMN("threadCPUDelta", CPU),
	COLUMN("frame", FRAME),
	COLUMN("prefix", PREFIX),
	COLUMN("prefixOffset", PREFIX_OFFSET),
	COLUMN("func", FUNCTION),
	COLUMN("location", LOCATION),
	COLUMN("address", ADDRESS),
	COLUMN("inlineDepth", INLINE_DEPTH),
	COLUMN("line", LINE),
	COLUMN("lineNumber", LINE),
	COLUMN("column", COLUMN),
	COLUMN("columnNumber", COLUMN),
	COLUMN("lib", LIBRARY),
	COLUMN("name", NAME),
	COLUMN("resource", RESOURCE),
	COLUMN("source", SOURCE),
	COLUMN("fileName", FILE),
	COLUMN("filename", FILE),
	{ "weightType", FG_JSON_STRING, WEIGHT_TYPE, NULL },
	{ "schema", FG_JSON_OBJECT, 0, FG_JSON_EACH(FG_JSON_NUMBER, SCHEMA_POSITION, NULL) },
	{ "data", FG_JSON_ARRAY, 0,
	  FG_JSON_EACH(FG_JSON_ARRAY, ROW, FG_JSON_EACH(ANY, ROW_CELL, NULL)) },
	{ 0 },
};

static const struct fg_json_rule library_rules[] = {
	{ "name", FG_JSON_STRING, LIBRARY_NAME, NULL },
	{ "path", FG_JSON_STRING, LIBRARY_PATH, NULL },
	{ "codeId", FG_JSON_STRING, LIBRARY_CODE_ID, NULL },
	{ "start", FG_JSON_NUMBER, LIBRARY_START, NULL },
	{ "end", FG_JSON_NUMBER, LIBRARY_END, NULL },
	{ "offset", FG_JSON_NUMBER, LIBRARY_OFFSET, NULL },
	{ 0 },
};

static const struct fg_json_rule libraries_rules[] = {
	{ NULL, FG_JSON_OBJECT, LIBRARY, library_rules },
	{ 0 },
};

static const struct fg_json_rule string_rules[] = {
	{ NULL, FG_JSON_STRING | FG_JSON_NULL, STRING, NULL },
	{ 0 },
};

#define TABLE(key, name)                                                                           \
	{                                                                                          \
		key, FG_JSON_OBJECT, FIRST_TABLE + FG_FIREFOX_##name, table_rules                  \
	}

/* Also for what threads share. */
static const struct fg_json_rule thread_rules[] = {
	TABLE("samples", SAMPLES),
	TABLE("jsAllocations", JS_ALLOCATIONS),
	TABLE("nativeAllocations", NATIVE_ALLOCATIONS),
	TABLE("stackTable", STACKS),
	TABLE("frameTable", FRAMES),
	TABLE("funcTable", FUNCTIONS),
	TABLE("resourceTable", RESOURCES),
	TABLE("sources", SOURCES),
	{ "stringArray", FG_JSON_ARRAY, 0, string_rules },
	{ "stringTable", FG_JSON_ARRAY, 0, string_rules },
	{ "libs", FG_JSON_ARRAY, 0, libraries_rules },
	{ "name", FG_JSON_STRING, NAME, NULL },
	{ "processName", FG_JSON_STRING, PROCESS_NAME, NULL },
	{ "pid", FG_JSON_TEXT, PID, NULL },
	{ "tid", FG_JSON_TEXT, TID, NULL },
	{ 0 },
};

static const struct fg_json_rule unit_rules[] = {
	{ "threadCPUDelta", FG_JSON_STRING, CPU_UNIT, NULL },
	{ "time", FG_JSON_STRING, TIME_UNIT, NULL },
	{ 0 },
};

static const struct fg_json_rule meta_rules[] = {
	{ "startTime", FG_JSON_NUMBER, START_TIME, NULL },
	{ "symbolicated", FG_JSON_BOOLEAN, SYMBOLICATED, NULL },
	{ "product", FG_JSON_STRING, PRODUCT, NULL },
	{ "sampleUnits", FG_JSON_OBJECT, 0, unit_rules },
	{ 0 },
};

static const struct fg_json_rule threads_rules[] = {
	{ NULL, FG_JSON_OBJECT, THREAD, thread_rules },
	{ NULL, FG_JSON_STRING, PROCESS_AS_TEXT, NULL },
	{ 0 },
};

static const struct fg_json_rule processes_rules[2];

static const struct fg_json_rule process_rules[] = {
	{ "meta", FG_JSON_OBJECT, 0, meta_rules },
	{ "libs", FG_JSON_ARRAY, 0, libraries_rules },
	{ "libs", FG_JSON_STRING, LIBRARIES_AS_TEXT, NULL },
	{ "threads", FG_JSON_ARRAY, THREADS, threads_rules },
	{ "shared", FG_JSON_OBJECT, 0, thread_rules },
	{ "processes", FG_JSON_ARRAY, 0, processes_rules },
	{ "profile", FG_JSON_OBJECT, 0, process_rules }, /* in a recording of DevTools */
	{ 0 },
};

static const struct fg_json_rule processes_rules[2] = {
	{ NULL, FG_JSON_OBJECT, PROCESS, process_rules },
};

static const struct fg_json_rule libraries_text_rules[] = {
	{ NULL, FG_JSON_ARRAY, 0, libraries_rules },
	{ 0 },
};

static struct fg_error *on_value(void *context, const struct fg_json_value *value);
static struct fg_error *on_end(void *context, int tag);

static struct fg_json_grammar grammar_of(const struct fg_json_rule *top)
{
	return (struct fg_json_grammar){ .top = top, .value = on_value, .end = on_end };
}

/* Version 3 has JSON within strings. */
static struct fg_error *read_text(struct reading *reading, struct fg_str text,
				  const struct fg_json_rule *top)
{
	const unsigned deepest = 2; /* a child process, and its libraries */
	if (reading->depth_in_text == deepest)
		return fg_error_new("profiles lie too deep within strings");
	struct fg_json_grammar grammar = grammar_of(top);
	reading->depth_in_text++;
	struct fg_error *err = fg_json_read_text(text, &grammar, reading);
	reading->depth_in_text--;
	return err;
}

static struct fg_error *read_fraction(const struct fg_json_value *value, double *number)
{
	fg_json_decimal exact = 0;
	struct fg_error *err = fg_json_to_decimal(value, &exact);
	*number = exact < 0 ? -fg_weight_to_double(-exact) : fg_weight_to_double(exact);
	return err;
}

static inline struct fg_error *read_number(const struct fg_json_value *value, double *number)
{
	int64_t whole = (int64_t)value->natural;
	if (value->type != FG_JSON_NUMBER)
		*number = NAN;
	else if (value->has_natural || fg_str_to_i64(value->text, &whole))
		*number = (double)whole;
	else
		return read_fraction(value, number);
	return NULL;
}

static inline struct fg_error *add_cell(struct fg_firefox_column *column,
					const struct fg_json_value *value)
{
	return FG_PUSH(column, 0) ? read_number(value, &column->items[column->count - 1])
				  : fg_error_no_memory();
}

static bool is_wanted(const struct reading *reading, int column)
{
	return reading->document->wants_times ||
	       (column != FG_FIREFOX_TIME && column != FG_FIREFOX_TIME_DELTA);
}

/* Rows may stop early. */
static bool pad(struct fg_firefox_column *column, size_t count)
{
	while (column->count < count)
		if (!FG_PUSH(column, NAN))
			return false;
	return true;
}

static struct fg_error *add_row_cell(struct reading *reading, const struct fg_json_value *value)
{
	size_t position = reading->position++;
	if (position >= MOST_POSITIONS ||
	    (reading->has_schema && !(reading->wanted_positions & 1u << position)))
		return NULL;
	if (!(value->type & (FG_JSON_NUMBER | FG_JSON_NULL)))
		reading->non_numeric_positions |= 1u << position;
	struct fg_firefox_column *column = &reading->positional[position];
	return pad(column, reading->row_count - 1) ? add_cell(column, value) : fg_error_no_memory();
}

static struct fg_error *add_to_schema(struct reading *reading, const struct fg_json_value *value)
{
	const struct fg_json_rule *rule = table_rules;
	while (rule->tag >= FIRST_COLUMN && !fg_str_is(value->key, rule->key))
		rule++;
	uint64_t position;
	reading->has_schema = true;
	if (rule->tag < FIRST_COLUMN || !is_wanted(reading, rule->tag - FIRST_COLUMN))
		return NULL;
	if (!fg_str_to_u64(value->text, 10, &position) || position >= MOST_POSITIONS)
		return fg_json_unexpected(value, "a position under 32");
	reading->positions[rule->tag - FIRST_COLUMN] = position + 1;
	reading->wanted_positions |= 1u << position;
	return NULL;
}

static struct fg_error *apply_schema(struct reading *reading)
{
	uint32_t wrong = reading->wanted_positions & reading->non_numeric_positions;
	if (wrong)
		return fg_error_new("in the table that ends here, a row's item %d is not a number",
				    __builtin_ctz(wrong) + 1);
	bool ok = true;
	for (int name = 0; name < FG_FIREFOX_COLUMN_COUNT; name++) {
		if (!reading->positions[name])
			continue;
		struct fg_firefox_column *from = &reading->positional[reading->positions[name] - 1];
		struct fg_firefox_column *to = &reading->table->columns[name], emptied = *to;
		*to = *from;
		*from = emptied;
		ok &= pad(to, reading->row_count);
		reading->positions[name] = 0;
	}
	for (size_t i = 0; i < MOST_POSITIONS; i++)
		reading->positional[i].count = 0;
	reading->row_count = reading->wanted_positions = reading->non_numeric_positions = 0;
	reading->has_schema = false;
	return ok ? NULL : fg_error_no_memory();
}

static void *allocate(struct reading *reading, size_t size)
{
	void *block = fg_arena_alloc(&reading->document->arena, size);
	return block ? memset(block, 0, size) : NULL;
}

static struct fg_error *open_scope(struct reading *reading, const struct fg_json_value *value)
{
	struct fg_firefox_scope *scope = allocate(reading, sizeof(*scope));
	if (!scope || !FG_PUSH(&reading->document->scopes, scope))
		return fg_error_no_memory();
	scope->parent = reading->scope;
	scope->is_thread = value->tag == THREAD;
	scope->byte = reading->depth_in_text ? reading->scope->byte : fg_json_byte(value->json);
	reading->scope = scope;
	return NULL;
}

static struct fg_error *open_table(struct reading *reading, int name)
{
	struct fg_firefox_table **table = &reading->scope->tables[name];
	if (*table)
		return fg_error_new("a table is given twice");
	reading->table = *table = allocate(reading, sizeof(**table));
	return *table ? NULL : fg_error_no_memory();
}

static struct fg_error *keep(struct reading *reading, struct fg_str text, struct fg_str *kept)
{
	*kept = (struct fg_str){ fg_arena_copy(&reading->document->arena, text), text.len };
	return kept->data ? NULL : fg_error_no_memory();
}

static struct fg_firefox_library *last_library(const struct reading *reading)
{
	return &reading->scope->libraries.items[reading->scope->libraries.count - 1];
}

static struct fg_error *describe_library(struct reading *reading, const struct fg_json_value *value)
{
	struct fg_firefox_library *library = last_library(reading);
	if (value->type == FG_JSON_NUMBER)
		return read_number(value, value->tag == LIBRARY_START ? &library->start
					  : value->tag == LIBRARY_END ? &library->end
								      : &library->offset);
	return keep(reading, value->text,
		    value->tag == LIBRARY_NAME	 ? &library->name
		    : value->tag == LIBRARY_PATH ? &library->path
						 : &library->code_id);
}

static struct fg_str *text_for(const struct reading *reading, int tag)
{
	switch (tag) {
	case WEIGHT_TYPE:
		return &reading->table->weight_type;
	case NAME:
		return &reading->scope->name;
	case PROCESS_NAME:
		return &reading->scope->process_name;
	case PID:
		return &reading->scope->pid;
	case TID:
		return &reading->scope->tid;
	case PRODUCT:
		return &reading->document->product;
	case CPU_UNIT:
		return &reading->document->cpu_unit;
	default:
		return &reading->document->time_unit;
	}
}

static struct fg_error *on_value(void *context, const struct fg_json_value *value)
{
	struct reading *reading = context;
	struct fg_firefox_scope *scope = reading->scope;
	switch (value->tag) {
	case CELL:
		return reading->column ? add_cell(reading->column, value) : NULL;
	case ROW:
		reading->row_count++;
		reading->position = 0;
		return NULL;
	case ROW_CELL:
		return add_row_cell(reading, value);
	case SCHEMA_POSITION:
		return add_to_schema(reading, value);
	case STRING:
		return FG_EXTEND(&scope->strings, scope->strings.count + 1)
			       ? keep(reading, value->text,
				      &scope->strings.items[scope->strings.count - 1])
			       : fg_error_no_memory();
	case PROCESS:
	case THREAD:
		return open_scope(reading, value);
	case PROCESS_AS_TEXT:
		return read_text(reading, value->text, processes_rules);
	case LIBRARIES_AS_TEXT:
		return read_text(reading, value->text, libraries_text_rules);
	case THREADS:
		reading->document->has_threads = true;
		return NULL;
	case SYMBOLICATED:
		reading->lacks_symbols = fg_str_is(value->text, "false");
		return NULL;
	case START_TIME:
		return read_number(value, &scope->start_time);
	case LIBRARY:
		return FG_PUSH(&scope->libraries, (struct fg_firefox_library){ 0 })
			       ? NULL
			       : fg_error_no_memory();
	case LIBRARY_NAME ... LIBRARY_OFFSET:
		return describe_library(reading, value);
	case FIRST_TABLE ... FIRST_COLUMN - 1:
		return open_table(reading, value->tag - FIRST_TABLE);
	case FIRST_COLUMN ... FIRST_COLUMN + FG_FIREFOX_COLUMN_COUNT - 1:
		reading->column = is_wanted(reading, value->tag - FIRST_COLUMN)
					  ? &reading->table->columns[value->tag - FIRST_COLUMN]
					  : NULL;
		return NULL;
	default:
		return keep(reading, value->text, text_for(reading, value->tag));
	}
}

static struct fg_error *on_end(void *context, int tag)
{
	struct reading *reading = context;
	if (tag == LIBRARY && reading->lacks_symbols)
		return reading->document->expect_addresses(reading->document->context,
							   last_library(reading));
	if (tag == PROCESS || tag == THREAD)
		reading->scope = reading->scope->parent;
	return tag >= FIRST_TABLE && tag < FIRST_COLUMN ? apply_schema(reading) : NULL;
}

struct fg_error *fg_firefox_read(struct fg_firefox_document *document, struct fg_source *source)
{
	struct reading reading = { .document = document };
	struct fg_json_grammar grammar = grammar_of(processes_rules);
	struct fg_error *err = fg_json_read(source, &grammar, &reading);
	for (size_t i = 0; i < MOST_POSITIONS; i++)
		free(reading.positional[i].items);
	if (!err && !document->has_threads)
		err = fg_error_new("%s: this JSON is no Firefox profile: it has no 'threads'",
				   fg_source_name(source));
	return err;
}

void fg_firefox_release(struct fg_firefox_document *document)
{
	for (size_t i = 0; i < document->scopes.count; i++) {
		struct fg_firefox_scope *scope = document->scopes.items[i];
		for (int table = 0; table < FG_FIREFOX_TABLE_COUNT; table++)
			for (int name = 0; scope->tables[table] && name < FG_FIREFOX_COLUMN_COUNT;
			     name++)
				free(scope->tables[table]->columns[name].items);
		free(scope->strings.items);
		free(scope->libraries.items);
		free(scope->stacks.items);
		free(scope->sites.items);
	}
	free(document->scopes.items);
	fg_arena_release(&document->arena);
}
