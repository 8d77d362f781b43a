#include "format/jfr/pools.h"

#include <inttypes.h>

struct key {
	const struct fg_jfr_type *type;
	uint64_t key;
};

static struct fg_error *add_pool(struct fg_jfr_pools *pools, const struct fg_jfr_type *type,
				 struct fg_cursor *event)
{
	for (size_t left = fg_jfr_take_count(event); left && !event->overran; left--) {
		struct key key = { type, fg_jfr_take_number(event) };
		struct fg_str value = event->rest;
		fg_jfr_skip_value(event, type);
		value.len -= event->rest.len;
		/* Of two values for one key, the JDK takes the first too. */
		uint32_t place = fg_intern(&pools->keys, FG_KEY(key));
		if (place == FG_NONE ||
		    (place == pools->values.count && !FG_PUSH(&pools->values, value)))
			return fg_error_no_memory();
	}
	return NULL;
}

struct fg_error *fg_jfr_pools_add(struct fg_jfr_pools *pools, const struct fg_jfr_types *types,
				  struct fg_cursor event)
{
	fg_jfr_skip_numbers(&event, 3); /* its start, duration and distance to the one before */
	fg_take_byte(&event);		/* why it was written */
	struct fg_error *err = NULL;
	for (size_t left = fg_jfr_take_count(&event); !err && left && !event.overran; left--) {
		uint64_t id = fg_jfr_take_number(&event);
		const struct fg_jfr_type *type = fg_jfr_type_with_id(types, id);
		if (type)
			err = add_pool(pools, type, &event);
		else if (fg_jfr_take_number(&event))
			err = fg_error_new(
				"constants of the type %" PRIu64 ", which is not declared", id);
	}
	return err || !event.overran ? err : fg_error_new("a pool of constants is damaged");
}

void fg_jfr_pools_release(struct fg_jfr_pools *pools)
{
	fg_intern_release(&pools->keys);
	free(pools->values.items);
}

struct fg_jfr_value fg_jfr_constant(const struct fg_jfr_pools *pools,
				    const struct fg_jfr_type *type, uint64_t key)
{
	uint32_t place = fg_intern_find(&pools->keys, FG_KEY(((struct key){ type, key })));
	return place == FG_NONE ? (struct fg_jfr_value){ 0 }
				: (struct fg_jfr_value){ type, pools->values.items[place] };
}

static struct fg_jfr_value value_of(const struct fg_jfr_pools *pools, struct fg_jfr_value record,
				    const struct fg_jfr_field *field)
{
	struct fg_cursor cursor = { .rest = record.bytes };
	for (const struct fg_jfr_field *before = record.type->fields; before < field; before++)
		fg_jfr_skip_field(&cursor, before);
	return field->is_key && !field->is_array
		       ? fg_jfr_constant(pools, field->type, fg_jfr_take_number(&cursor))
		       : (struct fg_jfr_value){ field->type, cursor.rest };
}

struct fg_jfr_value fg_jfr_member(const struct fg_jfr_pools *pools, struct fg_jfr_value record,
				  const char *name)
{
	const struct fg_jfr_field *field = fg_jfr_field_named(record.type, name);
	return field ? value_of(pools, record, field) : (struct fg_jfr_value){ 0 };
}

uint64_t fg_jfr_number(struct fg_jfr_value value)
{
	struct fg_cursor cursor = { .rest = value.bytes };
	if (value.type && value.type->shape == FG_JFR_BYTE)
		return fg_take_byte(&cursor);
	return value.type && value.type->shape == FG_JFR_NUMBER ? fg_jfr_take_number(&cursor) : 0;
}

struct fg_str fg_jfr_text(const struct fg_jfr_pools *pools, struct fg_jfr_value value,
			  struct fg_buf *text)
{
	text->len = 0;
	if (value.type && value.type->field_count)
		value = value_of(pools, value, value.type->fields);
	if (value.type && value.type->shape == FG_JFR_STRING) {
		struct fg_cursor cursor = { .rest = value.bytes };
		if (fg_take_byte(&cursor) == FG_JFR_POOLED)
			value = fg_jfr_constant(pools, value.type, fg_jfr_take_number(&cursor));
		fg_jfr_take_string(&(struct fg_cursor){ .rest = value.bytes }, text);
	}
	return fg_buf_str(text);
}
