/* DHAT's JSON, from Valgrind and from Rust's dhat crate: each stack's sums, then the frames. */
#include "format/heap/valgrind.h"
#include "format/shared/json.h"
#include "format/shared/probe.h"

enum tag {
	/* A stack's sums, in the order of preference. */
	TOTAL_BYTES = 1,
	TOTAL_BLOCKS,
	PEAK_BYTES,
	PEAK_BLOCKS,
	END_BYTES,
	END_BLOCKS,
	READ_BYTES,
	WRITTEN_BYTES,
	LIFETIME,
	SUM_END,

	STACK = SUM_END,
	FRAME_INDEX,
	FRAME,
	VERSION,
	MODE,
	COMMAND,
	PID,
	BYTE_UNIT,
	TIME_UNIT,
};

struct stack {
	fg_weight sums[SUM_END];
	size_t first_frame;
	uint64_t byte;
	enum fg_truncation truncation;
};

struct frame {
	uint32_t site;
	enum fg_truncation truncation; /* of a stack that ends in it */
};

struct reading {
	struct fg_emitter *emitter;
	FG_ARRAY(struct stack) stacks;
	struct fg_ids frames; /* of all stacks, leaf first: places in `table`, and later sites */
	FG_ARRAY(struct frame) table;
	struct fg_sample labels;
	struct fg_buf program, byte_unit, time_unit;
	bool is_heap;
	bool by_crate; /* which trims the entry off its stacks */
};

static struct fg_error *add_frame(struct reading *reading, struct fg_str text)
{
	struct fg_symbol symbol = fg_valgrind_frame(text);
	uint32_t site;
	struct fg_error *err =
		fg_emitter_site(reading->emitter, &symbol, !fg_str_is(text, "[root]"), &site);
	return err || FG_PUSH(&reading->table,
			      (struct frame){ site, fg_valgrind_truncation(&symbol) })
		       ? err
		       : fg_error_no_memory();
}

static struct fg_error *on_value(void *context, const struct fg_json_value *value)
{
	struct reading *reading = context;
	int64_t index = 0;
	struct fg_error *err;
	switch (value->tag) {
	case STACK:
		return FG_PUSH(&reading->stacks,
			       (struct stack){ .first_frame = reading->frames.count,
					       .byte = fg_json_byte(value->json) })
			       ? NULL
			       : fg_error_no_memory();
	case FRAME_INDEX:
		err = fg_json_to_integer(value, &index);
		return err || FG_PUSH(&reading->frames, FG_MIN((uint64_t)index, FG_NONE))
			       ? err
			       : fg_error_no_memory();
	case FRAME:
		return add_frame(reading, value->text);
	case VERSION:
		return fg_str_is(value->text, "2") ? NULL : fg_json_unexpected(value, "2");
	case MODE:
		reading->by_crate = fg_str_starts(value->text, "rust-");
		reading->is_heap = fg_str_ends(value->text, "heap");
		return NULL;
	case COMMAND:
		return fg_emitter_command(reading->emitter, value->text, &reading->program);
	case PID:
		reading->labels.has = FG_HAS_PID;
		return fg_json_to_integer(value, &reading->labels.pid);
	case BYTE_UNIT:
		return fg_buf_set(&reading->byte_unit, value->text);
	case TIME_UNIT:
		return fg_buf_set(&reading->time_unit, fg_str_is(value->text, "µs")
							       ? fg_str("microseconds")
							       : value->text);
	default:
		return fg_json_to_weight(
			value, &reading->stacks.items[reading->stacks.count - 1].sums[value->tag]);
	}
}

/* The modes copy and ad-hoc count no allocations, and have only the first two. */
static struct fg_error *number_metric(const struct reading *reading, enum tag sum, uint32_t *metric)
{
	static const char *const metrics[SUM_END][2] = {
		[TOTAL_BYTES] = { "alloc_space", "bytes" },
		[TOTAL_BLOCKS] = { "alloc_objects", "count" },
		[PEAK_BYTES] = { "peak_space", "bytes" },
		[PEAK_BLOCKS] = { "peak_objects", "count" },
		[END_BYTES] = { "inuse_space", "bytes" },
		[END_BLOCKS] = { "inuse_objects", "count" },
		[READ_BYTES] = { "read_space", "bytes" },
		[WRITTEN_BYTES] = { "written_space", "bytes" },
		[LIFETIME] = { "lifetime", NULL },
	};
	struct fg_str name = fg_str(metrics[sum][0]), unit = fg_str(metrics[sum][1]);
	if (!reading->is_heap && sum <= TOTAL_BLOCKS)
		name = fg_str(sum == TOTAL_BYTES ? FG_UNNAMED_METRIC : "events");
	if (sum == TOTAL_BYTES && reading->byte_unit.len)
		unit = fg_buf_str(&reading->byte_unit);
	return fg_emitter_metric(reading->emitter, name,
				 sum == LIFETIME ? fg_buf_str(&reading->time_unit) : unit, metric);
}

static size_t depth_of(const struct reading *reading, size_t stack)
{
	const struct stack *stacks = reading->stacks.items;
	return (stack + 1 < reading->stacks.count ? stacks[stack + 1].first_frame
						  : reading->frames.count) -
	       stacks[stack].first_frame;
}

static struct fg_error *find_sites(struct reading *reading, const struct fg_source *source)
{
	for (size_t i = 0, next = 0; i < reading->stacks.count; i++)
		for (size_t left = depth_of(reading, i); left; left--) {
			uint32_t *frame = &reading->frames.items[next++];
			if (*frame >= reading->table.count)
				return fg_json_error_at(
					fg_error_new("a frame of 'fs' is not in 'ftbl'"), source,
					reading->stacks.items[i].byte);
			if (!reading->by_crate)
				reading->stacks.items[i].truncation =
					reading->table.items[*frame].truncation;
			*frame = reading->table.items[*frame].site;
		}
	return NULL;
}

static struct fg_error *emit_sums(const struct reading *reading, enum tag sum,
				  const struct fg_source *source)
{
	struct fg_sample sample = reading->labels;
	sample.comm = fg_buf_str(&reading->program);
	sample.leaf_first = true;
	sample.metric = FG_NONE;
	for (size_t i = 0; i < reading->stacks.count; i++) {
		const struct stack *stack = &reading->stacks.items[i];
		sample.weight = stack->sums[sum];
		if (!sample.weight)
			continue;
		sample.truncation = stack->truncation;
		sample.site_count = depth_of(reading, i);
		sample.sites =
			sample.site_count ? &reading->frames.items[stack->first_frame] : NULL;
		struct fg_error *err = sample.metric == FG_NONE
					       ? number_metric(reading, sum, &sample.metric)
					       : NULL;
		if (err || (err = fg_emitter_add(reading->emitter, &sample)))
			return fg_json_error_at(err, source, stack->byte);
	}
	return NULL;
}

static const struct fg_json_rule stack_rules[] = {
	{ "tb", FG_JSON_NUMBER, TOTAL_BYTES, NULL },
	{ "tbk", FG_JSON_NUMBER, TOTAL_BLOCKS, NULL },
	{ "gb", FG_JSON_NUMBER, PEAK_BYTES, NULL },
	{ "gbk", FG_JSON_NUMBER, PEAK_BLOCKS, NULL },
	{ "eb", FG_JSON_NUMBER, END_BYTES, NULL },
	{ "ebk", FG_JSON_NUMBER, END_BLOCKS, NULL },
	{ "rb", FG_JSON_NUMBER, READ_BYTES, NULL },
	{ "wb", FG_JSON_NUMBER, WRITTEN_BYTES, NULL },
	{ "tl", FG_JSON_NUMBER, LIFETIME, NULL },
	{ "fs", FG_JSON_ARRAY, 0, FG_JSON_EACH(FG_JSON_NUMBER, FRAME_INDEX, NULL) },
	{ 0 },
};

static const struct fg_json_rule profile_rules[] = {
	{ "pps", FG_JSON_ARRAY, 0, FG_JSON_EACH(FG_JSON_OBJECT, STACK, stack_rules) },
	{ "ftbl", FG_JSON_ARRAY, 0, FG_JSON_EACH(FG_JSON_STRING, FRAME, NULL) },
	{ "dhatFileVersion", FG_JSON_NUMBER, VERSION, NULL },
	{ "mode", FG_JSON_STRING, MODE, NULL },
	{ "cmd", FG_JSON_STRING, COMMAND, NULL },
	{ "pid", FG_JSON_NUMBER, PID, NULL },
	{ "bsu", FG_JSON_STRING, BYTE_UNIT, NULL },
	{ "tu", FG_JSON_STRING, TIME_UNIT, NULL },
	{ 0 },
};

static const struct fg_json_grammar grammar = {
	.top = FG_JSON_EACH(FG_JSON_OBJECT, 0, profile_rules),
	.value = on_value,
};

static struct fg_error *read_file(struct fg_source *source, struct fg_emitter *emitter)
{
	struct reading reading = { .emitter = emitter, .is_heap = true };
	struct fg_error *err = fg_json_read(source, &grammar, &reading);
	if (!err)
		err = find_sites(&reading, source);
	for (int sum = TOTAL_BYTES; !err && sum < SUM_END; sum++)
		err = emit_sums(&reading, sum, source);
	free(reading.stacks.items);
	free(reading.frames.items);
	free(reading.table.items);
	fg_buf_release(&reading.program);
	fg_buf_release(&reading.byte_unit);
	fg_buf_release(&reading.time_unit);
	return err;
}

static bool probe(const struct fg_head *head)
{
	return fg_probe_json_has(head,
				 (struct fg_json_sign[]){ { "dhatFileVersion", "0" }, { 0 } });
}

const struct fg_format fg_format_dhat = { "dhat", probe, read_file, &fg_heap_advice };
