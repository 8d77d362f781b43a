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
	const struct fg_sifted *sifted;
	struct fg_merged *merged;
	const struct fg_links *links; /* NULL when going upward */

	FG_ARRAY(struct group) groups; /* a stack, so that nodes come in preorder */
	FG_ARRAY(struct member) waiting;
	FG_ARRAY(struct member) neighbours; /* of the newest node */
	/* Never cleared: an entry counts only if what it points at points back. */
	uint32_t *group_of_key, *neighbour_of_frame;
};

static void add_weights(fg_weight *sums, const struct fg_sifted *sifted, uint32_t frame)
{
	const fg_weight *weights = fg_sifted_weights(sifted, frame);
	for (size_t metric = 0; metric < sifted->metric_count; metric++)
		sums[metric] += weights[metric];
}

static struct group *group_of(struct merger *merger, struct member member, uint32_t parent)
{
	uint32_t key = merger->sifted->frames[member.frame].key;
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
		add_weights(fg_sifted_weights(merger->sifted, carrier), merger->sifted,
			    member.carrier);
		return true;
	}
	*place = merger->neighbours.count;
	return FG_PUSH(&merger->neighbours, (struct member){ parent, member.carrier });
}

/* Adds a member to the newest node, and lists its neighbours. */
static bool add_member(struct merger *merger, struct member member)
{
	const struct fg_sifted_frame *frame = &merger->sifted->frames[member.frame];
	struct fg_merged *merged = merger->merged;
	struct fg_tree *tree = &merged->tree;
	size_t row = tree->count - 1;
	if (frame->origin < merged->representatives.items[row - 1]) {
		merged->representatives.items[row - 1] = frame->origin;
		tree->frame[row] = frame->name;
	}
	if (!FG_PUSH(&merged->members, frame->origin))
		return false;
	if (!merger->links && frame->parent != FG_NONE)
		return list_parent(merger, member, frame->parent);
	add_weights(tree->self + row * tree->columns, merger->sifted, member.carrier);
	add_weights(tree->total + row * tree->columns, merger->sifted, member.carrier);
	return !merger->links || list_children(merger, member.frame);
}

static struct fg_error *too_large_upward(void)
{
	return fg_error_new("the upward tree is over the limit of 500 million frames, as each "
			    "stack brings all its callers; hide frames or stacks, or pivot");
}

/* Grows the whole tree from the neighbours of its root. */
static struct fg_error *grow(struct merger *merger)
{
	struct fg_merged *merged = merger->merged;
	merged->tree.columns = merger->sifted->metric_count;
	merger->group_of_key = fg_calloc(merger->sifted->key_count, sizeof(uint32_t));
	bool ok = merger->group_of_key && fg_tree_append(&merged->tree, FG_NONE, FG_NONE) &&
		  group_neighbours(merger, 0) && FG_PUSH(&merged->member_starts, 0);
	while (ok && merger->groups.count) {
		struct group group = merger->groups.items[--merger->groups.count];
		ok = fg_tree_append(&merged->tree, group.parent, FG_NONE) &&
		     FG_PUSH(&merged->representatives, FG_NONE);
		for (size_t i = group.start; ok && i < merger->waiting.count; i++)
			ok = add_member(merger, merger->waiting.items[i]);
		if (!merger->links && merged->members.count > FG_MAX_UPWARD_FRAMES)
			return too_large_upward();
		merger->waiting.count = group.start;
		ok = ok && FG_PUSH(&merged->member_starts, merged->members.count) &&
		     group_neighbours(merger, merged->tree.count - 1);
	}
	if (!ok)
		return fg_error_no_memory();
	fg_tree_finish(&merged->tree);
	return NULL;
}

static void release_merger(struct merger *merger)
{
	free(merger->groups.items);
	free(merger->waiting.items);
	free(merger->neighbours.items);
	free(merger->group_of_key);
	free(merger->neighbour_of_frame);
}

/* Leaves out the frames that have no weight at or below them. */
static struct fg_links *link_weighted(const struct fg_sifted *sifted, bool pivots)
{
	struct fg_links *links = fg_links_new(sifted->count);
	for (uint32_t i = sifted->count; links && i-- > 0;) {
		const struct fg_sifted_frame *frame = &sifted->frames[i];
		bool is_root = pivots ? frame->pivot == i : frame->parent == FG_NONE;
		if (links[i].first_child != FG_NONE || fg_sifted_has_weight(sifted, i))
			fg_link(links, is_root ? sifted->count : frame->parent, i);
	}
	return links;
}

struct fg_error *fg_merge_downward(const struct fg_sifted *sifted, bool pivots,
				   struct fg_merged *merged)
{
	struct fg_links *links = link_weighted(sifted, pivots);
	struct merger merger = { .sifted = sifted, .merged = merged, .links = links };
	struct fg_error *err = links && list_children(&merger, sifted->count)
				       ? grow(&merger)
				       : fg_error_no_memory();
	release_merger(&merger);
	free(links);
	return err;
}

static bool list_starts(struct merger *merger, bool pivots)
{
	const struct fg_sifted *sifted = merger->sifted;
	for (uint32_t i = sifted->count; i-- > 0;) {
		if (!fg_sifted_has_weight(sifted, i))
			continue;
		uint32_t start = pivots ? sifted->frames[i].pivot : i;
		if (start != i)
			add_weights(fg_sifted_weights(sifted, start), sifted, i);
		else if (!FG_PUSH(&merger->neighbours, (struct member){ i, i }))
			return false;
	}
	return true;
}

/* Sets `*sum` to the frames in the distinct ones among the stacks that start the tree. */
static bool count_distinct(const struct merger *merger, const uint32_t *depths, uint64_t *sum)
{
	const struct fg_sifted *sifted = merger->sifted;
	struct fg_intern paths = { 0 };
	uint32_t *path_of = fg_calloc(sifted->count, sizeof(*path_of));
	bool *counted = fg_calloc(sifted->count, sizeof(*counted));
	bool ok = path_of && counted;
	for (uint32_t i = 0; ok && i < sifted->count; i++) {
		const struct fg_sifted_frame *frame = &sifted->frames[i];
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
	const struct fg_sifted *sifted = merger->sifted;
	uint32_t *depths = fg_calloc(sifted->count, sizeof(*depths));
	if (!depths)
		return fg_error_no_memory();
	for (uint32_t i = 0; i < sifted->count; i++) {
		uint32_t parent = sifted->frames[i].parent;
		depths[i] = parent == FG_NONE ? 1 : depths[parent] + 1;
	}
	uint64_t sum = 0;
	for (size_t i = 0; i < merger->neighbours.count; i++)
		sum += depths[merger->neighbours.items[i].frame];
	bool ok = sum <= FG_MAX_UPWARD_FRAMES || count_distinct(merger, depths, &sum);
	free(depths);
	return !ok ? fg_error_no_memory() : sum > FG_MAX_UPWARD_FRAMES ? too_large_upward() : NULL;
}

struct fg_error *fg_merge_upward(struct fg_sifted *sifted, bool pivots, struct fg_merged *merged)
{
	struct merger merger = { .sifted = sifted, .merged = merged };
	merger.neighbour_of_frame = fg_calloc(sifted->count, sizeof(uint32_t));
	struct fg_error *err = merger.neighbour_of_frame && list_starts(&merger, pivots)
				       ? check_size(&merger)
				       : fg_error_no_memory();
	if (!err)
		err = grow(&merger);
	release_merger(&merger);
	return err;
}

void fg_merged_release(struct fg_merged *merged)
{
	fg_tree_release(&merged->tree);
	free(merged->representatives.items);
	free(merged->member_starts.items);
	free(merged->members.items);
}
