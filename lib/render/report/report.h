/* The tables of fg-report. Add stacks, choose the metrics, and write one kind of table. */
#ifndef FG_RENDER_REPORT_REPORT_H
#define FG_RENDER_REPORT_REPORT_H

#include "render/values.h"
#include "render/view.h"
#include "transform/matcher.h"

struct fg_report_opts {
	const char *metric; /* the only one to show; may be NULL */
	const char *ratio;  /* "A/B"; may be NULL */
	enum fg_order order;
	unsigned max_rows, max_depth;	/* 0 is no limit */
	fg_weight whole, least_percent; /* as in struct fg_values */
	bool timeline;			/* it shows one metric, and needs each sample's time */
	int64_t bucket;			/* 0 chooses one */
	const char *const *source_dirs;
	size_t source_dir_count;
	const struct fg_log *log;
};

struct fg_report_sample {
	fg_weight weight, before;
	int64_t time;
	uint32_t label_set; /* in the profile */
	uint32_t leaf;	    /* a frame */
};

/* Set `opts` and the profile's names, and zero the rest. */
struct fg_report {
	struct fg_report_opts opts;
	struct fg_profile profile; /* with only the labels of its series */
	FG_ARRAY(struct fg_report_sample) samples;

	struct fg_view view;
	FG_ARRAY(struct fg_metric_sides) metrics;
	struct fg_values values;
	uint32_t *metric_of_series; /* FG_NONE for one that is not shown */
	size_t rows;		    /* written so far */
};

struct fg_consumer fg_report_consumer(struct fg_report *report);

/* Fills `values`. Call it after the last stack, and before all that follows here. */
struct fg_error *fg_report_choose(struct fg_report *report);
void fg_report_release(struct fg_report *report);

/* The metric that a label set's lines count in, or FG_NONE. Of two sides, only the callees count.
 */
uint32_t fg_report_metric(const struct fg_report *report, uint32_t label_set);

/* Each takes a table without columns, and finishes it. */
struct fg_error *fg_report_flat(struct fg_report *report, struct fg_table *table);
struct fg_error *fg_report_tree(struct fg_report *report, struct fg_table *table);
struct fg_error *fg_report_timeline(struct fg_report *report, struct fg_table *table);
struct fg_error *fg_report_annotate(struct fg_report *report, struct fg_matcher *matcher,
				    struct fg_table *table);

/* Warns why a table has no rows. */
void fg_report_explain_empty(const struct fg_report *report);

#endif
