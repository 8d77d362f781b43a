#include "transform/diff/diff.h"

#include "stack/labels.h"
#include "transform/filter/filter.h"

/* Unlike fg-filter --strip hex, difffolded.pl also finds a number in the middle of a word. */
#define HEX_RULE "s/0x[0-9A-Fa-f]+/0x.../g"

enum {
	PERCENT_WORTH_A_WARNING = 1,
};

struct reading {
	struct fg_diff *diff;
	enum fg_when when;
	size_t run; /* from 1, over both sides */
	uint64_t stacks;
	struct fg_ids index_in_run; /* by line of the sums; stale from earlier runs */
};

/* Call it when `weight` has just been added to the sums, which shows that it cannot overflow. */
static struct fg_error *keep_in_run(struct reading *reading, uint32_t series, fg_weight weight)
{
	struct fg_run *run = &reading->diff->runs.items[reading->run - 1];
	size_t line = reading->diff->sums.last_line;
	if (!FG_EXTEND(&run->lines, (size_t)series + 1) ||
	    !FG_EXTEND(&reading->index_in_run, line + 1))
		return fg_error_no_memory();
	struct fg_run_lines *lines = &run->lines.items[series];
	uint32_t *index = &reading->index_in_run.items[line];
	if (*index < lines->count && lines->items[*index].line == line) {
		lines->items[*index].weight += weight;
		return NULL;
	}
	*index = lines->count;
	struct fg_run_line first = { weight, line };
	return FG_PUSH(lines, first) ? NULL : fg_error_no_memory();
}

static struct fg_error *add(void *context, const struct fg_stack *original)
{
	struct reading *reading = context;
	struct fg_diff *diff = reading->diff;
	if (original->differential)
		return fg_error_new("differential lines cannot be compared again; if a last frame "
				    "ends in a number, use --counts 1");
	struct fg_stack stack = *original;
	stack.labels = fg_labels_series(stack.labels);
	reading->stacks++;
	diff->read_fractions |= stack.weight % FG_WEIGHT_ONE != 0;
	struct fg_stack sided = stack;
	sided.differential = true;
	sided.before = reading->when == FG_BEFORE ? stack.weight : 0;
	sided.weight -= sided.before;

	uint32_t series;
	struct fg_error *err = fg_series_add(&diff->series, &sided, &series);
	if (err)
		return err;
	if (!FG_EXTEND(&diff->presence, diff->series.count))
		return fg_error_no_memory();
	struct fg_diff_presence *presence = &diff->presence.items[series];
	presence->runs[reading->when] += presence->last_run != reading->run;
	presence->last_run = reading->run;
	size_t new_line = diff->sums.lines.count;
	err = fg_profile_add(&diff->sums, &sided);
	if (err || !diff->keeps_runs)
		return err;
	if (diff->sums.last_line == new_line && !FG_PUSH(&presence->lines, new_line))
		return fg_error_no_memory();
	return keep_in_run(reading, series, stack.weight);
}

static struct fg_error *read_run(struct reading *reading, const struct fg_input *file,
				 const struct fg_consumer *consumer)
{
	struct fg_diff *diff = reading->diff;
	struct fg_run run = { .when = reading->when };
	if (diff->keeps_runs && !FG_PUSH(&diff->runs, run))
		return fg_error_no_memory();
	diff->run_count[reading->when]++;
	reading->run = diff->run_count[FG_BEFORE] + diff->run_count[FG_AFTER];
	reading->stacks = 0;
	struct fg_error *err = fg_input_read(file, diff->names, consumer);
	if (!err && !reading->stacks)
		err = fg_error_new("%s: no stacks, so there is nothing to compare",
				   strcmp(file->paths[0], "-") ? file->paths[0] : "stdin");
	return err;
}

struct fg_error *fg_diff_read(struct fg_diff *diff, enum fg_when when, const struct fg_input *input)
{
	struct reading reading = { .diff = diff, .when = when };
	struct fg_filter filter = { .next = { add, NULL, &reading } };
	fg_filter_init(&filter, diff->names);
	diff->sums.names = diff->names;
	struct fg_consumer consumer = fg_filter_consumer(&filter);
	struct fg_error *err = fg_filter_add_rename(&filter, fg_str(FG_JIT_MODULE_RULE));
	if (!err && diff->strip_hex)
		err = fg_filter_add_rename(&filter, fg_str(HEX_RULE));
	for (size_t i = 0; !err && i < input->path_count; i++) {
		struct fg_input file = *input;
		file.paths += i;
		file.path_count = 1;
		err = read_run(&reading, &file, &consumer);
	}
	fg_filter_release(&filter);
	free(reading.index_in_run.items);
	return err;
}

void fg_diff_name_series(struct fg_buf *buf, const struct fg_series *series)
{
	fg_series_name(buf, series);
	if (series->side.data)
		fg_buf_printf(buf, ", %.*s", FG_SHOW(series->side));
}

static void list_series(struct fg_buf *buf, const struct fg_diff *diff, enum fg_when when)
{
	const char *separator = "";
	for (size_t i = 0; i < diff->series.count; i++) {
		if (!diff->presence.items[i].runs[when])
			continue;
		fg_buf_puts(buf, separator);
		fg_diff_name_series(buf, &diff->series.items[i]);
		separator = " and ";
	}
}

static struct fg_error *nothing_shared(const struct fg_diff *diff)
{
	struct fg_buf lists = { 0 };
	fg_buf_puts(&lists, "before has ");
	list_series(&lists, diff, FG_BEFORE);
	fg_buf_puts(&lists, "; after has ");
	list_series(&lists, diff, FG_AFTER);
	struct fg_error *err = fg_error_new("the two sides share no metric: %s; collapse both with "
					    "the same options",
					    fg_buf_cstr(&lists));
	fg_buf_release(&lists);
	return err;
}

static void warn_of_gaps(const struct fg_diff *diff, size_t series, const struct fg_log *log)
{
	static const char *const words[] = { "before", "after" };
	struct fg_buf name = { 0 };
	fg_diff_name_series(&name, &diff->series.items[series]);
	for (enum fg_when when = FG_BEFORE; when <= FG_AFTER; when++) {
		size_t all = diff->run_count[when], have = diff->presence.items[series].runs[when];
		if (!have)
			fg_warn(log,
				"no run %s has the metric %s, so it is 0 there and no gate checks "
				"it; fg-filter --metric chooses one",
				words[when], fg_buf_cstr(&name));
		else if (have < all)
			fg_warn(log,
				"the metric %s is missing from %zu of the %zu runs %s, and counts "
				"as 0 there",
				fg_buf_cstr(&name), all - have, all, words[when]);
	}
	fg_buf_release(&name);
}

struct fg_error *fg_diff_check(const struct fg_diff *diff, const struct fg_log *log)
{
	bool shared = false;
	for (size_t i = 0; i < diff->series.count; i++)
		shared |= fg_diff_shares(diff, i);
	if (!shared)
		return nothing_shared(diff);
	for (size_t i = 0; i < diff->series.count; i++)
		warn_of_gaps(diff, i, log);
	return NULL;
}

static bool means_are_whole(const struct fg_diff *diff)
{
	fg_weight before = fg_weight_of(diff->run_count[FG_BEFORE]);
	fg_weight after = fg_weight_of(diff->run_count[FG_AFTER]);
	for (size_t i = 0; i < diff->sums.lines.count; i++) {
		const struct fg_profile_line *line = &diff->sums.lines.items[i];
		if (line->before % before || line->weight % after)
			return false;
	}
	return !diff->read_fractions;
}

struct averaging {
	const struct fg_diff *diff;
	const struct fg_consumer *next;
	bool truncates;
	double *cut_off; /* by series */
};

static struct fg_error *average_before(const struct averaging *averaging, struct fg_stack *stack)
{
	const struct fg_diff *diff = averaging->diff;
	uint32_t index = fg_intern_find(&diff->series.keys, stack->labels);
	const struct fg_series *series = &diff->series.items[index];
	if (!diff->normalize || !series->total_before || !series->total)
		return fg_weight_scale(&stack->before,
				       (struct fg_ratio){ 1, diff->run_count[FG_BEFORE] });

	/* The stack's share of the sum before, times the mean total after. */
	struct fg_ratio ratio = { series->total, series->total_before };
	struct fg_error *err = fg_weight_scale(&ratio.denominator,
					       (struct fg_ratio){ diff->run_count[FG_AFTER], 1 });
	if (err || !averaging->truncates)
		return err ? err : fg_weight_scale(&stack->before, ratio);
	err = fg_weight_scale_down(&stack->before, ratio);
	fg_weight fraction = stack->before % FG_WEIGHT_ONE;
	stack->before -= fraction;
	averaging->cut_off[index] += (double)fraction;
	return err;
}

static struct fg_error *average(void *context, const struct fg_stack *sums)
{
	const struct averaging *averaging = context;
	struct fg_stack stack = *sums;
	struct fg_ratio mean = { 1, averaging->diff->run_count[FG_AFTER] };
	struct fg_error *err = fg_weight_scale(&stack.weight, mean);
	if (!err)
		err = average_before(averaging, &stack);
	return err ? err : averaging->next->add(averaging->next->context, &stack);
}

static void warn_of_truncation(const struct averaging *averaging, const struct fg_log *log)
{
	const struct fg_diff *diff = averaging->diff;
	double worst = 0;
	for (size_t i = 0; i < diff->series.count; i++) {
		double mean =
			(double)diff->series.items[i].total / (double)diff->run_count[FG_AFTER];
		if (averaging->cut_off[i] > 0)
			worst = FG_MAX(worst, 100 * averaging->cut_off[i] / mean);
	}
	if (worst >= PERCENT_WORTH_A_WARNING)
		fg_warn(log,
			"-n cut off %.0f%% of the weight before by rounding down to whole numbers, "
			"so light stacks seem to grow; --keep-fractions prevents it",
			worst);
}

struct fg_error *fg_diff_each_sorted(const struct fg_diff *diff, const struct fg_log *log,
				     const struct fg_consumer *consumer, struct fg_sink *sink)
{
	bool truncates = diff->normalize && !diff->keeps_fractions && means_are_whole(diff);
	struct averaging averaging = { diff, consumer, truncates,
				       fg_calloc(diff->series.count, sizeof(double)) };
	if (!averaging.cut_off)
		return fg_error_no_memory();
	struct fg_error *err = fg_profile_each_sorted(
		&diff->sums, &(struct fg_consumer){ average, NULL, &averaging }, sink);
	if (!err)
		warn_of_truncation(&averaging, log);
	free(averaging.cut_off);
	return err;
}

void fg_diff_release(struct fg_diff *diff)
{
	for (size_t i = 0; i < diff->runs.count; i++) {
		struct fg_run *run = &diff->runs.items[i];
		for (size_t series = 0; series < run->lines.count; series++)
			free(run->lines.items[series].items);
		free(run->lines.items);
	}
	free(diff->runs.items);
	fg_profile_release(&diff->sums);
	fg_series_release(&diff->series);
	for (size_t i = 0; i < diff->presence.count; i++)
		free(diff->presence.items[i].lines.items);
	free(diff->presence.items);
}
