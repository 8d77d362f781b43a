/* DTrace's aggregations by stack(), ustack() or jstack(). */
#include "format/dtrace/parser.h"
#include "format/shared/located.h"
#include "format/shared/probe.h"
#include "format/shared/rust-names.h"
#include "format/shared/text-reader.h"

struct reading {
	struct fg_text_reader text;
	uint32_t metric;
	struct fg_buf name;
};

static struct fg_error *new_site(struct reading *reading, struct fg_str line, bool kernel,
				 uint32_t *site)
{
	struct fg_str name = fg_str_trim(line);
	struct fg_symbol symbol = { .kernel = kernel, .native = true, .shows_module = true };
	symbol.module = fg_dtrace_take_module(&name);
	uint64_t offset;
	fg_offset_take(&name, &offset);
	symbol.named_by_address = fg_str_starts(name, "0x");
	/* Only a runtime's stack helper names code that is in no module. */
	symbol.jit = symbol.from_jit_map = !symbol.module.len && !symbol.named_by_address;
	symbol.function = fg_rust_tidy(name, &reading->name);
	return reading->name.failed ? fg_error_no_memory()
				    : fg_emitter_site(reading->text.emitter, &symbol, 1, site);
}

static struct fg_error *resolve(struct reading *reading, struct fg_dtrace_parser *parser,
				size_t start, size_t end)
{
	struct fg_ids *sites = &reading->text.sites;
	if (!FG_RESERVE(sites, end - start))
		return fg_error_no_memory();
	sites->count = end - start;
	for (size_t i = start; i < end; i++) {
		uint32_t id = parser->frames.items[i] / 2, kernel = parser->frames.items[i] % 2;
		uint32_t *site_plus_one = &parser->facts.items[id].sites_plus_one[kernel];
		if (!*site_plus_one) {
			uint32_t site;
			struct fg_error *err =
				new_site(reading, parser->lines.items[id], kernel, &site);
			if (err)
				return err;
			*site_plus_one = site + 1;
		}
		sites->items[i - start] = *site_plus_one - 1;
	}
	return NULL;
}

/* Keys stand in columns, and a string may hold single blanks. */
static struct fg_error *take_keys(struct fg_text_reader *text, struct fg_str keys,
				  struct fg_sample *sample)
{
	struct fg_error *err = NULL;
	while (!err && (keys = fg_str_trim(keys)).len) {
		const char *gap = fg_str_search(keys, "  ");
		struct fg_str key = gap ? fg_span(keys.data, gap) : keys;
		keys = fg_str_from(keys, key.len);
		err = fg_text_reader_key(text, key, sample);
	}
	return err;
}

static struct fg_error *emit(struct reading *reading, const struct fg_dtrace_record *record)
{
	struct fg_text_reader *text = &reading->text;
	struct fg_sample sample = {
		.metric = reading->metric,
		.weight = record->weight,
		.leaf_first = true,
	};
	text->good_lines += text->sites.count + 1;
	size_t frame_count = text->sites.count;
	struct fg_error *err = take_keys(text, record->keys[0], &sample);
	if (!err)
		err = take_keys(text, record->keys[1], &sample);
	fg_ids_reverse(&text->sites, frame_count, text->sites.count);
	return err ? err : fg_text_reader_emit_sum(text, sample);
}

static struct fg_error *commit(void *context, void *local, const struct fg_block *block)
{
	struct reading *reading = context;
	struct fg_dtrace_parser *parser = local;
	struct fg_error *err = NULL;
	for (size_t i = 0, start = 0; !err && i < parser->records.count; i++) {
		const struct fg_dtrace_record *record = &parser->records.items[i];
		reading->text.line = block->first_line + record->line;
		reading->text.unended =
			record->line + 1 == block->line_count && !fg_str_ends(block->text, "\n");
		if (!record->fault) {
			err = resolve(reading, parser, start, record->frames_end);
			err = err ? err : emit(reading, record);
			start = record->frames_end;
		} else if (reading->text.good_lines || !record->is_banner) {
			err = fg_text_reader_skip(&reading->text, record->fault);
		} else {
			reading->text.banner_lines++;
		}
	}
	return !err && block->idle ? fg_emitter_idle(reading->text.emitter) : err;
}

static size_t cut(const void *context, struct fg_str text)
{
	(void)context;
	return fg_dtrace_whole_records(text);
}

static struct fg_error *parse(const void *context, void *local, struct fg_block *block)
{
	(void)context;
	return fg_dtrace_parse(local, block);
}

static void release(void *local)
{
	fg_dtrace_parser_release(local);
}

static struct fg_error *read_file(struct fg_source *source, struct fg_emitter *emitter)
{
	struct reading reading = { .text = fg_text_reader_of(source, emitter) };
	struct fg_block_parser parser = {
		&reading, sizeof(struct fg_dtrace_parser), cut, parse, commit, release, false,
	};
	struct fg_error *err = fg_emitter_counts(emitter, &reading.metric);
	if (!err)
		err = fg_blocks_read(source, &parser, emitter->wants.threads);
	fg_buf_release(&reading.name);
	return fg_text_reader_finish(&reading.text, err);
}

/* Indentation tells keys from frames, so more than DTrace's own must be taken off first. */
static bool is_dtrace_line(struct fg_str line, struct fg_str after)
{
	struct fg_str text = fg_str_trim(line);
	size_t indent = line.len - text.len;
	if (indent > (line.data[0] == '\t' ? 1 : FG_DTRACE_FRAME_INDENT))
		return false;
	if (fg_str_starts(text, "CPU ") && fg_str_ends(text, " FUNCTION:NAME"))
		return !indent;
	if (!fg_dtrace_names_code(text) || fg_probe_ends_in_number(text))
		return false;
	/* A stack's last frame and its count, perhaps after more keys. */
	struct fg_str count = fg_probe_next_text(after);
	uint64_t number;
	return fg_str_to_u64(count, 10, &number) ||
	       (fg_is_blank(line.data[0]) && fg_str_search(count, "   ") &&
		fg_str_to_u64(fg_str_last_word(count), 10, &number));
}

static bool probe(const struct fg_head *head)
{
	return fg_probe_has_line(head, is_dtrace_line);
}

const struct fg_format fg_format_dtrace = { "dtrace", probe, read_file, NULL };
