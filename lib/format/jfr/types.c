#include "format/jfr/types.h"

#include <inttypes.h>

enum {
	MOST_NESTED = 16, /* records that lie inside each other; the JDK's go three deep */
};

/* The attributes that matter of an element of the metadata's tree. */
struct element {
	struct fg_str kind, name, id, type_id, is_key, dimension;
};

static enum fg_jfr_shape shape_of(struct fg_str name)
{
	static const struct {
		const char *name;
		enum fg_jfr_shape shape;
	} primitives[] = {
		{ "long", FG_JFR_NUMBER },
		{ "int", FG_JFR_NUMBER },
		{ "short", FG_JFR_NUMBER },
		{ "char", FG_JFR_NUMBER },
		{ "byte", FG_JFR_BYTE },
		{ "boolean", FG_JFR_BYTE },
		{ "float", FG_JFR_FLOAT },
		{ "double", FG_JFR_DOUBLE },
		{ "java.lang.String", FG_JFR_STRING },
	};
	for (size_t i = 0; i < FG_COUNT(primitives); i++)
		if (fg_str_is(name, primitives[i].name))
			return primitives[i].shape;
	return FG_JFR_RECORD;
}

static struct fg_error *take_strings(struct fg_jfr_types *types, struct fg_cursor *cursor)
{
	struct fg_buf text = { 0 };
	for (size_t left = fg_jfr_take_count(cursor); left && !text.failed; left--) {
		text.len = 0;
		fg_jfr_take_string(cursor, &text);
		struct fg_str copy = { fg_arena_copy(&types->arena, fg_buf_str(&text)), text.len };
		text.failed |= !copy.data || !FG_PUSH(&types->strings, copy);
	}
	struct fg_error *err = fg_buf_error(&text);
	fg_buf_release(&text);
	return err;
}

static struct fg_str take_listed(const struct fg_jfr_types *types, struct fg_cursor *cursor)
{
	uint64_t index = fg_jfr_take_number(cursor);
	if (index >= types->strings.count)
		fg_jfr_refuse(cursor);
	return cursor->overran ? fg_str("") : types->strings.items[index];
}

static struct element take_element(const struct fg_jfr_types *types, struct fg_cursor *cursor)
{
	struct element element = { .kind = take_listed(types, cursor) };
	for (size_t left = fg_jfr_take_count(cursor); left; left--) {
		struct fg_str key = take_listed(types, cursor), value = take_listed(types, cursor);
		if (fg_str_is(key, "name"))
			element.name = value;
		else if (fg_str_is(key, "id"))
			element.id = value;
		else if (fg_str_is(key, "class"))
			element.type_id = value;
		else if (fg_str_is(key, "constantPool"))
			element.is_key = value;
		else if (fg_str_is(key, "dimension"))
			element.dimension = value;
	}
	return element;
}

static struct fg_error *add_type(struct fg_jfr_types *types, const struct element *element)
{
	struct fg_jfr_type type = { .name = element->name, .shape = shape_of(element->name) };
	fg_str_drop_prefix(&type.name, "com.oracle."); /* as JDK 9 and 10 have it */
	uint64_t id;
	if (!fg_str_to_u64(element->id, 10, &id) || fg_jfr_type_with_id(types, id))
		return fg_error_new("the type '%.*s' has no id of its own", FG_SHOW(type.name));
	return fg_intern(&types->ids, FG_KEY(id)) != FG_NONE && FG_PUSH(&types->types, type)
		       ? NULL
		       : fg_error_no_memory();
}

static struct fg_error *add_field(struct fg_jfr_types *types, const struct element *element)
{
	struct fg_jfr_field field = {
		.name = element->name,
		.is_key = fg_str_is(element->is_key, "true"),
		.is_array = fg_str_is(element->dimension, "1"),
	};
	if (!types->types.count || !fg_str_to_u64(element->type_id, 10, &field.type_id))
		return fg_error_new("the field '%.*s' has no type", FG_SHOW(field.name));
	types->types.items[types->types.count - 1].field_count++;
	return FG_PUSH(&types->fields, field) ? NULL : fg_error_no_memory();
}

/* Elements come parents first, and fields stand only in classes, so the nesting can be ignored. */
static struct fg_error *take_tree(struct fg_jfr_types *types, struct fg_cursor *cursor)
{
	struct fg_error *err = NULL;
	for (uint64_t pending = 1; pending && !err; pending--) {
		struct element element = take_element(types, cursor);
		pending += fg_jfr_take_count(cursor);
		if (cursor->overran)
			return fg_error_new("the metadata is damaged");
		if (fg_str_is(element.kind, "class"))
			err = add_type(types, &element);
		else if (fg_str_is(element.kind, "field"))
			err = add_field(types, &element);
	}
	return err;
}

static struct fg_error *link_fields(struct fg_jfr_types *types, struct fg_jfr_type *type)
{
	type->is_all_numbers = type->shape == FG_JFR_RECORD && type->field_count;
	for (size_t i = 0; i < type->field_count; i++) {
		struct fg_jfr_field *field = &type->fields[i];
		field->type = fg_jfr_type_with_id(types, field->type_id);
		if (!field->type)
			return fg_error_new("the field '%.*s' is of the type %" PRIu64
					    ", which is not declared",
					    FG_SHOW(field->name), field->type_id);
		field->shape = field->is_key ? FG_JFR_NUMBER : field->type->shape;
		field->is_number = field->shape == FG_JFR_NUMBER && !field->is_array;
		type->is_all_numbers &= field->is_number;
	}
	return NULL;
}

struct fg_error *fg_jfr_types_read(struct fg_jfr_types *types, struct fg_cursor event)
{
	fg_jfr_skip_numbers(&event, 3); /* its start, duration and id */
	struct fg_error *err = take_strings(types, &event);
	if (!err)
		err = take_tree(types, &event);
	for (size_t i = 0, first = 0; !err && i < types->types.count; i++) {
		struct fg_jfr_type *type = &types->types.items[i];
		type->fields = type->field_count ? &types->fields.items[first] : NULL;
		first += type->field_count;
		err = link_fields(types, type);
	}
	return err;
}

void fg_jfr_types_release(struct fg_jfr_types *types)
{
	free(types->types.items);
	free(types->fields.items);
	fg_intern_release(&types->ids);
	free(types->strings.items);
	fg_arena_release(&types->arena);
}

struct fg_jfr_type *fg_jfr_type_with_id(const struct fg_jfr_types *types, uint64_t id)
{
	uint32_t place = fg_intern_find(&types->ids, FG_KEY(id));
	return place == FG_NONE ? NULL : &types->types.items[place];
}

struct fg_jfr_type *fg_jfr_type_named(const struct fg_jfr_types *types, const char *name)
{
	for (size_t i = 0; i < types->types.count; i++)
		if (fg_str_is(types->types.items[i].name, name))
			return &types->types.items[i];
	return NULL;
}

struct fg_jfr_field *fg_jfr_field_named(const struct fg_jfr_type *type, const char *name)
{
	for (size_t i = 0; type && i < type->field_count; i++)
		if (fg_str_is(type->fields[i].name, name))
			return &type->fields[i];
	return NULL;
}

const struct fg_jfr_type *fg_jfr_bind(const struct fg_jfr_type *type, const char *name,
				      uint8_t slot)
{
	struct fg_jfr_field *field = name ? fg_jfr_field_named(type, name) : NULL;
	if (!field || !field->is_number)
		return NULL;
	field->slot = slot;
	return field->type;
}

/* Skips `count` values, unless they are records whose fields must be walked. */
static bool skip_plain(struct fg_cursor *cursor, const struct fg_jfr_field *field, size_t count)
{
	static const uint8_t sizes[] = {
		[FG_JFR_BYTE] = 1, [FG_JFR_FLOAT] = 4, [FG_JFR_DOUBLE] = 8
	};
	if (field->shape == FG_JFR_NUMBER)
		fg_jfr_skip_numbers(cursor, count);
	else if (field->shape == FG_JFR_STRING)
		while (count--)
			fg_jfr_take_string(cursor, NULL);
	else if (field->shape != FG_JFR_RECORD)
		fg_take_array(cursor, count, sizes[field->shape]);
	else if (field->type->is_all_numbers)
		fg_jfr_skip_numbers(cursor, count * field->type->field_count);
	else
		return !count;
	return true;
}

void fg_jfr_skip_field(struct fg_cursor *cursor, const struct fg_jfr_field *field)
{
	struct {
		const struct fg_jfr_type *type;
		size_t done, all; /* fields, over all items of an array */
	} open[MOST_NESTED];
	for (size_t depth = 0; !cursor->overran;) {
		size_t count = field->is_array ? fg_jfr_take_count(cursor) : 1;
		if (!skip_plain(cursor, field, count)) {
			/* Records with no field could be repeated without end. */
			if (depth == MOST_NESTED || !field->type->field_count) {
				fg_jfr_refuse(cursor);
				return;
			}
			open[depth].type = field->type;
			open[depth].done = 0;
			open[depth++].all = count * field->type->field_count;
		}
		while (depth && open[depth - 1].done == open[depth - 1].all)
			depth--;
		if (!depth)
			return;
		const struct fg_jfr_type *type = open[depth - 1].type;
		field = &type->fields[open[depth - 1].done++ % type->field_count];
	}
}

void fg_jfr_skip_value(struct fg_cursor *cursor, const struct fg_jfr_type *type)
{
	fg_jfr_skip_field(cursor, &(struct fg_jfr_field){ .type = (struct fg_jfr_type *)type,
							  .shape = type->shape });
}
