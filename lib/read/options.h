/* How samples are to become stacks: fg-collapse's flags. Zero is each one's default. */
#ifndef FG_READ_OPTIONS_H
#define FG_READ_OPTIONS_H

#include "format/format.h"
#include "io/sink.h"
#include "read/meta.h"
#include "stack/input.h"
#include "symbol/names/proguard.h"

struct fg_naming_opts {
	bool modules, lines, signatures, symbol_addresses;
	bool mark_inlined, mark_kernel, mark_jit;
	bool addresses; /* in frames that have no symbol */
	bool art_frames;
	const struct fg_proguard *proguard; /* or NULL */
};

#define FG_MAX_HERTZ 1000000000000u

struct fg_per_frame_opts {
	unsigned frames; /* 0 leaves the weights as they are */
	fg_weight hertz; /* at most FG_MAX_HERTZ; 0 if the weights are to be times already */
};

struct fg_collapse_opts {
	const struct fg_format *format; /* NULL tells each file's from its content */
	unsigned threads, counts;
	const struct fg_log *log;

	struct fg_naming_opts naming;
	bool pid_in_root, tid_in_root;
	bool mark_truncated;
	bool expand_inlined; /* in text too */
	struct fg_symbol_opts symbols;

	struct fg_intern labels; /* the keys to write; it is reported if no sample has one */
	bool all_labels;
	bool full; /* metric, comm, pid and tid too, where the profile has them */

	const char *metric;
	bool off_cpu;
	bool wall; /* each thread's whole life, labelled with its state; not with `off_cpu` */
	bool count_samples;
	struct fg_sink *list; /* if set, it gets a description of each file in place of stacks */
	bool keep_order;
	bool at_end; /* the output is seen only once it is whole, however it is written */

	bool relative_time;
	struct fg_time_range time;
	int64_t time_bucket;

	struct fg_per_frame_opts per_frame;
	struct fg_meta meta;

	/* Of another command, or NULL. That chose the labels and lines, so their lack is no news.
	 */
	const struct fg_input *input;
};

static inline bool fg_collapse_wants_label(const struct fg_collapse_opts *opts, const char *key)
{
	return opts->all_labels || fg_intern_find(&opts->labels, fg_str(key)) != FG_NONE;
}

/* Whether lines say which metric they are of. */
static inline bool fg_collapse_labels_metric(const struct fg_collapse_opts *opts)
{
	return opts->full || fg_collapse_wants_label(opts, "metric") ||
	       fg_collapse_wants_label(opts, "unit");
}

/* The name of the metric that the flags ask for, or NULL. */
static inline const char *fg_collapse_wanted_metric(const struct fg_collapse_opts *opts)
{
	if (opts->metric)
		return opts->metric;
	return opts->wall ? FG_WALL_METRIC : opts->off_cpu ? FG_OFF_CPU_METRIC : NULL;
}

static inline bool fg_collapse_selects_by_time(const struct fg_collapse_opts *opts)
{
	return opts->time.given || opts->meta.window.given;
}

/* Whether samples are written as they come, so that somebody may be waiting for them. */
static inline bool fg_collapse_streams(const struct fg_collapse_opts *opts)
{
	return !opts->list &&
	       (opts->keep_order || (!opts->time_bucket && fg_collapse_wants_label(opts, "time")));
}

#endif
