#include "stack/pack/pack.h"

#include "io/protobuf.h"
#include "stack/labels.h"
#include "stack/times.h"

static bool add_node(struct fg_pack *pack, uint32_t parent, uint32_t frame)
{
	if (pack->nodes.count == FG_NONE || !FG_EXTEND(&pack->numbers, (size_t)frame + 1))
		return false;
	uint32_t *number = &pack->numbers.items[frame];
	if (!*number) {
		if (!FG_PUSH(&pack->frames, frame))
			return false;
		*number = pack->frames.count;
	}
	fg_pb_put_varint(&pack->columns[FG_PACK_NODE_PARENT], pack->nodes.count - parent);
	fg_pb_put_varint(&pack->columns[FG_PACK_NODE_FRAME], *number - 1);
	return FG_PUSH(&pack->nodes, (struct fg_pack_node){ .frame = frame });
}

/* Most nodes have one child, which is found without hashing. 0 when memory runs out. */
static uint32_t child_of(struct fg_pack *pack, uint32_t parent, uint32_t frame)
{
	uint32_t first = pack->nodes.items[parent].first_child, fresh = pack->nodes.count;
	if (!first) {
		pack->nodes.items[parent].first_child = fresh;
		return add_node(pack, parent, frame) ? fresh : 0;
	}
	if (pack->nodes.items[first].frame == frame)
		return first;
	uint32_t key[] = { parent, frame };
	uint32_t edge = fg_intern(&pack->edges, FG_KEY(key));
	if (edge < pack->edge_nodes.count)
		return pack->edge_nodes.items[edge];
	bool added = edge != FG_NONE && FG_PUSH(&pack->edge_nodes, fresh) &&
		     add_node(pack, parent, frame);
	return added ? fresh : 0;
}

static bool add_frames(struct fg_pack *pack, const struct fg_stack *stack)
{
	struct fg_ids *frames = &pack->path_frames, *nodes = &pack->path_nodes;
	if (!FG_EXTEND(&pack->nodes, 1) || !FG_RESERVE(frames, stack->depth) ||
	    !FG_RESERVE(nodes, stack->depth))
		return false;
	uint32_t shared =
		fg_common_ids(frames->items, stack->frames, FG_MIN(frames->count, stack->depth));
	uint32_t node = shared ? nodes->items[shared - 1] : 0;
	for (uint32_t i = shared; i < stack->depth; i++) {
		frames->items[i] = stack->frames[i];
		nodes->items[i] = node = child_of(pack, node, stack->frames[i]);
		if (!node)
			return false;
	}
	frames->count = stack->depth;
	fg_pb_put_varint(&pack->columns[FG_PACK_LINE_NODE],
			 fg_pack_zigzag((int64_t)node - pack->last_node));
	pack->last_node = node;
	return true;
}

/* Moves the time, if it can be spelled again as it is, from `*labels` to the times. */
static bool take_time(struct fg_pack *pack, struct fg_str *labels)
{
	struct fg_str text;
	int64_t time;
	if (!fg_labels_get(*labels, "time", &text) || !fg_time_parse(text, &time))
		return true;
	const char *point = fg_str_find(text, '.');
	size_t decimals = point ? fg_str_end(text) - point - 1 : 0;
	struct fg_buf *scratch = &pack->scratch;
	scratch->len = 0;
	fg_pack_spell_time(scratch, time, FG_MIN(decimals, FG_WEIGHT_PLACES));
	if (!fg_str_equal(fg_buf_str(scratch), text))
		return !scratch->failed;
	scratch->len = 0;
	fg_buf_add(scratch, fg_span(labels->data, text.data));
	fg_buf_putc(scratch, FG_PACK_TIME_SLOT);
	fg_buf_putc(scratch, (char)('0' + decimals));
	fg_buf_add(scratch, fg_span(fg_str_end(text), fg_str_end(*labels)));
	*labels = fg_buf_str(scratch);
	return !scratch->failed && FG_PUSH(&pack->times, time);
}

static bool add_labels(struct fg_pack *pack, struct fg_str labels, uint32_t series)
{
	uint32_t set = take_time(pack, &labels) ? fg_intern(&pack->label_sets, labels) : FG_NONE;
	struct fg_ids *series_of = &pack->series.of_label_set;
	fg_pb_put_varint(&pack->columns[FG_PACK_LINE_SET], set);
	return set != FG_NONE && (set < series_of->count || FG_PUSH(series_of, series));
}

static void add_weight(struct fg_buf *columns, fg_weight weight)
{
	fg_weight whole = weight / FG_WEIGHT_ONE;
	fg_pb_put_varint(&columns[0], whole % FG_PACK_WEIGHT_SPLIT);
	fg_pb_put_varint(&columns[1], whole / FG_PACK_WEIGHT_SPLIT);
	fg_pb_put_varint(&columns[2], weight - whole * FG_WEIGHT_ONE);
}

static struct fg_error *add(void *context, const struct fg_stack *stack)
{
	struct fg_pack *pack = context;
	if (pack->lines++ && pack->differential != stack->differential)
		return fg_stack_kinds_mixed();
	pack->differential = stack->differential;
	uint32_t series;
	struct fg_error *err = fg_series_add(&pack->series, stack, &series);
	if (err)
		return err;
	add_weight(&pack->columns[FG_PACK_LINE_WEIGHT], stack->weight);
	if (stack->differential)
		add_weight(&pack->columns[FG_PACK_LINE_BEFORE], stack->before);
	return add_labels(pack, stack->labels, series) && add_frames(pack, stack)
		       ? NULL
		       : fg_error_no_memory();
}

struct fg_consumer fg_pack_consumer(struct fg_pack *pack)
{
	return (struct fg_consumer){ add, NULL, pack };
}

struct fg_error *fg_pack_add_source(struct fg_pack *pack, const struct fg_pack_source *source)
{
	struct fg_buf *sources = &pack->sources;
	size_t begun = fg_pb_begin(sources, FG_PACK_SOURCE);
	fg_pb_put_bytes(sources, FG_PACK_SOURCE_FILE, source->file);
	fg_pb_put_bytes(sources, FG_PACK_SOURCE_TEXT, source->text);
	if (!fg_str_equal(source->path, source->file))
		fg_pb_put_bytes(sources, FG_PACK_SOURCE_PATH, source->path);
	if (source->warning.len)
		fg_pb_put_bytes(sources, FG_PACK_SOURCE_WARNING, source->warning);
	fg_pb_end(sources, begun);
	return fg_buf_error(sources);
}

static void put_times(struct fg_pack *pack, struct fg_buf *message)
{
	int64_t tick = 1000;
	for (size_t i = 0; i < pack->times.count; i++)
		if (pack->times.items[i] % 1000)
			tick = 1;
	int64_t base = pack->times.count ? pack->times.items[0] / FG_SECOND : 0;
	int64_t last = base * FG_SECOND;
	for (size_t i = 0; i < pack->times.count; last = pack->times.items[i++])
		fg_pb_put_varint(&pack->columns[FG_PACK_LINE_TIME],
				 fg_pack_zigzag((pack->times.items[i] - last) / tick));
	fg_pb_put_integer(message, FG_PACK_TIME_BASE, fg_pack_zigzag(base));
	fg_pb_put_integer(message, FG_PACK_TIME_TICK, tick);
}

static bool is_all_zeros(struct fg_str column)
{
	return !column.len ||
	       (!column.data[0] && memcmp(column.data, column.data + 1, column.len - 1) == 0);
}

struct fg_error *fg_pack_finish(struct fg_pack *pack, struct fg_buf *message)
{
	fg_pb_put_integer(message, FG_PACK_LINE_COUNT, pack->lines);
	fg_pb_put_integer(message, FG_PACK_DIFFERENTIAL, pack->differential);
	for (size_t i = 0; i < pack->frames.count; i++)
		fg_pb_put_bytes(message, FG_PACK_FRAME, pack->names->items[pack->frames.items[i]]);
	for (size_t i = 0; i < pack->label_sets.count; i++)
		fg_pb_put_bytes(message, FG_PACK_LABEL_SET, pack->label_sets.items[i]);
	put_times(pack, message);
	for (int field = FG_PACK_NODE_PARENT; field < FG_PACK_FIELD_END; field++) {
		if (pack->columns[field].failed)
			return fg_error_no_memory();
		if (!is_all_zeros(fg_buf_str(&pack->columns[field])))
			fg_pb_put_bytes(message, field, fg_buf_str(&pack->columns[field]));
	}
	fg_buf_add(message, fg_buf_str(&pack->sources));
	return fg_buf_error(message);
}

void fg_pack_release(struct fg_pack *pack)
{
	free(pack->frames.items);
	fg_series_release(&pack->series);
	free(pack->numbers.items);
	free(pack->nodes.items);
	fg_intern_release(&pack->edges);
	free(pack->edge_nodes.items);
	free(pack->path_frames.items);
	free(pack->path_nodes.items);
	fg_intern_release(&pack->label_sets);
	free(pack->times.items);
	for (int field = 0; field < FG_PACK_FIELD_END; field++)
		fg_buf_release(&pack->columns[field]);
	fg_buf_release(&pack->sources);
	fg_buf_release(&pack->scratch);
}
