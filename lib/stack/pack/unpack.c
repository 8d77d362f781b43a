#include "io/protobuf.h"
#include "stack/labels.h"
#include "stack/pack/pack.h"
#include "stack/times.h"

struct node {
	uint32_t parent, frame, depth;
};

struct unpacker {
	struct fg_intern *names;
	unsigned version;
	uint64_t integers[FG_PACK_FIELD_END];
	struct fg_str columns[FG_PACK_FIELD_END]; /* what is left of each; NULL data if missing */
	bool cut;				  /* a column ended early */
	struct fg_ids frames;
	FG_ARRAY(struct fg_str) label_sets;
	FG_ARRAY(struct node) nodes;

	/* Of the line being read. Both sums may wrap, which only damage makes them do. */
	uint64_t node, time;
	struct fg_ids path;
	struct fg_buf labels;
};

static struct fg_error *damaged(const char *what)
{
	return fg_error_new("the profile in the page is damaged: %s", what);
}

static uint64_t next(struct unpacker *unpacker, int field)
{
	uint64_t value = 0;
	if (unpacker->columns[field].data && !fg_pb_varint(&unpacker->columns[field], &value))
		unpacker->cut = true;
	return value;
}

static struct fg_error *add_frame(struct unpacker *unpacker, struct fg_str text)
{
	if (!text.len || fg_str_find(text, ';') || fg_str_find(text, '\n'))
		return damaged("a frame is malformed");
	uint32_t id = fg_intern(unpacker->names, text);
	return id != FG_NONE && FG_PUSH(&unpacker->frames, id) ? NULL : fg_error_no_memory();
}

/* Whether the only line feed, if any, begins a slot that is all of the time's value. */
static bool has_sound_slot(struct fg_str labels)
{
	const char *slot = fg_str_find(labels, FG_PACK_TIME_SLOT);
	struct fg_str time;
	return !slot ||
	       (fg_labels_get(labels, "time", &time) && time.data == slot && time.len == 2 &&
		fg_is_digit(slot[1]) && fg_str_find_last(labels, FG_PACK_TIME_SLOT) == slot);
}

static struct fg_error *add_label_set(struct unpacker *unpacker, struct fg_str text)
{
	struct fg_str rest = text;
	unpacker->labels.len = 0;
	bool distinct = fg_labels_read(&rest, &unpacker->labels);
	if (unpacker->labels.failed || !FG_PUSH(&unpacker->label_sets, text))
		return fg_error_no_memory();
	return distinct && fg_str_equal(fg_buf_str(&unpacker->labels), text) && has_sound_slot(text)
		       ? NULL
		       : damaged("a label is malformed");
}

static struct fg_error *read_fields(struct unpacker *unpacker, struct fg_str message)
{
	struct fg_error *err = NULL;
	for (struct fg_pb_field field; !err && fg_pb_next(&message, &field);) {
		if (field.number == FG_PACK_FRAME) {
			err = add_frame(unpacker, field.bytes);
		} else if (field.number == FG_PACK_LABEL_SET) {
			err = add_label_set(unpacker, field.bytes);
		} else if (field.number < FG_PACK_FIELD_END) {
			unpacker->integers[field.number] = field.value;
			unpacker->columns[field.number] = field.bytes;
		} else if (field.number != FG_PACK_SOURCE || unpacker->version < 2) {
			err = damaged("it has an unknown field");
		}
	}
	return !err && message.len ? damaged(fg_pb_fault(message)) : err;
}

static struct fg_error *read_tree(struct unpacker *unpacker)
{
	if (!FG_EXTEND(&unpacker->nodes, 1))
		return fg_error_no_memory();
	while (unpacker->columns[FG_PACK_NODE_PARENT].len) {
		size_t count = unpacker->nodes.count;
		uint64_t back = next(unpacker, FG_PACK_NODE_PARENT);
		uint64_t frame = next(unpacker, FG_PACK_NODE_FRAME);
		if (unpacker->cut || !back || back > count || frame >= unpacker->frames.count)
			return damaged("a node of its tree is out of range");
		struct node node = { count - back, unpacker->frames.items[frame],
				     unpacker->nodes.items[count - back].depth + 1 };
		if (node.depth > FG_MAX_DEPTH)
			return fg_stack_too_deep();
		if (!FG_PUSH(&unpacker->nodes, node) || !FG_RESERVE(&unpacker->path, node.depth))
			return fg_error_no_memory();
	}
	return NULL;
}

static bool read_weight(struct unpacker *unpacker, int field, fg_weight *weight)
{
	uint64_t low = next(unpacker, field), high = next(unpacker, field + 1);
	uint64_t billionths = next(unpacker, field + 2);
	*weight = ((fg_weight)high * FG_PACK_WEIGHT_SPLIT + low) * FG_WEIGHT_ONE + billionths;
	return low < FG_PACK_WEIGHT_SPLIT && billionths < FG_WEIGHT_ONE &&
	       high < FG_WEIGHT_LIMIT / FG_WEIGHT_ONE / FG_PACK_WEIGHT_SPLIT;
}

static struct fg_str fill_in_time(struct unpacker *unpacker, struct fg_str set)
{
	const char *slot = fg_str_find(set, FG_PACK_TIME_SLOT);
	if (!slot)
		return set;
	unpacker->time += (uint64_t)fg_pack_unzigzag(next(unpacker, FG_PACK_LINE_TIME)) *
			  unpacker->integers[FG_PACK_TIME_TICK];
	struct fg_buf *labels = &unpacker->labels;
	labels->len = 0;
	fg_buf_add(labels, fg_span(set.data, slot));
	fg_pack_spell_time(labels, (int64_t)unpacker->time, slot[1] - '0');
	fg_buf_add(labels, fg_span(slot + 2, fg_str_end(set)));
	return fg_buf_str(labels);
}

static struct fg_error *read_line(struct unpacker *unpacker, struct fg_stack *stack)
{
	unpacker->node += (uint64_t)fg_pack_unzigzag(next(unpacker, FG_PACK_LINE_NODE));
	uint64_t set = next(unpacker, FG_PACK_LINE_SET);
	if (!unpacker->node || unpacker->node >= unpacker->nodes.count ||
	    set >= unpacker->label_sets.count ||
	    !read_weight(unpacker, FG_PACK_LINE_WEIGHT, &stack->weight) ||
	    (stack->differential && !read_weight(unpacker, FG_PACK_LINE_BEFORE, &stack->before)))
		return damaged("a line is out of range");
	stack->labels = fill_in_time(unpacker, unpacker->label_sets.items[set]);

	const struct node *nodes = unpacker->nodes.items, *node = &nodes[unpacker->node];
	stack->frames = unpacker->path.items;
	stack->depth = node->depth;
	for (; node->depth; node = &nodes[node->parent])
		unpacker->path.items[node->depth - 1] = node->frame;
	return unpacker->cut ? damaged("a column ends early") : fg_buf_error(&unpacker->labels);
}

static struct fg_error *read_lines(struct unpacker *unpacker, const struct fg_consumer *consumer)
{
	struct fg_stack stack = { .differential = unpacker->integers[FG_PACK_DIFFERENTIAL] };
	unpacker->time =
		(uint64_t)fg_pack_unzigzag(unpacker->integers[FG_PACK_TIME_BASE]) * FG_SECOND;
	struct fg_error *err = NULL;
	for (uint64_t line = 0; !err && line < unpacker->integers[FG_PACK_LINE_COUNT]; line++) {
		err = read_line(unpacker, &stack);
		if (!err)
			err = consumer->add(consumer->context, &stack);
	}
	for (int field = FG_PACK_NODE_PARENT; !err && field < FG_PACK_FIELD_END; field++)
		if (unpacker->columns[field].len)
			err = damaged("a column is too long");
	return err;
}

struct fg_error *fg_unpack(struct fg_str message, unsigned version, struct fg_intern *names,
			   const struct fg_consumer *consumer)
{
	struct unpacker unpacker = { .names = names, .version = version };
	struct fg_error *err = read_fields(&unpacker, message);
	if (!err)
		err = read_tree(&unpacker);
	if (!err)
		err = read_lines(&unpacker, consumer);
	free(unpacker.frames.items);
	free(unpacker.label_sets.items);
	free(unpacker.nodes.items);
	free(unpacker.path.items);
	fg_buf_release(&unpacker.labels);
	return err;
}
