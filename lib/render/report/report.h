/* The tables of fg-report: add stacks, and then write one. Only the tree and the instructions
 * keep the stacks. */
#ifndef FG_RENDER_REPORT_REPORT_H
#define FG_RENDER_REPORT_REPORT_H

#include "render/report/budget.h"
#include "render/report/tallies.h"
#include "render/source/listing.h"
#include "stack/code.h"
#include "transform/pivot.h"

enum fg_report_kind {
	FG_REPORT_FLAT,
	FG_REPORT_TREE,
	FG_REPORT_TIMELINE,
	FG_REPORT_ANNOTATE,
	FG_REPORT_ASM,
};

/* What a row of the flat table is. */
#define FG_ROW_NAMES "function|line|file|module"
enum fg_report_row {
	FG_ROW_FUNCTION,
	FG_ROW_LINE,
	FG_ROW_FILE,
	FG_ROW_MODULE,
};

struct fg_report_opts {
	enum fg_report_kind kind;
	enum fg_report_row row;
	const char *metric;	      /* the only one to show; may be NULL */
	struct fg_str default_metric; /* as in struct fg_series_table */
	const char *ratio;	      /* "A/B"; may be NULL */
	enum fg_order order;
	unsigned max_rows, max_depth;	/* 0 is no limit */
	fg_weight whole, least_percent; /* as in struct fg_values */
	int64_t bucket;			/* of the timeline; 0 chooses one */
	const struct fg_pivot *pivot;	/* upstream, with `sums_wholes`; may be NULL */
	struct fg_matcher *annotated;
	struct fg_listings *listings; /* for the tables that show source */
	const struct fg_code *code;   /* for the table of instructions, as the input filled it */
	struct fg_budget *budgets;
	size_t budget_count;
	const struct fg_log *log;
};

struct fg_report_sample {
	fg_weight weight, before;
	int64_t time;
	int64_t span_unit; /* as in struct fg_span */
	uint32_t series;
	uint32_t leaf; /* a frame */
};

/* Set the first two, zero the rest, and do not move it. */
struct fg_report {
	struct fg_report_opts opts;
	struct fg_intern *names;

	/* Of the input; each kind of table fills only what it needs. */
	uint64_t stacks;
	struct fg_series_table series;
	struct fg_tallies functions; /* or whatever else a row of the flat table is */
	struct fg_tallies lines;     /* by function and line */
	struct fg_profile profile;   /* with only the labels of its series */
	FG_ARRAY(struct fg_report_sample) samples;

	struct fg_sides_list metrics;
	struct fg_values values;
	uint32_t *metric_of_series; /* FG_NONE for one that is not shown */
	size_t rows;		    /* written so far */
};

struct fg_consumer fg_report_consumer(struct fg_report *report);

/* Keeps the functions that the report shows, and puts them in its order. */
void fg_report_rank(const struct fg_report *report, struct fg_ids *functions);
void fg_report_release(struct fg_report *report);

#endif
