/* The SVG document: its size, its style and its script. */
#include "render/svg/svg.h"

#include <math.h>
#include <stdio.h>

#include "render/svg/data.h"
#include "render/svg/frames.h"
#include "render/svg/texts.h"

static const unsigned char style_sheet[] = {
#include "svg/linked.css.inc"
};
static const unsigned char script[] = {
#include "svg/linked.js.inc"
};

enum {
	LEAST_WIDTH = 2 * FG_SVG_MARGIN + 1,
	MOST_FONT_SIZE = 1000,
};

static void fill_in_defaults(struct fg_svg_page *page)
{
	struct fg_svg_opts *opts = &page->opts;
	if (!opts->title || !opts->title[0])
		opts->title = page->view.profile->keep_order ? "Flame Chart"
			      : opts->icicle		     ? "Icicle Graph"
							     : "Flame Graph";
	page->fits_window = !opts->width;
	opts->name_type = opts->name_type ? opts->name_type : "Function:";
	opts->width = opts->width ? opts->width : 1200;
	opts->frame_height = opts->frame_height ? opts->frame_height : 16;
	opts->font_size = opts->font_size > 0 ? opts->font_size : 12;
	opts->font_width = opts->font_width > 0 ? opts->font_width : 0.59;
	/* Of another font we know only the average. */
	page->measure = opts->font ? fg_measure_fixed : fg_measure_proportional;
	opts->font = opts->font ? opts->font : "Verdana, 'DejaVu Sans', sans-serif";
	if (!opts->min_width.unit)
		opts->min_width.amount = FG_WEIGHT_ONE / 10;
}

static struct fg_error *check_factor(const struct fg_svg_page *page)
{
	fg_weight greatest = FG_MAX(page->profile_total, page->profile_before);
	greatest = FG_MAX(greatest, page->layout.whole);
	for (unsigned side = 0; side < page->view.shown.count; side++)
		greatest = FG_MAX(greatest, page->view.shown.series[side]->total_before);
	struct fg_error *err =
		page->opts.factor.numerator ? fg_weight_scale(&greatest, page->opts.factor) : NULL;
	return err ? fg_error_at(err, "--factor") : NULL;
}

/* The sides of a butterfly hold only the stacks that have its pivot. */
static void find_profile_totals(struct fg_svg_page *page)
{
	const struct fg_svg_opts *opts = &page->opts;
	const struct fg_series *whole = page->view.shown.series[0];
	if (opts->pivot)
		whole = fg_pivot_whole(opts->pivot, whole);
	if (opts->pivot || page->view.shown.count == 1) {
		page->profile_total = whole->total;
		page->profile_before = whole->total_before;
	} else if (opts->total == page->layout.whole) {
		page->profile_total = page->profile_before = opts->total;
	}
}

static struct fg_error *lay_out(struct fg_svg_page *page, const struct fg_profile *profile)
{
	const struct fg_svg_opts *opts = &page->opts;
	struct fg_error *err = fg_view_choose(&page->view, profile, opts->metric, opts->log);
	if (err)
		return err;
	fill_in_defaults(page);
	page->unit = fg_unit_of(page->view.shown.series[0], opts->count_name);
	unsigned full =
		opts->min_width.unit == FG_MIN_WIDTH_PERCENT ? 100 : fg_svg_inner_width(page);
	struct fg_layout_opts layout_opts = {
		.sort = opts->sort,
		.total = opts->total,
		.least_share = { opts->min_width.amount, fg_weight_of(full) },
		.adapt = !opts->min_width.unit,
		.log = opts->log,
	};
	err = fg_layout_build(&page->layout, &page->view, &layout_opts);
	if (!err)
		err = fg_totals_build(&page->totals, &page->view);
	if (!err)
		err = fg_svg_painter_init(&page->painter, opts, &page->layout, &page->totals);
	if (err)
		return err;
	find_profile_totals(page);
	return check_factor(page);
}

static void measure_page(struct fg_svg_page *page)
{
	const struct fg_layout *layout = &page->layout;
	/* How much room the texts take shows only in writing them. */
	struct fg_buf trial = { 0 };
	page->frames_top = ceil(fg_svg_put_headings(page, &trial));
	int32_t last_row = FG_MAX(fg_svg_row(page, layout->shown.lowest),
				  fg_svg_row(page, layout->shown.highest));
	page->frames_bottom = fg_svg_row_top(page, last_row + 1);
	page->height = ceil(fg_svg_put_footer(page, &trial));
	fg_buf_release(&trial);

	double gap = layout->whole && layout->vanished ? fg_svg_inner_width(page) / 80.0 : 0;
	page->scale = (fg_svg_inner_width(page) - gap) /
		      fg_weight_to_double(layout->whole + layout->vanished);
	page->vanished_left =
		FG_SVG_MARGIN + fg_weight_to_double(layout->whole) * page->scale + gap;
}

static struct fg_theme theme_of(const struct fg_svg_page *page, bool dark)
{
	struct fg_background background = page->opts.background;
	if (page->painter.by != FG_COLOR_BY_NAME && !background.tint)
		background.tint = FG_TINT_GREY;
	return fg_theme_of(background, page->opts.coloring.palette, dark);
}

/* Plain properties for what is drawn, as converters know no variables; those are for the script. */
static void put_theme(struct fg_buf *buf, const char *id, struct fg_theme theme)
{
	const struct {
		const char *selector, *property;
		fg_color color;
	} rules[] = {
		{ " .fg-top", "stop-color", theme.top },
		{ " .fg-bottom", "stop-color", theme.bottom },
		{ " rect.w", "stroke", theme.bottom },
		{ " .w.n", "stroke", theme.ink },
		{ " .w.p", "stroke", theme.ink },
		{ " .fg-ink", "fill", theme.ink },
		{ " .fg-muted", "fill", theme.muted },
		{ "", "--top", theme.top },
		{ "", "--paper", theme.bottom },
		{ "", "--ink", theme.ink },
		{ "", "--muted", theme.muted },
	};
	for (size_t i = 0; i < FG_COUNT(rules); i++)
		fg_buf_printf(buf, ".%s%s{%s:#%06x}\n", id, rules[i].selector, rules[i].property,
			      rules[i].color);
}

static void put_head(struct fg_svg_page *page)
{
	struct fg_buf *buf = &page->xml.buf;
	const struct fg_svg_opts *opts = &page->opts;
	const struct fg_theme themes[] = { theme_of(page, opts->theme == FG_THEME_DARK),
					   theme_of(page, opts->theme != FG_THEME_LIGHT) };
	/* Graphs that are pasted into one page share their styles and ids, so these name the theme.
	 */
	char id[16];
	snprintf(id, sizeof(id), "fg-%08x", (uint32_t)fg_hash(FG_KEY(themes)));
	fg_buf_printf(buf,
		      "<svg xmlns=\"http://www.w3.org/2000/svg\" "
		      "xmlns:xlink=\"http://www.w3.org/1999/xlink\" "
		      "class=\"fg-graph %s\" width=\"%u\" height=\"%.0f\" viewBox=\"0 0 %u %.0f\"",
		      id, opts->width, page->height, opts->width, page->height);
	fg_xml_attribute(buf, fg_str("font-family"), fg_str(opts->font));
	fg_xml_number_attribute(buf, "font-size", opts->font_size);
	fg_buf_puts(buf, ">\n");
	if (opts->notes) {
		/* An XML comment could not hold every text. */
		fg_buf_puts(buf, "<desc>NOTES: ");
		fg_xml_text(buf, fg_str(opts->notes));
		fg_buf_puts(buf, "</desc>\n");
	}
	fg_buf_puts(buf, "<style><![CDATA[\n");
	fg_buf_add(buf, FG_KEY(style_sheet));
	put_theme(buf, id, themes[0]);
	if (opts->theme == FG_THEME_AUTO) {
		fg_buf_puts(buf, "@media (prefers-color-scheme:dark){\n");
		put_theme(buf, id, themes[1]);
		fg_buf_puts(buf, "}\n");
	}
	fg_buf_printf(
		buf,
		"]]></style>\n<linearGradient id=\"%s\" x2=\"0\" y2=\"1\">"
		"<stop class=\"fg-top\" offset=\"0\"/><stop class=\"fg-bottom\" offset=\"1\"/>"
		"</linearGradient>\n<rect width=\"100%%\" height=\"100%%\" "
		"fill=\"url(#%s)\"/>\n",
		id, id);
}

/* As text, which any encoding can hold. The block keeps its names out of a page that the graph is
 * pasted into. */
static void put_script(struct fg_buf *buf)
{
	struct fg_str rest = FG_KEY(script), line;
	fg_buf_puts(buf, "<script>'use strict';{\n");
	while (fg_str_next_line(&rest, &line)) {
		fg_xml_text(buf, line);
		fg_buf_putc(buf, '\n');
	}
	fg_buf_puts(buf, "}</script>\n");
}

static struct fg_error *put_document(struct fg_svg_page *page)
{
	measure_page(page);
	put_head(page);
	fg_svg_put_headings(page, &page->xml.buf);
	fg_svg_put_footer(page, &page->xml.buf);
	fg_svg_put_side_names(page, &page->xml.buf);
	struct fg_error *err = fg_svg_put_frames(page);
	if (!err)
		err = fg_svg_put_data(page);
	if (!err)
		err = fg_buf_error(&page->scratch);
	if (err)
		return err;
	put_script(&page->xml.buf);
	fg_buf_puts(&page->xml.buf, "</svg>\n");
	return fg_xml_finish(&page->xml);
}

struct fg_error *fg_svg_check(const struct fg_svg_opts *opts)
{
	if (opts->width && opts->width < LEAST_WIDTH)
		return fg_error_new("a width of %u leaves no room between the margins",
				    opts->width);
	if (opts->font_size > MOST_FONT_SIZE || opts->font_width > MOST_FONT_SIZE)
		return fg_error_new("the font's size or width is over the limit of %d",
				    MOST_FONT_SIZE);
	struct fg_xml xml;
	struct fg_error *err = fg_xml_open(&xml, NULL, opts->encoding);
	fg_xml_release(&xml);
	return err;
}

struct fg_error *fg_svg_write(const struct fg_profile *profile, const struct fg_svg_opts *opts,
			      struct fg_sink *sink)
{
	struct fg_svg_page page = { .opts = *opts };
	struct fg_error *err = fg_svg_check(opts);
	if (!err)
		err = lay_out(&page, profile);
	if (!err)
		err = fg_xml_open(&page.xml, sink, opts->encoding);
	if (!err)
		err = put_document(&page);
	fg_xml_release(&page.xml);
	fg_buf_release(&page.scratch);
	fg_svg_painter_release(&page.painter);
	fg_totals_release(&page.totals);
	fg_layout_release(&page.layout);
	fg_view_release(&page.view);
	return err;
}
