#include "stack/profile.h"

struct fg_error *fg_profile_add(struct fg_profile *profile, const struct fg_stack *stack)
{
	size_t count = profile->lines.count;
	if (count && profile->differential != stack->differential)
		return fg_stack_kinds_mixed();
	profile->differential = stack->differential;

	uint32_t label_set = fg_intern(&profile->label_sets, stack->labels);
	if (label_set == FG_NONE || !FG_RESERVE(&profile->scratch, (size_t)stack->depth + 1) ||
	    !FG_RESERVE(&profile->lines, count + 1))
		return fg_error_no_memory();
	uint32_t *words = profile->scratch.items;
	words[0] = label_set;
	memcpy(words + 1, stack->frames, stack->depth * sizeof(*words));
	uint32_t key = fg_intern(&profile->keys,
				 fg_span((char *)words, (char *)(words + 1 + stack->depth)));
	if (key == FG_NONE)
		return fg_error_no_memory();

	size_t index = key;
	if (profile->keep_order)
		index = count && profile->lines.items[count - 1].key == key ? count - 1 : count;
	profile->last_line = index;
	struct fg_profile_line *line = &profile->lines.items[index];
	if (index == count) {
		*line = (struct fg_profile_line){ .key = key };
		profile->lines.count++;
	}
	struct fg_error *err = fg_weight_add(&line->weight, stack->weight);
	return err ? err : fg_weight_add(&line->before, stack->before);
}

static struct fg_error *add(void *profile, const struct fg_stack *stack)
{
	return fg_profile_add(profile, stack);
}

struct fg_consumer fg_profile_consumer(struct fg_profile *profile)
{
	return (struct fg_consumer){ add, NULL, profile };
}

struct fg_error *fg_profile_absorb(struct fg_profile *into, struct fg_profile *from)
{
	if (!into->lines.count) {
		struct fg_profile empty = *into;
		*into = *from;
		*from = empty;
	}
	struct fg_error *err = NULL;
	for (size_t i = 0; !err && i < from->lines.count; i++) {
		struct fg_stack stack = fg_profile_stack(from, i);
		err = fg_profile_add(into, &stack);
	}
	fg_profile_release(from);
	return err;
}

struct fg_error *fg_profile_borrow(struct fg_profile *into, const struct fg_profile *from)
{
	if (!fg_intern_borrow(&into->label_sets, from->label_sets.items, from->label_sets.count) ||
	    !fg_intern_borrow(&into->keys, from->keys.items, from->keys.count) ||
	    !FG_RESERVE(&into->lines, from->lines.count))
		return fg_error_no_memory();
	for (size_t i = 0; i < from->lines.count; i++)
		into->lines.items[into->lines.count++] = from->lines.items[i];
	into->differential = from->differential;
	return NULL;
}

void fg_profile_release(struct fg_profile *profile)
{
	free(profile->lines.items);
	fg_intern_release(&profile->label_sets);
	fg_intern_release(&profile->keys);
	free(profile->scratch.items);
	*profile =
		(struct fg_profile){ .names = profile->names, .keep_order = profile->keep_order };
}
