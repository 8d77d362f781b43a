#include "render/pprof/tables.h"

#include "stack/frame.h"

enum {
	MAPPING_SIZE = 0x1000,
};

struct fg_pprof_frame {
	bool known, inlined;
	uint32_t mapping, function; /* the function of an inlined frame lacks the mark */
	uint32_t location;	    /* of this frame alone; 0 until it is needed */
	uint64_t line, column;
};

/* Numbers `key` from 1, and says whether it is new. */
static bool is_new(struct fg_pprof_tables *tables, struct fg_intern *table, struct fg_str key,
		   uint32_t *id)
{
	size_t count = table->count;
	*id = fg_intern(table, key) + 1;
	tables->messages.failed |= !*id;
	return *id > count;
}

uint32_t fg_pprof_tables_string(struct fg_pprof_tables *tables, struct fg_str text)
{
	if (!tables->messages.len)
		fg_pb_put_bytes(&tables->messages, FG_PPROF_STRING, fg_str(""));
	uint32_t index = 0;
	if (text.len && is_new(tables, &tables->strings, text, &index))
		fg_pb_put_bytes(&tables->messages, FG_PPROF_STRING, text);
	return index;
}

/* Frames with no module get a mapping too, as only its flags keep pprof from looking for symbols.
 * Its range is made up, with gaps, since pprof joins mappings that touch. */
static uint32_t mapping_of(struct fg_pprof_tables *tables, struct fg_str module)
{
	uint32_t file = fg_pprof_tables_string(tables, module), id;
	if (!is_new(tables, &tables->mappings, FG_KEY(file), &id))
		return id;
	struct fg_buf *out = &tables->messages;
	uint64_t start = (uint64_t)id * 2 * MAPPING_SIZE;
	size_t begun = fg_pb_begin(out, FG_PPROF_MAPPING);
	fg_pb_put_integer(out, FG_PPROF_ID, id);
	fg_pb_put_integer(out, FG_PPROF_MAPPING_START, start);
	fg_pb_put_integer(out, FG_PPROF_MAPPING_LIMIT, start + MAPPING_SIZE);
	fg_pb_put_integer(out, FG_PPROF_MAPPING_FILE, file);
	for (unsigned flag = FG_PPROF_MAPPING_HAS_FUNCTIONS; flag < FG_PPROF_MAPPING_FIELDS; flag++)
		fg_pb_put_integer(out, flag, true);
	fg_pb_end(out, begun);
	return id;
}

/* With no system name, pprof leaves the name as it is. It has no marks, so one stays in the name.
 */
static uint32_t function_of(struct fg_pprof_tables *tables, const struct fg_frame *frame, char mark)
{
	struct fg_buf *name = &tables->scratch, *out = &tables->messages;
	name->len = 0;
	fg_buf_add(name, frame->function);
	if (mark)
		fg_buf_printf(name, "_[%c]", mark);
	out->failed |= name->failed;
	uint32_t key[2], id;
	key[0] = fg_pprof_tables_string(tables, fg_buf_str(name));
	key[1] = fg_pprof_tables_string(tables, frame->file);
	if (!is_new(tables, &tables->functions, FG_KEY(key), &id))
		return id;
	size_t begun = fg_pb_begin(out, FG_PPROF_FUNCTION);
	fg_pb_put_integer(out, FG_PPROF_ID, id);
	fg_pb_put_integer(out, FG_PPROF_FUNCTION_NAME, key[0]);
	fg_pb_put_integer(out, FG_PPROF_FUNCTION_FILE, key[1]);
	fg_pb_end(out, begun);
	return id;
}

static void learn_frame(struct fg_pprof_tables *tables, uint32_t id)
{
	struct fg_frame parts = fg_frame_parse(tables->names->items[id]);
	struct fg_pprof_frame *frame = &tables->frames.items[id];
	frame->known = true;
	frame->inlined = parts.mark == 'i';
	frame->mapping = mapping_of(tables, parts.module);
	frame->function = function_of(tables, &parts, frame->inlined ? 0 : parts.mark);
	frame->line = parts.line;
	frame->column = parts.column;
}

/* `ids` are a frame and those inlined into it, innermost first. */
static uint32_t location_of(struct fg_pprof_tables *tables, const uint32_t *ids, size_t count)
{
	struct fg_pprof_frame outer = tables->frames.items[ids[count - 1]];
	uint32_t id;
	if (!is_new(tables, &tables->locations, fg_span((char *)ids, (char *)(ids + count)), &id))
		return id;
	/* There is nothing that it could be inlined into, so it keeps its mark. */
	if (outer.inlined) {
		struct fg_frame parts = fg_frame_parse(tables->names->items[ids[count - 1]]);
		outer.function = function_of(tables, &parts, parts.mark);
	}
	struct fg_buf *out = &tables->messages;
	size_t location = fg_pb_begin(out, FG_PPROF_LOCATION);
	fg_pb_put_integer(out, FG_PPROF_ID, id);
	fg_pb_put_integer(out, FG_PPROF_LOCATION_MAPPING, outer.mapping);
	for (size_t i = 0; i < count; i++) {
		const struct fg_pprof_frame *frame =
			i + 1 < count ? &tables->frames.items[ids[i]] : &outer;
		size_t line = fg_pb_begin(out, FG_PPROF_LOCATION_LINE);
		fg_pb_put_integer(out, FG_PPROF_LINE_FUNCTION, frame->function);
		fg_pb_put_integer(out, FG_PPROF_LINE_NUMBER, frame->line);
		fg_pb_put_integer(out, FG_PPROF_LINE_COLUMN, frame->column);
		fg_pb_end(out, line);
	}
	fg_pb_end(out, location);
	return id;
}

void fg_pprof_tables_stack(struct fg_pprof_tables *tables, const struct fg_stack *stack,
			   bool leaf_first, struct fg_buf *sample)
{
	size_t depth = stack->depth;
	if (!FG_EXTEND(&tables->frames, tables->names->count) ||
	    !FG_RESERVE(&tables->stack, depth)) {
		tables->messages.failed = true;
		return;
	}
	struct fg_pprof_frame *frames = tables->frames.items;
	uint32_t *ids = tables->stack.items;
	for (size_t i = 0; i < depth; i++) {
		ids[i] = stack->frames[leaf_first ? i : depth - 1 - i];
		if (!frames[ids[i]].known)
			learn_frame(tables, ids[i]);
	}

	size_t begun = fg_pb_begin(sample, FG_PPROF_SAMPLE_LOCATIONS);
	for (size_t first = 0, i = 0; i < depth; i++) {
		struct fg_pprof_frame *frame = &frames[ids[i]];
		if (frame->inlined && i + 1 < depth && frames[ids[i + 1]].mapping == frame->mapping)
			continue;
		if (first == i && !frame->location)
			frame->location = location_of(tables, ids + i, 1);
		fg_pb_put_varint(sample, first == i
						 ? frame->location
						 : location_of(tables, ids + first, i + 1 - first));
		first = i + 1;
	}
	fg_pb_end(sample, begun);
}

void fg_pprof_tables_release(struct fg_pprof_tables *tables)
{
	fg_buf_release(&tables->messages);
	fg_intern_release(&tables->strings);
	fg_intern_release(&tables->mappings);
	fg_intern_release(&tables->functions);
	fg_intern_release(&tables->locations);
	free(tables->frames.items);
	free(tables->stack.items);
	fg_buf_release(&tables->scratch);
}
