/* A gate's verdict in words: for a log, and as Markdown for a pull request. */
#ifndef FG_RENDER_REPORT_VERDICT_H
#define FG_RENDER_REPORT_VERDICT_H

#include "io/sink.h"
#include "transform/diff/gate.h"

/* Tells `failures` of each function that regressed, the worst first, and then sums up. Of a gate
 * that passed, tells `doubts` if only the noise saved it. */
struct fg_error *fg_verdict_say(const struct fg_gate *gate, const struct fg_log *failures,
				const struct fg_log *doubts);

/* The sink is the caller's to flush. */
struct fg_error *fg_verdict_write(const struct fg_gate *gate, struct fg_sink *sink);

#endif
