#include "format/chrome/v8.h"

/* The old form has these in the node itself. */
#define CALL_FRAME_RULES                                                                           \
	{ "functionName", FG_JSON_STRING, FG_V8_FUNCTION, NULL },                                  \
		{ "url", FG_JSON_STRING, FG_V8_URL, NULL },                                        \
		{ "lineNumber", FG_JSON_TEXT, FG_V8_LINE, NULL },                                  \
	{                                                                                          \
		"columnNumber", FG_JSON_TEXT, FG_V8_COLUMN, NULL                                   \
	}

static const struct fg_json_rule call_frame_rules[] = { CALL_FRAME_RULES, { 0 } };
static const struct fg_json_rule child_rules[3];

static const struct fg_json_rule position_rules[] = {
	{ "line", FG_JSON_TEXT, FG_V8_POSITION_LINE, NULL },
	{ "ticks", FG_JSON_TEXT, FG_V8_POSITION_TICKS, NULL },
	{ 0 },
};

static const struct fg_json_rule position_list_rules[] = {
	{ NULL, FG_JSON_OBJECT | FG_JSON_LOOSE, FG_V8_POSITION, position_rules },
	{ 0 },
};

const struct fg_json_rule fg_v8_node_rules[] = {
	{ "id", FG_JSON_TEXT, FG_V8_ID, NULL },
	{ "callFrame", FG_JSON_OBJECT, 0, call_frame_rules },
	{ "hitCount", FG_JSON_TEXT, FG_V8_HITS, NULL },
	{ "selfSize", FG_JSON_TEXT, FG_V8_HITS, NULL }, /* a heap profile's */
	{ "positionTicks", FG_JSON_ARRAY | FG_JSON_LOOSE, 0, position_list_rules },
	{ "children", FG_JSON_ARRAY, 0, child_rules },
	{ "parent", FG_JSON_TEXT, FG_V8_PARENT, NULL },
	CALL_FRAME_RULES,
	{ 0 },
};

static const struct fg_json_rule child_rules[3] = {
	{ NULL, FG_JSON_TEXT, FG_V8_CHILD, NULL },
	{ NULL, FG_JSON_OBJECT, FG_V8_NESTED_NODE, fg_v8_node_rules },
};

static const struct fg_json_rule node_list_rules[] = {
	{ NULL, FG_JSON_OBJECT, FG_V8_NODE, fg_v8_node_rules },
	{ 0 },
};

static const struct fg_json_rule sample_rules[] = {
	{ NULL, FG_JSON_TEXT, FG_V8_SAMPLE, NULL },
	{ 0 },
};

const struct fg_json_rule fg_v8_time_rules[] = {
	{ NULL, FG_JSON_TEXT, FG_V8_TIME, NULL },
	{ 0 },
};

const struct fg_json_rule fg_v8_line_rules[] = {
	{ NULL, FG_JSON_NUMBER | FG_JSON_LOOSE, FG_V8_SAMPLE_LINE, NULL },
	{ 0 },
};

const struct fg_json_rule fg_v8_profile_rules[] = {
	{ "nodes", FG_JSON_ARRAY, FG_V8_NODES, node_list_rules },
	{ "head", FG_JSON_OBJECT, FG_V8_NESTED_NODE, fg_v8_node_rules },
	{ "samples", FG_JSON_ARRAY, 0, sample_rules },
	{ "startTime", FG_JSON_TEXT, FG_V8_START, NULL },
	{ "timeDeltas", FG_JSON_ARRAY, FG_V8_DELTAS, fg_v8_time_rules },
	{ "timestamps", FG_JSON_ARRAY, FG_V8_TIMESTAMPS, fg_v8_time_rules },
	/* The inspector's reply to Profiler.stop, saved as it came. */
	{ "profile", FG_JSON_OBJECT | FG_JSON_LOOSE, 0, fg_v8_profile_rules },
	{ 0 },
};

/* A nested node needs no id, so it gets one that no file uses. */
static int64_t spare_id(size_t node)
{
	return INT64_MAX - (int64_t)node;
}

static struct fg_error *open_node(struct fg_v8_piece *piece, const struct fg_json_value *value)
{
	bool nested = value->tag == FG_V8_NESTED_NODE;
	struct fg_v8_node node = {
		.id = nested ? spare_id(piece->nodes.count) : -1,
		.parent = -1,
		.line = -1,
		.column = -1,
		.byte = fg_json_byte(value->json),
		.function = FG_NONE,
		.url = FG_NONE,
		.holder = piece->nodes.count ? piece->open_node : FG_NONE,
	};
	piece->has_nodes = true;
	piece->nested |= nested;
	piece->open_node = piece->nodes.count;
	return FG_PUSH(&piece->nodes, node) ? NULL : fg_error_no_memory();
}

static struct fg_error *read_natural(const struct fg_json_value *value, int64_t *number)
{
	struct fg_error *err = fg_json_to_integer(value, number);
	return err || *number >= 0 ? err : fg_json_unexpected(value, "a number from 0");
}

static struct fg_error *read_text(struct fg_v8_piece *piece, struct fg_str text, uint32_t *id)
{
	*id = text.len ? fg_intern(&piece->texts, text) : FG_NONE;
	return text.len && *id == FG_NONE ? fg_error_no_memory() : NULL;
}

static struct fg_error *read_mention(struct fg_v8_piece *piece, const struct fg_json_value *value)
{
	struct fg_v8_mention mention = { .byte = fg_json_byte(value->json) };
	struct fg_error *err = read_natural(value, &mention.id);
	if (err)
		return err;
	piece->has_samples |= value->tag == FG_V8_SAMPLE;
	bool ok = value->tag == FG_V8_SAMPLE
			  ? FG_PUSH(&piece->samples, mention)
			  : FG_PUSH(&piece->children,
				    (struct fg_v8_child){ mention, piece->open_node });
	return ok ? NULL : fg_error_no_memory();
}

static struct fg_error *read_time(struct fg_v8_piece *piece, const struct fg_json_value *value)
{
	/* Nearly all are whole, which is quicker to read. */
	int64_t whole = 0;
	bool is_whole = fg_str_to_i64(value->text, &whole);
	fg_json_decimal time = (fg_json_decimal)whole * (int64_t)FG_WEIGHT_ONE;
	struct fg_error *err = is_whole ? NULL : fg_backlog_read_time(value, &time);
	return err || FG_PUSH(&piece->times, time) ? err : fg_error_no_memory();
}

/* V8 writes 0 or -1 for a line that it does not know. */
static uint32_t line_of(struct fg_str text)
{
	uint64_t line;
	return fg_str_to_u64(text, 10, &line) && line <= UINT32_MAX ? line : 0;
}

static struct fg_error *read_ticks(const struct fg_json_value *value, uint32_t *ticks)
{
	uint64_t number;
	if (!fg_str_to_u64(value->text, 10, &number) || number > UINT32_MAX)
		return fg_json_unexpected(value, "a whole number under 2^32");
	*ticks = number;
	return NULL;
}

static struct fg_error *read_position(struct fg_v8_piece *piece, const struct fg_json_value *value)
{
	if (value->tag == FG_V8_SAMPLE_LINE)
		return FG_PUSH(&piece->lines, line_of(value->text)) ? NULL : fg_error_no_memory();
	if (value->tag == FG_V8_POSITION)
		return FG_PUSH(&piece->positions,
			       (struct fg_v8_position){ .node = piece->open_node })
			       ? NULL
			       : fg_error_no_memory();
	struct fg_v8_position *position = &piece->positions.items[piece->positions.count - 1];
	if (value->tag == FG_V8_POSITION_TICKS)
		return read_ticks(value, &position->ticks);
	position->line = line_of(value->text);
	return NULL;
}

static struct fg_error *read_member(struct fg_v8_piece *piece, const struct fg_json_value *value)
{
	struct fg_v8_node *node = &piece->nodes.items[piece->open_node];
	switch (value->tag) {
	case FG_V8_ID:
		return read_natural(value, &node->id);
	case FG_V8_PARENT:
		return fg_json_to_integer(value, &node->parent);
	case FG_V8_HITS:
		return read_natural(value, &node->hits);
	case FG_V8_FUNCTION:
		return read_text(piece, value->text, &node->function);
	case FG_V8_URL:
		return read_text(piece, value->text, &node->url);
	case FG_V8_LINE:
		return fg_json_to_integer(value, &node->line);
	default:
		return fg_json_to_integer(value, &node->column);
	}
}

struct fg_error *fg_v8_value(struct fg_v8_piece *piece, const struct fg_json_value *value)
{
	switch (value->tag) {
	case FG_V8_SAMPLE:
	case FG_V8_CHILD:
		return read_mention(piece, value);
	case FG_V8_TIME:
		return piece->backlog->keeps_each || piece->wants_times ? read_time(piece, value)
									: NULL;
	case FG_V8_POSITION:
	case FG_V8_POSITION_LINE:
	case FG_V8_POSITION_TICKS:
	case FG_V8_SAMPLE_LINE:
		return fg_v8_ticks_wanted(piece->backlog) ? read_position(piece, value) : NULL;
	case FG_V8_NODES:
		piece->has_nodes = true;
		return NULL;
	case FG_V8_NODE:
	case FG_V8_NESTED_NODE:
		return open_node(piece, value);
	case FG_V8_START:
		return fg_backlog_read_time(value, &piece->start);
	case FG_V8_DELTAS:
	case FG_V8_TIMESTAMPS:
		/* Some writers give the times twice. */
		piece->times.count = 0;
		piece->absolute_times = value->tag == FG_V8_TIMESTAMPS;
		return NULL;
	default:
		return read_member(piece, value);
	}
}

struct fg_error *fg_v8_end(struct fg_v8_piece *piece, int tag)
{
	if (tag != FG_V8_NODE && tag != FG_V8_NESTED_NODE)
		return NULL;
	const struct fg_v8_node *node = &piece->nodes.items[piece->open_node];
	piece->open_node = node->holder;
	return node->id < 0 ? fg_error_new("a node has no 'id'") : NULL;
}

struct fg_error *fg_v8_commit_samples(struct fg_v8_piece *piece, uint32_t scope, uint32_t origin,
				      fg_json_decimal *clock)
{
	struct fg_held_sample held = { .weight = FG_WEIGHT_ONE, .count = 1, .origin = origin };
	struct fg_error *err = NULL;
	for (size_t i = 0; !err && i < piece->samples.count; i++) {
		held.time = FG_NO_TIME;
		if (i < piece->times.count) {
			*clock = piece->times.items[i] + (piece->absolute_times ? 0 : *clock);
			if (piece->waiting || piece->backlog->keeps_each)
				held.time = fg_backlog_time(*clock, FG_MICROSECOND);
		}
		const struct fg_v8_mention *leaf = &piece->samples.items[i];
		err = fg_call_tree_mention(&piece->backlog->tree, scope, leaf->id, leaf->byte,
					   &held.node);
		if (!err && !piece->waiting)
			err = fg_backlog_add(piece->backlog, &held);
		else if (!err && !FG_PUSH(piece->waiting, held))
			err = fg_error_no_memory();
		if (!err && piece->lines.count == piece->samples.count)
			err = fg_v8_ticks_add(&piece->ticks, held.node, piece->lines.items[i], 1);
	}
	piece->samples.count = 0;
	return err;
}

static struct fg_symbol symbol_of(const struct fg_v8_piece *piece, const struct fg_v8_node *node)
{
	struct fg_symbol symbol = {
		.function = node->function == FG_NONE ? fg_str("(anonymous)")
						      : piece->texts.items[node->function],
	};
	if (node->url == FG_NONE)
		return symbol;
	struct fg_str url = piece->texts.items[node->url], rest = url;
	symbol.jit = true;
	fg_str_next(&rest, '?', &symbol.module);
	if (node->line < 0)
		return symbol;
	/* The root has no line, which is -1 where lines count from 0, and 0 where from 1. */
	bool from_one = piece->nested && piece->nodes.items[0].line == 0;
	fg_str_drop_prefix(&url, "file://");
	symbol.file = url;
	symbol.line = (uint64_t)node->line + !from_one;
	symbol.column = node->column < 0 ? 0 : (uint64_t)node->column + !from_one;
	return symbol;
}

static struct fg_error *commit_node(struct fg_v8_piece *piece, uint32_t scope,
				    struct fg_v8_node *node)
{
	struct fg_call_tree *tree = &piece->backlog->tree;
	struct fg_symbol symbol = symbol_of(piece, node);
	uint32_t site, parent = FG_NONE;
	struct fg_error *err = fg_emitter_site(piece->backlog->emitter, &symbol, 1, &site);
	if (!err)
		err = fg_call_tree_mention(tree, scope, node->id, node->byte, &node->in_tree);
	if (!err)
		err = fg_call_tree_define(tree, node->in_tree, site, node->byte);
	if (!err && fg_v8_ticks_wanted(piece->backlog))
		err = fg_v8_ticks_name(&piece->ticks, node->in_tree, &symbol);
	if (err)
		return err;
	tree->nodes.items[node->in_tree].is_scaffold = fg_str_is(symbol.function, "(root)");
	if (node->holder != FG_NONE)
		parent = piece->nodes.items[node->holder].in_tree;
	else if (node->parent >= 0)
		err = fg_call_tree_mention(tree, scope, node->parent, node->byte, &parent);
	return err || parent == FG_NONE ? err : fg_call_tree_link(tree, node->in_tree, parent);
}

struct fg_error *fg_v8_commit_nodes(struct fg_v8_piece *piece, uint32_t scope)
{
	struct fg_call_tree *tree = &piece->backlog->tree;
	struct fg_error *err = NULL;
	uint64_t byte = 0;
	for (; !err && piece->committed < piece->nodes.count; piece->committed++) {
		struct fg_v8_node *node = &piece->nodes.items[piece->committed];
		byte = node->byte;
		err = commit_node(piece, scope, node);
	}
	for (size_t i = 0; !err && i < piece->children.count; i++) {
		const struct fg_v8_child *edge = &piece->children.items[i];
		uint32_t child;
		byte = edge->child.byte;
		err = fg_call_tree_mention(tree, scope, edge->child.id, byte, &child);
		if (!err)
			err = fg_call_tree_link(tree, child,
						piece->nodes.items[edge->parent].in_tree);
	}
	for (size_t i = 0; !err && i < piece->positions.count; i++) {
		const struct fg_v8_position *position = &piece->positions.items[i];
		err = fg_v8_ticks_add(&piece->ticks, piece->nodes.items[position->node].in_tree,
				      position->line, position->ticks);
	}
	piece->children.count = piece->positions.count = 0;
	return err ? fg_error_placed(fg_json_error_at(err, piece->backlog->source, byte)) : NULL;
}

struct fg_error *fg_v8_commit_whole(struct fg_v8_piece *piece, uint32_t scope, uint32_t origin,
				    fg_json_decimal *clock)
{
	/* Where nothing refers to the ids, some writers give every node the same. */
	if (piece->nested && !piece->has_samples && !piece->children.count && !piece->committed)
		for (size_t i = 0; i < piece->nodes.count; i++)
			if (!i || piece->nodes.items[i].holder != FG_NONE)
				piece->nodes.items[i].id = spare_id(i);
	struct fg_error *err = fg_v8_commit_nodes(piece, scope);
	if (err || piece->has_samples)
		return err ? err : fg_v8_commit_samples(piece, scope, origin, clock);
	for (size_t i = 0; !err && i < piece->nodes.count; i++) {
		const struct fg_v8_node *node = &piece->nodes.items[i];
		struct fg_held_sample hits = {
			.weight = fg_weight_of(node->hits),
			.count = node->hits,
			.time = FG_NO_TIME,
			.node = node->in_tree,
			.origin = origin,
		};
		if (node->hits)
			err = fg_backlog_add(piece->backlog, &hits);
	}
	return err;
}

void fg_v8_clear(struct fg_v8_piece *piece)
{
	piece->nodes.count = piece->children.count = piece->samples.count = piece->times.count = 0;
	piece->positions.count = piece->lines.count = piece->committed = 0;
	piece->start = 0;
	piece->has_nodes = piece->has_samples = piece->nested = false;
}

void fg_v8_release(struct fg_v8_piece *piece)
{
	fg_intern_release(&piece->texts);
	free(piece->nodes.items);
	free(piece->children.items);
	free(piece->samples.items);
	free(piece->times.items);
	free(piece->positions.items);
	free(piece->lines.items);
	fg_v8_ticks_release(&piece->ticks);
}
