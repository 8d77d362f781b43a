/* The Firefox Profiler's JSON, from Firefox, samply and many converters: each thread's samples. */
#include "format/firefox/frames.h"
#include "format/shared/json.h"
#include "format/shared/probe.h"

/* A column of weights, which is one metric. */
struct series {
	enum fg_firefox_table_name table;
	enum fg_firefox_column_name column;
	const char *metric; /* NULL if the table's type of weight says */
};

static const struct series all_series[] = {
	{ FG_FIREFOX_SAMPLES, FG_FIREFOX_WEIGHT, NULL },
	{ FG_FIREFOX_SAMPLES, FG_FIREFOX_CPU, "cpu-time" },
	{ FG_FIREFOX_NATIVE_ALLOCATIONS, FG_FIREFOX_WEIGHT, "alloc_space" },
	{ FG_FIREFOX_JS_ALLOCATIONS, FG_FIREFOX_WEIGHT, "js_alloc_space" },
};

struct sum {
	fg_weight weight, before;
	uint64_t count;
	uint32_t stack;
};

struct reading {
	struct fg_emitter *emitter;
	struct fg_firefox_document document;
	struct fg_firefox_frames frames;
	bool is_comparison; /* whose negative weights are the side before */

	FG_ARRAY(struct sum) sums;  /* of one thread and series */
	struct fg_ids sum_by_stack; /* + 1, by stack + 1 */
};

static struct fg_error *number_metric(const struct reading *reading, const struct series *series,
				      const struct fg_firefox_table *table, uint32_t *metric)
{
	struct fg_str name = fg_str(series->metric), unit = fg_str("bytes");
	if (series->column == FG_FIREFOX_CPU) {
		unit = reading->document.cpu_unit;
		unit = fg_str_is(unit, "ns")   ? fg_str("nanoseconds")
		       : fg_str_is(unit, "µs") ? fg_str("microseconds")
		       : unit.len	       ? fg_str("cycles")
					       : unit;
	} else if (fg_str_is(table->weight_type, "tracing-ms") && !name.len) {
		name = unit = fg_str("milliseconds");
	} else if (fg_str_is(table->weight_type, "bytes") && !name.len) {
		name = unit;
	} else if (!name.len) {
		name = fg_str("samples");
		unit.len = 0;
	}
	return fg_emitter_metric(reading->emitter, name, unit, metric);
}

/* samply tells apart two owners of one id as "12.1". */
static unsigned parse_id(struct fg_str text, unsigned bit, int64_t *id)
{
	struct fg_str number = { 0 };
	fg_str_next(&text, '.', &number);
	return fg_str_to_i64(number, id) ? bit : 0;
}

static bool to_nanoseconds(double milliseconds, int64_t *time)
{
	bool fits = fabs(milliseconds) * FG_MILLISECOND < 0x1p62;
	*time = fits ? llrint(milliseconds * FG_MILLISECOND) : 0;
	return fits;
}

/* From the start of the whole profile, as its viewer counts. `clock` is the last row's. */
static bool time_of(const struct reading *reading, const struct fg_firefox_scope *thread,
		    const struct fg_firefox_table *table, size_t row, double *clock, int64_t *time)
{
	double own = fg_firefox_cell(table, FG_FIREFOX_TIME, row);
	*clock = isnan(own) ? *clock + fg_firefox_cell(table, FG_FIREFOX_TIME_DELTA, row) : own;
	double start = thread->parent->start_time,
	       first = reading->document.scopes.items[0]->start_time;
	return !fg_str_is(reading->document.time_unit, "bytes") &&
	       to_nanoseconds(*clock + (start ? start - first : 0), time);
}

static struct fg_error *emit_sum(struct reading *reading, struct fg_firefox_scope *thread,
				 struct sum sum, struct fg_sample sample)
{
	struct fg_error *err = fg_firefox_frames_walk(
		&reading->frames, thread,
		fg_emitter_writes(reading->emitter, sample.metric) ? sum.stack : FG_NONE);
	sample.weight = sum.weight;
	sample.before = sum.before;
	sample.count = sum.count;
	sample.sites = reading->frames.sites.items;
	sample.site_count = reading->frames.sites.count;
	return err ? err : fg_emitter_add(reading->emitter, &sample);
}

/* A stack that is not in the table is refused when it is walked. */
static size_t place_of_sum(struct sum sum, size_t stack_count)
{
	return sum.stack == FG_NONE ? 0 : 1 + FG_MIN(sum.stack, stack_count);
}

static struct fg_error *add_to_sums(struct reading *reading, struct sum more, size_t stack_count)
{
	size_t place = place_of_sum(more, stack_count);
	if (!FG_EXTEND(&reading->sum_by_stack, place + 1))
		return fg_error_no_memory();
	uint32_t *plus_one = &reading->sum_by_stack.items[place];
	if (!*plus_one) {
		*plus_one = reading->sums.count + 1;
		return FG_PUSH(&reading->sums, more) ? NULL : fg_error_no_memory();
	}
	struct sum *sum = &reading->sums.items[*plus_one - 1];
	sum->count++;
	struct fg_error *err = fg_weight_add(&sum->weight, more.weight);
	return err ? err : fg_weight_add(&sum->before, more.before);
}

/* Leaves the count 0 for a row that weighs nothing, or is a free. */
static struct fg_error *weigh(const struct series *series, const struct fg_firefox_table *table,
			      size_t row, struct sum *sum)
{
	double weight = fg_firefox_cell(table, series->column, row);
	if (isnan(weight))
		weight = !series->metric;
	*sum = (struct sum){ .stack = fg_firefox_index(table, FG_FIREFOX_STACK, row),
			     .count = series->metric ? weight > 0 : weight != 0 };
	fg_weight *side = weight < 0 ? &sum->before : &sum->weight;
	*side = FG_WEIGHT_ONE;
	return weight == 1 || fg_weight_from_double(fabs(weight), side) ? NULL
									: fg_weight_too_large();
}

static struct fg_error *emit_rows(struct reading *reading, struct fg_firefox_scope *thread,
				  const struct series *series, struct fg_sample sample)
{
	const struct fg_firefox_table *table = thread->tables[series->table];
	const struct fg_firefox_table *stacks =
		fg_firefox_owner(thread, FG_FIREFOX_STACKS)->tables[FG_FIREFOX_STACKS];
	size_t stack_count = stacks ? stacks->columns[FG_FIREFOX_FRAME].count : 0;
	struct fg_error *err = NULL;
	double clock = 0;
	for (size_t row = 0; !err && row < table->columns[FG_FIREFOX_STACK].count; row++) {
		struct sum sum;
		err = weigh(series, table, row, &sum);
		if (reading->document.wants_times) {
			struct fg_sample timed = sample;
			timed.has |= time_of(reading, thread, table, row, &clock, &timed.time)
					     ? FG_HAS_TIME
					     : 0;
			err = err || !sum.count ? err : emit_sum(reading, thread, sum, timed);
		} else if (!err && sum.count) {
			err = add_to_sums(reading, sum, stack_count);
		}
	}
	for (size_t i = 0; !err && i < reading->sums.count; i++) {
		struct sum sum = reading->sums.items[i];
		reading->sum_by_stack.items[place_of_sum(sum, stack_count)] = 0;
		err = emit_sum(reading, thread, sum, sample);
	}
	reading->sums.count = 0;
	return err;
}

static struct fg_error *emit_series(struct reading *reading, struct fg_firefox_scope *thread,
				    const struct series *series)
{
	const struct fg_firefox_table *table = thread->tables[series->table];
	if (!thread->is_thread || !table || !table->columns[FG_FIREFOX_STACK].count ||
	    (series->metric && !table->columns[series->column].count))
		return NULL;
	struct fg_label process = { fg_str("process_name"), thread->process_name };
	struct fg_sample sample = {
		.differential = reading->is_comparison,
		.comm = thread->name,
		.tags = &process,
		.tag_count = process.value.len > 0,
	};
	sample.has = parse_id(thread->pid, FG_HAS_PID, &sample.pid) |
		     parse_id(thread->tid, FG_HAS_TID, &sample.tid);
	struct fg_error *err = number_metric(reading, series, table, &sample.metric);
	return err ? err : emit_rows(reading, thread, series, sample);
}

/* Threads come one after the other, so what holds for all of them is found first. */
static void survey(struct reading *reading)
{
	const struct fg_firefox_document *document = &reading->document;
	int64_t earliest = INT64_MAX, time;
	for (size_t i = 0; i < document->scopes.count; i++) {
		const struct fg_firefox_scope *thread = document->scopes.items[i];
		const struct fg_firefox_table *samples = thread->tables[FG_FIREFOX_SAMPLES];
		if (!thread->is_thread || !samples)
			continue;
		const struct fg_firefox_column *weights = &samples->columns[FG_FIREFOX_WEIGHT];
		for (size_t row = 0; row < weights->count; row++)
			reading->is_comparison |= weights->items[row] < 0;
		if (time_of(reading, thread, samples, 0, &(double){ 0 }, &time))
			earliest = FG_MIN(earliest, time);
	}
	if (earliest != INT64_MAX)
		fg_emitter_start_time(reading->emitter, earliest);
	if (to_nanoseconds(document->scopes.items[0]->start_time, &time))
		fg_emitter_date(reading->emitter, time);
	fg_emitter_fact(reading->emitter, FG_FACT_COMMAND, document->product);
}

static struct fg_error *emit_all(struct reading *reading, const struct fg_source *source)
{
	survey(reading);
	for (size_t series = 0; series < FG_COUNT(all_series); series++)
		for (size_t i = 0; i < reading->document.scopes.count; i++) {
			struct fg_firefox_scope *thread = reading->document.scopes.items[i];
			struct fg_error *err = emit_series(reading, thread, &all_series[series]);
			if (err)
				return fg_json_error_at(
					fg_error_at(err, "thread '%.*s'", FG_SHOW(thread->name)),
					source, thread->byte);
		}
	return NULL;
}

static struct fg_error *read_file(struct fg_source *source, struct fg_emitter *emitter)
{
	struct reading reading = {
		.emitter = emitter,
		.document = { emitter->wants.each_sample, fg_firefox_frames_prefetch,
			      .context = &reading.frames },
		.frames.emitter = emitter,
	};
	struct fg_error *err = fg_firefox_read(&reading.document, source);
	if (!err)
		err = emit_all(&reading, source);
	err = fg_firefox_frames_finish(&reading.frames, err);
	fg_firefox_release(&reading.document);
	free(reading.sums.items);
	free(reading.sum_by_stack.items);
	return err;
}

static bool has_inner(struct fg_str text, const char *key, const char *start,
		      const struct fg_json_sign *signs)
{
	return fg_probe_json_find(&text, (struct fg_json_sign[]){ { key, start }, { 0 } }) &&
	       fg_probe_json_find(&text, signs);
}

static bool is_profile(struct fg_str text)
{
	static const struct fg_json_sign in_meta[] = {
		{ "preprocessedProfileVersion", "0" },
		{ "markerSchema", "[" },
		{ "stackwalk", "" },
		{ 0 },
	};
	static const struct fg_json_sign in_thread[] = { { "stackTable", "{" }, { 0 } };
	return has_inner(text, "meta", "{", in_meta) || has_inner(text, "threads", "[{", in_thread);
}

static bool probe(const struct fg_head *head)
{
	struct fg_str text = head->bytes;
	return fg_probe_json_starts(text, "{\"") &&
	       (is_profile(text) ||
		(fg_probe_json_find(&text, (struct fg_json_sign[]){ { "profile", "{" }, { 0 } }) &&
		 is_profile(text)));
}

static const struct fg_advice advice = {
	.no_symbols = "give the folder of its binaries with --symfs, or open it in the Firefox "
		      "Profiler and save it with its symbols",
	.no_lines = "give binaries that were built with -g with --symfs",
};

const struct fg_format fg_format_firefox = { "firefox", probe, read_file, &advice };
