/* Fitting a frame's name into little room. */
#ifndef FG_RENDER_LABEL_H
#define FG_RENDER_LABEL_H

#include "base/memory.h"

/* The width of a character, where an average one is 1. */
typedef double fg_measure(uint32_t character);

fg_measure fg_measure_fixed;	    /* 2 for East Asian characters and emoji, 0 for accents */
fg_measure fg_measure_proportional; /* the same, with ASCII roughly as in Verdana */

double fg_label_width(struct fg_str text, fg_measure *measure);

/* A frame without its mark. */
struct fg_str fg_label_name(struct fg_str frame);

/* The length of `name` up to the end of its function's own name, which tells most about it: what
 * follows is a source position, parameters or template arguments. */
size_t fg_label_useful_end(struct fg_str name);

/* Takes off `rest` as many words as fit in `room`, with the blanks after them. A word that fits no
 * line is broken. */
struct fg_str fg_label_take_line(struct fg_str *rest, double room, fg_measure *measure);

/* Appends what fits of `name` in `room`, with "…" where it is cut, or nothing if that would be too
 * little to read. It loses what follows its useful end, then its qualifiers from the left, and then
 * the end of its last word. web/shared/shorten.js does the same in a browser. */
void fg_label_fit(struct fg_buf *buf, struct fg_str name, double room, fg_measure *measure);

#endif
