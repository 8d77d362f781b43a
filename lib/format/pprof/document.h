/* A pprof profile in memory, indexed but not yet decoded. Errors give the place as a byte of the
 * uncompressed profile, and leave the file's name to the caller. */
#ifndef FG_FORMAT_PPROF_DOCUMENT_H
#define FG_FORMAT_PPROF_DOCUMENT_H

#include "base/intern.h"
#include "io/pprof-schema.h"

struct fg_pprof_entry {
	uint64_t id;
	struct fg_str message;
};

/* Messages by id. Most writers count 1, 2, 3..., so only the other ids are hashed. */
struct fg_pprof_table {
	struct fg_pprof_entry *items;
	size_t count, capacity;
	struct fg_intern odd_ids;
	struct fg_ids odd_indexes;
};

struct fg_pprof {
	struct fg_str bytes;
	FG_ARRAY(struct fg_str) strings, types, samples, comments;
	struct fg_pprof_table mappings, locations, functions;
	struct fg_pb_field numbers[FG_PPROF_FIELDS]; /* the fields that hold one number */
};

/* `pprof` is zeroed, borrows `bytes`, and must be released even after an error. */
struct fg_error *fg_pprof_index(struct fg_pprof *pprof, struct fg_str bytes);
void fg_pprof_release(struct fg_pprof *pprof);

/* The index of the entry with this id, or FG_NONE. */
static inline uint32_t fg_pprof_find(const struct fg_pprof_table *table, uint64_t id)
{
	if (id - 1 < table->count && table->items[id - 1].id == id)
		return id - 1;
	uint32_t odd = fg_intern_find(&table->odd_ids, FG_KEY(id));
	return odd == FG_NONE ? FG_NONE : table->odd_indexes.items[odd];
}

/* Here and below, `place` is the part of the profile that an error points to. */
FG_FAILS FG_PRINTF(3, 4) struct fg_error *fg_pprof_damage(const struct fg_pprof *pprof,
							  struct fg_str place, const char *format,
							  ...);

/* For what fg_pb_next left of a message: NULL if that is nothing. */
struct fg_error *fg_pprof_check_end(const struct fg_pprof *pprof, struct fg_str rest);

struct fg_error *fg_pprof_string(const struct fg_pprof *pprof, struct fg_str place, uint64_t index,
				 struct fg_str *string);

/* The string that one of the profile's own fields names. */
struct fg_error *fg_pprof_setting(const struct fg_pprof *pprof, unsigned field,
				  struct fg_str *string);

/* As fg_pb_integers. */
struct fg_error *fg_pprof_integers(const struct fg_pprof *pprof, struct fg_str message,
				   uint64_t *values, size_t count);

#endif
