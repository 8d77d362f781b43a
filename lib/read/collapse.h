/* Any profiles to stacks: fg-collapse without its command line. */
#ifndef FG_READ_COLLAPSE_H
#define FG_READ_COLLAPSE_H

#include "read/pass.h"

/* An input that is open, and its format. */
struct fg_profile_file {
	struct fg_source *source;
	const struct fg_format *format; /* NULL if it is of none */
	struct fg_buf inner_path;
};

/* "-" is stdin. With a NULL `format`, the content tells. Close it after an error too. */
struct fg_error *fg_profile_file_open(struct fg_profile_file *file, const char *path,
				      const struct fg_format *format, bool live,
				      const struct fg_log *log);
void fg_profile_file_close(struct fg_profile_file *file);

/* `opts` and `names` must outlive it. Release it after an error too. */
struct fg_error *fg_collapse_init(struct fg_collapse *collapse, const struct fg_collapse_opts *opts,
				  struct fg_intern *names, struct fg_consumer consumer);
void fg_collapse_release(struct fg_collapse *collapse);

/* Reads a file, and sets `labels` on each of its lines. After an error with `*skippable` set, one
 * can go on as if the file had not been given, but for any lines that were streamed. */
struct fg_error *fg_collapse_file(struct fg_collapse *collapse, const struct fg_profile_file *file,
				  struct fg_str labels, bool *skippable);

/* The same, from opening to closing. */
struct fg_error *fg_collapse_path(struct fg_collapse *collapse, const char *path,
				  struct fg_str labels, bool *skippable);

/* Gives the consumer the merged lines. `sink` is the one that it writes to, or NULL. */
struct fg_error *fg_collapse_finish(struct fg_collapse *collapse, struct fg_sink *sink);

#endif
