/* Any profiles to folded text: fg-collapse without its command line. */
#ifndef FG_READ_IMPORT_H
#define FG_READ_IMPORT_H

#include "io/sink.h"
#include "read/options.h"

struct fg_emitter;

/* The three must outlive the import. */
struct fg_error *fg_import_new(const struct fg_import_opts *opts, struct fg_intern *names,
			       struct fg_sink *sink, struct fg_emitter **emitter);
void fg_import_free(struct fg_emitter *emitter);

/* Reads a file ("-" is stdin) and sets `labels` on each of its lines. After an error with
 * `*skippable` set, the import can go on as if the file had not been given, but for any lines that
 * were streamed. */
struct fg_error *fg_import_file(struct fg_emitter *emitter, const char *path, struct fg_str labels,
				bool *skippable);

struct fg_import_files {
	char *const *paths;
	size_t count;
	/* Makes the labels for a file's lines. Called by one thread at a time. */
	struct fg_error *(*label)(const char *path, struct fg_buf *labels);
	bool keep_going; /* a skippable error is only a warning */
};

/* As fg_import_file for each in turn, but small folded files are read side by side. */
struct fg_error *fg_import_files(struct fg_emitter *emitter, const struct fg_import_files *files);

/* Writes the merged lines, and says whether the import wrote anything. */
struct fg_error *fg_import_finish(struct fg_emitter *emitter, bool *wrote);

/* The names that `format` takes, joined by '|'. */
void fg_import_format_names(struct fg_buf *names);

#endif
