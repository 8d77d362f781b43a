/* From an input's first bytes to its format. */
#ifndef FG_FORMAT_DETECT_H
#define FG_FORMAT_DETECT_H

#include "format/format.h"

/* Sets `*format`, to NULL if no probe agrees, and consumes nothing. An input with nothing but
 * comments is folded text. For a `live` pipe that falls silent, it judges by what has come. A known
 * kind of file that no format reads is an error that names it. Pasted text is from then on read
 * as it was before the paste (see paste/paste.h). */
struct fg_error *fg_detect(struct fg_source *source, bool live, const struct fg_format **format);

/* For a format that the user named: only undoes a paste. */
struct fg_error *fg_detect_as(struct fg_source *source, bool live, const struct fg_format *format);

FG_FAILS struct fg_error *fg_detect_failure(const char *name);

/* Lends what fg_detect judges by. */
struct fg_error *fg_detect_head(struct fg_source *source, bool live, struct fg_head *head);

#endif
