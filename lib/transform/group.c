#include "transform/group.h"

#include "stack/frame.h"
#include "stack/labels.h"
#include "transform/near.h"

/* Marks a frame of a held stack as an id in `stand_ins`. */
#define STAND_IN (UINT32_C(1) << 31)

struct stand_in {
	uint32_t thread, comm;
};

static const struct {
	const char *name;
	const char *needs, *flags; /* what a line must have, and how fg-collapse is asked for it */
} kinds[FG_BY_LABEL] = {
	[FG_BY_THREAD] = { "thread", "a tid label", "--labels comm,pid,tid" },
	[FG_BY_ROLE] = { "role", "a tid label", "--labels comm,pid,tid" },
	[FG_BY_MODULE] = { "module", "a module in its last frame", "--modules" },
	[FG_BY_FUNCTION] = { .name = "function" },
	[FG_BY_FILE] = { "file", "a file in its last frame", "--lines" },
	[FG_BY_LINE] = { "line", "a line in its last frame", "--lines" },
	[FG_BY_ROOT_MODULE] = { "root-module", "a module in its first frame",
				"--modules --labels comm" },
	[FG_BY_STACK] = { .name = "stack" },
	[FG_BY_CALLERS] = { .name = "callers" },
	[FG_BY_MODULES] = { "modules", "a module in any frame", "--modules" },
};

static struct fg_error *add_key(struct fg_group *group, struct fg_str name)
{
	struct fg_group_key key = { .by = fg_str_drop_prefix(&name, "@") ? FG_BY_LABEL : 0 };
	if (!fg_label_is_key(name))
		return fg_error_new("'%.*s' is not a key; expected a list such as "
				    "comm,module,function",
				    FG_SHOW(name));
	while (key.by < FG_BY_LABEL && !fg_str_is(name, kinds[key.by].name))
		key.by++;
	key.name = fg_arena_copy(&group->key_names, name);
	key.seen = key.by < FG_BY_LABEL && !kinds[key.by].needs;
	return key.name && FG_PUSH(&group->keys, key) ? NULL : fg_error_no_memory();
}

struct fg_error *fg_group_parse(struct fg_group *group, struct fg_str keys)
{
	struct fg_error *err =
		!keys.len || fg_str_ends(keys, ",") ? add_key(group, fg_str("")) : NULL;
	for (struct fg_str name; !err && fg_str_next(&keys, ',', &name);)
		err = add_key(group, fg_str_trim(name));
	return err;
}

bool fg_group_has(const struct fg_group *group, enum fg_group_by by)
{
	for (size_t i = 0; i < group->keys.count; i++)
		if (group->keys.items[i].by == by)
			return true;
	return false;
}

static struct fg_str or_none(struct fg_str value)
{
	return value.len ? value : fg_str(FG_NO_VALUE);
}

/* This and the functions that call it give a frame, or FG_NONE when memory runs out. */
static uint32_t frame_for(struct fg_group *group, struct fg_str value)
{
	return group->text.failed ? FG_NONE : fg_intern(group->names, or_none(value));
}

static uint32_t thread_frame(struct fg_group *group, struct fg_group_key *key, struct fg_str labels)
{
	struct fg_str comm, pid, tid;
	fg_labels_get(labels, "comm", &comm);
	fg_labels_get(labels, "pid", &pid);
	key->seen |= fg_labels_get(labels, "tid", &tid);
	struct fg_buf *text = &group->text;
	text->len = 0;
	if (comm.len || pid.len || tid.len) {
		fg_buf_add(text, or_none(comm));
		fg_buf_putc(text, ' ');
		fg_buf_add(text, or_none(pid));
		fg_buf_putc(text, '/');
		fg_buf_add(text, or_none(tid));
	}
	return frame_for(group, fg_buf_str(text));
}

/* A bare number would merge the lines of different files, unless the file is a level too. */
static struct fg_str line_text(struct fg_group *group, const struct fg_frame *frame)
{
	struct fg_buf *text = &group->text;
	text->len = 0;
	if (frame->file.len && !fg_group_has(group, FG_BY_FILE)) {
		fg_buf_add(text, frame->file);
		fg_buf_putc(text, ':');
	}
	if (frame->file.len)
		fg_buf_number(text, frame->line, 10, 1);
	return fg_buf_str(text);
}

static uint32_t part_frame(struct fg_group *group, struct fg_group_key *key, uint32_t id)
{
	if (!FG_EXTEND(&key->of_frame, (size_t)id + 1))
		return FG_NONE;
	if (!key->of_frame.items[id]) {
		struct fg_frame frame = fg_frame_parse(group->names->items[id]);
		struct fg_str part = key->by == FG_BY_FUNCTION ? frame.function
				     : key->by == FG_BY_FILE   ? frame.file
				     : key->by == FG_BY_LINE   ? line_text(group, &frame)
							       : frame.module;
		key->seen |= part.len > 0;
		key->of_frame.items[id] = frame_for(group, part) + 1;
	}
	return key->of_frame.items[id] - 1;
}

static uint32_t stand_in_frame(struct fg_group *group, uint32_t thread, struct fg_str labels)
{
	struct fg_str comm;
	fg_labels_get(labels, "comm", &comm);
	struct stand_in stand_in = { thread, frame_for(group, comm) };
	return stand_in.comm == FG_NONE ? FG_NONE
					: fg_intern(&group->stand_ins, FG_KEY(stand_in)) | STAND_IN;
}

static bool push(struct fg_group *group, uint32_t frame)
{
	return frame != FG_NONE && FG_PUSH(&group->frames, frame);
}

static bool push_frames(struct fg_group *group, struct fg_group_key *key,
			const struct fg_stack *stack)
{
	struct fg_ids *frames = &group->frames;
	if (!FG_RESERVE(frames, frames->count + stack->depth))
		return false;
	if (key->by == FG_BY_STACK) {
		memcpy(frames->items + frames->count, stack->frames,
		       stack->depth * sizeof(*stack->frames));
		frames->count += stack->depth;
	} else if (key->by == FG_BY_CALLERS) {
		for (uint32_t i = stack->depth - 1; i-- > 0;)
			frames->items[frames->count++] = stack->frames[i];
	} else {
		for (uint32_t i = 0; i < stack->depth; i++) {
			uint32_t module = part_frame(group, key, stack->frames[i]);
			if ((!i || module != frames->items[frames->count - 1]) &&
			    !push(group, module))
				return false;
		}
	}
	return true;
}

static bool push_levels(struct fg_group *group, struct fg_group_key *key,
			const struct fg_stack *stack, uint32_t thread)
{
	struct fg_str value;
	switch (key->by) {
	case FG_BY_LABEL:
		key->seen |= fg_labels_get(stack->labels, key->name, &value);
		return push(group, frame_for(group, value));
	case FG_BY_THREAD:
		return push(group, thread_frame(group, key, stack->labels));
	case FG_BY_ROLE:
		key->seen |= thread != FG_NONE;
		return push(group, stand_in_frame(group, thread, stack->labels));
	case FG_BY_ROOT_MODULE:
		return push(group, part_frame(group, key, stack->frames[0]));
	case FG_BY_STACK:
	case FG_BY_CALLERS:
	case FG_BY_MODULES:
		return push_frames(group, key, stack);
	default:
		return push(group, part_frame(group, key, stack->frames[stack->depth - 1]));
	}
}

static struct fg_error *add(void *context, const struct fg_stack *stack)
{
	struct fg_group *group = context;
	uint32_t thread = FG_NONE;
	struct fg_error *err = group->roles ? fg_roles_observe(group->roles, stack, &thread) : NULL;
	if (err)
		return err;
	group->count++;
	group->frames.count = 0;
	for (size_t i = 0; i < group->keys.count; i++)
		if (!push_levels(group, &group->keys.items[i], stack, thread))
			return fg_error_no_memory();
	if (!group->frames.count && !push(group, frame_for(group, fg_str(NULL))))
		return fg_error_no_memory();
	if (group->frames.count > FG_MAX_DEPTH)
		return fg_stack_too_deep();

	struct fg_stack grouped = *stack;
	grouped.labels = fg_labels_series(stack->labels);
	group->saw_leaf_first |= fg_labels_leaf_first(grouped.labels);
	grouped.frames = group->frames.items;
	grouped.depth = group->frames.count;
	return group->roles ? fg_profile_add(&group->held, &grouped)
			    : group->next.add(group->next.context, &grouped);
}

static struct fg_error *idle(void *context)
{
	return fg_consumer_idle(&((struct fg_group *)context)->next);
}

struct fg_consumer fg_group_consumer(struct fg_group *group)
{
	return (struct fg_consumer){ add, idle, group };
}

static struct fg_error *missing_key(const struct fg_group_key *key)
{
	if (key->by != FG_BY_LABEL)
		return fg_error_new("no line has %s, which the key '%s' needs; fg-collapse %s "
				    "writes it",
				    kinds[key->by].needs, key->name, kinds[key->by].flags);
	if (strcmp(key->name, "side") == 0)
		return fg_error_new("no line has the label 'side'; fg-pivot writes it");
	if (fg_label_is_standard(fg_str(key->name)))
		return fg_error_new("no line has the label '%s'; fg-collapse --labels %s writes it",
				    key->name,
				    strcmp(key->name, "unit") == 0 ? "metric" : key->name);

	struct fg_near near;
	struct fg_buf suggestion = { 0 };
	fg_near_start(&near, fg_str(key->name));
	for (size_t by = 0; by < FG_COUNT(kinds); by++)
		fg_near_offer(&near, fg_str(kinds[by].name));
	fg_near_suggest(&near, &suggestion);
	struct fg_error *err = fg_error_new("no line has the label '%s'; fg-collapse --labels %s "
					    "writes a profile's own, and --set-label any other%s",
					    key->name, key->name, fg_buf_cstr(&suggestion));
	fg_buf_release(&suggestion);
	return err;
}

static uint32_t resolve(const struct fg_group *group, uint32_t frame)
{
	if (!(frame & STAND_IN))
		return frame;
	const struct stand_in *stand_in =
		(const void *)group->stand_ins.items[frame & ~STAND_IN].data;
	uint32_t role = fg_roles_name(group->roles, stand_in->thread);
	return role == FG_NONE ? stand_in->comm : role;
}

static struct fg_error *pass_held(struct fg_group *group)
{
	struct fg_error *err = NULL;
	for (size_t line = 0; !err && line < group->held.lines.count; line++) {
		struct fg_stack stack = fg_profile_stack(&group->held, line);
		for (uint32_t i = 0; i < stack.depth; i++)
			group->frames.items[i] = resolve(group, stack.frames[i]);
		stack.frames = group->frames.items;
		err = group->next.add(group->next.context, &stack);
	}
	return err;
}

static bool any_role(const struct fg_roles *roles)
{
	for (uint32_t thread = 0; thread < roles->threads.count; thread++)
		if (fg_roles_name(roles, thread) != FG_NONE)
			return true;
	return false;
}

static bool uses_an_end(const struct fg_group *group)
{
	for (enum fg_group_by by = FG_BY_MODULE; by <= FG_BY_ROOT_MODULE; by++)
		if (fg_group_has(group, by))
			return true;
	return fg_group_has(group, FG_BY_CALLERS);
}

struct fg_error *fg_group_finish(struct fg_group *group, const struct fg_log *log)
{
	if (!group->count)
		return NULL;
	for (size_t i = 0; i < group->keys.count; i++)
		if (!group->keys.items[i].seen)
			return missing_key(&group->keys.items[i]);
	if (group->roles && !any_role(group->roles))
		fg_warn(log, "no frame matches a rule, so each thread's role is its command name; "
			     "does the profile have symbols?");
	if (group->saw_leaf_first && uses_an_end(group))
		fg_warn(log, "lines with @side=callers are leaf first, so their last frame is the "
			     "outermost caller; to group by the leaf, leave them uninverted");
	return pass_held(group);
}

void fg_group_release(struct fg_group *group)
{
	for (size_t i = 0; i < group->keys.count; i++)
		free(group->keys.items[i].of_frame.items);
	free(group->keys.items);
	fg_arena_release(&group->key_names);
	free(group->frames.items);
	fg_buf_release(&group->text);
	fg_profile_release(&group->held);
	fg_intern_release(&group->stand_ins);
}
