/* The lines on which V8 met a function as the leaf. A node names only where its function starts. */
#ifndef FG_FORMAT_CHROME_TICKS_H
#define FG_FORMAT_CHROME_TICKS_H

#include "format/shared/backlog.h"

/* Ready for use when zeroed. Nodes are those of the backlog's tree. */
struct fg_v8_ticks {
	FG_ARRAY(struct fg_symbol) symbols; /* by node; its texts are borrowed */
	struct fg_intern places;	    /* each a node and a line */
	FG_ARRAY(uint64_t) counts;	    /* by place */
};

/* Samples that keep their times cannot be shared among lines. */
static inline bool fg_v8_ticks_wanted(const struct fg_backlog *backlog)
{
	return backlog->emitter->wants.symbols.lines && !backlog->keeps_each;
}

/* These two may come in any order. Line 0 stands for the function's start. */
struct fg_error *fg_v8_ticks_name(struct fg_v8_ticks *ticks, uint32_t node,
				  const struct fg_symbol *symbol);
struct fg_error *fg_v8_ticks_add(struct fg_v8_ticks *ticks, uint32_t node, uint32_t line,
				 uint32_t count);

/* Has the backlog share the self weight of each node that has a file among its lines. */
struct fg_error *fg_v8_ticks_share(const struct fg_v8_ticks *ticks, struct fg_backlog *backlog);
void fg_v8_ticks_release(struct fg_v8_ticks *ticks);

#endif
