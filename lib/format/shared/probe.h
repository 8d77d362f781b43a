/* What the formats' probes share. */
#ifndef FG_FORMAT_SHARED_PROBE_H
#define FG_FORMAT_SHARED_PROBE_H

#include "format/format.h"

static inline bool fg_probe_is_comment(struct fg_str line)
{
	return !line.len || fg_str_is(line, "#") || fg_str_starts(line, "# ");
}

/* The text up to its last newline. */
static inline struct fg_str fg_probe_whole_lines(struct fg_str text)
{
	const char *newline = fg_str_find_last(text, '\n');
	return (struct fg_str){ text.data, newline ? newline + 1 - text.data : 0 };
}

/* As a folded line does. */
bool fg_probe_ends_in_number(struct fg_str line);

/* Whether the line has several frames and a weight. */
bool fg_probe_is_stack(struct fg_str line);

/* For a format that one line gives away, under any banner. `after` is the text below the line. */
bool fg_probe_has_line(const struct fg_head *head,
		       bool (*tells)(struct fg_str line, struct fg_str after));

/* The first line that is not empty, trimmed; empty if there is none. */
struct fg_str fg_probe_next_text(struct fg_str text);

/* Whether JSON text begins so, white space aside. '0' in `start` stands for any digit. */
bool fg_probe_json_starts(struct fg_str text, const char *start);

/* Whether it begins as an object with a member, or as an array of such. */
static inline bool fg_probe_is_json(struct fg_str text)
{
	return fg_probe_json_starts(text, "{\"") || fg_probe_json_starts(text, "[{\"");
}

/* A member of an object, and how its value begins. */
struct fg_json_sign {
	const char *key, *start;
};

/* Looks at the members of the object that `*text` begins with, or of the objects in such an array,
 * and no deeper. If one fits a sign, leaves `*text` at its value. The signs end in a NULL key. */
bool fg_probe_json_find(struct fg_str *text, const struct fg_json_sign *signs);

/* The same for the object that is the whole document. */
bool fg_probe_json_has(const struct fg_head *head, const struct fg_json_sign *signs);

/* Whether the head ends inside the document's first object, so that a sign may yet come. */
bool fg_probe_json_is_open(const struct fg_head *head);

#endif
