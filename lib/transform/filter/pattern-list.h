/* Patterns a line each, as grep takes them from -e and -f. An empty line matches every frame. */
#ifndef FG_TRANSFORM_FILTER_PATTERN_LIST_H
#define FG_TRANSFORM_FILTER_PATTERN_LIST_H

#include "transform/matcher.h"

struct fg_error *fg_matcher_add_lines(struct fg_matcher *matcher, struct fg_str lines);

/* "-" is stdin. */
struct fg_error *fg_matcher_add_file(struct fg_matcher *matcher, const char *path);

#endif
