/* A row a time bucket. */
#include <math.h>

#include "render/report/kinds.h"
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
		return fg_error_new(
			"no line has the label 'time'; fg-collapse --labels time writes "
			"it");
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

/* 1, 2 or 5 times a power of ten. If the times were rounded before, a multiple of their own step,
 * or gaps would show that are not there. */
static int64_t choose_step(const struct fg_report_sample *samples, size_t count)
{
	int64_t span = samples[count - 1].time - samples[0].time, grain = 0;
	if (!span)
		return MICROSECOND;
	for (size_t i = 0; i < count && grain != MICROSECOND; i++)
		grain = common_divisor(llabs(fg_time_floor(samples[i].time, MICROSECOND)), grain);
	int64_t step = MICROSECOND;
	for (unsigned turn = 0; span / step >= USUAL_BUCKETS; turn++)
		step = turn % 3 == 1 ? step / 2 * 5 : step * 2;
	return grain ? -fg_time_floor(-step, grain) : step;
}

static struct fg_error *lay_out(struct timeline *timeline)
{
	const struct fg_report *report = timeline->report;
	const struct fg_report_sample *samples = report->samples.items;
	size_t count = report->samples.count;
	timeline->step = report->opts.bucket ? report->opts.bucket : choose_step(samples, count);
	timeline->start = fg_time_floor(samples[0].time, timeline->step);
	uint64_t buckets =
		((uint64_t)samples[count - 1].time - timeline->start) / timeline->step + 1;
	if (buckets > MAX_BUCKETS)
		return fg_error_new("%llu time buckets are over the limit of 1,000,000; give "
				    "--timeline more seconds, or select with fg-filter --time",
				    (unsigned long long)buckets);
	return FG_EXTEND(&timeline->buckets, buckets) &&
			       FG_EXTEND(&timeline->costs, buckets * report->values.count)
		       ? NULL
		       : fg_error_no_memory();
}

static bool add_to_top(struct timeline *timeline, struct bucket *bucket,
		       const struct fg_report_sample *sample)
{
	uint32_t function = fg_function_of(&timeline->functions, sample->leaf);
	if (function == FG_NONE || !FG_EXTEND(&timeline->self, (size_t)function + 1))
		return false;
	const struct fg_str *names = timeline->functions.names.items;
	fg_weight weight = timeline->self.items[function] += sample->weight;
	if (weight > bucket->top_weight ||
	    (weight && weight == bucket->top_weight &&
	     fg_str_compare(names[function], names[bucket->top]) < 0))
		*bucket = (struct bucket){ function, weight };
	return true;
}

/* Fills a bucket from its samples. */
static bool fill(struct timeline *timeline, size_t index, const struct fg_report_sample *first,
		 const struct fg_report_sample *end)
{
	const struct fg_values *values = &timeline->report->values;
	struct fg_cost *costs = &timeline->costs.items[index * values->count];
	for (const struct fg_report_sample *sample = first; sample < end; sample++) {
		uint32_t metric = fg_report_metric(timeline->report, sample->series);
		costs[metric].total += sample->weight;
		costs[metric].total_before += sample->before;
		if (metric == values->lead &&
		    !add_to_top(timeline, &timeline->buckets.items[index], sample))
			return false;
	}
	for (const struct fg_report_sample *sample = first; sample < end; sample++)
		if (fg_report_metric(timeline->report, sample->series) == values->lead)
			timeline->self.items[fg_function_of(&timeline->functions, sample->leaf)] =
				0;
	timeline->heaviest = FG_MAX(timeline->heaviest, costs[values->lead].total);
	return true;
}

static size_t bucket_of(const struct timeline *timeline, const struct fg_report_sample *sample)
{
	return ((uint64_t)sample->time - timeline->start) / timeline->step;
}

static struct fg_error *fill_all(struct timeline *timeline)
{
	const struct fg_report_sample *first = timeline->report->samples.items;
	const struct fg_report_sample *stop = first + timeline->report->samples.count;
	for (const struct fg_report_sample *end = first; first < stop; first = end) {
		size_t index = bucket_of(timeline, first);
		while (end < stop && bucket_of(timeline, end) == index)
			end++;
		if (!fill(timeline, index, first, end))
			return fg_error_no_memory();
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
	fg_time_format(cell, (int64_t)(timeline->start + bucket * (uint64_t)timeline->step));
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

static struct fg_error *write_rows(const struct timeline *timeline, struct fg_table *table)
{
	const struct fg_values *values = &timeline->report->values;
	struct fg_costs costs = { .of = cost_of, .context = timeline };
	bool people = fg_table_for_people(table);
	fg_table_column(table, FG_COLUMN_NUMBER, fg_str(NULL), fg_str("time"));
	fg_values_columns(values, table);
	if (people)
		fg_table_column(table, FG_COLUMN_TEXT, fg_str(NULL), fg_str(NULL));
	fg_table_column(table, FG_COLUMN_NAME, fg_str(NULL),
			fg_str(people ? "top function" : "topFunction"));

	struct fg_error *err = NULL;
	for (size_t i = 0; !err && i < timeline->buckets.count; i++) {
		const struct bucket *bucket = &timeline->buckets.items[i];
		put_time(fg_table_cell(table), timeline, i);
		fg_values_cells(values, &costs, i, table);
		if (people)
			put_bar(fg_table_cell(table), cost_of(timeline, i, values->lead).total,
				timeline->heaviest);
		fg_buf_add(fg_table_cell(table),
			   bucket->top_weight ? timeline->functions.names.items[bucket->top]
					      : fg_str(NULL));
		err = fg_table_end_row(table, 0);
	}
	return err ? err : fg_table_finish(table);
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
	if (!err)
		err = write_rows(&timeline, table);
	report->rows = table->rows;
	free(timeline.buckets.items);
	free(timeline.costs.items);
	free(timeline.self.items);
	fg_functions_release(&timeline.functions);
	return err;
}
