/* Naming threads by the functions they run. */
#ifndef FG_TRANSFORM_ROLES_H
#define FG_TRANSFORM_ROLES_H

#include "stack/stack.h"
#include "transform/matcher.h"

struct fg_role_rule {
	uint32_t name; /* as a frame */
	struct fg_matcher matcher;
};

/* Set `names` and the options of `matching`, zero the rest, and do not move it. */
struct fg_roles {
	struct fg_intern *names;
	struct fg_matching matching;

	FG_ARRAY(struct fg_role_rule) rules;
	struct fg_ids rule_of_frame;  /* the first that it matches, plus one; 0 if untried */
	struct fg_intern threads;     /* "pid;tid" */
	struct fg_ids rule_of_thread; /* the first so far; the count of rules for none */
	struct fg_buf scratch;
};

/* Reads lines of NAME, a tab and PATTERN. */
struct fg_error *fg_roles_read(struct fg_roles *roles, const char *path);

/* Tries the rules on a sample, and numbers its thread. `*thread` is FG_NONE if it has no tid. */
struct fg_error *fg_roles_observe(struct fg_roles *roles, const struct fg_stack *stack,
				  uint32_t *thread);

/* The name of the first rule that a frame of the thread matched, or FG_NONE. */
uint32_t fg_roles_name(const struct fg_roles *roles, uint32_t thread);

void fg_roles_release(struct fg_roles *roles);

#endif
