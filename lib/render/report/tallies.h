/* The costs of a report's functions, or of their lines, in each of its metrics. */
#ifndef FG_RENDER_REPORT_TALLIES_H
#define FG_RENDER_REPORT_TALLIES_H

#include "render/report/report.h"

struct fg_tallies {
	struct fg_functions functions;
	FG_ARRAY(struct fg_tally) by_metric;
	struct fg_costs costs; /* its items are functions */
};

/* Do not move the tallies, and release them after an error too. */
struct fg_error *fg_tallies_count(struct fg_tallies *tallies, const struct fg_report *report,
				  bool by_line);
void fg_tallies_release(struct fg_tallies *tallies);

/* Puts the functions in the report's order, and keeps those that it shows. */
void fg_tallies_rank(const struct fg_tallies *tallies, const struct fg_report *report,
		     struct fg_ids *functions);

#endif
