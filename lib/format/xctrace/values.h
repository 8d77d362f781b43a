/* What the elements of an xctrace export stand for. Each is written once with an `id`, and from
 * then on as an empty element with that `ref`. */
#ifndef FG_FORMAT_XCTRACE_VALUES_H
#define FG_FORMAT_XCTRACE_VALUES_H

#include "format/format.h"
#include "format/shared/xml.h"

enum fg_xc_kind {
	FG_XC_OTHER,
	FG_XC_SCHEMA,
	FG_XC_COLUMN_TYPE,
	FG_XC_ROW,
	FG_XC_TIME,
	FG_XC_THREAD,
	FG_XC_TID,
	FG_XC_PROCESS,
	FG_XC_PID,
	FG_XC_CORE,
	FG_XC_STATE,
	FG_XC_NANOSECONDS,
	FG_XC_CYCLES,
	FG_XC_EVENTS,
	FG_XC_BACKTRACE,
	FG_XC_ADDRESSES,
	FG_XC_FRAME,
	FG_XC_BINARY,
	FG_XC_SOURCE,
	FG_XC_PATH,
};

/* Texts are ids in `texts`, where 0 is the empty one. */
struct fg_xc_value {
	enum fg_xc_kind kind;
	bool has_number;
	bool unnamed;	 /* it is, or ends in, a bare address */
	uint32_t name;	 /* or a binary's or a source's path */
	uint32_t sites;	 /* of a frame, addresses or a backtrace: an id in `runs`, leaf first */
	uint64_t number; /* also a thread's or process's id, a source's line, a frame's address */
};

struct fg_xc_element {
	struct fg_xc_value value;
	uint32_t id;		   /* in `ids`, or FG_NONE */
	bool is_ref;		   /* so `value` is complete */
	size_t first_site;	   /* in `sites` */
	bool of_addresses;	   /* a backtrace starts with FG_XC_ADDRESSES */
	struct fg_xc_value source; /* of a frame, as is the next */
	uint32_t binary;
};

/* Set `emitter`, zero the rest, and call fg_xc_start. */
struct fg_xc_values {
	struct fg_emitter *emitter;
	struct fg_intern texts, runs, ids;
	FG_ARRAY(struct fg_xc_value) by_id;
	struct fg_xc_element open[FG_XML_MAX_DEPTH];
	size_t depth;
	struct fg_ids sites; /* of the open backtraces */
	struct fg_buf scratch;
};

struct fg_error *fg_xc_start(struct fg_xc_values *values);
void fg_xc_release(struct fg_xc_values *values);

enum fg_xc_kind fg_xc_kind_of(struct fg_str element);

struct fg_error *fg_xc_open(struct fg_xc_values *values, enum fg_xc_kind kind,
			    const char **attributes);

/* Ends the innermost element, and gives its value. */
struct fg_error *fg_xc_close(struct fg_xc_values *values, struct fg_str text,
			     struct fg_xc_value *value);

#endif
