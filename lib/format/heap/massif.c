/* Valgrind's massif: snapshots of one heap, of which some have a tree from the allocator up to its
 * callers. One of them is read. */
#include <inttypes.h>

#include "format/heap/valgrind.h"
#include "format/shared/text-reader.h"
#include "format/shared/total-tree.h"

enum amount {
	HEAP,
	OVERHEAD,
	STACKS,
	AMOUNT_COUNT,
};

static const struct {
	const char *key, *metric, *frame;
} amounts[AMOUNT_COUNT] = {
	{ "mem_heap_B", "peak_space", NULL },
	{ "mem_heap_extra_B", "overhead_space", "[heap overhead]" },
	{ "mem_stacks_B", "stack_space", "[stacks]" },
};

struct snapshot {
	uint64_t number, time, amounts[AMOUNT_COUNT];
	bool is_peak;
};

/* A node whose children are still to come. */
struct open_node {
	uint32_t node;
	uint64_t children;
};

struct reading {
	struct fg_text_reader text;
	struct fg_buf program;
	bool time_is_ms;
	uint64_t snapshot_count;
	struct snapshot current, chosen;
	bool is_chosen; /* the current one */
	struct fg_total_tree tree;
	FG_ARRAY(struct open_node) open;
};

/* "nCHILDREN: BYTES FRAME". The counts give the shape, so the indentation is not needed. */
static struct fg_error *take_node(struct reading *reading, struct fg_str line)
{
	struct fg_str word;
	struct open_node node = { reading->tree.count, 0 };
	uint64_t bytes;
	if (!fg_str_next(&line, ':', &word) || !fg_str_to_u64(word, 10, &node.children) ||
	    !fg_str_next_word(&line, &word) || !fg_str_to_u64(word, 10, &bytes) ||
	    (node.node && !reading->open.count))
		return fg_error_new("this is no node of the snapshot's tree");
	line = fg_str_trim(line);
	bool is_rest = fg_str_starts(line, "in ");
	struct fg_symbol symbol =
		is_rest ? (struct fg_symbol){ .function = fg_str("[below threshold]") }
			: fg_valgrind_frame(line);
	uint32_t site = 0, parent = FG_NONE;
	struct fg_error *err = NULL;
	if (node.node) {
		struct open_node *above = &reading->open.items[reading->open.count - 1];
		parent = above->node;
		reading->open.count -= !--above->children;
		err = fg_emitter_site(reading->text.emitter, &symbol, 1, &site);
	}
	if (!err)
		err = fg_total_tree_add(&reading->tree, parent, site, fg_weight_of(bytes));
	if (!err && node.node && !node.children && !is_rest)
		reading->tree.items[node.node].truncation = fg_valgrind_truncation(&symbol);
	return err || !node.children || FG_PUSH(&reading->open, node) ? err : fg_error_no_memory();
}

static void choose(struct reading *reading, struct fg_str kind)
{
	struct snapshot *current = &reading->current, *chosen = &reading->chosen;
	current->is_peak = fg_str_is(kind, "peak");
	reading->is_chosen =
		current->is_peak ||
		(fg_str_is(kind, "detailed") && !chosen->is_peak &&
		 (!reading->tree.count || current->amounts[HEAP] > chosen->amounts[HEAP]));
	if (!reading->is_chosen)
		return;
	*chosen = *current;
	reading->tree.count = reading->open.count = 0;
	reading->tree.excess = 0;
}

static struct fg_error *take_setting(struct reading *reading, struct fg_str line)
{
	struct snapshot *current = &reading->current;
	struct fg_str key = { 0 };
	fg_str_next(&line, '=', &key);
	uint64_t *number = fg_str_is(key, "time") ? &current->time : NULL;
	for (int i = 0; i < AMOUNT_COUNT; i++)
		number = fg_str_is(key, amounts[i].key) ? &current->amounts[i] : number;
	if (fg_str_is(key, "snapshot")) {
		reading->snapshot_count++;
		reading->is_chosen = false;
		number = &current->number;
	}
	if (fg_str_is(key, "heap_tree"))
		choose(reading, line);
	else if (!reading->snapshot_count)
		reading->text.banner_lines++;
	else if (!number || !fg_str_to_u64(line, 10, number))
		return fg_text_reader_skip(&reading->text, "not a line of massif's");
	return NULL;
}

static struct fg_error *take_line(struct reading *reading, struct fg_str line)
{
	if (fg_str_starts(line, "desc: xtree."))
		return fg_error_new(
			"in this report of --xtree-memory, each snapshot is another metric; have "
			"it written for callgrind, with --xtree-memory-file=FILE.kcg");
	if (!line.len || *line.data == '#' || fg_str_starts(line, "desc:"))
		return NULL;
	if (fg_str_drop_prefix(&line, "cmd:"))
		return fg_emitter_command(reading->text.emitter, line, &reading->program);
	if (fg_str_drop_prefix(&line, "time_unit:")) {
		reading->time_is_ms = fg_str_is(fg_str_trim(line), "ms");
		return reading->snapshot_count
			       ? fg_error_new(
					 "a second profile starts here; give each in a file of "
					 "its own")
			       : NULL;
	}
	reading->text.good_lines++;
	return line.len > 1 && *line.data == 'n' && fg_is_digit(line.data[1])
		       ? (reading->is_chosen ? take_node(reading, fg_str_from(line, 1)) : NULL)
		       : take_setting(reading, line);
}

static struct fg_error *emit_amount(struct reading *reading, enum amount amount)
{
	struct fg_emitter *emitter = reading->text.emitter;
	const struct snapshot *chosen = &reading->chosen;
	uint32_t site;
	struct fg_sample sample = {
		.weight = fg_weight_of(chosen->amounts[amount]),
		.sites = &site,
		.site_count = 1,
		.leaf_first = true,
		.comm = fg_buf_str(&reading->program),
	};
	if (reading->time_is_ms && chosen->time <= FG_LATEST_TIME / FG_MILLISECOND) {
		sample.has = FG_HAS_TIME;
		sample.time = (int64_t)chosen->time * FG_MILLISECOND;
	}
	struct fg_error *err = fg_emitter_metric(emitter, fg_str(amounts[amount].metric),
						 fg_str("bytes"), &sample.metric);
	if (err || amount == HEAP)
		return err ? err : fg_total_tree_emit(&reading->tree, sample, emitter);
	err = fg_emitter_site(emitter,
			      &(struct fg_symbol){ .function = fg_str(amounts[amount].frame) }, 1,
			      &site);
	return err || !sample.weight ? err : fg_emitter_add(emitter, &sample);
}

static struct fg_error *emit(struct reading *reading)
{
	const char *file = fg_source_name(reading->text.source);
	if (!reading->tree.count)
		return fg_error_new("%s: no snapshot has a tree; record with --detailed-freq=1",
				    file);
	struct fg_error *err = NULL;
	if (reading->open.count || reading->tree.excess)
		err = fg_text_reader_skip(&reading->text,
					  "the snapshot's tree is cut short or damaged, so some "
					  "stacks lack their callers");
	for (int amount = 0; !err && amount < AMOUNT_COUNT; amount++)
		if ((err = emit_amount(reading, amount)))
			return fg_error_at(err, "%s", file);
	if (!err)
		fg_warn(reading->text.emitter->log,
			"%s: of its %" PRIu64 " snapshot%s, this is number %" PRIu64 ", %s", file,
			reading->snapshot_count, fg_plural(reading->snapshot_count),
			reading->chosen.number,
			reading->chosen.is_peak ? "the peak" : "the largest that has a tree");
	return err;
}

static struct fg_error *read_file(struct fg_source *source, struct fg_emitter *emitter)
{
	struct reading reading = { .text = fg_text_reader_of(source, emitter) };
	struct fg_error *err = NULL;
	for (struct fg_str line; fg_text_reader_next(&reading.text, &line, &err);)
		err = fg_text_reader_place(&reading.text, take_line(&reading, fg_str_trim(line)));
	if (!err)
		err = emit(&reading);
	fg_buf_release(&reading.program);
	free(reading.tree.items);
	free(reading.open.items);
	return fg_text_reader_finish(&reading.text, err);
}

static bool probe(const struct fg_head *head)
{
	return fg_str_search(head->lines, "\ntime_unit: ") &&
	       fg_str_search(head->lines, "\nsnapshot=");
}

const struct fg_format fg_format_massif = { "massif", probe, read_file, &fg_heap_advice };
