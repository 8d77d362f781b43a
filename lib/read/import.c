#include "read/import.h"

#include <errno.h>
#include <unistd.h>

#include "format/table.h"
#include "io/sniff.h"
#include "read/summary.h"

struct fg_error *fg_import_new(const struct fg_import_opts *opts, struct fg_intern *names,
			       struct fg_sink *sink, struct fg_emitter **emitter)
{
	*emitter = malloc(sizeof(**emitter));
	if (!*emitter)
		return fg_error_no_memory();
	**emitter = (struct fg_emitter){
		.opts = opts,
		.streams = fg_import_streams(opts),
		.names = names,
		.sites = { .names = names, .opts = &opts->naming },
		.result = { .names = names },
		.writer = { .sink = sink, .names = names },
	};
	return fg_labeller_init(&(*emitter)->labeller, opts);
}

void fg_import_free(struct fg_emitter *emitter)
{
	if (!emitter)
		return;
	fg_sites_release(&emitter->sites);
	fg_labeller_release(&emitter->labeller);
	fg_profile_release(&emitter->result);
	fg_writer_release(&emitter->writer);
	fg_buf_release(&emitter->metric_written);
	fg_buf_release(&emitter->metric_file);
	free(emitter->frames.items);
	fg_buf_release(&emitter->labels);
	fg_buf_release(&emitter->text);
	free(emitter);
}

static void release_file(struct fg_import_file *file)
{
	fg_metrics_release(&file->metrics);
	fg_buf_release(&file->last_labels.text);
	fg_profile_release(&file->profile);
	fg_held_lines_release(&file->held);
	free(file->tally.unresolved.items);
	for (int cause = 0; cause < FG_TRUNCATION_COUNT; cause++)
		free(file->tally.truncated[cause].items);
	fg_intern_release(&file->explained);
	fg_buf_release(&file->explanations);
	for (int fact = 0; fact < FG_FACT_COUNT; fact++)
		fg_buf_release(&file->facts[fact]);
}

static struct fg_error *read_file(struct fg_emitter *emitter, struct fg_source *source)
{
	struct fg_import_file *file = &emitter->file;
	file->name = fg_source_name(source);
	file->format = emitter->opts->format;
	struct fg_error *err =
		file->format ? NULL : fg_sniff(source, emitter->streams, &file->format);
	if (err)
		return err;
	fg_importer *read = file->format ? fg_importer_for(file->format) : NULL;
	if (!read)
		return fg_error_new("%s: not a profile in any known format; if it is, name the "
				    "format with --format",
				    file->name);
	return emitter->folded_only && read != fg_import_folded ? fg_error_stop()
								: read(source, emitter);
}

static struct fg_error *list_file(struct fg_emitter *emitter)
{
	struct fg_sink *sink = emitter->writer.sink;
	fg_buf_puts(&sink->buf, emitter->files_listed++ ? "\n" : "");
	fg_summary_list(&emitter->file, &sink->buf);
	return fg_sink_drain(sink);
}

static struct fg_error *merge_file(struct fg_emitter *emitter)
{
	struct fg_error *err = fg_emitter_check_metric(emitter);
	if (!err)
		err = fg_streaming_finish(emitter);
	if (!err)
		err = fg_profile_absorb(&emitter->result, &emitter->file.profile);
	return err ? fg_error_at(err, "%s", emitter->file.name) : NULL;
}

/* perf record --threads and --kcore write a folder, whose file "data" leads to the rest. */
static struct fg_error *open_source(const char *path, struct fg_buf *inner,
				    const struct fg_log *log, struct fg_source **source)
{
	fg_buf_printf(inner, "%s%sdata", path, fg_str_ends(fg_str(path), "/") ? "" : "/");
	bool is_folder = *path && strcmp(path, "-") != 0 && access(fg_buf_cstr(inner), F_OK) == 0;
	return inner->failed ? fg_error_no_memory()
			     : fg_source_open(is_folder ? inner->data : path, log, source);
}

struct fg_error *fg_import_file(struct fg_emitter *emitter, const char *path, struct fg_str labels,
				bool *skippable)
{
	const struct fg_import_opts *opts = emitter->opts;
	emitter->file = (struct fg_import_file){
		.labels = labels,
		.chosen = FG_NONE,
		.profile = { .names = emitter->names },
	};
	struct fg_source *source = NULL;
	struct fg_buf inner_path = { 0 };
	struct fg_error *err = open_source(path, &inner_path, opts->log, &source);
	if (!err)
		err = read_file(emitter, source);
	if (!err && !opts->list)
		err = fg_summary_warn(emitter);
	*skippable = err && !fg_error_is_shortage(err) && !emitter->writer.sink->failed;
	if (!err)
		err = opts->list ? list_file(emitter) : merge_file(emitter);
	if (!err && emitter->file.streamed)
		err = fg_emitter_idle(emitter);
	release_file(&emitter->file);
	fg_source_close(source);
	fg_buf_release(&inner_path);
	return err;
}

static struct fg_error *write_line(void *emitter, const struct fg_stack *stack)
{
	return fg_emitter_write(emitter, stack);
}

struct fg_error *fg_import_finish(struct fg_emitter *emitter, bool *wrote)
{
	if (emitter->samples_labelled)
		fg_labeller_report(&emitter->labeller);
	if (emitter->opts->naming.proguard && !emitter->opts->list)
		fg_java_report(&emitter->sites.java, emitter->opts->log);
	struct fg_consumer writer = { write_line, NULL, emitter };
	struct fg_error *err =
		fg_profile_each_sorted(&emitter->result, &writer, emitter->writer.sink);
	*wrote = emitter->lines_written || emitter->files_listed;
	return err;
}
