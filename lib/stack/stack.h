/* One line of folded text in memory, and the interface that lines flow through. */
#ifndef FG_STACK_STACK_H
#define FG_STACK_STACK_H

#include "base/intern.h"
#include "stack/weight.h"

#define FG_MAX_DEPTH 100000

/* It borrows its labels and frames. Frames are ids in the one `names` table of a command, so
 * whatever is known of a frame is worked out once and kept in an array by id. A name is never
 * empty, and holds no ';' and no newline. */
struct fg_stack {
	struct fg_str labels; /* see labels.h */
	const uint32_t *frames;
	uint32_t depth; /* at least 1 */
	bool differential;
	fg_weight weight; /* of a differential line, the one after */
	fg_weight before;
};

/* Called from any thread, but from one at a time and in the order of the input. */
struct fg_consumer {
	struct fg_error *(*add)(void *context, const struct fg_stack *stack);
	struct fg_error *(*idle)(void *context); /* the input has paused; may be NULL */
	void *context;
};

static inline struct fg_error *fg_consumer_idle(const struct fg_consumer *consumer)
{
	return consumer->idle ? consumer->idle(consumer->context) : NULL;
}

/* How many ids two sequences have in common at their start. */
static inline uint32_t fg_common_ids(const uint32_t *a, const uint32_t *b, uint32_t len)
{
	return fg_common_prefix(a, b, (size_t)len * sizeof(*a)) / sizeof(*a);
}

static inline struct fg_error *fg_stack_too_deep(void)
{
	return fg_error_new("the stack is over the limit of 100,000 frames");
}

static inline struct fg_error *fg_stack_kinds_mixed(void)
{
	return fg_error_new("plain and differential lines cannot be mixed; if a last frame ends in "
			    "a number, use --counts 1");
}

#endif
