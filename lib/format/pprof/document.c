#include "format/pprof/document.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>

struct fg_error *fg_pprof_damage(const struct fg_pprof *pprof, struct fg_str place,
				 const char *format, ...)
{
	char cause[128];
	va_list arguments;
	va_start(arguments, format);
	vsnprintf(cause, sizeof(cause), format, arguments);
	va_end(arguments);
	return fg_error_new("byte %td: damaged pprof data: %s", place.data - pprof->bytes.data,
			    cause);
}

struct fg_error *fg_pprof_check_end(const struct fg_pprof *pprof, struct fg_str rest)
{
	return rest.len ? fg_pprof_damage(pprof, rest, "%s", fg_pb_fault(rest)) : NULL;
}

struct fg_error *fg_pprof_string(const struct fg_pprof *pprof, struct fg_str place, uint64_t index,
				 struct fg_str *string)
{
	if (index >= pprof->strings.count)
		return fg_pprof_damage(pprof, place, "there is no string %" PRIu64, index);
	*string = pprof->strings.items[index];
	return NULL;
}

struct fg_error *fg_pprof_setting(const struct fg_pprof *pprof, unsigned field,
				  struct fg_str *string)
{
	return fg_pprof_string(pprof, pprof->numbers[field].bytes, pprof->numbers[field].value,
			       string);
}

struct fg_error *fg_pprof_integers(const struct fg_pprof *pprof, struct fg_str message,
				   uint64_t *values, size_t count)
{
	return fg_pprof_check_end(pprof, fg_pb_integers(message, values, count));
}

static struct fg_error *add_entry(const struct fg_pprof *pprof, struct fg_pprof_table *table,
				  const char *kind, struct fg_str message)
{
	uint64_t fields[FG_PPROF_ID + 1];
	struct fg_error *err = fg_pprof_integers(pprof, message, fields, FG_COUNT(fields));
	if (err)
		return err;
	/* A .NET profiler leaves out its functions' ids, and refers to them by position. */
	uint64_t id = fields[FG_PPROF_ID] ? fields[FG_PPROF_ID] : table->count + 1;
	if (fg_pprof_find(table, id) != FG_NONE)
		return fg_pprof_damage(pprof, message, "%s %" PRIu64 " is defined twice", kind, id);
	if (id != table->count + 1 && (!FG_PUSH(&table->odd_indexes, table->count) ||
				       fg_intern(&table->odd_ids, FG_KEY(id)) == FG_NONE))
		return fg_error_no_memory();
	return FG_PUSH(table, (struct fg_pprof_entry){ id, message }) ? NULL : fg_error_no_memory();
}

static struct fg_error *add_field(struct fg_pprof *pprof, const struct fg_pb_field *field)
{
	if (!fg_pprof_is_well_typed(field))
		return fg_pprof_damage(pprof, field->bytes, "field %u has the wrong wire type",
				       field->number);
	switch (field->number) {
	case FG_PPROF_SAMPLE_TYPE:
		return FG_PUSH(&pprof->types, field->bytes) ? NULL : fg_error_no_memory();
	case FG_PPROF_SAMPLE:
		return FG_PUSH(&pprof->samples, field->bytes) ? NULL : fg_error_no_memory();
	case FG_PPROF_STRING:
		return FG_PUSH(&pprof->strings, field->bytes) ? NULL : fg_error_no_memory();
	case FG_PPROF_COMMENT:
		return FG_PUSH(&pprof->comments, field->bytes) ? NULL : fg_error_no_memory();
	case FG_PPROF_MAPPING:
		return add_entry(pprof, &pprof->mappings, "mapping", field->bytes);
	case FG_PPROF_LOCATION:
		return add_entry(pprof, &pprof->locations, "location", field->bytes);
	case FG_PPROF_FUNCTION:
		return add_entry(pprof, &pprof->functions, "function", field->bytes);
	default:
		if (field->number < FG_PPROF_FIELDS)
			pprof->numbers[field->number] = *field;
		return NULL;
	}
}

struct fg_error *fg_pprof_index(struct fg_pprof *pprof, struct fg_str bytes)
{
	pprof->bytes = bytes;
	struct fg_pb_field field;
	while (fg_pb_next(&bytes, &field)) {
		struct fg_error *err = add_field(pprof, &field);
		if (err)
			return err;
	}
	if (bytes.len && !fg_pb_is_cut(bytes, &field))
		return fg_pprof_check_end(pprof, bytes);
	if (bytes.len || !pprof->strings.count)
		return fg_pprof_damage(pprof, bytes, "the profile is cut short");
	if (pprof->strings.items[0].len)
		return fg_pprof_damage(pprof, pprof->strings.items[0],
				       "the first string is not empty");
	return NULL;
}

static void release_table(struct fg_pprof_table *table)
{
	free(table->items);
	fg_intern_release(&table->odd_ids);
	free(table->odd_indexes.items);
}

void fg_pprof_release(struct fg_pprof *pprof)
{
	free(pprof->strings.items);
	free(pprof->types.items);
	free(pprof->samples.items);
	free(pprof->comments.items);
	release_table(&pprof->mappings);
	release_table(&pprof->locations);
	release_table(&pprof->functions);
}
