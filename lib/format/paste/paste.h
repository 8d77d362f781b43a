/* Text that has been through a ticket, a mail or a log, and so has a margin before each line, or
 * empty lines after it. The probes tell whether taking those out leaves a profile, and the source
 * then does so, which spares the formats any code for it. */
#ifndef FG_FORMAT_PASTE_PASTE_H
#define FG_FORMAT_PASTE_PASTE_H

#include "format/format.h"

/* Tries `formats`, up to NULL or folded text. `known` is the one that takes the head as it is, or
 * NULL. Clean text must stay untouched, so a margin then needs a sign of its own: a format that
 * heeds indentation needs a probe that does. If `*undone` is set, the head is stale. */
struct fg_error *fg_paste_undo(struct fg_source *source, const struct fg_head *head,
			       const struct fg_format *const *formats,
			       const struct fg_format *known, bool *undone);

/* For folded text, whose first frames may be any text and so must stay. */
void fg_paste_warn_of_prefix(const struct fg_source *source, const struct fg_head *head);

#endif
