/* A node is a group of frames with one key. Their neighbours, children or parents, grouped by key
 * again, are the node's children. Keys are dense, so grouping takes no hashing, and each member of
 * a node costs constant time however deep it lies. */
#include "transform/forest/merge.h"

struct member {
	uint32_t frame;
	uint32_t carrier; /* the frame that holds the weights which came this way */
};

/* Members that wait to become a node. */
struct group {
	uint32_t parent; /* a row of the tree */
	uint32_t key;
	uint32_t start; /* in `waiting`; it ends where the next group starts */
};

struct merger {
	const struct fg_filtered *filtered;
	struct fg_tree *tree;
	struct fg_members *members;
	struct fg_links *links; /* only toward the callees */

	FG_ARRAY(struct group) groups; /* a stack, so that nodes come in preorder */
	FG_ARRAY(struct member) waiting;
	FG_ARRAY(struct member) neighbours; /* of the newest node */
	/* Never cleared: an entry counts only if what it points at points back. */
	uint32_t *group_of_key, *neighbour_of_frame;
};

static void add_weights(fg_weight *sums, const struct fg_filtered *filtered, uint32_t frame)
{
	const fg_weight *weights = fg_filtered_weights(filtered, frame);
	for (size_t metric = 0; metric < filtered->metric_count; metric++)
		sums[metric] += weights[metric];
}

static struct group *group_of(struct merger *merger, struct member member, uint32_t parent)
{
	uint32_t key = merger->filtered->frames[member.frame].key;
	uint32_t *place = &merger->group_of_key[key];
	struct group *groups = merger->groups.items;
	if (*place >= merger->groups.count || groups[*place].key != key ||
	    groups[*place].parent != parent) {
		*place = merger->groups.count++;
		groups[*place] = (struct group){ parent, key, 0 };
	}
	return &groups[*place];
}

/* A counting sort of the neighbours into new groups below `parent`. */
static bool group_neighbours(struct merger *merger, uint32_t parent)
{
	const struct member *neighbours = merger->neighbours.items;
	size_t count = merger->neighbours.count, first_group = merger->groups.count;
	if (!FG_RESERVE(&merger->groups, first_group + count) ||
	    !FG_RESERVE(&merger->waiting, merger->waiting.count + count))
		return false;
	for (size_t i = 0; i < count; i++)
		group_of(merger, neighbours[i], parent)->start++;
	for (size_t i = first_group; i < merger->groups.count; i++) {
		merger->waiting.count += merger->groups.items[i].start;
		merger->groups.items[i].start = merger->waiting.count;
	}
	for (size_t i = count; i-- > 0;)
		merger->waiting.items[--group_of(merger, neighbours[i], parent)->start] =
			neighbours[i];
	merger->neighbours.count = 0;
	return true;
}

static bool list_children(struct merger *merger, uint32_t frame)
{
	const struct fg_links *links = merger->links;
	for (uint32_t child = links[frame].first_child; child != FG_NONE;
	     child = links[child].next_sibling)
		if (!FG_PUSH(&merger->neighbours, (struct member){ child, child }))
			return false;
	return true;
}

/* Members that have the same parent go on as one. */
static bool list_parent(struct merger *merger, struct member member, uint32_t parent)
{
	uint32_t *place = &merger->neighbour_of_frame[parent];
	if (*place < merger->neighbours.count && merger->neighbours.items[*place].frame == parent) {
		uint32_t carrier = merger->neighbours.items[*place].carrier;
		add_weights(fg_filtered_weights(merger->filtered, carrier), merger->filtered,
			    member.carrier);
		return true;
	}
	*place = merger->neighbours.count;
	return FG_PUSH(&merger->neighbours, (struct member){ parent, member.carrier });
}

/* Adds a member to the newest node, and lists its neighbours. */
static bool add_member(struct merger *merger, struct member member)
{
	const struct fg_filtered_frame *frame = &merger->filtered->frames[member.frame];
	struct fg_tree *tree = merger->tree;
	uint32_t *representative = &merger->members->representatives.items[tree->open - 1];
	if (frame->origin < *representative) {
		*representative = frame->origin;
		tree->frame[tree->open] = frame->name;
	}
	if (!FG_PUSH(&merger->members->frames, frame->origin))
		return false;
	if (tree->leaf_first && frame->parent != FG_NONE)
		return list_parent(merger, member, frame->parent);
	const fg_weight *weights = fg_filtered_weights(merger->filtered, member.carrier);
	for (size_t metric = 0; metric < merger->filtered->metric_count; metric++)
		if (weights[metric] && !fg_tree_add(tree, metric, weights[metric], 0))
			return false;
	return tree->leaf_first || list_children(merger, member.frame);
}

static struct fg_error *too_large_upward(void)
{
	return fg_error_new("the upward tree is over the limit of 500 million frames, as each "
			    "stack brings all its callers; hide frames or stacks, or pivot");
}

/* Grows the whole tree from the neighbours of its root. */
static struct fg_error *grow(struct merger *merger)
{
	static const uint32_t no_frame = FG_NONE;
	struct fg_tree *tree = merger->tree;
	struct fg_members *members = merger->members;
	merger->group_of_key = fg_calloc(merger->filtered->key_count, sizeof(uint32_t));
	bool ok = merger->group_of_key && fg_tree_open(tree, &no_frame, 1) &&
		  group_neighbours(merger, 0) && FG_PUSH(&members->starts, 0);
	while (ok && merger->groups.count) {
		struct group group = merger->groups.items[--merger->groups.count];
		if (group.parent != tree->open)
			fg_tree_close(tree, tree->depth[group.parent]);
		ok = fg_tree_open(tree, &no_frame, 1) &&
		     FG_PUSH(&members->representatives, FG_NONE);
		for (size_t i = group.start; ok && i < merger->waiting.count; i++)
			ok = add_member(merger, merger->waiting.items[i]);
		if (tree->leaf_first && members->frames.count > FG_MAX_UPWARD_FRAMES)
			return too_large_upward();
		merger->waiting.count = group.start;
		ok = ok && FG_PUSH(&members->starts, members->frames.count) &&
		     group_neighbours(merger, tree->open);
	}
	if (!ok)
		return fg_error_no_memory();
	fg_tree_close(tree, 0);
	return NULL;
}

/* Lists the roots or the pivots, and leaves out the frames with no weight at or below them. */
static bool start_downward(struct merger *merger)
{
	const struct fg_filtered *filtered = merger->filtered;
	struct fg_links *links = merger->links = fg_links_new(filtered->count);
	for (uint32_t i = filtered->count; links && i-- > 0;) {
		const struct fg_filtered_frame *frame = &filtered->frames[i];
		bool is_root = filtered->pivots ? frame->pivot == i : frame->parent == FG_NONE;
		if (links[i].first_child != FG_NONE || fg_filtered_has_weight(filtered, i))
			fg_link(links, is_root ? filtered->count : frame->parent, i);
	}
	return links && list_children(merger, filtered->count);
}

/* Lists the last frames of the stacks, or the pivots with the weight of their stacks. */
static bool start_upward(struct merger *merger)
{
	const struct fg_filtered *filtered = merger->filtered;
	for (uint32_t i = filtered->count; i-- > 0;) {
		if (!fg_filtered_has_weight(filtered, i))
			continue;
		uint32_t start = filtered->pivots ? filtered->frames[i].pivot : i;
		if (start != i)
			add_weights(fg_filtered_weights(filtered, start), filtered, i);
		else if (!FG_PUSH(&merger->neighbours, (struct member){ i, i }))
			return false;
	}
	merger->neighbour_of_frame = fg_calloc(filtered->count, sizeof(uint32_t));
	return merger->neighbour_of_frame;
}

/* Sets `*sum` to the frames in the distinct ones among the stacks that start the tree. */
static bool count_distinct(const struct merger *merger, const uint32_t *depths, uint64_t *sum)
{
	const struct fg_filtered *filtered = merger->filtered;
	struct fg_intern paths = { 0 };
	uint32_t *path_of = fg_calloc(filtered->count, sizeof(*path_of));
	bool *counted = fg_calloc(filtered->count, sizeof(*counted));
	bool ok = path_of && counted;
	for (uint32_t i = 0; ok && i < filtered->count; i++) {
		const struct fg_filtered_frame *frame = &filtered->frames[i];
		uint32_t path[] = { frame->parent == FG_NONE ? FG_NONE : path_of[frame->parent],
				    frame->key };
		path_of[i] = fg_intern(&paths, FG_KEY(path));
		ok = path_of[i] != FG_NONE;
	}
	*sum = 0;
	for (size_t i = 0; ok && i < merger->neighbours.count; i++) {
		uint32_t start = merger->neighbours.items[i].frame;
		*sum += counted[path_of[start]] ? 0 : depths[start];
		counted[path_of[start]] = true;
	}
	fg_intern_release(&paths);
	free(path_of);
	free(counted);
	return ok;
}

/* A chain of n frames with a value each has n * n / 2 members. Refuse that before building it. */
static struct fg_error *check_size(const struct merger *merger)
{
	const struct fg_filtered *filtered = merger->filtered;
	uint32_t *depths = fg_calloc(filtered->count, sizeof(*depths));
	if (!depths)
		return fg_error_no_memory();
	for (uint32_t i = 0; i < filtered->count; i++) {
		uint32_t parent = filtered->frames[i].parent;
		depths[i] = parent == FG_NONE ? 1 : depths[parent] + 1;
	}
	uint64_t sum = 0;
	for (size_t i = 0; i < merger->neighbours.count; i++)
		sum += depths[merger->neighbours.items[i].frame];
	bool ok = sum <= FG_MAX_UPWARD_FRAMES || count_distinct(merger, depths, &sum);
	free(depths);
	return !ok ? fg_error_no_memory() : sum > FG_MAX_UPWARD_FRAMES ? too_large_upward() : NULL;
}

struct fg_error *fg_forest_merge(struct fg_filtered *filtered, struct fg_tree *tree,
				 struct fg_members *members)
{
	struct merger merger = { .filtered = filtered, .tree = tree, .members = members };
	struct fg_error *err = NULL;
	if (!(tree->leaf_first ? start_upward : start_downward)(&merger))
		err = fg_error_no_memory();
	else if (tree->leaf_first)
		err = check_size(&merger);
	if (!err)
		err = grow(&merger);
	free(merger.links);
	free(merger.groups.items);
	free(merger.waiting.items);
	free(merger.neighbours.items);
	free(merger.group_of_key);
	free(merger.neighbour_of_frame);
	return err;
}
