/* Arrays that grow, byte buffers and arenas. Each is ready for use when zeroed. */
#ifndef FG_BASE_MEMORY_H
#define FG_BASE_MEMORY_H

#include <stdlib.h>

#include "base/error.h"
#include "base/str.h"

/* The type of a growing array. Release it with free(array.items). */
#define FG_ARRAY(type)                                                                             \
	struct {                                                                                   \
		__typeof__(type) *items;                                                           \
		size_t count, capacity;                                                            \
	}

/* These take an array's address, and are false when memory runs out. */
#define FG_RESERVE(array, total)                                                                   \
	((total) <= (array)->capacity ||                                                           \
	 fg_grow(&(array)->items, &(array)->capacity, (total), sizeof(*(array)->items)))
#define FG_PUSH(array, ...)                                                                        \
	(FG_RESERVE(array, (array)->count + 1) &&                                                  \
	 ((array)->items[(array)->count] = (__VA_ARGS__), (array)->count++, true))
/* Lengthens the array with zeros until it has `total` items: a cache by dense id. */
#define FG_EXTEND(array, total)                                                                    \
	((total) <= (array)->count ||                                                              \
	 (FG_RESERVE(array, total) &&                                                              \
	  (fg_zero_tail((array)->items, &(array)->count, (total), sizeof(*(array)->items)),        \
	   true)))
/* Gives back the spare room of an array that is complete. */
#define FG_SHRINK(array)                                                                           \
	fg_shrink(&(array)->items, &(array)->capacity, (array)->count, sizeof(*(array)->items))

bool fg_grow(void *items_address, size_t *capacity, size_t total, size_t item_size);
void fg_shrink(void *items_address, size_t *capacity, size_t count, size_t item_size);
void fg_zero_tail(void *items, size_t *count, size_t total, size_t item_size);

/* calloc that succeeds for no items too. */
static inline void *fg_calloc(size_t count, size_t size)
{
	return calloc(count ? count : 1, size);
}

struct fg_ids {
	uint32_t *items;
	size_t count, capacity;
};

/* Text under construction. Running out of memory is remembered, so check once, at the end. */
struct fg_buf {
	char *data;
	size_t len, capacity;
	bool failed;
};

/* Room for `more` bytes at data + len. */
static inline bool fg_buf_reserve(struct fg_buf *buf, size_t more)
{
	if (more > buf->capacity - buf->len &&
	    !fg_grow(&buf->data, &buf->capacity, buf->len + more, 1)) {
		buf->failed = true;
		return false;
	}
	return true;
}

static inline void fg_buf_add(struct fg_buf *buf, struct fg_str text)
{
	if (text.len && fg_buf_reserve(buf, text.len)) {
		memcpy(buf->data + buf->len, text.data, text.len);
		buf->len += text.len;
	}
}

static inline void fg_buf_puts(struct fg_buf *buf, const char *text)
{
	fg_buf_add(buf, fg_str(text));
}

static inline void fg_buf_putc(struct fg_buf *buf, char byte)
{
	if (fg_buf_reserve(buf, 1))
		buf->data[buf->len++] = byte;
}

/* In base 10 or 16, with zeros in front up to `min_digits` (at most 20). */
void fg_buf_number(struct fg_buf *buf, uint64_t value, unsigned base, unsigned min_digits);
void fg_buf_signed(struct fg_buf *buf, int64_t value);
FG_PRINTF(2, 3) void fg_buf_printf(struct fg_buf *buf, const char *format, ...);

static inline struct fg_str fg_buf_str(const struct fg_buf *buf)
{
	return (struct fg_str){ buf->data, buf->len };
}

/* The text with a NUL after it; empty if memory ran out. */
const char *fg_buf_cstr(struct fg_buf *buf);

static inline struct fg_error *fg_buf_error(const struct fg_buf *buf)
{
	return buf->failed ? fg_error_no_memory() : NULL;
}

/* Replaces what it holds. */
static inline struct fg_error *fg_buf_set(struct fg_buf *buf, struct fg_str text)
{
	buf->len = 0;
	fg_buf_add(buf, text);
	return fg_buf_error(buf);
}

void fg_buf_release(struct fg_buf *buf);

/* Whether a buffer whose memory ran out was read as a C string or released, on any thread. A
 * message may then have lacked a part, so a command must not report success. */
bool fg_buf_any_failed(void);

/* Many small allocations that never move and are released together. */
struct fg_arena {
	struct fg_arena_chunk *chunks;
	char *next;
	size_t room, total;
};

/* Aligned to 8 bytes; NULL when memory runs out. */
void *fg_arena_alloc(struct fg_arena *arena, size_t size);
/* A copy with a NUL after it; NULL when memory runs out. */
char *fg_arena_copy(struct fg_arena *arena, struct fg_str text);
void fg_arena_release(struct fg_arena *arena);

#endif
