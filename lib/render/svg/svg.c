/* The SVG document: its size, its style and its script. */
#include <math.h>

#include "render/svg/page.h"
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
		return;
	}
	for (size_t id = 0; by != FG_COLOR_BY_NAME && id < profile->names->count; id++) {
		struct fg_frame frame = fg_frame_parse(profile->names->items[id]);
		if (frame.module.len || (by == FG_COLOR_BY_KIND && frame.mark))
			return;
	}
	if (by == FG_COLOR_BY_MODULE)
		fg_warn(page->opts.log,
			"no frame has a module to colour by; fg-collapse --modules writes them");
	else if (by == FG_COLOR_BY_KIND)
		fg_warn(page->opts.log, "no frame has a mark, so kernel and JIT code look native; "
					"fg-collapse --all writes them");
}

static struct fg_error *lay_out(struct fg_svg_page *page, const struct fg_profile *profile)
{
	const struct fg_svg_opts *opts = &page->opts;
	struct fg_error *err = fg_view_choose(&page->view, profile, opts->metric, opts->log);
	if (err)
		return err;
	page->unit = fg_unit_of(page->view.sides[0], opts->count_name);
	/* Scripts that read tooltips expect a word. */
	if (!page->unit.name.len && !opts->count_name)
		page->unit.name = fg_str(FG_SAMPLES);
	check_coloring(page);
	unsigned full =
		opts->min_width.unit == FG_MIN_WIDTH_PERCENT ? 100 : fg_svg_inner_width(page);
	struct fg_layout_opts layout_opts = {
		.sort = opts->sort,
		.total = opts->total,
		.least_share = { opts->min_width.amount, fg_weight_of(full) },
		.log = opts->log,
	};
	err = fg_layout_build(&page->layout, &page->view, &layout_opts);
	return err ? err : check_factor(page);
}

static void measure_page(struct fg_svg_page *page)
{
	const struct fg_layout *layout = &page->layout;
	/* How much room the texts take shows only in writing them. */
	struct fg_buf trial = { 0 };
	page->frames_top = ceil(fg_svg_put_headings(page, &trial));
	page->frames_bottom = page->frames_top +
			      (layout->highest - layout->lowest + 1.0) * page->opts.frame_height;
	page->height = ceil(fg_svg_put_footer(page, &trial));
	fg_buf_release(&trial);

	double gap = layout->whole && layout->vanished ? fg_svg_inner_width(page) / 80.0 : 0;
	page->scale = (fg_svg_inner_width(page) - gap) /
		      fg_weight_to_double(layout->whole + layout->vanished);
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

static struct fg_error *put_document(struct fg_svg_page *page)
{
	measure_page(page);
	put_head(page);
	fg_svg_put_headings(page, &page->xml.buf);
	fg_svg_put_footer(page, &page->xml.buf);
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
