/* Writing the table of a report that has all its stacks. */
#ifndef FG_RENDER_REPORT_WRITE_H
#define FG_RENDER_REPORT_WRITE_H

#include "render/report/report.h"

/* Checks the budgets, and fills and writes `table`, which has no columns yet. */
struct fg_error *fg_report_write(struct fg_report *report, struct fg_table *table);

#endif
