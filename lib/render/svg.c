/* The SVG document: its size, and all that surrounds the frames. */
#include <math.h>
#include <stdio.h>

#include "render/svg-page.h"
#include "stack/frame.h"

static const unsigned char style_sheet[] = {
#include "svg/flame.css.inc"
};
static const unsigned char script[] = {
#include "svg/flame.js.inc"
};

enum {
	LEAST_WIDTH = 2 * FG_SVG_MARGIN + 1,
	MOST_FONT_SIZE = 1000,
};

/* In font sizes. */
#define TITLE_SIZE 1.4
#define TITLE_ROW 3.2
#define TEXT_ROW 1.6
#define STATUS_ROW 2.6
#define CONTROLS_WIDTH 28 /* which the script adds at the top right */
#define CONTROLS_ROW 2.2

static void fill_in_defaults(struct fg_svg_page *page, const struct fg_profile *profile)
{
	struct fg_svg_opts *opts = &page->opts;
	if (!opts->title || !opts->title[0])
		opts->title = profile->keep_order ? "Flame Chart"
			      : opts->icicle	  ? "Icicle Graph"
						  : "Flame Graph";
	opts->name_type = opts->name_type ? opts->name_type : "Function:";
	opts->width = opts->width ? opts->width : 1200;
	opts->frame_height = opts->frame_height ? opts->frame_height : 16;
	opts->font_size = opts->font_size > 0 ? opts->font_size : 12;
	opts->font_width = opts->font_width > 0 ? opts->font_width : 0.59;
	/* Of another font we know only the average. */
	page->measure = opts->font ? fg_measure_fixed : fg_measure_proportional;
	opts->font = opts->font ? opts->font : "Verdana, 'DejaVu Sans', sans-serif";
	if (!opts->min_width.unit)
		opts->min_width = (struct fg_min_width){ FG_MIN_WIDTH_PIXELS, FG_WEIGHT_ONE / 10 };
}

static unsigned inner_width(const struct fg_svg_page *page)
{
	return page->opts.width - 2 * FG_SVG_MARGIN;
}

static struct fg_error *check_factor(const struct fg_svg_page *page)
{
	fg_weight greatest = page->layout.whole;
	for (unsigned side = 0; side < page->view.side_count; side++)
		greatest = FG_MAX(greatest, page->view.sides[side]->total_before);
	struct fg_error *err =
		page->opts.factor.numerator ? fg_weight_scale(&greatest, page->opts.factor) : NULL;
	return err ? fg_error_at(err, "--factor") : NULL;
}

static void check_coloring(const struct fg_svg_page *page)
{
	const struct fg_profile *profile = page->view.profile;
	enum fg_color_by by = page->opts.coloring.by;
	if (profile->differential && by != FG_COLOR_BY_NAME) {
		fg_warn(page->opts.log,
			"ignored --color-by: a differential graph is coloured by change");
	} else if (by == FG_COLOR_BY_MODULE) {
		for (size_t id = 0; id < profile->names->count; id++)
			if (fg_frame_parse(profile->names->items[id]).module.len)
				return;
		fg_warn(page->opts.log,
			"no frame has a module to colour by; fg-collapse --modules writes them");
	}
}

static struct fg_error *lay_out(struct fg_svg_page *page, const struct fg_profile *profile)
{
	const struct fg_svg_opts *opts = &page->opts;
	struct fg_error *err = fg_view_choose(&page->view, profile, opts->metric, opts->log);
	if (err)
		return err;
	page->unit = fg_unit_of(page->view.sides[0], opts->count_name);
	check_coloring(page);
	unsigned full = opts->min_width.unit == FG_MIN_WIDTH_PERCENT ? 100 : inner_width(page);
	struct fg_layout_opts layout_opts = {
		.sort = opts->sort,
		.total = opts->total,
		.least_share = { opts->min_width.amount, fg_weight_of(full) },
		.log = opts->log,
	};
	err = fg_layout_build(&page->layout, &page->view, &layout_opts);
	return err ? err : check_factor(page);
}

static bool has_legend(const struct fg_svg_page *page)
{
	return page->view.profile->differential || page->opts.coloring.by == FG_COLOR_BY_KIND;
}

static bool has_subtitle(const struct fg_svg_page *page)
{
	return page->opts.subtitle && page->opts.subtitle[0];
}

/* In font sizes, at the title's full size and in bold. */
static double title_width(const struct fg_svg_page *page)
{
	return fg_label_width(fg_str(page->opts.title), page->measure) * page->opts.font_width *
	       TITLE_SIZE * 1.15;
}

/* In font sizes. A title that would run into the controls goes below them. */
static double title_top(const struct fg_svg_page *page)
{
	return title_width(page) + CONTROLS_WIDTH > inner_width(page) / page->opts.font_size
		       ? CONTROLS_ROW
		       : 0;
}

static void measure_page(struct fg_svg_page *page)
{
	const struct fg_layout *layout = &page->layout;
	double em = page->opts.font_size;
	int side_rows = page->view.side_count - 1;
	page->frames_top =
		ceil(em * (title_top(page) + TITLE_ROW +
			   TEXT_ROW * (has_subtitle(page) + has_legend(page) + side_rows)));
	page->frames_bottom = page->frames_top +
			      (layout->highest - layout->lowest + 1.0) * page->opts.frame_height;
	page->height = ceil(page->frames_bottom + em * (TEXT_ROW * side_rows + STATUS_ROW));

	double gap = layout->whole && layout->vanished ? inner_width(page) / 80.0 : 0;
	page->scale =
		(inner_width(page) - gap) / fg_weight_to_double(layout->whole + layout->vanished);
	page->vanished_left =
		FG_SVG_MARGIN + fg_weight_to_double(layout->whole) * page->scale + gap;
}

/* Without its indentation and its comments, each of which has lines of its own. */
static void put_source(struct fg_buf *buf, const unsigned char *source, size_t size)
{
	struct fg_str rest = { (const char *)source, size }, line;
	while (fg_str_next_line(&rest, &line)) {
		line = fg_str_trim(line);
		if (!line.len || line.data[0] == '*' || line.data[0] == '/')
			continue;
		fg_buf_add(buf, line);
		fg_buf_putc(buf, '\n');
	}
}

/* Plain properties for what is drawn, as converters know no variables; those are for the script. */
static void put_theme(struct fg_svg_page *page, bool dark)
{
	bool colorless =
		page->view.profile->differential || page->opts.coloring.by != FG_COLOR_BY_NAME;
	struct fg_background background = page->opts.background;
	if (colorless && !background.tint)
		background.tint = FG_TINT_GREY;
	struct fg_theme theme = fg_theme_of(background, page->opts.coloring.palette, dark);
	fg_buf_printf(&page->xml.buf,
		      ".fg-top{stop-color:#%06x}.fg-bottom{stop-color:#%06x}rect.w{stroke:#%06x}\n"
		      ".fg-ink{fill:#%06x}.fg-muted{fill:#%06x}\n"
		      ".fg-graph{--paper:#%06x;--ink:#%06x;--muted:#%06x}\n",
		      theme.top, theme.bottom, theme.bottom, theme.ink, theme.muted, theme.bottom,
		      theme.ink, theme.muted);
}

static void put_head(struct fg_svg_page *page)
{
	struct fg_buf *buf = &page->xml.buf;
	const struct fg_svg_opts *opts = &page->opts;
	fg_buf_printf(buf,
		      "<svg xmlns=\"http://www.w3.org/2000/svg\" "
		      "xmlns:xlink=\"http://www.w3.org/1999/xlink\" "
		      "class=\"fg-graph\" width=\"%u\" height=\"%.0f\" viewBox=\"0 0 %u %.0f\"",
		      opts->width, page->height, opts->width, page->height);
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
	put_source(buf, style_sheet, sizeof(style_sheet));
	put_theme(page, opts->theme == FG_THEME_DARK);
	if (opts->theme == FG_THEME_AUTO) {
		fg_buf_puts(buf, "@media (prefers-color-scheme:dark){\n");
		put_theme(page, true);
		fg_buf_puts(buf, "}\n");
	}
	fg_buf_puts(buf,
		    "]]></style>\n<linearGradient id=\"fg-paper\" x2=\"0\" y2=\"1\">"
		    "<stop class=\"fg-top\" offset=\"0\"/><stop class=\"fg-bottom\" offset=\"1\"/>"
		    "</linearGradient>\n<rect width=\"100%\" height=\"100%\" "
		    "fill=\"url(#fg-paper)\"/>\n");
}

static void put_text(struct fg_buf *buf, const char *attributes, double x, double y,
		     struct fg_str text)
{
	fg_buf_printf(buf, "<text %s", attributes);
	fg_xml_number_attribute(buf, "x", x);
	fg_xml_number_attribute(buf, "y", y);
	fg_buf_putc(buf, '>');
	fg_xml_text(buf, text);
	fg_buf_puts(buf, "</text>\n");
}

static void put_legend(struct fg_svg_page *page, double y)
{
	const struct fg_legend_item changes[] = {
		{ "less", fg_change_color(-1) },
		{ "same", fg_change_color(0) },
		{ "more", fg_change_color(1) },
		{ 0 },
	};
	struct fg_buf *buf = &page->xml.buf;
	double em = page->opts.font_size, x = FG_SVG_MARGIN;
	for (const struct fg_legend_item *item = page->view.profile->differential ? changes
										  : fg_kind_legend;
	     item->name; item++) {
		fg_buf_printf(buf, "<circle fill=\"#%06x\"", item->color);
		fg_xml_number_attribute(buf, "cx", x + em / 2);
		fg_xml_number_attribute(buf, "cy", y - em / 3);
		fg_xml_number_attribute(buf, "r", em * 0.45);
		fg_buf_puts(buf, "/>");
		put_text(buf, "class=\"fg-muted\"", x + em * 1.3, y, fg_str(item->name));
		x += em * (2.6 + page->opts.font_width *
					 fg_label_width(fg_str(item->name), page->measure));
	}
}

static void put_headings(struct fg_svg_page *page)
{
	struct fg_buf *buf = &page->xml.buf;
	const struct fg_svg_opts *opts = &page->opts;
	double em = opts->font_size, y = em * (title_top(page) + TITLE_SIZE + 0.7);
	/* A long title shrinks, while it stays readable. */
	double fit = inner_width(page) / em / FG_MAX(title_width(page), 1);
	char attributes[64];
	snprintf(attributes, sizeof(attributes),
		 "id=\"title\" class=\"fg-ink\" font-size=\"%.0f%%\"",
		 100 * TITLE_SIZE * FG_MAX(FG_MIN(fit, 1), 0.55));
	put_text(buf, attributes, FG_SVG_MARGIN, y, fg_str(opts->title));
	if (has_subtitle(page)) {
		y += em * TEXT_ROW;
		put_text(buf, "id=\"subtitle\" class=\"fg-muted\"", FG_SVG_MARGIN, y,
			 fg_str(opts->subtitle));
	}
	if (has_legend(page))
		put_legend(page, y + em * TEXT_ROW);
	if (page->view.side_count == 2) {
		put_text(buf, "class=\"fg-muted\"", FG_SVG_MARGIN, page->frames_top - em * 0.6,
			 fg_str(opts->icicle ? "▲ callers" : "▲ callees"));
		put_text(buf, "class=\"fg-muted\"", FG_SVG_MARGIN, page->frames_bottom + em * 1.2,
			 fg_str(opts->icicle ? "▼ callees" : "▼ callers"));
	}
}

/* What the picture is of, and what it leaves out. */
static void put_caption(struct fg_svg_page *page)
{
	const struct fg_layout *layout = &page->layout;
	const struct fg_series *series = page->view.sides[0];
	struct fg_buf *text = &page->scratch;
	text->len = 0;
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
	put_text(&page->xml.buf, "id=\"caption\" class=\"fg-muted\"", FG_SVG_MARGIN,
		 page->height - page->opts.font_size * (STATUS_ROW / 2 - 0.4), fg_buf_str(text));
}

static struct fg_error *put_document(struct fg_svg_page *page)
{
	measure_page(page);
	put_head(page);
	put_headings(page);
	put_caption(page);
	struct fg_error *err = fg_svg_put_frames(page);
	if (!err)
		err = fg_buf_error(&page->scratch);
	if (err)
		return err;
	/* The block keeps its names out of a page that the graph is pasted into. */
	fg_buf_puts(&page->xml.buf, "<script><![CDATA[\n\"use strict\";{\n");
	put_source(&page->xml.buf, script, sizeof(script));
	fg_buf_puts(&page->xml.buf, "}]]></script>\n</svg>\n");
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
	fill_in_defaults(&page, profile);
	struct fg_error *err = fg_svg_check(opts);
	if (!err)
		err = lay_out(&page, profile);
	if (!err)
		err = fg_xml_open(&page.xml, sink, opts->encoding);
	if (!err)
		err = put_document(&page);
	fg_xml_release(&page.xml);
	fg_buf_release(&page.scratch);
	fg_layout_release(&page.layout);
	fg_view_release(&page.view);
	return err;
}
