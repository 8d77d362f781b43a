/* A chunk's constants, which events name by their keys. They are only indexed as they come, and
 * read when they are asked for. */
#ifndef FG_FORMAT_JFR_POOLS_H
#define FG_FORMAT_JFR_POOLS_H

#include "format/jfr/types.h"

/* Ready for use when zeroed. */
struct fg_jfr_pools {
	struct fg_intern keys;
	FG_ARRAY(struct fg_str) values; /* by place in `keys` */
};

/* An event, a constant or a part of either. It is null if it has no type. */
struct fg_jfr_value {
	const struct fg_jfr_type *type;
	struct fg_str bytes;
};

/* `event` is what follows the size and type of a pool event, and must outlive the pools. */
struct fg_error *fg_jfr_pools_add(struct fg_jfr_pools *pools, const struct fg_jfr_types *types,
				  struct fg_cursor event);
void fg_jfr_pools_release(struct fg_jfr_pools *pools);

/* All that follow give null, 0 or no text for what is null or missing. */
struct fg_jfr_value fg_jfr_constant(const struct fg_jfr_pools *pools,
				    const struct fg_jfr_type *type, uint64_t key);

/* A field, with its key looked up. Of an array, it is the count and the items. */
struct fg_jfr_value fg_jfr_member(const struct fg_jfr_pools *pools, struct fg_jfr_value record,
				  const char *name);

/* A number or boolean. */
uint64_t fg_jfr_number(struct fg_jfr_value value);

/* Replaces `text` with a string, or with the one that a record such as a symbol wraps. */
struct fg_str fg_jfr_text(const struct fg_jfr_pools *pools, struct fg_jfr_value value,
			  struct fg_buf *text);

static inline struct fg_str fg_jfr_member_text(const struct fg_jfr_pools *pools,
					       struct fg_jfr_value record, const char *name,
					       struct fg_buf *text)
{
	return fg_jfr_text(pools, fg_jfr_member(pools, record, name), text);
}

#endif
