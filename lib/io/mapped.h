/* A whole input in memory without a copy, for formats that are large and read out of order. If
 * the file shrinks meanwhile, the missing bytes read as zeros instead of raising SIGBUS, so call
 * fg_mapped_check before trusting a result. SIGBUS is handled for as long as any file is mapped. */
#ifndef FG_IO_MAPPED_H
#define FG_IO_MAPPED_H

#include "io/source.h"

struct fg_mapped;

/* Nothing of `source` has been consumed, and it must outlive the mapping. What is not a plain file
 * is first copied to a nameless one in $TMPDIR; if it is compressed, up to FG_MAX_DOCUMENT. */
struct fg_error *fg_mapped_open(struct fg_source *source, struct fg_mapped **mapped);

/* Maps all of the regular file `fd`, which may then be closed, for a library that reads it in
 * place. The bytes may be written to, but the file does not see that. `path` is copied. */
struct fg_error *fg_mapped_borrow(int fd, const char *path, struct fg_mapped **mapped);

void fg_mapped_close(struct fg_mapped *mapped);

/* The mapping whose bytes begin at `start`, or NULL. */
struct fg_mapped *fg_mapped_at(const char *start);

const char *fg_mapped_name(const struct fg_mapped *mapped);
struct fg_str fg_mapped_bytes(const struct fg_mapped *mapped);

/* fg_os_written of a borrowed file; else 0. */
int64_t fg_mapped_written(const struct fg_mapped *mapped);

/* An error if any byte was not the file's, or a borrowed file was written to. */
struct fg_error *fg_mapped_check(const struct fg_mapped *mapped);

#endif
