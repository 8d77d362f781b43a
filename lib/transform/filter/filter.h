/* All that fg-filter does to one stack at a time, in its fixed order. */
#ifndef FG_TRANSFORM_FILTER_FILTER_H
#define FG_TRANSFORM_FILTER_FILTER_H

#include "stack/series.h"
#include "transform/filter/label-filter.h"
#include "transform/filter/steps.h"
#include "transform/filter/strip.h"

/* Zero it, call fg_filter_init, and then set up the steps that are wanted. It must not move. */
struct fg_filter {
	struct fg_consumer next;
	struct fg_matching matching;

	struct fg_label_filter labels;
	struct fg_series_table *series; /* NULL, or counts the stacks that pass `labels` */
	struct fg_matcher selection;
	bool selects, inverts;
	FG_ARRAY(struct fg_rename) renames;
	struct fg_strip strip;
	struct fg_steps steps;

	struct fg_intern *names;
	struct fg_ids new_ids; /* by frame id: its id after renaming and stripping, plus two */
	struct fg_ids frames;
	struct fg_buf name, scratch;
	struct {
		uint64_t read, labelled, selected, named, kept;
	} count;
	bool differential; /* the input is */
};

void fg_filter_init(struct fg_filter *filter, struct fg_intern *names);
void fg_filter_release(struct fg_filter *filter);

struct fg_error *fg_filter_add_rename(struct fg_filter *filter, struct fg_str command);
struct fg_error *fg_filter_add_step(struct fg_filter *filter, enum fg_step step,
				    struct fg_str pattern);

/* Whether it may change a stack, so that equal lines may come of different ones. */
bool fg_filter_rewrites(const struct fg_filter *filter);

struct fg_consumer fg_filter_consumer(struct fg_filter *filter);

/* After all the input: warns of keys that no line had and, if no stack was kept, says why. */
void fg_filter_report(const struct fg_filter *filter, const struct fg_input *input);

#endif
