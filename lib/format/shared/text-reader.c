#include "format/shared/text-reader.h"

#include <inttypes.h>

#define NO_BREAK_SPACE "\u00a0"

struct fg_text_reader fg_text_reader_of(struct fg_source *source, struct fg_emitter *emitter)
{
	return (struct fg_text_reader){
		.source = source,
		.emitter = emitter,
		.skips = { emitter->log, fg_source_name(source), 0 },
	};
}

/* Such as ESC [ 1 ; 33 m, and the ESC [ K that grep adds. */
static bool drop_escape(struct fg_str *rest)
{
	if (!fg_str_drop_prefix(rest, "\033["))
		return false;
	size_t len = 0;
	while (len < rest->len && rest->data[len] >= '0' && rest->data[len] <= '?')
		len++;
	*rest = fg_str_from(*rest, FG_MIN(len + 1, rest->len));
	return true;
}

static struct fg_error *make_plain(struct fg_buf *plain, struct fg_str *line)
{
	if (!fg_str_find(*line, '\033') && !fg_str_find(*line, NO_BREAK_SPACE[0]))
		return NULL;
	plain->len = 0;
	for (struct fg_str rest = *line; rest.len;) {
		if (fg_str_drop_prefix(&rest, NO_BREAK_SPACE)) {
			fg_buf_putc(plain, ' ');
		} else if (!drop_escape(&rest)) {
			fg_buf_putc(plain, rest.data[0]);
			rest = fg_str_from(rest, 1);
		}
	}
	*line = fg_str_trim_line(fg_buf_str(plain));
	return fg_buf_error(plain);
}

bool fg_text_reader_next(struct fg_text_reader *reader, struct fg_str *line, struct fg_error **err)
{
	if (!*err && !fg_source_buffered(reader->source) && !fg_source_wait(reader->source, 0))
		*err = fg_emitter_idle(reader->emitter);
	if (*err || !fg_source_line(reader->source, line, err))
		return false;
	reader->line = fg_source_line_number(reader->source);
	struct fg_str rest;
	*err = fg_source_peek(reader->source, 0, &rest);
	reader->unended = !*err && !rest.len && !fg_str_find(fg_span(line->data, rest.data), '\n');
	if (!*err)
		*err = make_plain(&reader->plain, line);
	return !*err;
}

struct fg_error *fg_text_reader_place(const struct fg_text_reader *reader, struct fg_error *err)
{
	if (!err || !reader->line)
		return err;
	return fg_error_at(err, "%s:%" PRIu64, reader->skips.file, reader->line);
}

struct fg_error *fg_text_reader_push(struct fg_text_reader *reader, const struct fg_symbol *symbol)
{
	uint32_t site = 0;
	struct fg_error *err = reader->sites.count < FG_MAX_DEPTH
				       ? fg_emitter_site(reader->emitter, symbol, 1, &site)
				       : fg_stack_too_deep();
	if (!err && !FG_PUSH(&reader->sites, site))
		err = fg_error_no_memory();
	reader->good_lines++;
	return fg_text_reader_place(reader, err);
}

struct fg_error *fg_text_reader_emit(struct fg_text_reader *reader, struct fg_sample sample)
{
	sample.sites = reader->sites.items;
	sample.site_count = reader->sites.count;
	return fg_text_reader_place(reader, fg_emitter_add(reader->emitter, &sample));
}

struct fg_error *fg_text_reader_emit_sum(struct fg_text_reader *reader, struct fg_sample sample)
{
	bool rises = sample.weight >= reader->heaviest;
	if (!rises && reader->unended && reader->heaviest != FG_WEIGHT_LIMIT)
		return fg_text_reader_cut(reader);
	reader->heaviest = rises ? sample.weight : FG_WEIGHT_LIMIT;
	return fg_text_reader_emit(reader, sample);
}

struct fg_error *fg_text_reader_finish(struct fg_text_reader *reader, struct fg_error *err)
{
	free(reader->sites.items);
	fg_buf_release(&reader->plain);
	if (!err && reader->banner_lines && !reader->good_lines && !reader->skips.count)
		return fg_error_new("%s: no stack in this text", reader->skips.file);
	return err ? err : fg_skips_finish(&reader->skips, reader->good_lines);
}

struct fg_error *fg_text_reader_key(struct fg_text_reader *reader, struct fg_str key,
				    struct fg_sample *sample)
{
	if (sample->comm.len || fg_weight_is_number(key))
		return fg_text_reader_push(reader, &(struct fg_symbol){ .function = key });
	sample->comm = key;
	sample->comm_is_root = true;
	return NULL;
}

static bool drop_number(struct fg_str *text, uint64_t *number)
{
	const char *colon = fg_str_find_last(*text, ':');
	if (!colon || !fg_str_to_u64(fg_span(colon + 1, fg_str_end(*text)), 10, number))
		return false;
	*text = fg_span(text->data, colon);
	return true;
}

bool fg_position_parse(struct fg_str text, struct fg_symbol *symbol)
{
	uint64_t last, before;
	if (!drop_number(&text, &last))
		return false;
	bool has_column = drop_number(&text, &before);
	symbol->file = text;
	symbol->line = has_column ? before : last;
	symbol->column = has_column ? last : 0;
	return true;
}

bool fg_id_after(struct fg_str text, const char *key, int64_t *id)
{
	const char *found = fg_str_search(text, key);
	if (!found)
		return false;
	text = fg_span(found + strlen(key), fg_str_end(text));
	bool hex = fg_str_drop_prefix(&text, "0x");
	size_t len = 0;
	while (len < text.len && (hex ? fg_is_hex(text.data[len]) : fg_is_digit(text.data[len])))
		len++;
	uint64_t number;
	if (!fg_str_to_u64((struct fg_str){ text.data, len }, hex ? 16 : 10, &number) ||
	    number > INT64_MAX)
		return false;
	*id = (int64_t)number;
	return true;
}

void fg_ids_reverse(struct fg_ids *ids, size_t start, size_t end)
{
	for (; start + 1 < end; start++, end--) {
		uint32_t first = ids->items[start];
		ids->items[start] = ids->items[end - 1];
		ids->items[end - 1] = first;
	}
}

void fg_ids_rotate(struct fg_ids *ids, size_t start, size_t middle)
{
	fg_ids_reverse(ids, start, middle);
	fg_ids_reverse(ids, middle, ids->count);
	fg_ids_reverse(ids, start, ids->count);
}
