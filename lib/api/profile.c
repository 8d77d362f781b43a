/* Making a profile, and getting its stacks in and out. */
#include "api/profile.h"

#include <math.h>

#include "base/sized.h"
#include "stack/folded/writer.h"
#include "stack/frame.h"
#include "stack/labels.h"

struct fg_error *fg_profile_new(struct fg_profile **profile)
{
	struct fg_owned_profile *owned = calloc(1, sizeof(*owned));
	*profile = (struct fg_profile *)owned;
	if (!owned)
		return fg_error_no_memory();
	owned->profile.names = &owned->names;
	return NULL;
}

void fg_profile_free(struct fg_profile *profile)
{
	if (!profile)
		return;
	fg_profile_release(profile);
	fg_intern_release(profile->names);
	fg_input_facts_release(&((struct fg_owned_profile *)profile)->facts);
	free(profile);
}

static struct fg_error *take_weight(double value, fg_weight *weight)
{
	if (!isfinite(value) || value < 0)
		return fg_error_new("the weight of a stack is %s",
				    isfinite(value) ? "negative" : "not finite");
	return fg_weight_from_double(value, weight) ? NULL : fg_weight_too_large();
}

static struct fg_error *take_labels(const struct fg_weighted_stack *given, struct fg_buf *text,
				    struct fg_buf *labels)
{
	for (size_t i = 0; i < given->label_count; i++) {
		struct fg_str label = fg_str(given->labels[i]), rest = label, key;
		if (!fg_str_find(label, '=') || !fg_str_next(&rest, '=', &key) ||
		    !fg_label_is_key(key))
			return fg_error_new("the label '%.*s' is not of the form key=value",
					    FG_SHOW(label));
		fg_buf_putc(text, '@');
		fg_field_add(text, label);
		fg_buf_putc(text, ';');
	}
	struct fg_str fields = fg_buf_str(text);
	if (!fg_labels_read(&fields, labels))
		return fg_error_new("two labels of a stack have one key");
	return text->failed || labels->failed ? fg_error_no_memory() : NULL;
}

static struct fg_error *take_frames(const struct fg_weighted_stack *given, struct fg_intern *names,
				    struct fg_buf *text, struct fg_ids *ids)
{
	if (given->frame_count > FG_MAX_DEPTH)
		return fg_stack_too_deep();
	for (size_t i = 0; i < FG_MAX(given->frame_count, 1); i++) {
		struct fg_str name = fg_str(given->frame_count ? given->frames[i] : NULL);
		text->len = 0;
		fg_field_add(text, name.len ? name : fg_str(FG_UNKNOWN));
		uint32_t id = text->failed ? FG_NONE : fg_intern(names, fg_buf_str(text));
		if (id == FG_NONE || !FG_PUSH(ids, id))
			return fg_error_no_memory();
	}
	return NULL;
}

struct fg_error *fg_profile_add_stack(struct fg_profile *profile,
				      const struct fg_weighted_stack *stack)
{
	struct fg_weighted_stack given;
	struct fg_stack taken = { 0 };
	struct fg_buf text = { 0 }, labels = { 0 };
	struct fg_ids frames = { 0 };
	struct fg_error *err = fg_sized_copy(&given, sizeof(given), stack, "fg_weighted_stack");
	if (!err && (!stack || (given.frame_count && !given.frames) ||
		     (given.label_count && !given.labels)))
		err = fg_error_new("a stack, or its list of frames or labels, is NULL");
	if (!err)
		err = take_weight(given.weight, &taken.weight);
	if (!err && given.before != 0 && !given.differential)
		err = fg_error_new("a stack with a weight before must be differential");
	if (!err)
		err = take_weight(given.before, &taken.before);
	if (!err)
		err = take_labels(&given, &text, &labels);
	if (!err)
		err = take_frames(&given, profile->names, &text, &frames);
	taken.labels = fg_buf_str(&labels);
	taken.frames = frames.items;
	taken.depth = frames.count;
	taken.differential = given.differential;
	if (!err)
		err = fg_profile_add(profile, &taken);
	fg_buf_release(&text);
	fg_buf_release(&labels);
	free(frames.items);
	return err;
}

struct walk {
	const struct fg_str *names;
	fg_stack_visitor visit;
	void *context;
	FG_ARRAY(const char *) strings; /* the frames, then the labels */
	struct fg_buf labels;
};

static struct fg_error *show_stack(void *context, const struct fg_stack *stack)
{
	struct walk *walk = context;
	walk->strings.count = walk->labels.len = 0;
	fg_buf_add(&walk->labels, stack->labels);
	bool ok = !walk->labels.failed;
	for (uint32_t i = 0; ok && i < stack->depth; i++)
		ok = FG_PUSH(&walk->strings, walk->names[stack->frames[i]].data);
	/* Each "@key=value;" becomes a string where it stands. */
	struct fg_str rest = fg_buf_str(&walk->labels);
	for (struct fg_label label; ok && fg_labels_next(&rest, &label);) {
		walk->labels.data[fg_str_end(label.value) - walk->labels.data] = '\0';
		ok = FG_PUSH(&walk->strings, label.key.data);
	}
	if (!ok)
		return fg_error_no_memory();
	struct fg_weighted_stack shown = {
		.size = sizeof(shown),
		.frame_count = stack->depth,
		.frames = walk->strings.items,
		.weight = fg_weight_to_double(stack->weight),
		.label_count = walk->strings.count - stack->depth,
		.labels = walk->strings.items + stack->depth,
		.before = fg_weight_to_double(stack->before),
		.differential = stack->differential,
	};
	return walk->visit(walk->context, &shown) ? fg_error_stop() : NULL;
}

struct fg_error *fg_profile_walk(const struct fg_profile *profile, fg_stack_visitor visit,
				 void *context)
{
	struct walk walk = { .names = profile->names->items, .visit = visit, .context = context };
	struct fg_error *err = fg_profile_each_sorted(
		profile, &(struct fg_consumer){ show_stack, NULL, &walk }, NULL);
	free(walk.strings.items);
	fg_buf_release(&walk.labels);
	return err == fg_error_stop() ? NULL : err;
}

struct fg_error *fg_profile_write(const struct fg_profile *profile, int fd)
{
	struct fg_sink sink = fg_sink_on(fd, "the profile");
	struct fg_writer writer = { .sink = &sink, .names = profile->names };
	struct fg_consumer consumer = fg_writer_consumer(&writer);
	struct fg_error *err = fg_profile_each_sorted(profile, &consumer, &sink);
	if (!err)
		err = fg_sink_flush(&sink);
	fg_writer_release(&writer);
	fg_sink_release(&sink);
	return err;
}
