/* Whether a frame matches any of some patterns, worked out once for each distinct frame. */
#ifndef FG_TRANSFORM_MATCHER_H
#define FG_TRANSFORM_MATCHER_H

#include "base/intern.h"
#include "base/pattern.h"

/* What the matchers of one job share. */
struct fg_matching {
	const struct fg_intern *names; /* may grow */
	struct fg_pattern_opts opts;
	/* If set, it stands in for `names`: it gives the frame with this id and then any further
	 * strings, which count as its module does. `*count` is at least 1. */
	const struct fg_str *(*describe)(const void *context, uint32_t id, size_t *count);
	const void *context;

	struct fg_error *error; /* the first; from then on new frames do not match */
};

/* Hands over the error, if there was one. Call it before trusting any answer. */
static inline struct fg_error *fg_matching_error(struct fg_matching *matching)
{
	struct fg_error *err = matching->error;
	matching->error = NULL;
	return err;
}

enum fg_verdict {
	FG_UNTRIED,
	FG_MISS,
	FG_MATCH,
};

/* Set the first two, and zero the rest. With no pattern it matches nothing. */
struct fg_matcher {
	struct fg_matching *matching;
	bool function_only; /* try the frame and its bare function, but not the module or file */

	struct fg_intern texts; /* of all its patterns */
	FG_ARRAY(struct fg_pattern *) patterns;
	FG_ARRAY(struct fg_str) literals; /* the patterns that need no PCRE2 */
	bool literals_sorted;
	FG_ARRAY(uint8_t) verdicts; /* by frame id */
	bool matched;		    /* any frame so far */
};

struct fg_error *fg_matcher_add(struct fg_matcher *matcher, struct fg_str pattern);
void fg_matcher_release(struct fg_matcher *matcher);

/* The slow half of fg_matches. */
bool fg_matcher_try(struct fg_matcher *matcher, uint32_t id);

static inline bool fg_matches(struct fg_matcher *matcher, uint32_t id)
{
	uint8_t verdict = id < matcher->verdicts.count ? matcher->verdicts.items[id] : FG_UNTRIED;
	return verdict != FG_MISS && (verdict == FG_MATCH || fg_matcher_try(matcher, id));
}

/* An index into `frames`, or FG_NONE. */
uint32_t fg_first_match(struct fg_matcher *matcher, const uint32_t *frames, uint32_t depth);

/* If its one pattern is a plain name, such as "parse" or "^ns::parse$", gives that, and sets
 * whether it must be all of a frame's part. Else it gives nothing. */
struct fg_str fg_matcher_name(const struct fg_matcher *matcher, bool *whole);

/* For a matcher that never matched, appends "'PATTERN'" and the names it came nearest to. */
void fg_matcher_explain(const struct fg_matcher *matcher, struct fg_buf *message);

#endif
