/* A row a time bucket. */
#include <math.h>

#include "render/report/kinds.h"
#include "render/table/write.h"
#include "stack/span.h"
#include "stack/times.h"

enum {
	USUAL_BUCKETS = 50,
	MAX_BUCKETS = 1000000,
	BAR_CELLS = 20,
	MICROSECOND = 1000,
};

struct bucket {
	uint32_t top; /* the function with the most self weight, if that is not 0 */
	fg_weight top_weight;
};

struct timeline {
	struct fg_report *report;
	int64_t start, step;
	FG_ARRAY(struct bucket) buckets;
	FG_ARRAY(struct fg_cost) costs; /* by bucket * metrics + metric */
	fg_weight heaviest;		/* of the buckets, in the lead metric */
	struct fg_functions functions;
	FG_ARRAY(fg_weight) self; /* by function, in one bucket */
};

static int compare_times(const void *a, const void *b)
{
	const struct fg_report_sample *first = a, *second = b;
	return FG_COMPARE(first->time, second->time);
}

/* Leaves the samples that are shown, in the order of time. */
static struct fg_error *select_samples(struct fg_report *report)
{
	struct fg_report_sample *samples = report->samples.items;
	size_t kept = 0;
	bool sorted = true;
	uint64_t timed_lines = 0;
	fg_weight timed = 0;
	for (size_t i = 0; i < report->samples.count; i++) {
		uint32_t metric = fg_report_metric(report, samples[i].series);
		if (metric == FG_NONE)
			continue;
		sorted &= !kept || samples[kept - 1].time <= samples[i].time;
		samples[kept++] = samples[i];
		timed_lines += metric == report->values.lead;
		timed += metric == report->values.lead ? samples[i].weight : 0;
	}
	report->samples.count = kept;
	if (!timed_lines)
		return fg_error_new("no line has the label 'time'; if the profile has times, "
				    "fg-collapse --labels time writes it");
	fg_weight total = fg_values_series(&report->values, report->values.lead)->total;
	if (timed < total)
		fg_warn(report->opts.log,
			"left out %.2f%% of the weight, whose lines have no time; fg-collapse "
			"--labels time writes it",
			fg_weight_percent(total - timed, total));
	if (!sorted)
		qsort(samples, kept, sizeof(*samples), compare_times);
	return NULL;
}

static int64_t common_divisor(int64_t a, int64_t b)
{
	while (b) {
		int64_t rest = a % b;
		a = b;
		b = rest;
	}
	return a;
}

static struct fg_span span_of(const struct fg_report_sample *sample)
{
	return (struct fg_span){ sample->time, sample->span_unit, sample->weight, sample->before };
}

static int64_t last_instant(const struct fg_report_sample *sample)
{
	struct fg_span span = span_of(sample);
	return fg_span_end(&span) - 1;
}

/* 1, 2 or 5 times a power of ten. If the times were rounded before, a multiple of their own step,
 * or gaps would show that are not there. */
static int64_t choose_step(const struct fg_report_sample *samples, size_t count, int64_t last)
{
	int64_t step = MICROSECOND, grain = 0;
	for (unsigned turn = 0; (last - samples[0].time) / step >= USUAL_BUCKETS; turn++)
		step = turn % 3 == 1 ? step / 2 * 5 : step * 2;
	if (samples[0].time == samples[count - 1].time)
		return step;
	for (size_t i = 0; i < count && grain != MICROSECOND; i++)
		grain = common_divisor(llabs(fg_time_floor(samples[i].time, MICROSECOND)), grain);
	return grain ? -fg_time_floor(-step, grain) : step;
}

static struct fg_error *lay_out(struct timeline *timeline)
{
	const struct fg_report *report = timeline->report;
	const struct fg_report_sample *samples = report->samples.items;
	size_t count = report->samples.count;
	int64_t last = INT64_MIN;
	for (size_t i = 0; i < count; i++)
		last = FG_MAX(last, last_instant(&samples[i]));
	if (last > FG_LATEST_TIME)
		return fg_error_new(
			"a wait or slice lasts past the latest time, of 146 years; was it scaled?");
	timeline->step =
		report->opts.bucket ? report->opts.bucket : choose_step(samples, count, last);
	timeline->start = fg_time_floor(samples[0].time, timeline->step);
	uint64_t buckets = ((uint64_t)last - timeline->start) / timeline->step + 1;
	if (buckets > MAX_BUCKETS)
		return fg_error_new("%llu time buckets are over the limit of 1,000,000; give "
				    "--timeline more seconds, or select with fg-filter --time",
				    (unsigned long long)buckets);
	return FG_EXTEND(&timeline->buckets, buckets) &&
			       FG_EXTEND(&timeline->costs, buckets * report->values.count)
		       ? NULL
		       : fg_error_no_memory();
}

static int64_t bucket_start(const struct timeline *timeline, size_t index)
{
	return (int64_t)(timeline->start + index * (uint64_t)timeline->step);
}

static bool add_to_top(struct timeline *timeline, struct bucket *bucket, uint32_t leaf,
		       fg_weight more)
{
	uint32_t function = fg_function_of(&timeline->functions, leaf);
	if (function == FG_NONE || !FG_EXTEND(&timeline->self, (size_t)function + 1))
		return false;
	const struct fg_str *names = timeline->functions.names.items;
	fg_weight weight = timeline->self.items[function] += more;
	if (weight > bucket->top_weight ||
	    (weight && weight == bucket->top_weight &&
	     fg_str_compare(names[function], names[bucket->top]) < 0))
		*bucket = (struct bucket){ function, weight };
	return true;
}

/* Fills a bucket from the samples that reach into it. */
static bool fill(struct timeline *timeline, size_t index, const struct fg_report_sample *first,
		 const struct fg_report_sample *end)
{
	const struct fg_values *values = &timeline->report->values;
	struct fg_cost *costs = &timeline->costs.items[index * values->count];
	for (const struct fg_report_sample *sample = first; sample < end; sample++) {
		uint32_t metric = fg_report_metric(timeline->report, sample->series);
		struct fg_span part = span_of(sample);
		fg_span_clip(&part, bucket_start(timeline, index),
			     bucket_start(timeline, index + 1));
		costs[metric].total += part.weight;
		costs[metric].total_before += part.before;
		if (metric == values->lead && !add_to_top(timeline, &timeline->buckets.items[index],
							  sample->leaf, part.weight))
			return false;
	}
	for (const struct fg_report_sample *sample = first; sample < end; sample++)
		if (fg_report_metric(timeline->report, sample->series) == values->lead)
			timeline->self.items[fg_function_of(&timeline->functions, sample->leaf)] =
				0;
	timeline->heaviest = FG_MAX(timeline->heaviest, costs[values->lead].total);
	return true;
}

/* The samples from `first` to `end` reach into the bucket. Those that outlast it move to the back
 * of that run, and start the next. */
static struct fg_error *fill_all(struct timeline *timeline)
{
	struct fg_report_sample *first = timeline->report->samples.items, *end = first;
	const struct fg_report_sample *stop = first + timeline->report->samples.count;
	for (size_t index = 0; index < timeline->buckets.count; index++) {
		int64_t bound = bucket_start(timeline, index + 1);
		while (end < stop && end->time < bound)
			end++;
		if (!fill(timeline, index, first, end))
			return fg_error_no_memory();
		struct fg_report_sample *lasting = end;
		for (const struct fg_report_sample *sample = end; sample > first;)
			if (last_instant(--sample) >= bound)
				*--lasting = *sample;
		first = lasting;
	}
	return NULL;
}

static struct fg_cost cost_of(const void *context, uint32_t bucket, uint32_t metric)
{
	const struct timeline *timeline = context;
	return timeline->costs.items[(size_t)bucket * timeline->report->values.count + metric];
}

/* With the decimals that the step needs. */
static void put_time(struct fg_buf *cell, const struct timeline *timeline, size_t bucket)
{
	fg_time_format(cell, bucket_start(timeline, bucket));
	for (int64_t unit = 10 * (int64_t)MICROSECOND;
	     !cell->failed && unit <= FG_SECOND && timeline->step % unit == 0; unit *= 10)
		cell->len -= unit == FG_SECOND ? strlen(".0") : 1;
}

/* In eighths of a cell, and never nothing for something. */
static void put_bar(struct fg_buf *cell, fg_weight weight, fg_weight heaviest)
{
	static const char *const parts[] = { "", "▏", "▎", "▍", "▌", "▋", "▊", "▉" };
	long eighths = lround(fg_weight_percent(weight, heaviest) / 100 * BAR_CELLS * 8);
	for (eighths = FG_MAX(eighths, weight > 0); eighths >= 8; eighths -= 8)
		fg_buf_puts(cell, "█");
	fg_buf_puts(cell, parts[eighths]);
}

static void add_columns(const struct fg_values *values, struct fg_table *table)
{
	bool people = fg_table_for_people(table);
	fg_table_column(table, FG_COLUMN_NUMBER, fg_str(NULL), fg_str("time"));
	fg_values_columns(values, table);
	if (people)
		fg_table_column(table, FG_COLUMN_TEXT, fg_str(NULL), fg_str(NULL));
	fg_table_column(table, FG_COLUMN_NAME, fg_str(NULL),
			fg_str(people ? "top function" : "topFunction"));
}

static struct fg_error *add_rows(void *context, struct fg_table *table)
{
	const struct timeline *timeline = context;
	const struct fg_values *values = &timeline->report->values;
	struct fg_costs costs = { .of = cost_of, .context = timeline };
	struct fg_error *err = NULL;
	for (size_t i = 0; !err && i < timeline->buckets.count; i++) {
		const struct bucket *bucket = &timeline->buckets.items[i];
		put_time(fg_table_cell(table), timeline, i);
		fg_values_cells(values, &costs, i, table);
		if (fg_table_for_people(table))
			put_bar(fg_table_cell(table), cost_of(timeline, i, values->lead).total,
				timeline->heaviest);
		fg_buf_add(fg_table_cell(table),
			   bucket->top_weight ? timeline->functions.names.items[bucket->top]
					      : fg_str(NULL));
		err = fg_table_end_row(table, 0);
	}
	return err;
}

struct fg_error *fg_report_timeline(struct fg_report *report, struct fg_table *table)
{
	struct timeline timeline = { .report = report, .functions.frames = report->names };
	struct fg_error *err = NULL;
	if (report->stacks) {
		err = select_samples(report);
		if (!err)
			err = lay_out(&timeline);
		if (!err)
			err = fill_all(&timeline);
	}
	if (!err) {
		add_columns(&report->values, table);
		err = fg_table_write(table, add_rows, &timeline);
	}
	report->rows = timeline.buckets.count;
	free(timeline.buckets.items);
	free(timeline.costs.items);
	free(timeline.self.items);
	fg_functions_release(&timeline.functions);
	return err;
}
