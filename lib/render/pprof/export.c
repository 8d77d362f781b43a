/* A series becomes a sample type, and the lines that differ only in their series one sample. */
#include "render/pprof/export.h"

#include "io/gzip.h"
#include "render/pprof/tables.h"
#include "stack/labels.h"
#include "stack/series.h"
#include "stack/times.h"

/* pprof's values are whole numbers of 63 bits and a sign. */
struct column {
	fg_weight scale; /* 1, or what turns a time with fractions into nanoseconds */
	bool fractional;
	fg_weight rounded_off;
	uint64_t value; /* in the sample being written */
};

struct job {
	const struct fg_profile *profile;
	struct fg_series_table series;
	struct column *columns; /* by series */
	uint32_t *next_line;	/* by line: the next of its sample, or 0 */
	struct fg_ids first_lines;
	struct fg_pprof_tables tables;
	struct fg_gzip gzip;
};

static uint32_t series_of(const struct job *job, size_t line)
{
	return job->series.of_label_set.items[fg_profile_label_set(job->profile, line)];
}

static struct fg_str metric_of(const struct fg_series *series)
{
	return series->metric.len ? series->metric : fg_str("samples");
}

static struct fg_str tags_of(struct fg_str labels)
{
	return fg_str_from(labels, fg_labels_series(labels).len);
}

static struct fg_error *check_sides(const struct fg_series_table *series)
{
	for (size_t i = 1; i < series->count; i++)
		if (!fg_str_equal(series->items[i].side, series->items[0].side))
			return fg_error_new(
				"the input has more than one side, which pprof would add "
				"up; keep one with fg-filter --label side=callees");
	return NULL;
}

static struct fg_error *plan_columns(struct job *job)
{
	const struct fg_profile *profile = job->profile;
	job->columns = fg_calloc(job->series.count, sizeof(*job->columns));
	if (!job->columns)
		return fg_error_no_memory();
	for (size_t i = 0; i < profile->lines.count; i++) {
		const struct fg_profile_line *line = &profile->lines.items[i];
		if (line->weight % FG_WEIGHT_ONE || line->before % FG_WEIGHT_ONE)
			job->columns[series_of(job, i)].fractional = true;
	}
	for (size_t i = 0; i < job->series.count; i++) {
		const struct fg_series *series = &job->series.items[i];
		struct column *column = &job->columns[i];
		column->scale = column->fractional ? FG_MAX(fg_time_unit(series->unit), 1) : 1;
		if (FG_MAX(series->total, series->total_before) >
		    fg_weight_of(INT64_MAX) / column->scale)
			return fg_error_new(
				"the total of %.*s is over pprof's limit of 2^63; reduce "
				"it with fg-filter --scale",
				FG_SHOW(metric_of(series)));
	}
	return NULL;
}

/* Chains the lines that have the same frames and tags. */
static struct fg_error *group_lines(struct job *job)
{
	const struct fg_profile *profile = job->profile;
	struct fg_intern samples = { 0 };
	struct fg_buf key = { 0 };
	job->next_line = fg_calloc(profile->lines.count, sizeof(*job->next_line));
	bool ok = job->next_line;
	for (uint32_t line = 0; ok && line < profile->lines.count; line++) {
		uint32_t sample = line;
		if (job->series.count > 1) {
			struct fg_stack stack = fg_profile_stack(profile, line);
			key.len = 0;
			fg_buf_add(&key, tags_of(stack.labels));
			fg_buf_putc(&key, '\n');
			fg_buf_add(&key, fg_span((char *)stack.frames,
						 (char *)(stack.frames + stack.depth)));
			sample = key.failed ? FG_NONE : fg_intern(&samples, fg_buf_str(&key));
		}
		if (sample < job->first_lines.count) {
			uint32_t first = job->first_lines.items[sample];
			job->next_line[line] = job->next_line[first];
			job->next_line[first] = line;
		} else {
			ok = sample != FG_NONE && FG_PUSH(&job->first_lines, line);
		}
	}
	fg_intern_release(&samples);
	fg_buf_release(&key);
	return ok ? NULL : fg_error_no_memory();
}

static void put_string(struct job *job, unsigned field, struct fg_str text)
{
	fg_pb_put_integer(&job->gzip.buf, field, fg_pprof_tables_string(&job->tables, text));
}

static void put_types(struct job *job, uint32_t chosen)
{
	for (size_t i = 0; i < job->series.count; i++) {
		const struct fg_series *series = &job->series.items[i];
		size_t begun = fg_pb_begin(&job->gzip.buf, FG_PPROF_SAMPLE_TYPE);
		put_string(job, FG_PPROF_TYPE_NAME, metric_of(series));
		put_string(job, FG_PPROF_TYPE_UNIT,
			   job->columns[i].scale > 1		    ? fg_str("nanoseconds")
			   : series->metric.len || series->unit.len ? series->unit
								    : fg_str("count"));
		fg_pb_end(&job->gzip.buf, begun);
	}
	put_string(job, FG_PPROF_DEFAULT_TYPE, metric_of(&job->series.items[chosen]));
	put_string(job, FG_PPROF_COMMENT, fg_str(FG_PPROF_OWN_COMMENT));
}

/* Rounds half-even. */
static void set_value(struct column *column, fg_weight weight)
{
	weight *= column->scale;
	fg_weight fraction = weight % FG_WEIGHT_ONE;
	column->value = weight / FG_WEIGHT_ONE;
	bool up = fraction + column->value % 2 > FG_WEIGHT_ONE / 2;
	column->value += up;
	column->rounded_off += up ? FG_WEIGHT_ONE - fraction : fraction;
}

/* pprof's -tagfocus=pid=7 finds only a number, so that is what plain digits become. */
static void put_tag(struct job *job, struct fg_label label)
{
	struct fg_buf *out = &job->gzip.buf;
	size_t begun = fg_pb_begin(out, FG_PPROF_SAMPLE_LABEL);
	uint64_t number;
	put_string(job, FG_PPROF_LABEL_KEY, label.key);
	if (fg_str_is(label.value, "0"))
		put_string(job, FG_PPROF_LABEL_UNIT, label.key); /* or it would read as no tag */
	else if (fg_str_to_u64(label.value, 10, &number) && label.value.data[0] != '0' &&
		 number <= INT64_MAX)
		fg_pb_put_integer(out, FG_PPROF_LABEL_NUMBER, number);
	else
		put_string(job, FG_PPROF_LABEL_TEXT, label.value);
	fg_pb_end(out, begun);
}

/* A differential line is two samples, as pprof -diff_base writes them: the `base` is negated. */
static struct fg_error *put_sample(struct job *job, uint32_t first_line, bool base)
{
	bool weighs = false;
	uint32_t line = first_line;
	do {
		const struct fg_profile_line *entry = &job->profile->lines.items[line];
		struct column *column = &job->columns[series_of(job, line)];
		set_value(column, base ? entry->before : entry->weight);
		weighs |= column->value != 0;
	} while ((line = job->next_line[line]));
	if (base && !weighs)
		return NULL;

	struct fg_buf *out = &job->gzip.buf;
	struct fg_stack stack = fg_profile_stack(job->profile, first_line);
	size_t sample = fg_pb_begin(out, FG_PPROF_SAMPLE);
	fg_pprof_tables_stack(&job->tables, &stack, fg_str_is(job->series.items[0].side, "callers"),
			      out);
	size_t values = fg_pb_begin(out, FG_PPROF_SAMPLE_VALUES);
	for (size_t i = 0; i < job->series.count; i++) {
		fg_pb_put_varint(out, base ? -job->columns[i].value : job->columns[i].value);
		job->columns[i].value = 0;
	}
	fg_pb_end(out, values);
	struct fg_str tags = tags_of(stack.labels);
	for (struct fg_label label; fg_labels_next(&tags, &label);)
		put_tag(job, label);
	if (base)
		put_tag(job, (struct fg_label){ fg_str(FG_PPROF_BASE_TAG), fg_str("true") });
	fg_pb_end(out, sample);
	return job->tables.messages.failed ? fg_error_no_memory() : fg_gzip_drain(&job->gzip);
}

static struct fg_error *put_profile(struct job *job, uint32_t chosen)
{
	struct fg_error *err = NULL;
	put_types(job, chosen);
	for (size_t i = 0; !err && i < job->first_lines.count; i++) {
		err = put_sample(job, job->first_lines.items[i], false);
		if (!err && job->profile->differential)
			err = put_sample(job, job->first_lines.items[i], true);
	}
	fg_buf_add(&job->gzip.buf, fg_buf_str(&job->tables.messages));
	return err ? err : fg_gzip_finish(&job->gzip);
}

static void warn_of_fractions(const struct job *job, const struct fg_log *log)
{
	for (size_t i = 0; i < job->series.count; i++) {
		const struct fg_series *series = &job->series.items[i];
		const struct column *column = &job->columns[i];
		fg_weight total = (series->total + series->total_before) * column->scale;
		if (column->scale > 1)
			fg_warn(log, "pprof has no fractions, so %.*s is in nanoseconds, not %.*s",
				FG_SHOW(metric_of(series)), FG_SHOW(series->unit));
		if (column->rounded_off)
			fg_warn(log,
				"pprof has no fractions, and rounding moved %.3g%% of %.*s; "
				"multiply "
				"first with fg-filter --scale",
				fg_weight_percent(column->rounded_off, total),
				FG_SHOW(metric_of(series)));
	}
}

struct fg_error *fg_pprof_export(const struct fg_profile *profile, const char *metric,
				 const struct fg_log *log, struct fg_sink *sink)
{
	if (!profile->lines.count)
		return fg_error_new("no stacks to export");
	struct job job = { .profile = profile, .tables.names = profile->names, .gzip.sink = sink };
	job.series.default_metric = profile->default_metric;
	uint32_t chosen = 0;
	struct fg_error *err = fg_series_of_profile(&job.series, profile);
	if (!err)
		err = fg_series_choose(&job.series, metric, NULL, &chosen);
	if (!err)
		err = check_sides(&job.series);
	if (!err)
		err = plan_columns(&job);
	if (!err)
		err = group_lines(&job);
	if (!err)
		err = put_profile(&job, chosen);
	if (!err)
		warn_of_fractions(&job, log);
	fg_series_release(&job.series);
	free(job.columns);
	free(job.next_line);
	free(job.first_lines.items);
	fg_pprof_tables_release(&job.tables);
	fg_gzip_release(&job.gzip);
	return err;
}
