/* pprof has no magic, and its fields come in any order. Text often parses as protobuf for a while
 * and other protobufs do throughout, so a field counts only if it fits the schema and holds a
 * control byte. */
#include "format/pprof/probe.h"

#include "io/pprof-schema.h"

enum {
	ENOUGH_IF_SOUND = 2,
	ENOUGH_DESPITE_DAMAGE = 4, /* which the reading can then name */
	LAST_CONTROL_TAG = 3,	   /* the tags of higher fields are printable */
};

enum fit {
	WRONG,
	POSSIBLE,
	TELLING,
};

static bool is_well_typed(uint32_t parent, const struct fg_pb_field *field)
{
	if (parent == FG_PPROF_SAMPLE && field->number != FG_PPROF_SAMPLE_LABEL)
		return field->type == FG_PB_VARINT || field->type == FG_PB_BYTES;
	bool nested = parent == FG_PPROF_SAMPLE ||
		      (parent == FG_PPROF_LOCATION && field->number == FG_PPROF_LOCATION_LINE);
	return field->type == (nested ? FG_PB_BYTES : FG_PB_VARINT);
}

static enum fit fit_message(uint32_t number, struct fg_str message)
{
	bool is_type = number == FG_PPROF_SAMPLE_TYPE || number == FG_PPROF_PERIOD_TYPE;
	enum fit fit = POSSIBLE;
	for (struct fg_pb_field field; fg_pb_next(&message, &field);) {
		if (!is_well_typed(number, &field) || (is_type && field.number > LAST_CONTROL_TAG))
			return WRONG;
		if (field.number <= LAST_CONTROL_TAG)
			fit = TELLING;
	}
	return message.len ? WRONG : fit;
}

static enum fit fit_field(const struct fg_pb_field *field, size_t *strings)
{
	if (!fg_pprof_is_well_typed(field))
		return WRONG;
	if (field->number == FG_PPROF_STRING && !(*strings)++)
		return field->bytes.len ? WRONG : TELLING;
	if (field->number == FG_PPROF_STRING)
		return field->bytes.len ? TELLING : POSSIBLE;
	if (field->number < FG_PPROF_STRING || field->number == FG_PPROF_PERIOD_TYPE)
		return fit_message(field->number, field->bytes);
	/* Of later fields only doc_url, the next, is known to exist. */
	return field->number <= FG_PPROF_FIELDS || *strings ? POSSIBLE : WRONG;
}

bool fg_pprof_probe(const struct fg_head *head)
{
	struct fg_str rest = head->bytes;
	struct fg_pb_field field;
	size_t telling = 0, strings = 0;
	while (telling < ENOUGH_DESPITE_DAMAGE && fg_pb_next(&rest, &field)) {
		enum fit fit = fit_field(&field, &strings);
		if (fit == WRONG)
			return false;
		telling += fit == TELLING;
	}
	if (telling == ENOUGH_DESPITE_DAMAGE)
		return true;
	if (!fg_pb_is_cut(rest, &field) || (field.number && !fg_pprof_is_well_typed(&field)))
		return false;
	/* One very deep sample can fill the head. */
	return telling + (!head->complete && field.number == FG_PPROF_SAMPLE) >= ENOUGH_IF_SOUND;
}
