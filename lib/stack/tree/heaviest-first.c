#include "stack/tree/tree.h"

/* Rows are in the order of names, which then breaks ties. */
static int compare_rows(const void *left, const void *right, void *context)
{
	const struct fg_tree *tree = context;
	uint32_t a = *(const uint32_t *)left, b = *(const uint32_t *)right;
	int order = FG_COMPARE(tree->total[b], tree->total[a]);
	if (!order && tree->total_before)
		order = FG_COMPARE(tree->total_before[b], tree->total_before[a]);
	return order ? order : FG_COMPARE(a, b);
}

/* Each child's new row follows its parent's and its heavier siblings' subtrees. */
static bool find_new_rows(struct fg_tree *tree, uint32_t *new_rows)
{
	struct fg_ids children = { 0 };
	bool ok = true;
	for (uint32_t row = 0; ok && row < tree->count; row++) {
		children.count = 0;
		for (uint32_t child = row + 1; ok && child < tree->end[row];
		     child = tree->end[child])
			ok = FG_PUSH(&children, child);
		if (children.count > 1)
			qsort_r(children.items, children.count, sizeof(uint32_t), compare_rows,
				tree);
		uint32_t next = new_rows[row] + 1;
		for (size_t i = 0; i < children.count; i++) {
			new_rows[children.items[i]] = next;
			next += tree->end[children.items[i]] - children.items[i];
		}
	}
	free(children.items);
	return ok;
}

static inline void rearrange(void *column, size_t size, const uint32_t *new_rows, size_t count,
			     char *spare)
{
	if (!column)
		return;
	for (size_t row = 0; row < count; row++)
		memcpy(spare + new_rows[row] * size, (char *)column + row * size, size);
	memcpy(column, spare, count * size);
}

struct fg_error *fg_tree_sort_heaviest_first(struct fg_tree *tree)
{
	uint32_t *new_rows = fg_calloc(tree->count, sizeof(*new_rows));
	char *spare = fg_calloc(tree->count, sizeof(fg_weight));
	bool ok = new_rows && spare && find_new_rows(tree, new_rows);
	for (uint32_t row = 1; ok && row < tree->count; row++) {
		tree->parent[row] = new_rows[tree->parent[row]];
		tree->end[row] += new_rows[row] - row;
	}
	uint32_t *links[] = { tree->frame, tree->parent, tree->end, tree->depth };
	fg_weight *weights[] = { tree->self, tree->total, tree->self_before, tree->total_before,
				 tree->vanished };
	for (size_t i = 0; ok && i < FG_COUNT(links); i++)
		rearrange(links[i], sizeof(uint32_t), new_rows, tree->count, spare);
	for (size_t i = 0; ok && i < FG_COUNT(weights); i++)
		rearrange(weights[i], sizeof(fg_weight), new_rows, tree->count, spare);
	free(new_rows);
	free(spare);
	return ok ? NULL : fg_error_no_memory();
}
