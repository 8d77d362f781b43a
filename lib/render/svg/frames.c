/* The frames of an SVG, each a <g> of <title>, <rect> and <text>, as scripts written for
 * flamegraph.pl expect. */
#include <math.h>

#include "base/text.h"
#include "render/svg/page.h"

/* Narrower frames get no outline, which would swallow them. */
#define OUTLINED_WIDTH 3
#define PIVOT_COLOR 0x4d5366

struct paint {
	fg_color fill;
	bool known, white_ink;
};

/* What is worked out once for each distinct frame. */
struct style {
	struct fg_str name;
	uint32_t length, useful_end; /* in UTF-16 units, as the script counts */
	const struct fg_nameattr *attr;
	struct paint paints[2]; /* the second is for a waker */
};

struct drawer {
	struct fg_svg_page *page;
	const struct fg_part *part;
	const struct fg_tree *tree;
	struct style *styles; /* by frame */
	struct style root;
	bool *wakers;	       /* by box: it comes after a "--" */
	double most_change[2]; /* by side */
};

void fg_svg_put_weight(const struct fg_svg_page *page, struct fg_buf *buf, fg_weight weight)
{
	/* It cannot fail: the greatest weight was tried beforehand. */
	if (page->opts.factor.numerator)
		fg_error_free(fg_weight_scale(&weight, page->opts.factor));
	fg_unit_format(buf, &page->unit, weight);
}

/* What a part is called in a graph that has several. */
static const char *part_name(const struct fg_svg_page *page, const struct fg_part *part)
{
	static const char *const names[][3] = {
		{ "all", "callees", "callers" },
		{ "vanished", "vanished callees", "vanished callers" },
		{ "new", "new callees", "new callers" },
	};
	return names[part->vanished ? 1 + page->opts.negate : 0]
		    [page->view.side_count - 1 + part->side];
}

static uint32_t utf16_length(struct fg_str text)
{
	uint32_t length = 0;
	while (text.len)
		length += fg_text_next(&text) > 0xffff ? 2 : 1;
	return length;
}

/* Empty for a root, which is its name in flamegraph.pl's files. */
static struct fg_str frame_of(const struct drawer *drawer, const struct fg_box *box)
{
	return box->row ? drawer->page->view.profile->names->items[drawer->tree->frame[box->row]]
			: fg_str("");
}

static struct style *style_of(struct drawer *drawer, const struct fg_box *box)
{
	struct style *style =
		box->row ? &drawer->styles[drawer->tree->frame[box->row]] : &drawer->root;
	if (style->name.len)
		return style;
	struct fg_str frame = frame_of(drawer, box);
	style->name =
		box->row ? fg_label_name(frame) : fg_str(part_name(drawer->page, drawer->part));
	style->length = utf16_length(style->name);
	style->useful_end =
		utf16_length((struct fg_str){ style->name.data, fg_label_useful_end(style->name) });
	const struct fg_nameattrs *attrs = drawer->page->opts.nameattrs;
	if (attrs)
		style->attr = fg_nameattrs_find(attrs, frame);
	if (attrs && !style->attr)
		style->attr = fg_nameattrs_find(attrs, style->name);
	return style;
}

/* Whether the box only shows where code vanished from, and is itself still in the graph. */
static bool is_context(const struct drawer *drawer, const struct fg_box *box)
{
	return drawer->part->vanished && (!box->row || drawer->tree->total[box->row]);
}

/* The change that a colour shows: the frame's own, but all of it where it has no weight of its own
 * to show. */
static double change_of(const struct fg_layout *layout, const struct fg_part *part, uint32_t row)
{
	bool total = part->vanished || (row && fg_view_is_callers(layout->view, part->side));
	struct fg_cost cost = fg_layout_cost(layout, part->side, row);
	return total ? fg_weight_change(cost.total_before, cost.total)
		     : fg_weight_change(cost.self_before, cost.self);
}

static void find_most_change(struct drawer *drawer)
{
	const struct fg_layout *layout = &drawer->page->layout;
	for (const struct fg_part *part = layout->parts; part < layout->parts + layout->part_count;
	     part++) {
		const struct fg_part own = { .side = part->side };
		double *most = &drawer->most_change[part->side];
		for (uint32_t i = part->first; i < part->end; i++)
			*most = FG_MAX(*most,
				       fabs(change_of(layout, &own, layout->boxes.items[i].row)));
	}
}

static fg_color change_color(const struct drawer *drawer, const struct fg_box *box)
{
	if (is_context(drawer, box))
		return FG_NEUTRAL;
	double change = change_of(&drawer->page->layout, drawer->part, box->row);
	double most = FG_MAX(drawer->most_change[drawer->part->side], 1);
	return fg_change_color((drawer->page->opts.negate ? -change : change) / most);
}

static struct fg_error *paint_of(struct drawer *drawer, const struct fg_box *box, bool waker,
				 struct paint *paint)
{
	struct fg_svg_page *page = drawer->page;
	struct fg_str frame = frame_of(drawer, box);
	bool separator = fg_frame_is_separator(frame);
	if (page->view.profile->differential && !separator) {
		*paint = (struct paint){ .fill = change_color(drawer, box) };
		return NULL;
	}
	if (page->view.side_count == 2 && box->row && box->level == 0) {
		*paint = (struct paint){ .fill = PIVOT_COLOR, .white_ink = true };
		return NULL;
	}
	struct paint *kept = &style_of(drawer, box)->paints[waker];
	struct fg_error *err = NULL;
	if (!kept->known) {
		kept->fill = box->row || page->opts.coloring.by == FG_COLOR_BY_NAME
				     ? fg_frame_color(&page->opts.coloring, frame, waker)
				     : FG_NEUTRAL;
		if (page->opts.palette_map && !separator) {
			page->scratch.len = 0;
			fg_buf_add(&page->scratch, frame);
			fg_buf_puts(&page->scratch,
				    waker && page->opts.coloring.palette == FG_PALETTE_CHAIN
					    ? "_[w]"
					    : "");
			err = fg_palette_map_settle(page->opts.palette_map,
						    fg_buf_str(&page->scratch), &kept->fill);
		}
		kept->white_ink = fg_color_ink(kept->fill) == FG_WHITE;
		kept->known = true;
	}
	*paint = *kept;
	return err;
}

static void put_share(const struct fg_svg_page *page, struct fg_buf *buf, const char *sign,
		      fg_weight weight)
{
	fg_buf_puts(buf, sign);
	fg_svg_put_weight(page, buf, weight);
	fg_buf_puts(buf, ", ");
	fg_buf_puts(buf, sign);
	fg_format_percent(buf, weight,
			  page->layout.whole ? page->layout.whole : page->layout.vanished);
}

static void put_change(const struct fg_svg_page *page, struct fg_buf *buf, const char *what,
		       fg_weight before, fg_weight after)
{
	bool grew = after > before;
	fg_weight size = grew ? after - before : before - after;
	fg_buf_puts(buf, what);
	put_share(page, buf, !size ? "" : grew != page->opts.negate ? "+" : "-", size);
}

/* What follows the name in a tooltip. */
static void put_figures(const struct drawer *drawer, struct fg_buf *buf, const struct fg_box *box)
{
	const struct fg_svg_page *page = drawer->page;
	const struct fg_part *part = drawer->part;
	bool context = is_context(drawer, box);
	fg_buf_puts(buf, " (");
	if (!box->row && !part->vanished && box->weight == page->layout.whole) {
		fg_svg_put_weight(page, buf, box->weight);
		fg_buf_puts(buf, ", 100%");
	} else {
		put_share(page, buf, "", part->vanished && !context ? 0 : box->weight);
	}
	if (context && box->row) {
		fg_buf_puts(buf, page->opts.negate ? "; on the way to new code"
						   : "; on the way to vanished code");
	} else if (!context && page->view.profile->differential) {
		struct fg_cost cost = fg_layout_cost(&page->layout, part->side, box->row);
		put_change(page, buf, "; self ", cost.self_before, cost.self);
		put_change(page, buf, "; total ", cost.total_before, cost.total);
	}
	fg_buf_putc(buf, ')');
}

static void put_opening(const struct drawer *drawer, const struct fg_box *box,
			const struct style *style)
{
	struct fg_buf *buf = &drawer->page->xml.buf, *figures = &drawer->page->scratch;
	const struct fg_nameattr *attr = style->attr;
	fg_buf_puts(buf, attr && attr->link ? "<a" : "<g");
	if (attr)
		fg_buf_add(buf, attr->markup);
	fg_buf_puts(buf, "><title");
	if (attr && attr->title.len) {
		fg_xml_attribute(buf, fg_str("data-name"), style->name);
		fg_buf_putc(buf, '>');
		fg_xml_text(buf, attr->title);
	} else {
		fg_buf_putc(buf, '>');
		fg_xml_text(buf, style->name);
		figures->len = 0;
		put_figures(drawer, figures, box);
		fg_xml_text(buf, fg_buf_str(figures));
	}
	fg_buf_puts(buf, "</title>");
}

struct rectangle {
	double x, y, width, height;
};

static struct rectangle place(const struct drawer *drawer, const struct fg_box *box)
{
	const struct fg_svg_page *page = drawer->page;
	unsigned step = page->opts.frame_height;
	double rows_above = page->opts.icicle ? box->level - page->layout.lowest
					      : page->layout.highest - box->level;
	return (struct rectangle){
		.x = (drawer->part->vanished ? page->vanished_left : FG_SVG_MARGIN) +
		     fg_weight_to_double(box->start) * page->scale,
		.y = page->frames_top + rows_above * step,
		.width = fg_weight_to_double(box->weight) * page->scale,
		.height = step > 2 ? step - 1 : step,
	};
}

static void put_label(struct fg_svg_page *page, struct rectangle area, struct fg_str name)
{
	struct fg_buf *buf = &page->xml.buf, *label = &page->scratch;
	double size = page->opts.font_size;
	label->len = 0;
	fg_label_fit(label, name,
		     (area.width - 2 * FG_SVG_PADDING) / (size * page->opts.font_width),
		     page->measure);
	if (!label->len)
		return;
	fg_buf_puts(buf, "<text");
	fg_xml_number_attribute(buf, "x", area.x + FG_SVG_PADDING);
	fg_xml_number_attribute(buf, "y", area.y + area.height / 2 + size / 3);
	fg_buf_putc(buf, '>');
	fg_xml_text(buf, fg_buf_str(label));
	fg_buf_puts(buf, "</text>");
}

static void put_rect(struct fg_buf *buf, struct rectangle area, struct paint paint)
{
	static const char *const classes[2][2] = { { "", " class=\"w\"" },
						   { " class=\"d\"", " class=\"d w\"" } };
	fg_buf_puts(buf, "<rect");
	fg_xml_number_attribute(buf, "x", area.x);
	fg_xml_number_attribute(buf, "y", area.y);
	fg_xml_number_attribute(buf, "width", area.width);
	fg_xml_number_attribute(buf, "height", area.height);
	fg_buf_puts(buf, " fill=\"");
	fg_color_format(buf, paint.fill);
	fg_buf_putc(buf, '"');
	fg_buf_puts(buf, classes[paint.white_ink][area.width >= OUTLINED_WIDTH]);
	fg_buf_puts(buf, "/>");
}

static struct fg_error *put_frame(struct drawer *drawer, uint32_t index)
{
	struct fg_svg_page *page = drawer->page;
	const struct fg_box *box = &page->layout.boxes.items[index];
	bool waker = box->row && drawer->wakers[box->parent];
	drawer->wakers[index] = waker || fg_str_is(frame_of(drawer, box), "--");
	if (box->ghost)
		return NULL;
	struct paint paint;
	struct fg_error *err = paint_of(drawer, box, waker, &paint);
	const struct style *style = style_of(drawer, box);
	struct rectangle area = place(drawer, box);
	put_opening(drawer, box, style);
	put_rect(&page->xml.buf, area, paint);
	put_label(page, area, style->name);
	fg_buf_puts(&page->xml.buf, style->attr && style->attr->link ? "</a>\n" : "</g>\n");
	return err;
}

/* See `Row` in web/svg/flame.js. Distances keep the numbers short. */
static struct fg_error *put_row(struct drawer *drawer, uint32_t index)
{
	struct fg_buf *buf = &drawer->page->xml.buf;
	const struct fg_box *boxes = drawer->page->layout.boxes.items, *box = &boxes[index];
	const struct style *style = style_of(drawer, box);
	fg_weight origin = !box->row			   ? 0
			   : box[-1].parent == box->parent ? box[-1].start + box[-1].weight
							   : boxes[box->parent].start;
	const fg_weight fields[] = {
		fg_weight_of(box->row ? index - box->parent : 0),
		box->weight,
		fg_weight_of(box->ghost ? 0 : style->length),
		fg_weight_of(style->length - style->useful_end),
		box->hidden,
		box->start - origin,
	};
	size_t count = FG_COUNT(fields);
	while (count > 3 && !fields[count - 1])
		count--;
	fg_buf_puts(buf, box->row ? "," : "");
	for (size_t i = 0; i < count; i++) {
		fg_buf_putc(buf, i ? ',' : '[');
		fg_weight_format(buf, fields[i]);
	}
	fg_buf_putc(buf, ']');
	return NULL;
}

static struct fg_error *each_box(struct drawer *drawer, const struct fg_part *part,
				 struct fg_error *(*put)(struct drawer *, uint32_t))
{
	drawer->part = part;
	drawer->tree = &drawer->page->layout.trees[part->side];
	drawer->root = (struct style){ 0 };
	struct fg_error *err = NULL;
	for (uint32_t i = part->first; !err && i < part->end; i++) {
		err = put(drawer, i);
		if (!err)
			err = fg_xml_drain(&drawer->page->xml);
	}
	return err;
}

static struct fg_error *put_parts(struct drawer *drawer)
{
	struct fg_svg_page *page = drawer->page;
	const struct fg_layout *layout = &page->layout;
	struct fg_buf *buf = &page->xml.buf;
	struct fg_error *err = NULL;
	fg_buf_puts(buf, "<g id=\"frames\">\n");
	for (unsigned i = 0; !err && i < layout->part_count; i++)
		err = each_box(drawer, &layout->parts[i], put_frame);
	fg_buf_puts(buf, "</g>\n<metadata id=\"fg-parts\"");
	fg_xml_attribute(buf, fg_str("data-name-type"), fg_str(page->opts.name_type));
	fg_buf_puts(buf, " data-whole=\"");
	fg_weight_format(buf, layout->whole ? layout->whole : layout->vanished);
	fg_buf_puts(buf, "\">[");
	for (unsigned i = 0; !err && i < layout->part_count; i++) {
		fg_buf_printf(buf, "%s{\"name\":\"%s\",\"rows\":[", i ? "," : "",
			      part_name(page, &layout->parts[i]));
		err = each_box(drawer, &layout->parts[i], put_row);
		fg_buf_puts(buf, "]}");
	}
	fg_buf_puts(buf, "]</metadata>\n");
	return err;
}

struct fg_error *fg_svg_put_frames(struct fg_svg_page *page)
{
	struct drawer drawer = {
		.page = page,
		.styles = fg_calloc(page->view.profile->names->count, sizeof(*drawer.styles)),
		.wakers = fg_calloc(page->layout.boxes.count, sizeof(*drawer.wakers)),
	};
	if (page->view.profile->differential)
		find_most_change(&drawer);
	struct fg_error *err =
		drawer.styles && drawer.wakers ? put_parts(&drawer) : fg_error_no_memory();
	free(drawer.styles);
	free(drawer.wakers);
	return err;
}
