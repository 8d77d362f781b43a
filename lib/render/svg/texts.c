/* The texts around the frames of an SVG. SVG does not wrap text, so their lines are broken here. */
#include <stdio.h>

#include "render/svg/page.h"

/* In font sizes. */
#define TITLE_SIZE 1.4
#define LEAST_TITLE_SIZE 1.1
#define TEXT_ROW 1.6
#define LINE_SPACING 1.3
#define CONTROLS_WIDTH 28 /* which the script adds at the top right */
#define CONTROLS_ROW 2.2

#define BOLD 1.15 /* how much wider it runs */

struct pen {
	const struct fg_svg_page *page;
	struct fg_buf *buf;
	double x, y;	     /* of the baseline, in pixels */
	double size, spread; /* of the font: 1 is the page's */
};

static struct pen pen_at(const struct fg_svg_page *page, struct fg_buf *buf, double y)
{
	return (struct pen){ page, buf, FG_SVG_MARGIN, y, 1, 1 };
}

static double character_width(const struct pen *pen)
{
	return pen->page->opts.font_size * pen->page->opts.font_width * pen->size * pen->spread;
}

static double width_of(const struct pen *pen, struct fg_str text)
{
	return fg_label_width(text, pen->page->measure) * character_width(pen);
}

static void put_line(const struct pen *pen, struct fg_str line)
{
	fg_xml_number_attribute(pen->buf, "x", pen->x);
	fg_xml_number_attribute(pen->buf, "y", pen->y);
	fg_buf_putc(pen->buf, '>');
	fg_xml_text(pen->buf, line);
}

/* Leaves the pen on the last line. */
static void put_text(struct pen *pen, const char *attributes, struct fg_str text)
{
	const struct fg_svg_page *page = pen->page;
	double room = fg_svg_inner_width(page) / character_width(pen);
	fg_buf_printf(pen->buf, "<text %s", attributes);
	put_line(pen, fg_label_take_line(&text, room, page->measure));
	while (text.len) {
		pen->y += page->opts.font_size * pen->size * LINE_SPACING;
		fg_buf_puts(pen->buf, "<tspan");
		put_line(pen, fg_label_take_line(&text, room, page->measure));
		fg_buf_puts(pen->buf, "</tspan>");
	}
	fg_buf_puts(pen->buf, "</text>\n");
}

/* A long title goes below the controls, then shrinks a little, and then wraps. Returns its y. */
static double put_title(const struct fg_svg_page *page, struct fg_buf *buf)
{
	double em = page->opts.font_size, room = fg_svg_inner_width(page);
	struct fg_str title = fg_str(page->opts.title);
	struct pen pen = { page, buf, FG_SVG_MARGIN, em * (TITLE_SIZE + 0.7), TITLE_SIZE, BOLD };
	double width = width_of(&pen, title);
	if (width + em * CONTROLS_WIDTH > room)
		pen.y += em * CONTROLS_ROW;
	if (width > room)
		pen.size = FG_MAX(TITLE_SIZE * room / width - 0.01, LEAST_TITLE_SIZE);
	char attributes[64];
	snprintf(attributes, sizeof(attributes),
		 "id=\"title\" class=\"fg-ink\" font-size=\"%.0f%%\"", 100 * pen.size);
	put_text(&pen, attributes, title);
	return pen.y;
}

static void put_legend(struct pen *pen, const struct fg_legend_item *item)
{
	double em = pen->page->opts.font_size;
	pen->y += em * TEXT_ROW;
	for (; item->name; item++) {
		double width = width_of(pen, fg_str(item->name));
		if (pen->x > FG_SVG_MARGIN &&
		    pen->x + em * 1.3 + width > pen->page->opts.width - FG_SVG_MARGIN)
			*pen = pen_at(pen->page, pen->buf, pen->y + em * TEXT_ROW);
		fg_buf_printf(pen->buf, "<circle fill=\"#%06x\"", item->color);
		fg_xml_number_attribute(pen->buf, "cx", pen->x + em / 2);
		fg_xml_number_attribute(pen->buf, "cy", pen->y - em / 3);
		fg_xml_number_attribute(pen->buf, "r", em * 0.45);
		fg_buf_puts(pen->buf, "/>");
		pen->x += em * 1.3;
		put_text(pen, "class=\"fg-muted\"", fg_str(item->name));
		pen->x += width + em * 1.3;
	}
	pen->x = FG_SVG_MARGIN;
}

double fg_svg_put_headings(const struct fg_svg_page *page, struct fg_buf *buf)
{
	const struct fg_legend_item changes[] = {
		{ "less", fg_change_color(-1) },
		{ "same", fg_change_color(0) },
		{ "more", fg_change_color(1) },
		{ 0 },
	};
	const struct fg_svg_opts *opts = &page->opts;
	double em = opts->font_size;
	struct pen pen = pen_at(page, buf, put_title(page, buf));
	if (opts->subtitle && opts->subtitle[0]) {
		pen.y += em * TEXT_ROW;
		put_text(&pen, "id=\"subtitle\" class=\"fg-muted\"", fg_str(opts->subtitle));
	}
	if (page->view.profile->differential)
		put_legend(&pen, changes);
	else if (opts->coloring.by == FG_COLOR_BY_KIND)
		put_legend(&pen, fg_kind_legend);
	if (page->view.side_count == 1)
		return pen.y + em * 1.1;
	pen.y += em * (TEXT_ROW + 0.5);
	put_text(&pen, "class=\"fg-muted\"", fg_str(opts->icicle ? "▲ callers" : "▲ callees"));
	return pen.y + em * 0.6;
}

/* What the picture is of, and what it leaves out. */
static void describe(const struct fg_svg_page *page, struct fg_buf *text)
{
	const struct fg_layout *layout = &page->layout;
	const struct fg_series *series = page->view.sides[0];
	if (series->metric.len && !fg_str_equal(series->metric, page->unit.name)) {
		fg_buf_add(text, series->metric);
		fg_buf_puts(text, ": ");
	}
	if (page->view.profile->differential) {
		fg_svg_put_weight(page, text,
				  page->opts.negate ? series->total : series->total_before);
		fg_buf_puts(text, " before, ");
		fg_svg_put_weight(page, text,
				  page->opts.negate ? series->total_before : series->total);
		fg_buf_puts(text, " after");
	} else {
		fg_svg_put_weight(page, text, series->total);
	}
	if (fg_view_is_callers(&page->view, 0))
		fg_buf_puts(text, " · callers, leaf first");
	fg_weight hidden = 0;
	for (unsigned i = 0; i < layout->part_count; i++)
		hidden = FG_MAX(hidden, layout->parts[i].vanished ? 0 : layout->parts[i].hidden);
	if (hidden) {
		fg_buf_puts(text, " · ");
		fg_format_percent(text, hidden, layout->whole);
		fg_buf_puts(text, " ends in frames too narrow to draw");
	}
}

double fg_svg_put_footer(struct fg_svg_page *page, struct fg_buf *buf)
{
	double em = page->opts.font_size;
	struct pen pen = pen_at(page, buf, page->frames_bottom);
	if (page->view.side_count == 2) {
		pen.y += em * 1.2;
		put_text(&pen, "class=\"fg-muted\"",
			 fg_str(page->opts.icicle ? "▼ callees" : "▼ callers"));
		pen.y += em * 0.4;
	}
	page->scratch.len = 0;
	describe(page, &page->scratch);
	pen.y += em * 1.7;
	put_text(&pen, "id=\"caption\" class=\"fg-muted\"", fg_buf_str(&page->scratch));
	/* The script's status line lies over the caption's last. */
	return pen.y + em * 0.9;
}
