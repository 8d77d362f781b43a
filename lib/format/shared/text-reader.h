/* What the importers of line-by-line text share: the place in the file, what was skipped, and the
 * stack being put together. */
#ifndef FG_FORMAT_SHARED_TEXT_READER_H
#define FG_FORMAT_SHARED_TEXT_READER_H

#include "format/format.h"

#define FG_CUT_SHORT "the text is cut short within this line"

struct fg_text_reader {
	struct fg_source *source;
	struct fg_emitter *emitter;
	struct fg_skips skips;
	uint64_t line; /* the one that messages name */
	bool unended;  /* it is the last and has no newline, so it may be cut short */
	uint64_t good_lines;
	uint64_t banner_lines; /* passed over in silence */
	struct fg_ids sites;
	struct fg_buf plain;
	fg_weight heaviest; /* of the sums so far, if they rise; else FG_WEIGHT_LIMIT */
};

struct fg_text_reader fg_text_reader_of(struct fg_source *source, struct fg_emitter *emitter);

/* As fg_source_line, but false at once if `*err` is set, and flushes output before it waits. The
 * line comes without a terminal's colours, and with blanks for a web page's no-break spaces. */
bool fg_text_reader_next(struct fg_text_reader *reader, struct fg_str *line, struct fg_error **err);

static inline struct fg_error *fg_text_reader_skip(struct fg_text_reader *reader, const char *cause)
{
	return fg_skips_add(&reader->skips, reader->line, cause);
}

/* For an unended line that lacks its usual ending. Editors drop the last newline of whole text too,
 * so that alone is no sign. */
static inline struct fg_error *fg_text_reader_cut(struct fg_text_reader *reader)
{
	return fg_text_reader_skip(reader, FG_CUT_SHORT);
}

/* Puts the file and line before `err`, which may be NULL, if a line has been read. */
struct fg_error *fg_text_reader_place(const struct fg_text_reader *reader, struct fg_error *err);

/* Appends a frame to `sites`. */
struct fg_error *fg_text_reader_push(struct fg_text_reader *reader, const struct fg_symbol *symbol);

/* Emits `sites` with the rest of `sample`, and leaves them there. */
struct fg_error *fg_text_reader_emit(struct fg_text_reader *reader, struct fg_sample sample);

/* The same for a tracer, which sorts its sums: one that is unended and too small has lost digits.
 */
struct fg_error *fg_text_reader_emit_sum(struct fg_text_reader *reader, struct fg_sample sample);

/* Releases the reader. Returns `err`, or else sums up what was skipped. Text that is
 * all banner is an error. */
struct fg_error *fg_text_reader_finish(struct fg_text_reader *reader, struct fg_error *err);

/* The metric of a format that only counts. */
static inline struct fg_error *fg_emitter_counts(struct fg_emitter *emitter, uint32_t *metric)
{
	return fg_emitter_metric(emitter, fg_str("samples"), fg_str(""), metric);
}

/* Takes the next key of a tracer's map for `sample`. Nothing says what a key means, so the first
 * that is no number is held to be the command's name, and the others are pushed as frames. */
struct fg_error *fg_text_reader_key(struct fg_text_reader *reader, struct fg_str key,
				    struct fg_sample *sample);

/* Sets the symbol's position from "FILE:LINE[:COLUMN]"; false for other text. */
bool fg_position_parse(struct fg_str text, struct fg_symbol *symbol);

/* The decimal or 0x number that follows the first `key` in `text`. */
bool fg_id_after(struct fg_str text, const char *key, int64_t *id);

void fg_ids_reverse(struct fg_ids *ids, size_t start, size_t end);

/* Moves the ids from `middle` on in front of those from `start` to there. */
void fg_ids_rotate(struct fg_ids *ids, size_t start, size_t middle);

#endif
