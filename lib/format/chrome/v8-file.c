#include "format/chrome/v8-file.h"

enum {
	SAMPLE_BATCH = 1024,
};

static struct fg_error *on_value(void *context, const struct fg_json_value *value)
{
	struct fg_v8_piece *piece = context;
	struct fg_error *err = fg_v8_value(piece, value);
	/* Only their times, which come later, are a reason to keep the samples. */
	if (!err && piece->samples.count == SAMPLE_BATCH && !piece->backlog->keeps_each)
		err = fg_v8_commit_samples(piece, 0, 0, &piece->start);
	return err;
}

static struct fg_error *on_end(void *piece, int tag)
{
	/* Before the samples mention them, so that the tree keeps them in the file's order. */
	return tag == FG_V8_NODES ? fg_v8_commit_nodes(piece, 0) : fg_v8_end(piece, tag);
}

struct series {
	uint32_t metric;
	bool counts_samples;
};

static void describe(void *context, uint32_t origin, struct fg_sample *sample)
{
	(void)origin;
	const struct series *series = context;
	sample->metric = series->metric;
	sample->count = series->counts_samples ? sample->count : 0;
}

struct fg_error *fg_v8_read_file(const struct fg_v8_file *file, struct fg_source *source,
				 struct fg_emitter *emitter)
{
	struct fg_json_grammar grammar = { .top = FG_JSON_EACH(FG_JSON_OBJECT, 0, file->rules),
					   .value = on_value,
					   .end = on_end };
	struct fg_backlog backlog = fg_backlog_for(source, emitter);
	struct fg_v8_piece piece = { .backlog = &backlog };
	struct series series = { .counts_samples = !file->unit };
	struct fg_error *err = fg_json_read(source, &grammar, &piece);
	if (!err && !piece.has_nodes)
		err = fg_error_new("%s: this JSON is no %s", fg_source_name(source), file->lack);
	if (!err)
		err = fg_v8_commit_whole(&piece, 0, 0, &piece.start);
	if (!err)
		err = fg_v8_ticks_share(&piece.ticks, &backlog);
	fg_v8_release(&piece);
	if (!err)
		err = fg_emitter_metric(emitter, fg_str(file->metric), fg_str(file->unit),
					&series.metric);
	if (!err)
		err = fg_backlog_emit(&backlog, describe, &series);
	fg_backlog_release(&backlog);
	return err;
}
