/* A gate's verdict in words: for a log, and as Markdown for a pull request. */
#ifndef FG_RENDER_VERDICT_VERDICT_H
#define FG_RENDER_VERDICT_VERDICT_H

#include "io/sink.h"
#include "transform/diff/gate.h"

/* Tells `failures` the verdict of a gate that failed, and `remarks` that of any other, unless it
 * named no function and scaled no run. */
struct fg_error *fg_verdict_say(const struct fg_gate *gate, const struct fg_log *failures,
				const struct fg_log *remarks);

/* The sink is the caller's to flush. */
struct fg_error *fg_verdict_write(const struct fg_gate *gate, struct fg_sink *sink);

#endif
