#include "render/svg/frames.h"

/* Narrower frames get no outline, which would swallow them. */
#define OUTLINED_WIDTH 3

/* What is worked out once for each distinct frame. */
struct style {
	struct fg_str name;
	bool is_plain; /* the name needs no escaping */
	const struct fg_nameattr *attr;
};

struct drawer {
	struct fg_svg_page *page;
	struct fg_unit unit; /* of the titles, with its name escaped */
	const struct fg_part *part;
	struct style *styles; /* by frame */
	bool *wakers;	      /* by box: it comes after a "--" */
};

struct rectangle {
	double x, y, width, height;
};

/* `frame` is empty for a root, which is its name in flamegraph.pl's files. */
static struct style new_style(struct fg_svg_page *page, struct fg_str frame, struct fg_str name)
{
	page->scratch.len = 0;
	fg_xml_text(&page->scratch, name);
	struct style style = { name, fg_str_equal(name, fg_buf_str(&page->scratch)), NULL };
	const struct fg_nameattrs *attrs = page->opts.nameattrs;
	if (attrs)
		style.attr = fg_nameattrs_find(attrs, frame);
	if (attrs && !style.attr)
		style.attr = fg_nameattrs_find(attrs, name);
	return style;
}

static struct style style_of(const struct drawer *drawer, const struct fg_box *box)
{
	struct fg_svg_page *page = drawer->page;
	if (!box->row)
		return new_style(page, fg_str(""), fg_str(fg_svg_part_name(page, drawer->part)));
	uint32_t frame = fg_layout_frame(&page->layout, drawer->part, box);
	struct fg_str text = page->view.profile->names->items[frame];
	if (!drawer->styles[frame].name.len)
		drawer->styles[frame] = new_style(page, text, fg_label_name(text));
	return drawer->styles[frame];
}

static void put_weight(const struct drawer *drawer, fg_weight weight)
{
	fg_unit_format(&drawer->page->xml.buf, &drawer->unit, fg_svg_scaled(drawer->page, weight));
}

static void put_share(const struct drawer *drawer, const char *sign, fg_weight weight)
{
	struct fg_buf *buf = &drawer->page->xml.buf;
	const struct fg_layout *layout = &drawer->page->layout;
	fg_buf_puts(buf, sign);
	put_weight(drawer, weight);
	fg_buf_puts(buf, ", ");
	fg_buf_puts(buf, sign);
	fg_format_percent(buf, weight, layout->whole ? layout->whole : layout->vanished);
}

static void put_change(const struct drawer *drawer, const char *what, fg_weight before,
		       fg_weight after)
{
	const char *sign = (after > before) != drawer->page->opts.negate ? "+" : "-";
	fg_buf_puts(&drawer->page->xml.buf, what);
	put_share(drawer, before == after ? "" : sign, fg_weight_distance(before, after));
}

/* What follows the name in a title. Scripts read it, so the viewer words its own. */
static void put_figures(const struct drawer *drawer, const struct fg_box *box)
{
	struct fg_svg_page *page = drawer->page;
	struct fg_buf *buf = &page->xml.buf;
	const struct fg_part *part = drawer->part;
	bool context = fg_layout_is_context(&page->layout, part, box->row);
	fg_buf_puts(buf, " (");
	if (!box->row && !part->vanished && box->weight == page->layout.whole) {
		put_weight(drawer, box->weight);
		fg_buf_puts(buf, ", 100%");
	} else {
		put_share(drawer, "", part->vanished && !context ? 0 : box->weight);
	}
	if (context && box->row) {
		fg_buf_puts(buf, page->opts.negate ? "; on the way to new code"
						   : "; on the way to vanished code");
	} else if (!context && page->view.profile->differential) {
		struct fg_cost cost = fg_layout_cost(&page->layout, part->side, box->row);
		put_change(drawer, "; self ", cost.self_before, cost.self);
		put_change(drawer, "; total ", cost.total_before, cost.total);
	}
	fg_buf_putc(buf, ')');
}

static void put_title(const struct drawer *drawer, const struct fg_box *box, struct style style)
{
	struct fg_buf *buf = &drawer->page->xml.buf;
	fg_buf_puts(buf, "<title");
	if (style.attr && style.attr->title.len) {
		fg_xml_attribute(buf, fg_str("data-name"), style.name);
		fg_buf_putc(buf, '>');
		fg_xml_text(buf, style.attr->title);
	} else {
		fg_buf_putc(buf, '>');
		(style.is_plain ? fg_buf_add : fg_xml_text)(buf, style.name);
		put_figures(drawer, box);
	}
	fg_buf_puts(buf, "</title>");
}

static struct rectangle place(const struct drawer *drawer, const struct fg_box *box)
{
	const struct fg_svg_page *page = drawer->page;
	unsigned step = page->opts.frame_height;
	return (struct rectangle){
		.x = (drawer->part->vanished ? page->vanished_left : FG_SVG_MARGIN) +
		     fg_weight_to_double(box->start) * page->scale,
		.y = fg_svg_row_top(page, fg_svg_row(page, box->level)),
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

/* web/svg/flame.css explains the classes. */
static void put_rect(struct fg_buf *buf, struct rectangle area, struct fg_svg_paint paint,
		     bool pivot, bool cut)
{
	const bool classes[] = { paint.white_ink, area.width >= OUTLINED_WIDTH, paint.marked, pivot,
				 cut };
	fg_buf_puts(buf, "<rect");
	fg_xml_number_attribute(buf, "x", area.x);
	fg_xml_number_attribute(buf, "y", area.y);
	fg_xml_number_attribute(buf, "width", area.width);
	fg_xml_number_attribute(buf, "height", area.height);
	fg_buf_puts(buf, " fill=\"");
	if (paint.banded) {
		fg_buf_puts(buf, "url(#");
		fg_bands_put_id(buf, paint.bands);
		fg_buf_puts(buf, ") ");
	}
	fg_color_format(buf, paint.fill);
	const char *separator = "\" class=\"";
	for (size_t i = 0; i < FG_COUNT(classes); i++) {
		if (!classes[i])
			continue;
		fg_buf_puts(buf, separator);
		fg_buf_putc(buf, "dwnpc"[i]);
		separator = " ";
	}
	fg_buf_puts(buf, "\"/>");
}

static struct fg_error *put_frame(struct drawer *drawer, uint32_t index)
{
	struct fg_svg_page *page = drawer->page;
	struct fg_buf *buf = &page->xml.buf;
	const struct fg_layout *layout = &page->layout;
	const struct fg_box *box = &layout->boxes.items[index];
	struct style style = style_of(drawer, box);
	bool waker = box->row && drawer->wakers[box->parent];
	drawer->wakers[index] = waker || fg_str_is(style.name, "--");
	if (box->implicit)
		return NULL;
	struct fg_svg_paint paint;
	struct fg_error *err = fg_svg_paint_box(&page->painter, drawer->part, box, waker, &paint);
	struct rectangle area = place(drawer, box);
	bool cut = box->level < layout->shown.lowest || box->level > layout->shown.highest;
	bool link = style.attr && style.attr->link;
	fg_buf_puts(buf, link ? "<a" : "<g");
	if (style.attr)
		fg_buf_add(buf, style.attr->markup);
	fg_buf_putc(buf, '>');
	put_title(drawer, box, style);
	put_rect(buf, area, paint, fg_is_pivot(layout, box), cut);
	if (!cut)
		put_label(page, area, style.name);
	fg_buf_puts(buf, link ? "</a>\n" : "</g>\n");
	return err ? err : fg_xml_drain(&page->xml);
}

struct fg_error *fg_svg_put_frames(struct fg_svg_page *page)
{
	const struct fg_layout *layout = &page->layout;
	struct drawer drawer = {
		.page = page,
		.unit = fg_unit_of_title(page->view.shown.series[0], page->opts.count_name),
		.styles = fg_calloc(page->view.profile->names->count, sizeof(*drawer.styles)),
		.wakers = fg_calloc(layout->boxes.count, sizeof(*drawer.wakers)),
	};
	struct fg_buf unit_name = { 0 };
	fg_xml_text(&unit_name, drawer.unit.name);
	drawer.unit.name = fg_buf_str(&unit_name);
	struct fg_error *err =
		drawer.styles && drawer.wakers ? fg_buf_error(&unit_name) : fg_error_no_memory();
	if (!err)
		err = fg_svg_put_gradients(&page->painter, &page->xml.buf);
	fg_buf_puts(&page->xml.buf, "<g id=\"frames\">\n");
	for (drawer.part = layout->parts; drawer.part < layout->parts + layout->part_count;
	     drawer.part++)
		for (uint32_t i = drawer.part->first; !err && i < drawer.part->end; i++)
			err = put_frame(&drawer, i);
	fg_buf_puts(&page->xml.buf, "</g>\n");
	fg_buf_release(&unit_name);
	free(drawer.styles);
	free(drawer.wakers);
	return err;
}
