/* As much of Python's marshal format as pstats uses. Values are taken one at a time, by a caller
 * that knows their shape, so nothing is built and nothing can run. */
#ifndef FG_FORMAT_CALL_GRAPH_MARSHAL_H
#define FG_FORMAT_CALL_GRAPH_MARSHAL_H

#include "base/memory.h"
#include "format/shared/cursor.h"

enum fg_marshal_kind {
	FG_MARSHAL_OTHER, /* or damaged, or cut short */
	FG_MARSHAL_CODE,  /* whose body is not taken */
	FG_MARSHAL_NUMBER,
	FG_MARSHAL_TEXT,
	FG_MARSHAL_TUPLE,      /* `count` values follow */
	FG_MARSHAL_DICTIONARY, /* keys and values follow by turns */
	FG_MARSHAL_END,	       /* of a dictionary */
};

struct fg_marshal_value {
	enum fg_marshal_kind kind;
	double number;
	struct fg_str text;
	uint32_t count;
	/* Of a tuple or dictionary that came before: where its items are. Else no data. */
	struct fg_str earlier;
};

/* Ready for use when zeroed. It remembers that memory ran out. */
struct fg_marshal {
	FG_ARRAY(struct fg_marshal_value) shared;
	FG_ARRAY(struct fg_str) interned;
	const char *furthest; /* what lies before has been numbered already */
	bool failed;
};

struct fg_marshal_value fg_marshal_take(struct fg_marshal *marshal, struct fg_cursor *cursor);
void fg_marshal_release(struct fg_marshal *marshal);

#endif
