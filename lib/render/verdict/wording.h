/* What the log and the summary both say. It is plain text, and may hold users' names as they are.
 */
#ifndef FG_RENDER_VERDICT_WORDING_H
#define FG_RENDER_VERDICT_WORDING_H

#include "transform/diff/gate.h"

/* The findings that are named, by standing, and in each the largest change first. */
struct fg_verdict {
	const struct fg_gate *gate;
	FG_ARRAY(const struct fg_finding *) findings;
};

/* Free `findings.items`, after an error too. */
struct fg_error *fg_verdict_start(struct fg_verdict *verdict, const struct fg_gate *gate);

/* "failed", "is inconclusive" or "passed". */
const char *fg_verdict_outcome(const struct fg_gate *gate);
void fg_verdict_put_reason(struct fg_buf *buf, const struct fg_verdict *verdict);

/* Takes a sentence that has neither its capital nor its full stop. */
typedef void fg_verdict_listener(void *context, struct fg_str sentence);

/* Tells how the whole of a few series changed, those with a finding first, and what -n did. */
struct fg_error *fg_verdict_tell_wholes(const struct fg_verdict *verdict,
					fg_verdict_listener *listen, void *context);

static inline const struct fg_series *fg_verdict_series(const struct fg_comparison *comparison)
{
	return &comparison->diff->series.items[comparison->series];
}

/* One side's mean, with the digits that it takes to tell it from the other. */
void fg_verdict_put_mean(struct fg_buf *buf, const struct fg_comparison *comparison,
			 const struct fg_change *change, enum fg_when when);

/* In percent of `base`, or "new" if that is 0. */
void fg_verdict_put_change(struct fg_buf *buf, const struct fg_change *change, fg_weight base);

/* After the caller's name: its part of the change, unless that is nearly all. */
void fg_verdict_put_caller_share(struct fg_buf *buf, const struct fg_finding *finding);

/* "FILE:LINE", of a finding that has one. */
void fg_verdict_put_line(struct fg_buf *buf, const struct fg_gate *gate,
			 const struct fg_finding *finding);

void fg_verdict_put_p(struct fg_buf *buf, const struct fg_finding *finding);

/* "about 12", or "over 1,000". */
void fg_verdict_put_runs(struct fg_buf *buf, size_t runs);

#endif
