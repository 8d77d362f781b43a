/* The kinds of table, and what report.c offers them. */
#ifndef FG_RENDER_REPORT_KINDS_H
#define FG_RENDER_REPORT_KINDS_H

#include "render/report/report.h"

struct fg_error *fg_report_flat(struct fg_report *report, struct fg_table *table);
struct fg_error *fg_report_tree(struct fg_report *report, struct fg_table *table);
struct fg_error *fg_report_timeline(struct fg_report *report, struct fg_table *table);
struct fg_error *fg_report_annotate(struct fg_report *report, struct fg_table *table);

/* Fills the report's `metrics`, `values` and `metric_of_series`. */
struct fg_error *fg_report_choose(struct fg_report *report);

/* The metric that a series counts in, or FG_NONE. Of two sides, only the callees count. */
uint32_t fg_report_metric(const struct fg_report *report, uint32_t series);

/* Keeps the functions that the report shows, and puts them in its order. */
void fg_report_rank(const struct fg_report *report, struct fg_ids *functions);

#endif
