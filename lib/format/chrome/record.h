/* The grammar of a trace, and the members of the event, sample or frame that is being read. They
 * come in any order, so they wait as texts until the record ends. */
#ifndef FG_FORMAT_CHROME_RECORD_H
#define FG_FORMAT_CHROME_RECORD_H

#include "format/chrome/v8.h"

enum fg_trace_tag {
	/* Records, and a list of them. */
	FG_TRACE_EVENT = FG_V8_TAG_END,
	FG_TRACE_SAMPLE,
	FG_TRACE_FRAME,
	FG_TRACE_LIST,

	/* Their members. */
	FG_TRACE_PHASE,
	FG_TRACE_NAME,
	FG_TRACE_CATEGORY,
	FG_TRACE_PID,
	FG_TRACE_TID,
	FG_TRACE_TIME,
	FG_TRACE_DURATION,
	FG_TRACE_ID,
	FG_TRACE_GIVEN_NAME,
	FG_TRACE_START,
	FG_TRACE_AVERAGE,
	FG_TRACE_LEAF,
	FG_TRACE_WEIGHT,
	FG_TRACE_CPU,
	FG_TRACE_COMM,
	FG_TRACE_PARENT,
	FG_TRACE_TAG_END,
};

extern const struct fg_json_rule fg_trace_rules[];

/* Ready for use when zeroed. */
struct fg_trace_record {
	uint64_t byte;
	struct fg_buf text;
	struct fg_trace_member {
		struct fg_str key;
		size_t start, len; /* in `text` */
	} members[FG_TRACE_TAG_END - FG_TRACE_PHASE];
};

/* A frame's key becomes its FG_TRACE_ID. */
struct fg_error *fg_trace_record_start(struct fg_trace_record *record,
				       const struct fg_json_value *value);
struct fg_error *fg_trace_record_set(struct fg_trace_record *record,
				     const struct fg_json_value *value);

static inline void fg_trace_record_unset(struct fg_trace_record *record, int tag)
{
	record->members[tag - FG_TRACE_PHASE].len = 0;
}

/* Empty if the record lacks it. */
static inline struct fg_str fg_trace_text(const struct fg_trace_record *record, int tag)
{
	const struct fg_trace_member *member = &record->members[tag - FG_TRACE_PHASE];
	return (struct fg_str){ member->len ? record->text.data + member->start : "", member->len };
}

/* These leave the number as it is if the record lacks it. */
struct fg_error *fg_trace_time(const struct fg_trace_record *record, int tag,
			       fg_json_decimal *time);
struct fg_error *fg_trace_weight(const struct fg_trace_record *record, fg_weight *weight);
struct fg_error *fg_trace_cpu(const struct fg_trace_record *record, int64_t *cpu);

#endif
