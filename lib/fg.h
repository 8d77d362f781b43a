/* libfg: stack profiles. This is the one public header; see libfg(3).
 *
 * A call that can fail returns NULL, or an error that the caller frees. Nothing here prints or
 * exits. Every function that frees accepts NULL. A struct that the caller fills begins with its
 * size: new fields go last, and zero is their default. */
#ifndef FG_H
#define FG_H

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#define FG_VERSION "0.1.0"

#define FG_API __attribute__((visibility("default")))

struct fg_error;
struct fg_profile;
struct fg_trees;

/* The version of the library that is running, which may be newer than FG_VERSION. */
FG_API const char *fg_version(void);

/* One line that names the file, the place and the cause. It lives as long as `error`. */
FG_API const char *fg_error_message(const struct fg_error *error);
FG_API void fg_error_free(struct fg_error *error);

/* Makes an empty set of weighted stacks. A profile is for one thread at a time. */
FG_API struct fg_error *fg_profile_new(struct fg_profile **profile);
FG_API void fg_profile_free(struct fg_profile *profile);

struct fg_read_opts {
	size_t size;	  /* sizeof this struct */
	unsigned threads; /* 0 is one for each usable core */
	unsigned counts;  /* weights on a line, 1 or 2; with 0, the file shows it */
	/* Hears of whatever was skipped, guessed or not resolved. Without it, a malformed line is
	 * an error. It may be called from any thread, but from one at a time. */
	void (*warn)(void *context, const char *message);
	void *warn_context;
};

/* Adds the stacks of `path` ("-" is stdin), in any format that the commands read, to `profile`,
 * which keeps what came before an error. `opts` may be NULL and is not kept. */
FG_API struct fg_error *fg_profile_read(struct fg_profile *profile, const char *path,
					const struct fg_read_opts *opts);

/* One line of folded text. */
struct fg_weighted_stack {
	size_t size;
	size_t frame_count;
	const char *const *frames; /* from the root */
	double weight;		   /* finite and not negative; if differential, the one after */
	size_t label_count;
	const char *const *labels; /* each "key=value" */
	double before;
	uint64_t differential; /* 1 if it has the weight `before` too */
};

/* Adds the weight to that of an equal stack, or else adds the stack, which is not kept. */
FG_API struct fg_error *fg_profile_add_stack(struct fg_profile *profile,
					     const struct fg_weighted_stack *stack);

typedef int (*fg_stack_visitor)(void *context, const struct fg_weighted_stack *stack);

/* Calls `visit` for each stack, in the order of fg_profile_write, until it returns other than 0.
 * The stack lasts until then. `visit` must not change the profile. */
FG_API struct fg_error *fg_profile_walk(const struct fg_profile *profile, fg_stack_visitor visit,
					void *context);

/* Writes the profile as merged and sorted folded text to `fd`, which stays open. */
FG_API struct fg_error *fg_profile_write(const struct fg_profile *profile, int fd);

struct fg_render_opts {
	size_t size;
	const char *metric; /* NULL chooses as fg-render does */
	const char *title;
	const char *count_name; /* what the weights count, in place of their unit */
	unsigned width;		/* in pixels; 0 is 1200 */
	/* Hears of the metrics and stacks that are not drawn. May be NULL. */
	void (*warn)(void *context, const char *message);
	void *warn_context;
};

/* Draws the profile as a flame graph to `fd`, which stays open. A profile without stacks is an
 * error. `opts` may be NULL and is not kept. */
FG_API struct fg_error *fg_profile_write_svg(const struct fg_profile *profile, int fd,
					     const struct fg_render_opts *opts);

#define FG_NO_PARENT UINT32_MAX

/* Frames in any order, as columns of `frame_count` items. Each frame ends one stack, whose weights
 * are the frame's values. Frames that reach no root are ignored. */
struct fg_forest {
	size_t size;
	size_t frame_count;
	const uint32_t *parents;  /* an index, or FG_NO_PARENT at a root */
	const uint64_t *keys;	  /* frames merge where keys are equal; if NULL, where names are */
	const char *const *names; /* a NULL or empty one is "[unknown]" */

	size_t metric_count;	     /* at least 1 */
	const char *const *metrics;  /* their distinct names; may be NULL if there is only one */
	const double *const *values; /* [metric][frame]: its own, finite and not negative */

	size_t extra_count;
	const char *const *const *extras; /* [extra][frame]: more for filters to match, or NULL */
};

enum fg_trees_view {
	FG_TOP_DOWN,  /* a downward tree */
	FG_BOTTOM_UP, /* an upward tree, as from fg-invert */
	FG_PIVOT,     /* both, as from fg-pivot */
};

enum fg_trees_flags {
	FG_MATCH_ANY_CASE = 1 << 0, /* these three are -i, -F and -x, for all patterns */
	FG_MATCH_LITERAL = 1 << 1,
	FG_MATCH_WHOLE = 1 << 2,
	FG_PIVOT_OUTERMOST = 1 << 3, /* pivot at the first match, not the last */
};

struct fg_trees_opts {
	size_t size;
	enum fg_trees_view view;
	unsigned flags;
	const char *pivot; /* the pattern of FG_PIVOT */
	/* The steps of fg-filter, which run in this order and before the view. Each is NULL, or a
	 * list of patterns that ends in NULL. */
	const char *const *hide_frame;
	const char *const *show_from;
	const char *const *show_stack;
	const char *const *hide_stack;
};

/* One tree as columns of `count` items, in preorder. The library makes it, and may add fields. */
struct fg_nodes {
	size_t count;
	const uint32_t *parents;	 /* a lesser index, or FG_NO_PARENT */
	const double *const *self;	 /* [metric][node] */
	const double *const *cumulative; /* [metric][node] */
	const uint32_t *frames;		 /* stands for the node: the least of its members */
	/* Node i merges the forest's frames members[member_starts[i]] and on, up to but without
	 * members[member_starts[i + 1]]. */
	const uint32_t *member_starts;
	const uint32_t *members; /* these three mean nothing in the trees of a profile */
};

/* Filters and merges a forest, without the subtrees that are zero in every metric. `opts` may be
 * NULL. Neither it nor the forest is kept. The result never changes, so threads may share it. */
FG_API struct fg_error *fg_trees_new(const struct fg_forest *forest,
				     const struct fg_trees_opts *opts, struct fg_trees **trees);

/* The same for a profile that is not differential. The result does not need the profile. */
FG_API struct fg_error *fg_profile_trees(const struct fg_profile *profile,
					 const struct fg_trees_opts *opts, struct fg_trees **trees);
FG_API void fg_trees_free(struct fg_trees *trees);

/* These live as long as `trees`. A tree that the view lacks has no nodes. */
FG_API const struct fg_nodes *fg_trees_downward(const struct fg_trees *trees);
FG_API const struct fg_nodes *fg_trees_upward(const struct fg_trees *trees);

/* The name of a node of `nodes`, which is one of those two. It lives as long as `trees`. */
FG_API const char *fg_trees_name(const struct fg_trees *trees, const struct fg_nodes *nodes,
				 size_t node);

/* The name of a metric, or NULL past the last one. Its unit goes to `*unit`, unless that is NULL.
 * Either is "" if there is none, and lives as long as `trees`. */
FG_API const char *fg_trees_metric(const struct fg_trees *trees, size_t metric, const char **unit);

/* Writes the rows of fg-report --tree --format csv to `fd`, which stays open. */
FG_API struct fg_error *fg_trees_write_csv(const struct fg_trees *trees, int fd);

#ifdef __cplusplus
}
#endif

#endif
