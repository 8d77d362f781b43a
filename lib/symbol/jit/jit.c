#include "symbol/jit/jit.h"

#include <stddef.h>

#include "base/intern.h"

#define DUMP_MAGIC 0x4a695444

enum {
	CODE_LOAD = 0,
	CODE_MOVE = 1,
	CLOCK_IS_CYCLES = 1 << 0,
	LONGEST_RECORD_READ = 64 << 10, /* the name comes first; the code after it is skipped */
};

struct dump_header {
	uint32_t magic, version, size, machine, padding, pid;
	uint64_t time, flags;
};

struct dump_record {
	uint32_t type, size;
	uint64_t time;
	uint32_t pid, tid;
	uint64_t mapped_at;
	union {
		struct {
			uint64_t start, size, index; /* the name follows */
		} load;
		struct {
			uint64_t old_start, start, size, index;
		} move;
	};
};

#define DUMP_PREFIX_SIZE offsetof(struct dump_record, pid)
#define DUMP_NAME_OFFSET offsetof(struct dump_record, move.index)

struct dump {
	struct fg_jit *jit;
	bool timed;
	struct fg_intern indexes; /* the JIT's own numbers for its code, which moves refer to */
	FG_ARRAY(struct fg_str) names; /* by id in `indexes` */
};

static bool add_code(struct fg_jit *jit, uint64_t start, uint64_t size, struct fg_str name,
		     uint64_t time)
{
	/* Threads may write slightly out of order. */
	if (jit->codes.count)
		time = FG_MAX(time, jit->codes.items[jit->codes.count - 1].time);
	return name.data && fg_ranges_add(&jit->ranges, start, start + size, jit->codes.count) &&
	       FG_PUSH(&jit->codes, (struct fg_jit_code){ name, start, time, 0 });
}

static struct fg_str keep(struct fg_jit *jit, struct fg_str name)
{
	return (struct fg_str){ fg_arena_copy(&jit->names, name), name.len };
}

static bool next_hex(struct fg_str *rest, uint64_t *value)
{
	struct fg_str word;
	if (!fg_str_next_word(rest, &word))
		return false;
	fg_str_drop_prefix(&word, "0x");
	return fg_str_to_u64(word, 16, value);
}

/* Lines that are not "START SIZE name" are the rest of a name that had a line break in it. */
static struct fg_error *read_map(struct fg_jit *jit, struct fg_source *source)
{
	struct fg_error *err = NULL;
	uint64_t start, size;
	for (struct fg_str line; fg_source_line(source, &line, &err);)
		if (next_hex(&line, &start) && next_hex(&line, &size) && line.len &&
		    !(add_code(jit, start, size, keep(jit, fg_str_trim(line)), 0) &&
		      fg_map_tree_add(&jit->tree, start, size)))
			return fg_error_no_memory();
	return err;
}

static bool add_record(struct dump *dump, const struct dump_record *record, struct fg_str bytes)
{
	uint64_t time = dump->timed ? record->time : 0;
	if (record->type == CODE_MOVE && bytes.len >= sizeof(*record)) {
		uint32_t id = fg_intern_find(&dump->indexes, FG_KEY(record->move.index));
		return id == FG_NONE || add_code(dump->jit, record->move.start, record->move.size,
						 dump->names.items[id], time);
	}
	if (record->type != CODE_LOAD || bytes.len <= DUMP_NAME_OFFSET)
		return true;
	struct fg_str rest = fg_str_from(bytes, DUMP_NAME_OFFSET), name = rest;
	fg_str_next(&rest, '\0', &name);
	uint32_t id = fg_intern(&dump->indexes, FG_KEY(record->load.index));
	if (id == FG_NONE || !FG_EXTEND(&dump->names, (size_t)id + 1))
		return false;
	dump->names.items[id] = keep(dump->jit, name);
	return add_code(dump->jit, record->load.start, record->load.size, dump->names.items[id],
			time);
}

/* Skips `count` bytes, then lends at least the start of a record, if there is one. */
static struct fg_error *advance(struct fg_source *source, size_t count, struct fg_str *bytes)
{
	for (;;) {
		struct fg_error *err = fg_source_peek(source, LONGEST_RECORD_READ, bytes);
		if (err || !count || !bytes->len)
			return err;
		size_t step = FG_MIN(count, bytes->len);
		fg_source_skip(source, step);
		count -= step;
	}
}

static struct fg_error *read_dump(struct fg_jit *jit, struct fg_source *source,
				  const struct dump_header *header)
{
	struct dump dump = { .jit = jit, .timed = !(header->flags & CLOCK_IS_CYCLES) };
	struct dump_record record = { .size = header->size };
	struct fg_error *err;
	for (struct fg_str bytes; !(err = advance(source, record.size, &bytes));) {
		if (bytes.len < DUMP_PREFIX_SIZE)
			break;
		memcpy(&record, bytes.data, FG_MIN(bytes.len, sizeof(record)));
		if (record.size < DUMP_PREFIX_SIZE ||
		    bytes.len < FG_MIN(record.size, LONGEST_RECORD_READ))
			break;
		bytes.len = FG_MIN(bytes.len, record.size);
		if (!add_record(&dump, &record, bytes)) {
			err = fg_error_no_memory();
			break;
		}
	}
	fg_intern_release(&dump.indexes);
	free(dump.names.items);
	return err;
}

/* Among ranges that overlap, each but the oldest begins an epoch. */
static bool number_epochs(struct fg_jit *jit)
{
	const struct fg_range *ranges = jit->ranges.items;
	uint64_t oldest = 0;
	for (size_t i = 0; i < jit->ranges.count; i++) {
		if (i && ranges[i].start < ranges[i - 1].reach) {
			jit->codes.items[FG_MAX(oldest, ranges[i].value)].epoch = 1;
			oldest = FG_MIN(oldest, ranges[i].value);
		} else {
			oldest = ranges[i].value;
		}
	}
	for (size_t i = 0; i < jit->codes.count; i++) {
		struct fg_jit_code *code = &jit->codes.items[i];
		if (code->epoch && code->time && !FG_PUSH(&jit->epochs, code->time))
			return false;
		code->epoch = jit->epochs.count;
	}
	return true;
}

struct fg_error *fg_jit_read(struct fg_jit *jit, struct fg_source *source)
{
	struct dump_header header = { 0 };
	struct fg_str head;
	struct fg_error *err = fg_source_peek(source, sizeof(header), &head);
	if (err)
		return err;
	if (head.len >= sizeof(header))
		memcpy(&header, head.data, sizeof(header));
	err = header.magic == DUMP_MAGIC ? read_dump(jit, source, &header) : read_map(jit, source);
	if (!err && !(fg_ranges_finish(&jit->ranges) && number_epochs(jit)))
		err = fg_error_no_memory();
	return err;
}

uint32_t fg_jit_epoch(const struct fg_jit *jit, uint64_t time)
{
	return fg_count_up_to(jit->epochs.items, jit->epochs.count, sizeof(time), time);
}

const struct fg_jit_code *fg_jit_find(const struct fg_jit *jit, uint64_t address, uint32_t epoch,
				      bool *guessed)
{
	const struct fg_jit_code *newest = NULL;
	bool several = false;
	for (const struct fg_range *range = NULL;
	     (range = fg_ranges_find(&jit->ranges, address, range));) {
		const struct fg_jit_code *code = &jit->codes.items[range->value];
		several |= newest && !fg_str_equal(code->name, newest->name);
		if (code->epoch <= epoch && (!newest || code > newest))
			newest = code;
	}
	*guessed = several && jit->tree.nodes.count;
	if (!jit->tree.nodes.count)
		return newest;
	uint32_t first = fg_map_tree_find(&jit->tree, address);
	return first == FG_NONE ? NULL : &jit->codes.items[first];
}

void fg_jit_release(struct fg_jit *jit)
{
	free(jit->codes.items);
	free(jit->ranges.items);
	free(jit->epochs.items);
	free(jit->tree.nodes.items);
	fg_arena_release(&jit->names);
	*jit = (struct fg_jit){ 0 };
}
