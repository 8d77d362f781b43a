#include "base/memory.h"

#include <stdarg.h>
#include <stdatomic.h>
#include <stdio.h>

static atomic_bool any_failed;

bool fg_grow(void *items_address, size_t *capacity, size_t total, size_t item_size)
{
	size_t grown = FG_MAX(total, *capacity * 2 + 8);
	void *items;
	memcpy(&items, items_address, sizeof(items));
	items = reallocarray(items, grown, item_size);
	if (!items)
		return false;
	memcpy(items_address, &items, sizeof(items));
	*capacity = grown;
	return true;
}

void fg_shrink(void *items_address, size_t *capacity, size_t count, size_t item_size)
{
	void *items;
	memcpy(&items, items_address, sizeof(items));
	if (!count || count == *capacity || !(items = realloc(items, count * item_size)))
		return;
	memcpy(items_address, &items, sizeof(items));
	*capacity = count;
}

void fg_zero_tail(void *items, size_t *count, size_t total, size_t item_size)
{
	memset((char *)items + *count * item_size, 0, (total - *count) * item_size);
	*count = total;
}

void fg_buf_number(struct fg_buf *buf, uint64_t value, unsigned base, unsigned min_digits)
{
	char digits[20];
	char *end = digits + sizeof(digits), *start = end;
	do {
		*--start = "0123456789abcdef"[base == 16 ? value % 16 : value % 10];
		value = base == 16 ? value / 16 : value / 10;
	} while (value || end - start < min_digits);
	fg_buf_add(buf, fg_span(start, end));
}

void fg_buf_signed(struct fg_buf *buf, int64_t value)
{
	if (value < 0)
		fg_buf_putc(buf, '-');
	fg_buf_number(buf, value < 0 ? -(uint64_t)value : (uint64_t)value, 10, 1);
}

void fg_buf_printf(struct fg_buf *buf, const char *format, ...)
{
	char *text;
	va_list args;
	va_start(args, format);
	int len = vasprintf(&text, format, args);
	va_end(args);
	if (len < 0) {
		buf->failed = true;
		return;
	}
	fg_buf_add(buf, (struct fg_str){ text, len });
	free(text);
}

const char *fg_buf_cstr(struct fg_buf *buf)
{
	if (buf->failed || !fg_buf_reserve(buf, 1)) {
		any_failed = true;
		return "";
	}
	buf->data[buf->len] = '\0';
	return buf->data;
}

void fg_buf_release(struct fg_buf *buf)
{
	if (buf->failed)
		any_failed = true;
	free(buf->data);
	*buf = (struct fg_buf){ 0 };
}

bool fg_buf_any_failed(void)
{
	return any_failed;
}

struct fg_arena_chunk {
	struct fg_arena_chunk *previous;
	_Alignas(8) char bytes[];
};

enum {
	SMALLEST_CHUNK = 4 << 10,
	LARGEST_CHUNK = 4 << 20,
};

void *fg_arena_alloc(struct fg_arena *arena, size_t size)
{
	if (size > SIZE_MAX / 2)
		return NULL;
	size = (size + 7) & ~(size_t)7;
	if (size > arena->room || !arena->chunks) {
		size_t room = FG_MAX(size, FG_MIN(arena->total + SMALLEST_CHUNK, LARGEST_CHUNK));
		struct fg_arena_chunk *chunk = malloc(sizeof(*chunk) + room);
		if (!chunk)
			return NULL;
		chunk->previous = arena->chunks;
		*arena = (struct fg_arena){ chunk, chunk->bytes, room, arena->total + room };
	}
	void *memory = arena->next;
	arena->next += size;
	arena->room -= size;
	return memory;
}

char *fg_arena_copy(struct fg_arena *arena, struct fg_str text)
{
	char *copy = fg_arena_alloc(arena, text.len + 1);
	if (!copy)
		return NULL;
	if (text.len)
		memcpy(copy, text.data, text.len);
	copy[text.len] = '\0';
	return copy;
}

void fg_arena_release(struct fg_arena *arena)
{
	while (arena->chunks) {
		struct fg_arena_chunk *previous = arena->chunks->previous;
		free(arena->chunks);
		arena->chunks = previous;
	}
	*arena = (struct fg_arena){ 0 };
}
