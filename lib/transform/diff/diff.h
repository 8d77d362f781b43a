/* The runs of a program before and after a change, and the differential lines of their means. */
#ifndef FG_TRANSFORM_DIFF_DIFF_H
#define FG_TRANSFORM_DIFF_DIFF_H

#include <stddef.h>

#include "stack/input.h"
#include "stack/labels.h"
#include "stack/series.h"

enum fg_when {
	FG_BEFORE,
	FG_AFTER,
};

/* What one run adds to a line of the sums. */
struct fg_run_line {
	fg_weight weight;
	size_t line;
};

struct fg_run_lines {
	struct fg_run_line *items;
	size_t count, capacity;
};

struct fg_run {
	enum fg_when when;
	FG_ARRAY(struct fg_run_lines) lines; /* by series */
};

/* Set what comes before the gap, and zero the rest. */
struct fg_diff {
	struct fg_intern *names;
	bool normalize;	      /* scale what came before to the total after, in each series */
	bool keeps_fractions; /* of that, even if all weights are whole */
	bool strip_hex;	      /* write each 0x1f as 0x... */
	bool keeps_runs;      /* the gate needs them apart */

	size_t run_count[2];	       /* by fg_when */
	FG_ARRAY(struct fg_run) runs;  /* if kept */
	struct fg_profile sums;	       /* differential, with no labels but those of a series */
	struct fg_series_table series; /* of `sums` */
	FG_ARRAY(struct fg_diff_presence {
		size_t runs[2]; /* that have the series, by fg_when */
		size_t last_run;
		struct fg_ids lines; /* of the sums, if runs are kept */
	})
	presence; /* by series */
	bool read_fractions;
};

/* Reads each file of `input` as one run. Differential lines and a run without stacks are errors. */
struct fg_error *fg_diff_read(struct fg_diff *diff, enum fg_when when,
			      const struct fg_input *input);

/* Call it once both sides are read. Sides that share no series are an error, and a series that
 * some runs lack gets a warning. */
struct fg_error *fg_diff_check(const struct fg_diff *diff, const struct fg_log *log);

/* Whether both sides have the series. */
static inline bool fg_diff_shares(const struct fg_diff *diff, size_t series)
{
	const size_t *runs = diff->presence.items[series].runs;
	return runs[FG_BEFORE] && runs[FG_AFTER];
}

#define FG_RUNS_FOR_A_TEST 3

static inline bool fg_diff_can_test(const struct fg_diff *diff)
{
	return FG_MIN(diff->run_count[FG_BEFORE], diff->run_count[FG_AFTER]) >= FG_RUNS_FOR_A_TEST;
}

/* What a run that was kept has of a series. */
static inline struct fg_run_lines fg_diff_run_lines(const struct fg_diff *diff, size_t run,
						    uint32_t series)
{
	const struct fg_run *kept = &diff->runs.items[run];
	return series < kept->lines.count ? kept->lines.items[series] : (struct fg_run_lines){ 0 };
}

/* A stack's frames from its leaf, whichever way they are written. */
struct fg_ascent {
	const uint32_t *leaf;
	ptrdiff_t step;
	uint32_t depth;
};

static inline struct fg_ascent fg_diff_ascent(const struct fg_diff *diff, size_t line)
{
	struct fg_stack stack = fg_profile_stack(&diff->sums, line);
	if (fg_labels_leaf_first(stack.labels))
		return (struct fg_ascent){ stack.frames, 1, stack.depth };
	return (struct fg_ascent){ stack.frames + stack.depth - 1, -1, stack.depth };
}

/* The frame that is `level` calls away from the leaf. */
static inline uint32_t fg_ascent_frame(struct fg_ascent ascent, uint32_t level)
{
	return ascent.leaf[ascent.step * level];
}

/* Gives `consumer` each stack with its mean weights, in the order of folded output. */
struct fg_error *fg_diff_each_sorted(const struct fg_diff *diff, const struct fg_log *log,
				     const struct fg_consumer *consumer, struct fg_sink *sink);

void fg_diff_release(struct fg_diff *diff);

/* Appends a series' name for messages, as in "cpu (nanoseconds), callers". */
void fg_diff_name_series(struct fg_buf *buf, const struct fg_series *series);

#endif
