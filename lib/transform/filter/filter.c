#include "transform/filter/filter.h"

enum {
	UNSEEN,
	EMPTIED,
	FIRST_ID,
};

void fg_filter_init(struct fg_filter *filter, struct fg_intern *names)
{
	filter->matching.names = filter->names = names;
	filter->selection.matching = filter->steps.matching = &filter->matching;
}

void fg_filter_release(struct fg_filter *filter)
{
	fg_label_filter_release(&filter->labels);
	fg_matcher_release(&filter->selection);
	for (size_t i = 0; i < filter->renames.count; i++)
		fg_rename_release(&filter->renames.items[i]);
	free(filter->renames.items);
	fg_strip_release(&filter->strip);
	fg_steps_release(&filter->steps);
	free(filter->new_ids.items);
	free(filter->frames.items);
	fg_buf_release(&filter->name);
	fg_buf_release(&filter->scratch);
}

struct fg_error *fg_filter_add_rename(struct fg_filter *filter, struct fg_str command)
{
	if (!FG_EXTEND(&filter->renames, filter->renames.count + 1))
		return fg_error_no_memory();
	return fg_rename_parse(&filter->renames.items[filter->renames.count - 1], command);
}

struct fg_error *fg_filter_add_step(struct fg_filter *filter, enum fg_step step,
				    struct fg_str pattern)
{
	if (step == FG_KEEP_FRAME &&
	    (filter->steps.other = fg_intern(filter->names, fg_str(FG_OTHER))) == FG_NONE)
		return fg_error_no_memory();
	return fg_steps_add(&filter->steps, step, pattern);
}

static bool changes_names(const struct fg_filter *filter)
{
	return filter->renames.count || (filter->strip.parts & ~FG_STRIP_LABELS);
}

bool fg_filter_rewrites(const struct fg_filter *filter)
{
	return filter->labels.strip || changes_names(filter) || fg_steps_rewrite(&filter->steps);
}

static struct fg_error *learn_name(struct fg_filter *filter, uint32_t id)
{
	struct fg_buf *name = &filter->name;
	name->len = 0;
	fg_buf_add(name, filter->names->items[id]);
	struct fg_error *err = fg_buf_error(name);
	for (size_t i = 0; !err && name->len && i < filter->renames.count; i++)
		err = fg_rename_apply(&filter->renames.items[i], name, &filter->scratch);
	if (!err && name->len)
		err = fg_strip_apply(&filter->strip, name);
	if (err)
		return err;
	uint32_t new_id = name->len ? fg_intern(filter->names, fg_buf_str(name)) : 0;
	if (new_id == FG_NONE)
		return fg_error_no_memory();
	filter->new_ids.items[id] = name->len ? FIRST_ID + new_id : EMPTIED;
	return NULL;
}

static struct fg_error *change_names(struct fg_filter *filter, struct fg_path *path)
{
	if (!FG_EXTEND(&filter->new_ids, filter->names->count))
		return fg_error_no_memory();
	const uint32_t *new_ids = filter->new_ids.items, *end = path->frames + path->depth;
	uint32_t *kept = path->frames;
	for (const uint32_t *frame = path->frames; frame < end; frame++) {
		struct fg_error *err =
			new_ids[*frame] == UNSEEN ? learn_name(filter, *frame) : NULL;
		if (err)
			return err;
		if (new_ids[*frame] != EMPTIED)
			*kept++ = new_ids[*frame] - FIRST_ID;
	}
	path->depth = kept - path->frames;
	return NULL;
}

static struct fg_error *select_stack(struct fg_filter *filter, struct fg_stack *stack, bool *kept)
{
	struct fg_error *err = fg_label_filter_apply(&filter->labels, stack, kept);
	if (!err && *kept && filter->series)
		err = fg_series_add(filter->series, &(struct fg_stack){ .labels = stack->labels },
				    NULL);
	if (err || !*kept)
		return err;
	filter->count.labelled++;
	if (filter->selects)
		*kept = (fg_first_match(&filter->selection, stack->frames, stack->depth) ==
			 FG_NONE) == filter->inverts;
	filter->count.selected += *kept;
	return fg_matching_error(&filter->matching);
}

static struct fg_error *reshape(struct fg_filter *filter, struct fg_stack *stack)
{
	if (!FG_RESERVE(&filter->frames, stack->depth))
		return fg_error_no_memory();
	struct fg_path path = { filter->frames.items, stack->depth };
	memcpy(path.frames, stack->frames, stack->depth * sizeof(*path.frames));
	struct fg_error *err = changes_names(filter) ? change_names(filter, &path) : NULL;
	filter->count.named += path.depth > 0;
	if (!err)
		err = fg_steps_apply(&filter->steps, &path);
	stack->frames = path.frames;
	stack->depth = path.depth;
	return err;
}

static struct fg_error *add(void *context, const struct fg_stack *original)
{
	struct fg_filter *filter = context;
	struct fg_stack stack = *original;
	bool kept;
	filter->count.read++;
	filter->differential = stack.differential;
	struct fg_error *err = select_stack(filter, &stack, &kept);
	if (!err && kept)
		err = reshape(filter, &stack);
	if (err || !kept || !stack.depth)
		return err;
	filter->count.kept++;
	return filter->next.add(filter->next.context, &stack);
}

static struct fg_error *idle(void *context)
{
	return fg_consumer_idle(&((struct fg_filter *)context)->next);
}

struct fg_consumer fg_filter_consumer(struct fg_filter *filter)
{
	return (struct fg_consumer){ add, idle, filter };
}

static void explain(const struct fg_filter *filter, struct fg_buf *message)
{
	if (!filter->count.read) {
		fg_buf_puts(message, "no stacks in the input");
	} else if (!filter->count.labelled) {
		fg_label_filter_explain(&filter->labels, message);
	} else if (!filter->count.selected && filter->inverts) {
		fg_buf_puts(message, "-v left no stack: every stack matches");
	} else if (!filter->count.selected) {
		fg_buf_printf(message, "no frame %smatches ",
			      filter->count.labelled < filter->count.read ? "with these labels "
									  : "");
		fg_matcher_explain(&filter->selection, message);
	} else if (!filter->count.named) {
		fg_buf_puts(message, "--rename left every frame empty");
	} else {
		fg_steps_explain(&filter->steps, message);
	}
}

void fg_filter_report(const struct fg_filter *filter, const struct fg_input *input)
{
	bool explained = filter->count.read && fg_label_filter_report_keys(&filter->labels, input);
	if (filter->count.kept)
		fg_steps_report(&filter->steps, input->log);
	if (explained || filter->count.kept)
		return;
	struct fg_buf message = { 0 };
	explain(filter, &message);
	fg_warn(input->log, "%s", fg_buf_cstr(&message));
	fg_buf_release(&message);
}
