/* What is said of a file once it has been read. */
#ifndef FG_READ_SUMMARY_H
#define FG_READ_SUMMARY_H

#include "read/pass.h"

/* An error if the flags asked for what the file lacks; else a warning for each thing that was left
 * out or not resolved. A healthy profile gets none. */
struct fg_error *fg_summary_warn(const struct fg_pass *pass);

/* The text of --list. */
void fg_summary_list(const struct fg_pass *pass, const char *format, struct fg_buf *out);

#endif
