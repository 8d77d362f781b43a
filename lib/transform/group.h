/* Rebuilding stacks with a level for each of some keys. */
#ifndef FG_TRANSFORM_GROUP_H
#define FG_TRANSFORM_GROUP_H

#include "base/log.h"
#include "stack/profile.h"
#include "transform/roles.h"

enum fg_group_by {
	FG_BY_THREAD,
	FG_BY_ROLE,
	FG_BY_MODULE,
	FG_BY_FUNCTION,
	FG_BY_FILE,
	FG_BY_LINE,
	FG_BY_ROOT_MODULE,
	FG_BY_STACK,
	FG_BY_CALLERS,
	FG_BY_MODULES,
	FG_BY_LABEL,
};

struct fg_group_key {
	enum fg_group_by by;
	const char *name;
	bool seen;		/* some line has it */
	struct fg_ids of_frame; /* the frame for its part of a frame, plus one; or 0 */
};

/* Set the first three, and zero the rest. */
struct fg_group {
	struct fg_intern *names;
	struct fg_roles *roles; /* only FG_BY_ROLE needs it */
	struct fg_consumer next;

	FG_ARRAY(struct fg_group_key) keys;
	struct fg_arena key_names;
	uint64_t count; /* of the stacks added */
	bool saw_leaf_first;
	struct fg_ids frames;
	struct fg_buf text;
	/* A role is known only at the end. Until then stacks are held, with a stand-in for it. */
	struct fg_profile held;
	struct fg_intern stand_ins;
};

/* Takes "KEY,KEY...". */
struct fg_error *fg_group_parse(struct fg_group *group, struct fg_str keys);
bool fg_group_has(const struct fg_group *group, enum fg_group_by by);

struct fg_consumer fg_group_consumer(struct fg_group *group);

/* Passes on the stacks that waited for their role. A key that no line has is an error. */
struct fg_error *fg_group_finish(struct fg_group *group, const struct fg_log *log);
void fg_group_release(struct fg_group *group);

#endif
