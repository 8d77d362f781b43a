/* SVG does not wrap text, so lines are broken here. */
#include "render/svg/texts.h"

#include <stdio.h>

/* In font sizes. */
#define TITLE_SIZE 1.4
#define LEAST_TITLE_SIZE 1.1
#define TEXT_ROW 1.6
#define LINE_SPACING 1.3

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

/* A long title shrinks a little, and then wraps. Returns its y. */
static double put_title(const struct fg_svg_page *page, struct fg_buf *buf)
{
	double em = page->opts.font_size, room = fg_svg_inner_width(page);
	struct fg_str title = fg_str(page->opts.title);
	struct pen pen = { page, buf, FG_SVG_MARGIN, em * (TITLE_SIZE + 0.7), TITLE_SIZE, BOLD };
	double width = width_of(&pen, title);
	if (width > room)
		pen.size = FG_MAX(TITLE_SIZE * room / width - 0.01, LEAST_TITLE_SIZE);
	char attributes[64];
	snprintf(attributes, sizeof(attributes),
		 "id=\"title\" class=\"fg-ink\" font-size=\"%.0f%%\"", 100 * pen.size);
	put_text(&pen, attributes, title);
	return pen.y;
}

static void put_legend(struct pen *pen, const struct fg_svg_painter *painter)
{
	double em = pen->page->opts.font_size;
	fg_buf_puts(pen->buf, "<g id=\"legend\">");
	pen->y += em * TEXT_ROW;
	if (painter->legend_title) {
		put_text(pen, "class=\"fg-ink\"", fg_str(painter->legend_title));
		pen->x += width_of(pen, fg_str(painter->legend_title)) + em;
	}
	for (const struct fg_legend_item *item = painter->legend; item->name; item++) {
		double width = width_of(pen, fg_str(item->name));
		if (pen->x > FG_SVG_MARGIN &&
		    pen->x + em * 1.3 + width > pen->page->opts.width - FG_SVG_MARGIN)
			*pen = pen_at(pen->page, pen->buf, pen->y + em * TEXT_ROW);
		fg_buf_printf(pen->buf, "<circle fill=\"#%06x\"%s", item->color,
			      fg_color_is_marked(item->color) ? " class=\"w n\"" : "");
		fg_xml_number_attribute(pen->buf, "cx", pen->x + em / 2);
		fg_xml_number_attribute(pen->buf, "cy", pen->y - em / 3);
		fg_xml_number_attribute(pen->buf, "r", em * 0.45);
		fg_buf_puts(pen->buf, "/>");
		pen->x += em * 1.3;
		put_text(pen, "class=\"fg-muted\"", fg_str(item->name));
		pen->x += width + em * 1.3;
	}
	pen->x = FG_SVG_MARGIN;
	fg_buf_puts(pen->buf, "</g>\n");
}

double fg_svg_put_headings(struct fg_svg_page *page, struct fg_buf *buf)
{
	const struct fg_svg_opts *opts = &page->opts;
	double em = opts->font_size;
	struct pen pen = pen_at(page, buf, put_title(page, buf));
	if (opts->subtitle && opts->subtitle[0]) {
		pen.y += em * TEXT_ROW;
		put_text(&pen, "id=\"subtitle\" class=\"fg-muted\"", fg_str(opts->subtitle));
	}
	if (page->painter.legend->name)
		put_legend(&pen, &page->painter);
	struct fg_levels all = page->layout.levels, shown = page->layout.shown;
	int cut = all.highest - shown.highest + shown.lowest - all.lowest;
	if (cut) {
		page->scratch.len = 0;
		fg_buf_printf(
			&page->scratch,
			"%d more levels of thin frames show when this file is opened in a browser.",
			cut);
		pen.y += em * TEXT_ROW;
		put_text(&pen, "id=\"cut\" class=\"fg-muted\"", fg_buf_str(&page->scratch));
	}
	return pen.y + em * 1.1;
}

void fg_svg_put_side_names(const struct fg_svg_page *page, struct fg_buf *buf)
{
	double baseline = page->opts.frame_height / 2.0 + page->opts.font_size / 3 - 0.5;
	for (int row = -1; page->view.shown.count == 2 && row <= 1; row += 2) {
		struct pen pen = pen_at(page, buf, fg_svg_row_top(page, row) + baseline);
		if (row < 0 ? page->layout.levels.lowest : page->layout.levels.highest)
			put_text(&pen, "class=\"fg-ink fg-side\"",
				 fg_str(row < 0 ? "▲ callers" : "▼ callees"));
	}
}

/* To two decimals, or five digits if that is finer. */
static fg_weight rounded(const struct fg_svg_page *page, fg_weight weight)
{
	fg_weight step = FG_WEIGHT_ONE / 100;
	weight = fg_svg_scaled(page, weight);
	while (step > 1 && weight < step * 10000)
		step /= 10;
	return (weight + step / 2) / step * step;
}

/* The graph's weight, and what that is of the profile's. */
static void describe_weight(const struct fg_svg_page *page, struct fg_buf *text)
{
	const struct fg_series *series = page->view.shown.series[0];
	bool butterfly = page->view.shown.count == 2, negate = page->opts.negate;
	if (series->metric.len && !fg_str_equal(series->metric, page->unit.name)) {
		fg_buf_add(text, series->metric);
		fg_buf_puts(text, ": ");
	} else if (!page->unit.name.len) {
		fg_buf_puts(text, "Weight: ");
	}
	if (page->view.profile->differential)
		fg_unit_format_change(
			text, &page->unit,
			rounded(page, negate ? series->total : series->total_before),
			rounded(page, negate ? series->total_before : series->total),
			fg_svg_scaled(page, negate ? page->profile_total : page->profile_before));
	else
		fg_unit_format(text, &page->unit, rounded(page, series->total));
	if (butterfly && page->profile_total) {
		fg_buf_puts(text, " · the pivot is ");
		fg_format_percent(text, series->total, page->profile_total);
		fg_buf_puts(text, " of the profile");
	} else if (butterfly && !page->opts.pivot) {
		fg_buf_puts(text, " · for shares of the whole profile, use fg-render --pivot");
	}
}

static void describe_omissions(const struct fg_svg_page *page, struct fg_buf *text)
{
	const struct fg_layout *layout = &page->layout;
	fg_weight hidden = 0;
	for (unsigned i = 0; i < layout->part_count; i++)
		hidden = FG_MAX(hidden, layout->parts[i].vanished ? 0 : layout->parts[i].hidden);
	if (hidden) {
		fg_buf_puts(text, " · ");
		fg_format_percent(text, hidden, layout->whole);
		fg_buf_puts(text, " ends in frames too narrow to draw");
	}
	if (layout->raised > 1) {
		fg_buf_puts(text, " · --minwidth raised to ");
		fg_weight_format(text, page->opts.min_width.amount * layout->raised);
		if (layout->raised_beyond)
			fg_buf_printf(text, " beyond level %u", layout->raised_beyond);
		fg_buf_puts(text, " to open quickly");
	}
}

double fg_svg_put_footer(struct fg_svg_page *page, struct fg_buf *buf)
{
	double em = page->opts.font_size;
	struct fg_buf *caption = &page->scratch;
	caption->len = 0;
	describe_weight(page, caption);
	if (fg_view_is_callers(&page->view, 0))
		fg_buf_puts(caption, " · callers, leaf first");
	describe_omissions(page, caption);
	struct pen pen = pen_at(page, buf, page->frames_bottom + em * 1.7);
	put_text(&pen, "id=\"caption\" class=\"fg-muted\"", fg_buf_str(caption));
	return pen.y + em * 0.9;
}
