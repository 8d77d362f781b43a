#include "symbol/jit/dump.h"

#include <stddef.h>

enum {
	CODE_LOAD = 0,
	CODE_MOVE = 1,
	CODE_UNWINDING_INFO = 4,
	TYPE_LIMIT = 16, /* leaves room for new ones */
	CLOCK_IS_CYCLES = 1 << 0,
	LONGEST_CODE = 64 << 20,
};

struct header {
	uint32_t magic, version, size, machine, padding, pid;
	uint64_t time, flags;
};

struct record {
	uint32_t type, size;
	uint64_t time;
	union {
		struct {
			uint32_t pid, tid;
			uint64_t mapped_at, start, size, index; /* the name follows */
		} load;
		struct {
			uint32_t pid, tid;
			uint64_t mapped_at, old_start, start, size, index;
		} move;
		struct {
			uint64_t size, header_size, mapped_size; /* the tables follow */
		} unwinding;
	};
};

#define PREFIX_SIZE offsetof(struct record, load)
#define NAME_OFFSET (PREFIX_SIZE + sizeof((struct record){ 0 }.load))
#define TABLES_OFFSET (PREFIX_SIZE + sizeof((struct record){ 0 }.unwinding))

bool fg_jitdump_begins(struct fg_str head)
{
	const uint32_t magic = 0x4a695444;
	return head.len && memcmp(head.data, &magic, FG_MIN(head.len, sizeof(magic))) == 0;
}

/* The specification puts .eh_frame_hdr first, but perf and the runtimes have it after .eh_frame. It
 * is only an index, and is not needed. Many functions have the same rules. */
static bool add_unwinding(struct fg_jitdump *dump, struct fg_jit *jit, const struct record *record,
			  struct fg_str bytes)
{
	dump->eh_frame = (struct fg_str){ 0 };
	if (bytes.len < TABLES_OFFSET || record->unwinding.size > bytes.len - TABLES_OFFSET ||
	    record->unwinding.size <= record->unwinding.header_size)
		return true;
	struct fg_str eh_frame = { bytes.data + TABLES_OFFSET,
				   record->unwinding.size - record->unwinding.header_size };
	uint32_t id = fg_intern(&jit->eh_frames, eh_frame);
	if (id != FG_NONE)
		dump->eh_frame = jit->eh_frames.items[id];
	return id != FG_NONE;
}

static bool add_load(struct fg_jitdump *dump, struct fg_jit *jit, const struct record *record,
		     struct fg_str bytes)
{
	struct fg_str rest = fg_str_from(bytes, NAME_OFFSET), name = rest;
	fg_str_next(&rest, '\0', &name);
	name.data = fg_arena_copy(&jit->names, name);
	struct fg_jit_code code = { .name = name,
				    .start = record->load.start,
				    .size = record->load.size,
				    .time = dump->timed ? record->time : 0,
				    .eh_frame = dump->eh_frame };
	dump->before_code = NAME_OFFSET + name.len + 1;
	if (jit->keeps_code && code.size && code.size <= LONGEST_CODE &&
	    dump->before_code + code.size <= record->size &&
	    !(code.bytes.data = dump->copy = fg_arena_alloc(&jit->names, code.size)))
		return false;
	dump->eh_frame = (struct fg_str){ 0 };
	uint32_t id = fg_intern(&dump->indexes, FG_KEY(record->load.index));
	if (id == FG_NONE || !FG_EXTEND(&dump->codes, (size_t)id + 1))
		return false;
	dump->codes.items[id] = jit->codes.count;
	return fg_jit_add(jit, code, false);
}

static bool add_move(struct fg_jitdump *dump, struct fg_jit *jit, const struct record *record)
{
	uint32_t id = fg_intern_find(&dump->indexes, FG_KEY(record->move.index));
	if (id == FG_NONE)
		return true;
	struct fg_jit_code code = jit->codes.items[dump->codes.items[id]];
	code.start = record->move.start;
	code.size = record->move.size;
	code.bytes = (struct fg_str){ 0 }; /* its calls have been rewritten for the new place */
	code.time = dump->timed ? record->time : 0;
	return fg_jit_add(jit, code, false);
}

static bool add_record(struct fg_jitdump *dump, struct fg_jit *jit, const struct record *record,
		       struct fg_str bytes)
{
	switch (record->type) {
	case CODE_LOAD:
		return add_load(dump, jit, record, bytes);
	case CODE_MOVE:
		return bytes.len < sizeof(*record) || add_move(dump, jit, record);
	case CODE_UNWINDING_INFO:
		return add_unwinding(dump, jit, record, bytes);
	default:
		return true;
	}
}

/* Only a load says enough of itself to be known among other bytes. */
static bool is_regular_load(const struct record *record)
{
	return record->type == CODE_LOAD && record->size > NAME_OFFSET && record->load.start &&
	       record->load.start == record->load.mapped_at &&
	       record->load.size < record->size - NAME_OFFSET;
}

/* A forked child flushes its copy of the parent's buffer, so the file may go on from the middle of
 * a record. */
static bool is_sound(const struct fg_jitdump *dump, const struct record *record)
{
	if (is_regular_load(record) && record->load.pid == dump->pid)
		return true;
	bool timely = !dump->last_time || record->time - dump->last_time / 2 < (uint64_t)1 << 56;
	if (dump->lost || !timely || record->type >= TYPE_LIMIT)
		return false;
	if (record->type != CODE_LOAD)
		return record->size >= PREFIX_SIZE;
	/* One that is read a byte too early looks regular, but has 256 times the pid and the time.
	 */
	if (dump->regular)
		return is_regular_load(record) && record->time / 128 <= dump->last_time;
	return record->size > NAME_OFFSET;
}

/* A record may be longer than what is read at once, so its code is copied piece by piece. */
static void copy_code(struct fg_jitdump *dump, struct fg_jit *jit, struct fg_str skipped)
{
	struct fg_jit_code *code = &jit->codes.items[jit->codes.count - 1];
	size_t head = FG_MIN(dump->before_code, skipped.len);
	size_t len = FG_MIN(skipped.len - head, code->size - code->bytes.len);
	dump->before_code -= head;
	memcpy(dump->copy + code->bytes.len, skipped.data + head, len);
	code->bytes.len += len;
	if (code->bytes.len == code->size)
		dump->copy = NULL;
}

static void start(struct fg_jitdump *dump, struct fg_jit *jit, struct fg_str bytes)
{
	struct header header;
	memcpy(&header, bytes.data, sizeof(header));
	dump->started = true;
	dump->timed = !(header.flags & CLOCK_IS_CYCLES);
	dump->pid = header.pid;
	jit->machine = header.machine;
	dump->to_skip = header.size;
}

bool fg_jitdump_take(struct fg_jitdump *dump, struct fg_jit *jit, struct fg_str *bytes)
{
	if (!dump->started && bytes->len >= sizeof(struct header))
		start(dump, jit, *bytes);
	while (dump->started) {
		size_t step = FG_MIN(dump->to_skip, bytes->len);
		if (dump->copy && step)
			copy_code(dump, jit, (struct fg_str){ bytes->data, step });
		*bytes = fg_str_from(*bytes, step);
		dump->to_skip -= step;
		/* Any shorter record that matters is followed by a load. */
		if (bytes->len <= NAME_OFFSET)
			break;
		struct record record = { 0 };
		memcpy(&record, bytes->data, FG_MIN(bytes->len, sizeof(record)));
		dump->lost = !is_sound(dump, &record);
		if (dump->lost) {
			dump->eh_frame = (struct fg_str){ 0 };
			dump->to_skip = 1;
			continue;
		}
		struct fg_str front = { bytes->data, FG_MIN(record.size, FG_JITDUMP_LONGEST_READ) };
		if (bytes->len < front.len)
			break;
		if (!add_record(dump, jit, &record, front))
			return false;
		dump->to_skip = record.size;
		dump->last_time = record.time;
		if (record.type == CODE_LOAD)
			dump->regular = is_regular_load(&record);
	}
	return true;
}

void fg_jitdump_release(struct fg_jitdump *dump)
{
	fg_intern_release(&dump->indexes);
	free(dump->codes.items);
	*dump = (struct fg_jitdump){ 0 };
}
