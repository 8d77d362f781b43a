#include "format/drawn/boxes.h"

#include <math.h>

enum {
	LONGEST_COUNT = 64,
};

/* What rounding may move an edge by. */
#define HAIR 1e-6

static bool parse_count(struct fg_str text, fg_weight *count)
{
	char digits[LONGEST_COUNT];
	size_t len = 0;
	for (size_t i = 0; i < text.len && text.len <= sizeof(digits); i++)
		if (text.data[i] != ',')
			digits[len++] = text.data[i];
	return fg_weight_parse((struct fg_str){ digits, len }, count);
}

/* fg-render writes each count in the unit that suits it. */
static uint64_t size_of(struct fg_str unit)
{
	int64_t time = fg_str_is(unit, "µs") ? FG_MICROSECOND : fg_time_unit(unit);
	return time			? (uint64_t)time
	       : fg_str_is(unit, "KiB") ? 1 << 10
	       : fg_str_is(unit, "MiB") ? 1 << 20
					: 1;
}

/* "COUNT UNIT, SHARE%", and in a differential graph "; CHANGE". */
static bool parse_figures(struct fg_drawn_boxes *drawn, struct fg_str figures,
			  struct fg_drawn_box *box)
{
	struct fg_str count, shown = { 0 };
	fg_str_next(&figures, ';', &shown);
	if (!fg_str_next_word(&shown, &count) || !fg_str_ends(shown, "%"))
		return false;
	const char *comma = fg_str_find_last(shown, ',');
	if (!parse_count(count, &box->count))
		return false;
	struct fg_str unit = fg_str_trim(fg_span(shown.data, comma ? comma : shown.data));
	box->is_whole = fg_str_is(fg_str_last_word(shown), "100%");
	box->unit_size = size_of(unit);
	drawn->drawing->is_differential |= figures.len > 0;
	if (!drawn->unit_size || box->unit_size < drawn->unit_size) {
		drawn->unit_size = box->unit_size;
		drawn->drawing->unit.len = 0;
		fg_buf_add(&drawn->drawing->unit, unit);
	}
	return true;
}

struct fg_error *fg_drawn_boxes_add(struct fg_drawn_boxes *drawn, struct fg_drawn_box box,
				    struct fg_str title)
{
	const char *open = fg_str_opening_parenthesis(title);
	if (!open || !parse_figures(drawn, fg_span(open + 1, fg_str_end(title) - 1), &box)) {
		drawn->unread++;
		return NULL;
	}
	struct fg_symbol symbol = { .function = fg_span(title.data, open) };
	fg_str_drop_suffix(&symbol.function, " ");
	box.is_all = fg_str_is(symbol.function, "all") || fg_str_is(symbol.function, "all samples");
	box.order = drawn->boxes.count;
	struct fg_error *err = fg_emitter_site(drawn->emitter, &symbol, 1, &box.site);
	if (!err && box.count && !FG_PUSH(&drawn->boxes, box))
		err = fg_error_no_memory();
	return err ? err : fg_buf_error(&drawn->drawing->unit);
}

/* The root is in the first row or the last, and a function may be called "all" too. */
static const struct fg_drawn_box *find_root(const struct fg_drawn_boxes *drawn)
{
	const struct fg_drawn_box *boxes = drawn->boxes.items, *root = NULL;
	double top = INFINITY, bottom = -INFINITY;
	for (size_t i = 0; i < drawn->boxes.count; i++) {
		top = fmin(top, boxes[i].y);
		bottom = fmax(bottom, boxes[i].y);
	}
	for (size_t i = 0; i < drawn->boxes.count; i++)
		if (boxes[i].is_all && (boxes[i].y == top || boxes[i].y == bottom) &&
		    (!root || boxes[i].width > root->width ||
		     (boxes[i].width == root->width && boxes[i].is_whole)))
			root = &boxes[i];
	return root;
}

static double middle(const struct fg_drawn_box *box)
{
	return box->x + box->width / 2;
}

static int by_place(const void *left, const void *right)
{
	const struct fg_drawn_box *a = left, *b = right;
	return a->y != b->y		? FG_COMPARE(a->y, b->y)
	       : middle(a) != middle(b) ? FG_COMPARE(middle(a), middle(b))
					: FG_COMPARE(a->order, b->order);
}

static bool covers(const struct fg_drawn_box *box, double x)
{
	return x >= box->x - HAIR && x <= box->x + box->width + HAIR;
}

struct fg_error *fg_drawn_boxes_link(struct fg_drawn_boxes *drawn)
{
	struct fg_total_tree *tree = &drawn->drawing->tree;
	const struct fg_drawn_box *root = find_root(drawn);
	if (!root)
		return fg_error_new(
			"this SVG is no flame graph that can be read: no frame is titled "
			"like \"all (1,234 samples, 100%%)\"");
	struct fg_drawn_box *boxes = drawn->boxes.items, *end = boxes + drawn->boxes.count;
	double root_y = root->y;
	struct fg_error *err = NULL;
	for (struct fg_drawn_box *box = boxes; !err && box < end; box++) {
		box->y = fabs(box->y - root_y);
		err = fg_weight_scale(&box->count,
				      (struct fg_ratio){ box->unit_size, drawn->unit_size });
	}
	qsort(boxes, drawn->boxes.count, sizeof(*boxes), by_place);
	if (!err)
		err = fg_total_tree_add(tree, FG_NONE, 0, boxes->count);
	boxes->node = 0;
	for (struct fg_drawn_box *box = boxes + 1, *row = boxes, *parent = NULL; !err && box < end;
	     box++) {
		if (box->y != row->y) {
			parent = row;
			row = box;
		}
		while (parent && parent + 1 < row && parent->x + parent->width < middle(box) - HAIR)
			parent++;
		if (!parent || (box->width > 1 && !covers(parent, middle(box))))
			return fg_error_new("the frame at x=%g stands on no other", box->x);
		/* Edges are rounded, so a thin box may lie on one. Its caller then keeps it. */
		bool is_unsure = !covers(parent, middle(box)) ||
				 (parent + 1 < row && covers(parent + 1, middle(box)));
		box->node = is_unsure || parent->node == FG_NONE ? FG_NONE : tree->count;
		if (box->node != FG_NONE)
			err = fg_total_tree_add(tree, parent->node, box->site, box->count);
	}
	return err;
}
