#include "tui/scene/selection.h"

#include "transform/invert.h"
#include "transform/pivot.h"

struct line {
	fg_weight weight, before; /* within the range of time */
	fg_weight window_before;  /* within the window */
	bool timed, in_range, in_window;
	uint32_t series; /* FG_NONE unless it passes the filters */
};

/* The consumers that a query's stacks go through, from `first` to the profile. */
struct chain {
	struct fg_matching matchings[FG_MAX_FILTERS + 1];
	struct fg_steps filters[FG_MAX_FILTERS];
	size_t filter_count;
	struct fg_matcher pivot_matcher;
	struct fg_pivot pivot;
	struct fg_invert invert;
	struct fg_consumer first;

	struct fg_profile *profile;
	struct fg_profile_line *borrowed; /* the profile's own copy, if it borrows the lines */
	const struct line *line;
	bool arrived;
};

static struct fg_error *arrive(void *context, const struct fg_stack *stack)
{
	struct chain *chain = context;
	chain->arrived = true;
	if (!chain->borrowed)
		return chain->line->in_range ? fg_profile_add(chain->profile, stack) : NULL;
	chain->borrowed->weight = stack->weight;
	chain->borrowed->before = stack->before;
	return NULL;
}

static struct fg_matching *matching_for(struct chain *chain, size_t index,
					const struct fg_target *target)
{
	chain->matchings[index] = (struct fg_matching){
		.names = chain->profile->names,
		.opts = { .literal = target->literal, .whole = true },
	};
	return &chain->matchings[index];
}

/* From the last consumer to the first, as each needs its next. */
static struct fg_error *link_chain(struct chain *chain, const struct fg_query *query)
{
	struct fg_error *err = NULL;
	chain->first = (struct fg_consumer){ .add = arrive, .context = chain };
	if (query->inverted) {
		chain->invert = (struct fg_invert){ .next = chain->first, .mark_side = true };
		chain->first = fg_invert_consumer(&chain->invert);
	}
	if (query->pivot.pattern.len) {
		chain->pivot_matcher.matching = matching_for(chain, FG_MAX_FILTERS, &query->pivot);
		chain->pivot_matcher.function_only = true;
		chain->pivot =
			(struct fg_pivot){ .next = chain->first, .matcher = &chain->pivot_matcher };
		chain->first = fg_pivot_consumer(&chain->pivot);
		err = fg_matcher_add(&chain->pivot_matcher, query->pivot.pattern);
	}
	for (const struct fg_query_filter *f = query->last_filter; !err && f; f = f->previous) {
		struct fg_steps *steps = &chain->filters[chain->filter_count];
		steps->matching = matching_for(chain, chain->filter_count++, &f->target);
		steps->next = chain->first;
		chain->first = fg_steps_consumer(steps);
		err = fg_steps_add(steps, f->step, f->target.pattern);
	}
	return err;
}

static void free_chain(struct chain *chain)
{
	for (size_t i = 0; i < chain->filter_count; i++)
		fg_steps_release(&chain->filters[i]);
	fg_matcher_release(&chain->pivot_matcher);
	fg_pivot_release(&chain->pivot);
	fg_invert_release(&chain->invert);
	free(chain);
}

/* Sums each stack's events, and finds the span of time. */
static struct fg_error *weigh_lines(const struct fg_store *store, const struct fg_time_range *range,
				    struct line *lines, struct fg_strips *strips)
{
	struct fg_error *err = NULL;
	strips->start = store->newest;
	for (size_t i = 0; !err && i < store->events.count; i++) {
		const struct fg_store_event *event = &store->events.items[i];
		struct line *line = &lines[event->line];
		line->timed = true;
		struct fg_span span;
		if (!fg_store_span(store, event, &span))
			continue;
		line->in_window = true;
		strips->start = FG_MIN(strips->start, span.start);
		err = fg_weight_add(&line->window_before, span.before);
		if (err || (range->given && !fg_span_clip(&span, range->start, range->end)))
			continue;
		line->in_range = true;
		line->before += span.before;
		err = fg_weight_add(&line->weight, span.weight);
	}
	strips->start = fg_time_floor(strips->start, FG_MICROSECOND);
	strips->end = fg_time_floor(store->newest, FG_MICROSECOND) +
		      (store->events.count ? FG_MICROSECOND : 0);
	return err;
}

static struct fg_error *select_line(struct chain *chain, struct fg_stack stack, struct line *line,
				    bool ranged, struct fg_strips *strips)
{
	line->series = FG_NONE;
	if (ranged)
		stack.weight = stack.before = 0;
	else if (!line->timed || stack.weight || stack.before)
		line->in_range = true;
	if (!line->in_range && !line->in_window)
		return NULL;
	fg_weight untimed = strips->end > strips->start ? stack.weight : 0;
	struct fg_error *err = fg_weight_add(&stack.weight, line->weight);
	if (!err)
		err = fg_weight_add(&stack.before, line->before);
	chain->line = line;
	chain->arrived = false;
	if (!err)
		err = chain->first.add(chain->first.context, &stack);
	if (err || !chain->arrived || !(line->in_window || untimed))
		return err;
	err = fg_series_add(&strips->series, &(struct fg_stack){ .labels = stack.labels },
			    &line->series);
	if (!err && !FG_EXTEND(&strips->untimed, strips->series.count))
		err = fg_error_no_memory();
	return err ? err : fg_weight_add(&strips->untimed.items[line->series], untimed);
}

static size_t bin_at(const struct fg_strips *strips, int64_t time)
{
	return (fg_weight)(FG_MIN(time, strips->end - 1) - strips->start) * FG_STRIP_BINS /
	       (strips->end - strips->start);
}

/* A span's weight is spread evenly over the bins that it touches. */
static struct fg_error *fill_strips(const struct fg_store *store, const struct line *lines,
				    struct fg_strips *strips)
{
	strips->bins = fg_calloc(strips->series.count, FG_STRIP_BINS * sizeof(*strips->bins));
	for (size_t i = 0; strips->bins && i < store->events.count; i++) {
		const struct fg_store_event *event = &store->events.items[i];
		size_t series = lines[event->line].series;
		struct fg_span span;
		if (series == FG_NONE || !fg_store_span(store, event, &span))
			continue;
		size_t first = bin_at(strips, span.start);
		size_t last = span.unit ? bin_at(strips, fg_span_end(&span) - 1) : first;
		double share = fg_weight_to_double(span.weight) / (double)(last - first + 1);
		for (size_t bin = first; bin <= last; bin++)
			strips->bins[series * FG_STRIP_BINS + bin] += share;
	}
	return strips->bins ? NULL : fg_error_no_memory();
}

static struct fg_error *add_to_whole(struct fg_series_table *wholes, struct fg_stack stack,
				     const struct line *line)
{
	stack.weight = 0;
	struct fg_error *err = fg_weight_add(&stack.before, line->window_before);
	return err ? err : fg_series_add(wholes, &stack, NULL);
}

struct fg_error *fg_select(const struct fg_store *store, const struct fg_query *query,
			   struct fg_profile *profile, struct fg_strips *strips,
			   struct fg_series_table *wholes)
{
	struct line *lines = fg_calloc(store->stacks.lines.count, sizeof(*lines));
	struct chain *chain = lines ? calloc(1, sizeof(*chain)) : NULL;
	if (!chain) {
		free(lines);
		return fg_error_no_memory();
	}
	chain->profile = profile;
	struct fg_error *err = link_chain(chain, query);
	/* With a window, the store may free its stacks while the scene is finished. */
	bool borrows = !chain->filter_count && !query->inverted && !query->pivot.pattern.len &&
		       !query->time.given && !store->window;
	if (!err && borrows)
		err = fg_profile_borrow(profile, &store->stacks);
	if (!err)
		err = weigh_lines(store, &query->time, lines, strips);
	for (size_t i = 0; !err && i < store->stacks.lines.count; i++) {
		chain->borrowed = borrows ? &profile->lines.items[i] : NULL;
		struct fg_stack stack = fg_profile_stack(&store->stacks, i);
		err = select_line(chain, stack, &lines[i], query->time.given, strips);
		if (!err && stack.differential)
			err = add_to_whole(wholes, stack, &lines[i]);
	}
	if (!err)
		err = fill_strips(store, lines, strips);
	free_chain(chain);
	free(lines);
	return err;
}

/* The index of a metric's strip, or the number of strips if it has none. */
static size_t strip_of(const struct fg_strips *strips, const struct fg_series *series)
{
	size_t index = 0;
	while (index < strips->series.count &&
	       !fg_series_same_metric(&strips->series.items[index], series))
		index++;
	return index;
}

fg_weight fg_strips_untimed(const struct fg_strips *strips, const struct fg_series *series)
{
	size_t index = strip_of(strips, series);
	return index < strips->untimed.count ? strips->untimed.items[index] : 0;
}

void fg_strips_resample(const struct fg_strips *strips, const struct fg_series *series,
			double *weights, int columns)
{
	memset(weights, 0, columns * sizeof(*weights));
	size_t index = strip_of(strips, series);
	for (int bin = 0; index < strips->series.count && bin < FG_STRIP_BINS; bin++)
		weights[(int64_t)bin * columns / FG_STRIP_BINS] +=
			strips->bins[index * FG_STRIP_BINS + bin];
}

int64_t fg_strips_time(const struct fg_strips *strips, int column, int columns)
{
	fg_weight microseconds = (strips->end - strips->start) / FG_MICROSECOND;
	return strips->start +
	       (int64_t)((microseconds * column + columns - 1) / columns) * FG_MICROSECOND;
}

void fg_strips_release(struct fg_strips *strips)
{
	fg_series_release(&strips->series);
	free(strips->bins);
	free(strips->untimed.items);
}
