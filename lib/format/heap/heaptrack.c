/* heaptrack's text: a letter and hexadecimal fields on each line. It defines strings, addresses,
 * stacks and kinds of allocation, and lists each allocation and free, which are replayed. */
#include <inttypes.h>

#include "format/heap/valgrind.h"
#include "format/shared/probe.h"
#include "format/shared/text-reader.h"

enum {
	NEWEST_VERSION = 3,
	SIZED_STRINGS = 3, /* the version from which a string's length comes before it */
};

enum metric {
	ALLOCATIONS,
	ALLOCATED,
	PEAK,
	UNFREED,
	TEMPORARIES,
	METRIC_COUNT,
};

struct trace {
	uint32_t site, parent, depth;
	bool is_listed;		      /* in `touched` */
	fg_weight sums[METRIC_COUNT]; /* whole numbers, since they were last emitted */
	uint64_t peak_number;	      /* for which sums[PEAK] was taken */
};

struct kind {
	uint64_t size, live;
	uint32_t trace;
};

struct reading {
	struct fg_text_reader text;
	uint64_t version;
	uint32_t metrics[METRIC_COUNT];
	struct fg_buf program;
	struct fg_arena arena;

	/* Item 0 of these three stands for none. */
	FG_ARRAY(struct fg_str) strings;
	struct fg_ids sites;
	FG_ARRAY(struct trace) traces;
	FG_ARRAY(struct kind) kinds;
	FG_ARRAY(struct fg_symbol) symbols;

	struct fg_ids touched;
	struct kind *last_allocated; /* if nothing has happened since */
	fg_weight heap, peak;
	uint64_t peak_number;
	int64_t time, peak_time;
};

static bool take_hex(struct fg_str *rest, uint64_t *number)
{
	struct fg_str word;
	return fg_str_next_word(rest, &word) && fg_str_to_u64(word, 16, number);
}

static bool take_index(struct fg_str *rest, size_t count, uint32_t *index)
{
	uint64_t number = 0;
	bool sound = take_hex(rest, &number) && number < count;
	*index = number;
	return sound;
}

static bool take_string(const struct reading *reading, struct fg_str *rest, struct fg_str *text)
{
	uint32_t index;
	if (!take_index(rest, reading->strings.count, &index))
		return false;
	*text = reading->strings.items[index];
	return true;
}

/* Lines are known by their number, so one that is skipped would shift all others. */
static struct fg_error *damaged(void)
{
	return fg_error_new("a field is missing, or names what no line has defined");
}

static struct fg_error *add_string(struct reading *reading, struct fg_str text)
{
	uint64_t length;
	if (reading->version >= SIZED_STRINGS && !take_hex(&text, &length))
		return damaged();
	text = fg_str_trim(text);
	text.data = fg_arena_copy(&reading->arena, text);
	return text.data && FG_PUSH(&reading->strings, text) ? NULL : fg_error_no_memory();
}

/* "ADDRESS MODULE [FUNCTION [FILE LINE]]...", with the innermost function first. */
static struct fg_error *add_address(struct reading *reading, struct fg_str fields)
{
	struct fg_symbol symbol = { .native = true, .inlined = true };
	if (!take_hex(&fields, &symbol.address) || !take_string(reading, &fields, &symbol.module))
		return damaged();
	size_t most = fields.len / 2 + 1;
	if (!FG_RESERVE(&reading->symbols, most))
		return fg_error_no_memory();
	struct fg_symbol *end = reading->symbols.items + most, *first = end;
	do {
		if (fields.len && !take_string(reading, &fields, &symbol.function))
			return damaged();
		if (fields.len && (!take_string(reading, &fields, &symbol.file) ||
				   !take_hex(&fields, &symbol.line)))
			return damaged();
		*--first = symbol;
	} while (fields.len);
	first->inlined = false;
	struct fg_emitter *emitter = reading->text.emitter;
	uint32_t site;
	struct fg_error *err = fg_emitter_site(
		emitter, first, emitter->wants.symbols.no_inline ? 1 : end - first, &site);
	return err || FG_PUSH(&reading->sites, site) ? err : fg_error_no_memory();
}

static struct fg_error *add_trace(struct reading *reading, struct fg_str fields)
{
	uint32_t address, parent;
	if (!take_index(&fields, reading->sites.count, &address) ||
	    !take_index(&fields, reading->traces.count, &parent))
		return damaged();
	struct trace trace = { .site = reading->sites.items[address],
			       .parent = parent,
			       .depth = reading->traces.items[parent].depth + 1 };
	if (trace.depth > FG_MAX_DEPTH)
		return fg_stack_too_deep();
	return FG_PUSH(&reading->traces, trace) ? NULL : fg_error_no_memory();
}

static struct fg_error *add_kind(struct reading *reading, struct fg_str fields)
{
	struct kind kind = { 0 };
	if (!take_hex(&fields, &kind.size) ||
	    !take_index(&fields, reading->traces.count, &kind.trace))
		return damaged();
	reading->last_allocated = NULL;
	return FG_PUSH(&reading->kinds, kind) ? NULL : fg_error_no_memory();
}

/* A new peak would have to visit every stack, so each one catches up before it next changes. */
static void catch_up_with_peak(const struct reading *reading, struct trace *trace)
{
	if (trace->peak_number != reading->peak_number)
		trace->sums[PEAK] = trace->sums[UNFREED];
	trace->peak_number = reading->peak_number;
}

static struct fg_error *replay(struct reading *reading, bool allocates, struct fg_str fields)
{
	uint32_t index;
	if (!take_index(&fields, reading->kinds.count, &index))
		return damaged();
	struct kind *kind = &reading->kinds.items[index];
	struct trace *trace = &reading->traces.items[kind->trace];
	if (!allocates && !kind->live)
		return fg_error_new("this frees what was not allocated");
	if (!trace->is_listed && !FG_PUSH(&reading->touched, kind->trace))
		return fg_error_no_memory();
	trace->is_listed = true;
	catch_up_with_peak(reading, trace);
	fg_weight change = allocates ? kind->size : -(fg_weight)kind->size;
	kind->live += allocates ? 1 : -1;
	trace->sums[ALLOCATIONS] += allocates;
	trace->sums[ALLOCATED] += allocates ? kind->size : 0;
	trace->sums[TEMPORARIES] += !allocates && kind == reading->last_allocated;
	trace->sums[UNFREED] += change;
	reading->heap += change;
	reading->last_allocated = allocates ? kind : NULL;
	if (reading->heap > reading->peak) {
		reading->peak = reading->heap;
		reading->peak_time = reading->time;
		reading->peak_number++;
	}
	return NULL;
}

static struct fg_error *emit_sum(struct reading *reading, struct trace *trace, enum metric metric)
{
	fg_weight sum = trace->sums[metric];
	if (!sum)
		return NULL;
	if (sum >= FG_WEIGHT_LIMIT / FG_WEIGHT_ONE)
		return fg_weight_too_large();
	struct fg_ids *sites = &reading->text.sites;
	if (!FG_RESERVE(sites, trace->depth))
		return fg_error_no_memory();
	struct fg_sample sample = {
		.metric = reading->metrics[metric],
		.weight = sum * FG_WEIGHT_ONE,
		.count = metric <= ALLOCATED ? (uint64_t)trace->sums[ALLOCATIONS] : 0,
		.sites = sites->items,
		.leaf_first = true,
		.comm = fg_buf_str(&reading->program),
		.has = FG_HAS_TIME,
		.time = metric == PEAK ? reading->peak_time : reading->time,
	};
	if (fg_emitter_writes(reading->text.emitter, sample.metric))
		for (; trace->depth; trace = &reading->traces.items[trace->parent])
			sites->items[sample.site_count++] = trace->site;
	return fg_emitter_add(reading->text.emitter, &sample);
}

/* The allocations since the last call. */
static struct fg_error *emit_touched(struct reading *reading)
{
	static const enum metric metrics[] = { ALLOCATIONS, ALLOCATED, TEMPORARIES };
	struct fg_error *err = NULL;
	for (size_t i = 0; !err && i < reading->touched.count; i++) {
		struct trace *trace = &reading->traces.items[reading->touched.items[i]];
		for (size_t j = 0; !err && j < FG_COUNT(metrics); j++)
			err = emit_sum(reading, trace, metrics[j]);
		for (size_t j = 0; j < FG_COUNT(metrics); j++)
			trace->sums[metrics[j]] = 0;
		trace->is_listed = false;
	}
	reading->touched.count = 0;
	return err;
}

static struct fg_error *set_time(struct reading *reading, struct fg_str fields)
{
	uint64_t milliseconds;
	if (!take_hex(&fields, &milliseconds) || milliseconds > FG_LATEST_TIME / FG_MILLISECOND)
		return damaged();
	struct fg_error *err =
		reading->text.emitter->wants.each_sample ? emit_touched(reading) : NULL;
	reading->time = (int64_t)milliseconds * FG_MILLISECOND;
	return err;
}

static struct fg_error *set_version(struct reading *reading, struct fg_str fields)
{
	uint64_t program;
	if (reading->version)
		return fg_error_new("a second profile starts here; give each in a file of its own");
	if (!take_hex(&fields, &program) || !take_hex(&fields, &reading->version) ||
	    !reading->version || reading->version > NEWEST_VERSION)
		return fg_error_new("only the versions 1 to %d of heaptrack's files are read",
				    NEWEST_VERSION);
	return NULL;
}

static struct fg_error *take_line(struct reading *reading, char letter, struct fg_str fields)
{
	switch (letter) {
	case '+':
	case '-':
		return replay(reading, letter == '+', fields);
	case 's':
		return add_string(reading, fields);
	case 'i':
		return add_address(reading, fields);
	case 't':
		return add_trace(reading, fields);
	case 'a':
		return add_kind(reading, fields);
	case 'c':
		return set_time(reading, fields);
	case 'v':
		return set_version(reading, fields);
	case 'X':
		return fg_emitter_command(reading->text.emitter, fields, &reading->program);
	case 'x':
	case 'm':
		return fg_error_new("this is a raw recording, with no names; pass it through "
				    "heaptrack_interpret where it was made");
	case 'R':
	case 'I':
	case 'S':
	case 'A':
		return NULL;
	default:
		return fg_error_new("heaptrack has no lines of this letter");
	}
}

static struct fg_error *start(struct reading *reading)
{
	static const char *const metrics[METRIC_COUNT][2] = {
		{ "alloc_objects", "count" },	  { "alloc_space", "bytes" },
		{ "peak_space", "bytes" },	  { "inuse_space", "bytes" },
		{ "temporary_objects", "count" },
	};
	uint32_t unknown;
	struct fg_error *err =
		fg_emitter_site(reading->text.emitter, &(struct fg_symbol){ 0 }, 1, &unknown);
	for (int i = 0; !err && i < METRIC_COUNT; i++)
		err = fg_emitter_metric(reading->text.emitter, fg_str(metrics[i][0]),
					fg_str(metrics[i][1]), &reading->metrics[i]);
	return err || (FG_EXTEND(&reading->strings, 1) && FG_EXTEND(&reading->traces, 1) &&
		       FG_PUSH(&reading->sites, unknown))
		       ? err
		       : fg_error_no_memory();
}

static struct fg_error *finish(struct reading *reading)
{
	struct fg_error *err = emit_touched(reading);
	for (size_t i = 0; !err && i < reading->traces.count; i++) {
		catch_up_with_peak(reading, &reading->traces.items[i]);
		err = emit_sum(reading, &reading->traces.items[i], PEAK);
		if (!err)
			err = emit_sum(reading, &reading->traces.items[i], UNFREED);
	}
	return err;
}

static struct fg_error *read_file(struct fg_source *source, struct fg_emitter *emitter)
{
	struct reading reading = { .text = fg_text_reader_of(source, emitter) };
	struct fg_error *err = start(&reading);
	bool has_ended = false;
	for (struct fg_str line; fg_text_reader_next(&reading.text, &line, &err);) {
		line = fg_str_trim(line);
		has_ended |= fg_str_starts(line, "# ips:");
		if (!line.len || *line.data == '#' || (reading.text.unended && !has_ended))
			continue;
		if (!reading.version && !fg_str_starts(line, "v ")) {
			reading.text.banner_lines++;
		} else if (line.len > 1 && line.data[1] != ' ') {
			err = fg_text_reader_skip(&reading.text, "not a line of heaptrack's");
		} else {
			reading.text.good_lines++;
			err = fg_text_reader_place(&reading.text, take_line(&reading, *line.data,
									    fg_str_from(line, 1)));
		}
	}
	if (!err && reading.version && !has_ended)
		err = fg_text_reader_skip(
			&reading.text,
			"the file is cut short, so what was freed later counts as in use");
	if (!err)
		err = fg_text_reader_place(&reading.text, finish(&reading));
	fg_buf_release(&reading.program);
	fg_arena_release(&reading.arena);
	free(reading.strings.items);
	free(reading.sites.items);
	free(reading.traces.items);
	free(reading.kinds.items);
	free(reading.symbols.items);
	free(reading.touched.items);
	return fg_text_reader_finish(&reading.text, err);
}

/* The command, the program or the system comes next. */
static bool is_version(struct fg_str line, struct fg_str after)
{
	uint64_t number;
	if (!fg_str_drop_prefix(&line, "v ") || !take_hex(&line, &number) ||
	    !take_hex(&line, &number) || line.len)
		return false;
	after = fg_probe_next_text(after);
	return fg_str_starts(after, "X ") || fg_str_starts(after, "x ") ||
	       fg_str_starts(after, "I ");
}

static bool probe(const struct fg_head *head)
{
	return fg_probe_has_line(head, is_version);
}

const struct fg_format fg_format_heaptrack = { "heaptrack", probe, read_file, &fg_heap_advice };
