#include "format/chrome/v8.h"
#include "format/shared/probe.h"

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

static void describe(void *metric, uint32_t origin, struct fg_sample *sample)
{
	(void)origin;
	sample->metric = *(uint32_t *)metric;
}

static struct fg_error *read_file(struct fg_source *source, struct fg_emitter *emitter)
{
	static const struct fg_json_rule top[] = {
		{ NULL, FG_JSON_OBJECT, 0, fg_v8_profile_rules },
		{ 0 },
	};
	static const struct fg_json_grammar grammar = { .top = top,
							.value = on_value,
							.end = on_end };
	struct fg_backlog backlog = fg_backlog_for(source, emitter);
	struct fg_v8_piece piece = { .backlog = &backlog };
	uint32_t metric;
	struct fg_error *err = fg_json_read(source, &grammar, &piece);
	if (!err && !piece.has_nodes)
		err = fg_error_new(
			"%s: this JSON is no cpuprofile: it has no 'nodes' and no 'head'",
			fg_source_name(source));
	if (!err)
		err = fg_v8_commit_whole(&piece, 0, 0, &piece.start);
	if (!err)
		err = fg_v8_ticks_share(&piece.ticks, &backlog);
	fg_v8_release(&piece);
	if (!err)
		err = fg_emitter_metric(emitter, fg_str(FG_V8_METRIC), fg_str(""), &metric);
	if (!err)
		err = fg_backlog_emit(&backlog, describe, &metric);
	fg_backlog_release(&backlog);
	return err;
}

static bool probe(const struct fg_head *head)
{
	static const struct fg_json_sign signs[] = {
		{ "nodes", "[{" },
		{ "head", "{" },
		{ "samples", "[0" },
		{ "timeDeltas", "[" },
		{ "timestamps", "[" },
		{ "profile", "{\"nodes\"" },
		{ 0 },
	};
	return fg_probe_json_has(head, signs);
}

const struct fg_format fg_format_cpuprofile = { "cpuprofile", probe, read_file, NULL };
