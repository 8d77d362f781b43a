/* A set of stacks in memory, in which equal ones are merged. */
#ifndef FG_STACK_PROFILE_H
#define FG_STACK_PROFILE_H

#include "io/sink.h"
#include "stack/stack.h"

struct fg_profile_line {
	fg_weight weight, before;
	uint32_t key; /* in `keys` */
};

/* Set `names`, and what else is wanted before the gap; zero the rest. */
struct fg_profile {
	struct fg_intern *names;      /* borrowed, except by a profile from fg_profile_new */
	bool keep_order;	      /* merge only neighbours, as a flame chart needs */
	struct fg_str default_metric; /* that views start on, if it is not empty; borrowed */

	bool differential;
	FG_ARRAY(struct fg_profile_line) lines; /* in the order they first came */
	struct fg_intern label_sets;
	struct fg_intern keys; /* each the id of a label set, then the frames */
	size_t last_line;      /* the one that was added to last */
	struct fg_ids scratch;
};

struct fg_error *fg_profile_add(struct fg_profile *profile, const struct fg_stack *stack);
struct fg_consumer fg_profile_consumer(struct fg_profile *profile);

/* Moves all lines of `from`, which shares the names, into `into`. */
struct fg_error *fg_profile_absorb(struct fg_profile *into, struct fg_profile *from);

/* Gives an empty profile the lines of `from`, whose frames and labels it does not copy. `from` may
 * grow, but must outlast it. Its weights may be changed, and no line added. */
struct fg_error *fg_profile_borrow(struct fg_profile *into, const struct fg_profile *from);

/* Leaves the profile empty and usable. */
void fg_profile_release(struct fg_profile *profile);

static inline const uint32_t *fg_profile_key(const struct fg_profile *profile, size_t line)
{
	return (const void *)profile->keys.items[profile->lines.items[line].key].data;
}

/* The id in `label_sets` of a line's labels. */
static inline uint32_t fg_profile_label_set(const struct fg_profile *profile, size_t line)
{
	return fg_profile_key(profile, line)[0];
}

/* Its labels and frames last as long as the profile. */
static inline struct fg_stack fg_profile_stack(const struct fg_profile *profile, size_t line)
{
	const struct fg_profile_line *entry = &profile->lines.items[line];
	const uint32_t *key = fg_profile_key(profile, line);
	return (struct fg_stack){
		.labels = profile->label_sets.items[key[0]],
		.frames = key + 1,
		.depth = profile->keys.items[entry->key].len / sizeof(*key) - 1,
		.differential = profile->differential,
		.weight = entry->weight,
		.before = entry->before,
	};
}

/* Gives `consumer` each line in the order of folded output: bytewise, with times as numbers.
 * `sink` is the one that it writes to, or NULL. */
struct fg_error *fg_profile_each_sorted(const struct fg_profile *profile,
					const struct fg_consumer *consumer, struct fg_sink *sink);

#endif
