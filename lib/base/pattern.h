/* One compiled PCRE2 pattern. It is for one thread at a time. */
#ifndef FG_BASE_PATTERN_H
#define FG_BASE_PATTERN_H

#include "base/memory.h"

struct fg_pattern;

struct fg_pattern_opts {
	bool ignore_case, literal, whole;
};

struct fg_error *fg_pattern_new(struct fg_str text, struct fg_pattern_opts opts,
				struct fg_pattern **pattern);
void fg_pattern_free(struct fg_pattern *pattern);

uint32_t fg_pattern_group_count(const struct fg_pattern *pattern);

/* Reaching one of PCRE2's limits is an error, here and below. */
struct fg_error *fg_pattern_test(struct fg_pattern *pattern, struct fg_str text, bool *found);

/* What a group matched in `text`, just after fg_pattern_test found it. False if it took no part. */
bool fg_pattern_group(const struct fg_pattern *pattern, struct fg_str text, uint32_t group,
		      struct fg_str *matched);

/* Sets `result`, which `text` does not point into, to the text with its first match or `all`
 * replaced. In `replacement`, ${1} is a group and $$ a dollar. */
struct fg_error *fg_pattern_replace(struct fg_pattern *pattern, struct fg_str text,
				    struct fg_str replacement, bool all, struct fg_buf *result);

#endif
