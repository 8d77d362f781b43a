/* A chunk's metadata: the layout of each event and constant. Writers differ in both ids and
 * fields, so everything is found by its name. */
#ifndef FG_FORMAT_JFR_TYPES_H
#define FG_FORMAT_JFR_TYPES_H

#include "base/intern.h"
#include "format/jfr/wire.h"

enum fg_jfr_shape {
	FG_JFR_RECORD, /* of fields */
	FG_JFR_NUMBER, /* also a key into a pool */
	FG_JFR_BYTE,
	FG_JFR_FLOAT,
	FG_JFR_DOUBLE,
	FG_JFR_STRING,
};

struct fg_jfr_field {
	struct fg_str name;
	uint64_t type_id;
	struct fg_jfr_type *type;
	enum fg_jfr_shape shape; /* of what stands in the record, or of each item */
	bool is_key, is_array;
	bool is_number; /* one, and no array of them */
	uint8_t slot;	/* where fg_jfr_take_record puts it */
};

struct fg_jfr_type {
	struct fg_str name;
	enum fg_jfr_shape shape;
	struct fg_jfr_field *fields;
	size_t field_count;
	bool is_all_numbers; /* a record of nothing else, as a frame is */
};

/* Ready for use when zeroed. */
struct fg_jfr_types {
	FG_ARRAY(struct fg_jfr_type) types; /* by place in `ids` */
	FG_ARRAY(struct fg_jfr_field) fields;
	struct fg_intern ids;
	FG_ARRAY(struct fg_str) strings;
	struct fg_arena arena;
};

/* `event` is what follows the size and type of the metadata event. */
struct fg_error *fg_jfr_types_read(struct fg_jfr_types *types, struct fg_cursor event);
void fg_jfr_types_release(struct fg_jfr_types *types);

/* These three give NULL if there is none. */
struct fg_jfr_type *fg_jfr_type_with_id(const struct fg_jfr_types *types, uint64_t id);
struct fg_jfr_type *fg_jfr_type_named(const struct fg_jfr_types *types, const char *name);
struct fg_jfr_field *fg_jfr_field_named(const struct fg_jfr_type *type, const char *name);

void fg_jfr_skip_field(struct fg_cursor *cursor, const struct fg_jfr_field *field);
void fg_jfr_skip_value(struct fg_cursor *cursor, const struct fg_jfr_type *type);

/* Has fg_jfr_take_record put a field of `type` in `slot`, which is not 0. Gives the field's type,
 * or NULL if there is no such field that is a number or key. `type` and `name` may be NULL. */
const struct fg_jfr_type *fg_jfr_bind(const struct fg_jfr_type *type, const char *name,
				      uint8_t slot);

/* Takes a record, and stores the numbers that were bound. Slot 0 gets the others. */
static inline void fg_jfr_take_record(struct fg_cursor *cursor, const struct fg_jfr_type *type,
				      uint64_t *slots)
{
	struct fg_cursor local = *cursor; /* which the compiler keeps in registers */
	for (size_t i = 0, count = type->field_count; i < count; i++) {
		const struct fg_jfr_field *field = &type->fields[i];
		if (field->is_number) {
			slots[field->slot] = fg_jfr_take_number(&local);
			continue;
		}
		*cursor = local;
		fg_jfr_skip_field(cursor, field);
		local = *cursor;
	}
	*cursor = local;
}

#endif
