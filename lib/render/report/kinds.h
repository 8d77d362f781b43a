/* The kinds of table, and the choice of metrics that they share. */
#ifndef FG_RENDER_REPORT_KINDS_H
#define FG_RENDER_REPORT_KINDS_H

#include "render/report/report.h"

struct fg_error *fg_report_flat(struct fg_report *report, struct fg_table *table);
struct fg_error *fg_report_tree(struct fg_report *report, struct fg_table *table);
struct fg_error *fg_report_timeline(struct fg_report *report, struct fg_table *table);
struct fg_error *fg_report_annotate(struct fg_report *report, struct fg_table *table);
struct fg_error *fg_report_asm(struct fg_report *report, struct fg_table *table);

/* The flat table by line, of the items that are `shown`. */
struct fg_error *fg_report_hot_lines(struct fg_report *report, const struct fg_ids *shown,
				     struct fg_table *table);

/* Fills the report's `metrics`, `values` and `metric_of_series`. */
struct fg_error *fg_report_choose(struct fg_report *report);

/* The metric that a series counts in, or FG_NONE. Of two sides, only the callees count. */
uint32_t fg_report_metric(const struct fg_report *report, uint32_t series);

#endif
