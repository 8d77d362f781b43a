#include "read/collapse.h"

#include <unistd.h>

#include "format/detect.h"
#include "format/foreign.h"
#include "read/code/reader.h"
#include "read/summary.h"

struct fg_error *fg_profile_file_open(struct fg_profile_file *file, const char *path,
				      const struct fg_format *format, bool live,
				      const struct fg_log *log)
{
	*file = (struct fg_profile_file){ .format = format };
	/* perf record --threads and --kcore write a folder, whose file "data" leads to the rest. */
	struct fg_buf *inner = &file->inner_path;
	fg_buf_printf(inner, "%s%sdata", path, fg_str_ends(fg_str(path), "/") ? "" : "/");
	if (*path && strcmp(path, "-") != 0 && access(fg_buf_cstr(inner), F_OK) == 0)
		path = inner->data;
	struct fg_error *err =
		inner->failed ? fg_error_no_memory() : fg_source_open(path, log, &file->source);
	if (!err)
		err = format ? fg_detect_as(file->source, live, format)
			     : fg_detect(file->source, live, &file->format);
	return err ? fg_foreign_explain_folder(err, path) : NULL;
}

void fg_profile_file_close(struct fg_profile_file *file)
{
	fg_source_close(file->source);
	fg_buf_release(&file->inner_path);
}

struct fg_error *fg_collapse_init(struct fg_collapse *collapse, const struct fg_collapse_opts *opts,
				  struct fg_intern *names, struct fg_consumer consumer)
{
	*collapse = (struct fg_collapse){
		.opts = opts,
		.sites = { .names = names, .opts = opts },
		.delivery = { opts, consumer, fg_collapse_streams(opts), .merged.names = names,
			      .pending.names = names },
	};
	return fg_labeller_init(&collapse->labeller, opts);
}

void fg_collapse_release(struct fg_collapse *collapse)
{
	fg_sites_release(&collapse->sites);
	fg_labeller_release(&collapse->labeller);
	fg_delivery_release(&collapse->delivery);
}

static struct fg_error *conclude(struct fg_pass *pass, const struct fg_format *format)
{
	struct fg_collapse *collapse = pass->collapse;
	struct fg_sink *list = collapse->opts->list;
	if (list) {
		fg_buf_puts(&list->buf, collapse->files_listed++ ? "\n" : "");
		fg_summary_list(pass, format->name, &list->buf);
		return fg_sink_drain(list);
	}
	struct fg_error *err = fg_delivery_commit(&collapse->delivery, &pass->file);
	return err ? fg_error_at(err, "%s", pass->file.name)
		   : fg_delivery_idle(&collapse->delivery);
}

struct fg_error *fg_collapse_file(struct fg_collapse *collapse, const struct fg_profile_file *file,
				  struct fg_str labels, bool *skippable)
{
	const char *name = fg_source_name(file->source);
	*skippable = true;
	if (!file->format)
		return fg_detect_failure(name);
	struct fg_pass pass;
	fg_pass_start(&pass, collapse, file->format, name, labels);
	struct fg_error *err = file->format->read(file->source, &pass.emitter);
	if (pass.emitter.notes.binaries)
		err = fg_code_keep(collapse->opts->input->wants.code, pass.emitter.notes.binaries);
	if (!err && !collapse->opts->list)
		err = fg_summary_warn(&pass);
	*skippable = err && !fg_error_is_shortage(err) && !collapse->delivery.consumer_failed;
	if (!err)
		err = conclude(&pass, file->format);
	fg_pass_release(&pass);
	return err;
}

struct fg_error *fg_collapse_path(struct fg_collapse *collapse, const char *path,
				  struct fg_str labels, bool *skippable)
{
	const struct fg_collapse_opts *opts = collapse->opts;
	struct fg_profile_file file;
	bool live = collapse->delivery.streams || opts->symbols.live;
	struct fg_error *err = fg_profile_file_open(&file, path, opts->format, live, opts->log);
	*skippable = !fg_error_is_shortage(err);
	if (!err)
		err = fg_collapse_file(collapse, &file, labels, skippable);
	fg_profile_file_close(&file);
	return err;
}

struct fg_error *fg_collapse_finish(struct fg_collapse *collapse, struct fg_sink *sink)
{
	const struct fg_collapse_opts *opts = collapse->opts;
	if (!opts->input)
		fg_labeller_report(&collapse->labeller);
	if (opts->naming.proguard && !opts->list)
		fg_java_report(&collapse->sites.java, opts->log);
	return fg_delivery_flush(&collapse->delivery, sink);
}
