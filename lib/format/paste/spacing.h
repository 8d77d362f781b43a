/* Empty lines that a paste has put after every line. */
#ifndef FG_FORMAT_PASTE_SPACING_H
#define FG_FORMAT_PASTE_SPACING_H

#include "format/format.h"

/* How many follow each line of the head; 0 if its empty lines are its own. */
size_t fg_spacing_find(const struct fg_head *head);

#endif
