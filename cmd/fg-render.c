#include <unistd.h>

#include "base/os.h"
#include "cli/browser.h"
#include "cli/cli.h"
#include "cli/outfile.h"
#include "render/html/page.h"
#include "render/pprof/export.h"
#include "render/svg/svg.h"
#include "stack/labels.h"
#include "transform/filter/pattern-list.h"
#include "transform/invert.h"

#define PALETTE_MAP "palette.map"
#define INDENT "                            " /* of a second line of help */

#define FORMAT_NAMES "svg|html|pprof"
enum format {
	FORMAT_SVG,
	FORMAT_HTML,
	FORMAT_PPROF,
};

#define PAGE_OPTIONS                                                                               \
	"format|open|metric|pivot|reverse|inverted|flamechart|sort|title|subtitle|countname|"      \
	"colors|color|color-by|theme|hash|random"

static struct fg_svg_opts svg = { .log = &cli_log };
static struct cli_choice format = { FORMAT_NAMES, -1 }, sort = { FG_SORT_NAMES, -1 },
			 palette = { FG_PALETTE_NAMES, 0 }, color_by = { FG_COLOR_BY_NAMES, 0 },
			 theme = { FG_THEME_NAMES, -1 };
static bool reverse, flame_chart, random_colors, keep_colors, open_browser;
static const char *nameattr_path, *pivot_pattern;

static const char *set_min_width(void *target, const char *value)
{
	struct fg_min_width *width = target;
	struct fg_str number = fg_str(value);
	width->unit = fg_str_drop_suffix(&number, "%") ? FG_MIN_WIDTH_PERCENT : FG_MIN_WIDTH_PIXELS;
	char *text = strndup(number.data, number.len);
	if (!text)
		cli_die(fg_error_no_memory());
	bool valid = !cli_weight(&width->amount, text);
	free(text);
	return valid ? NULL : "pixels, or a percentage such as 0.5%";
}

static const char *set_background(void *target, const char *value)
{
	return fg_background_parse(value, target) ? NULL : "yellow, blue, green, grey or #rrggbb";
}

static const struct cli_option options[] = {
	{ .help = "What to draw" },
	{ "metric", 0, "NAME", "the metric, if there are several", cli_text, &svg.metric },
	{ "pivot", 0, "PATTERN", "a butterfly: a function's callers and callees", cli_text,
	  &pivot_pattern },
	{ "reverse", 0, NULL, "merge stacks from the leaf", cli_flag, &reverse },
	{ "inverted", 0, NULL, "an icicle graph, with the root on top", cli_flag, &svg.icicle },
	{ "flamechart", 0, NULL, "keep the input's order, left to right", cli_flag, &flame_chart },
	{ "sort", 0, FG_SORT_NAMES, "the order of siblings (name)", cli_choice, &sort },
	{ "minwidth", 0, "N[%]", "omit narrower frames (0.1 pixels, or more)", set_min_width,
	  &svg.min_width },
	{ "total", 0, "N", "the weight that is 100%", cli_weight, &svg.total },
	{ "factor", 0, "F", "multiply the weights shown", cli_ratio, &svg.factor },
	{ .help = "Text" },
	{ "title", 0, "TEXT", "the heading", cli_text, &svg.title },
	{ "subtitle", 0, "TEXT", "a line below it", cli_text, &svg.subtitle },
	{ "countname", 0, "TEXT", "what weights count (their unit)", cli_text, &svg.count_name },
	{ "nametype", 0, "TEXT", "what frames are (Function:)", cli_text, &svg.name_type },
	{ "notes", 0, "TEXT", "kept in the file, not shown", cli_text, &svg.notes },
	{ "nameattr", 0, "FILE", "links and tooltips for chosen frames", cli_text, &nameattr_path },
	{ .help = "Colours" },
	{ "colors", 0, "PALETTE",
	  "hot, mem, io, wakeup, chain, java, js, perl, red,\n" INDENT
	  "green, blue, aqua, yellow, purple or orange",
	  cli_choice, &palette },
	{ "color", 0, "PALETTE", "the same as --colors", cli_choice, &palette },
	{ "color-by", 0, "KEY", "name, module, kind, self-change or total-change", cli_choice,
	  &color_by },
	{ "theme", 0, "THEME", "light, dark or auto", cli_choice, &theme },
	{ "bgcolors", 0, "COLOR", "yellow, blue, green, grey or #rrggbb", set_background,
	  &svg.background },
	{ "hash", 0, NULL, "like shades for names that begin alike", cli_flag,
	  &svg.coloring.by_prefix },
	{ "random", 0, NULL, "other shades on each run", cli_flag, &random_colors },
	{ "cp", 0, NULL, "keep colours in ./" PALETTE_MAP, cli_flag, &keep_colors },
	{ "negate", 0, NULL, "swap the hues and signs of a differential", cli_flag, &svg.negate },
	{ .help = "Size and format" },
	{ "width", 0, "N", "of the image (1200, or the window's)", cli_positive, &svg.width },
	{ "height", 0, "N", "of a frame (16)", cli_positive, &svg.frame_height },
	{ "fonttype", 0, "FONT", "the font (Verdana)", cli_text, &svg.font },
	{ "fontsize", 0, "N", "its size (12)", cli_real, &svg.font_size },
	{ "fontwidth", 0, "F", "its average width over its size (0.59)", cli_real,
	  &svg.font_width },
	{ "encoding", 0, "NAME", "of the file (UTF-8)", cli_text, &svg.encoding },
	{ "format", 0, FORMAT_NAMES, "by default, by the ending of -o: .html or .pb.gz", cli_choice,
	  &format },
	{ "open", 0, NULL, "show it in a browser; without -o, as html", cli_flag, &open_browser },
	{ 0 },
};

static const struct cli_hint hints[] = {
	{ "bgcolors", "yellow|blue|green|grey", false },
	{ 0 },
};

static const struct cli_command command = {
	.name = "fg-render",
	.usage = "[OPTION]... [FILE]...\n"
		 "Draw a profile as a flame graph in SVG, as a page that explores it in HTML,\n"
		 "or export it for pprof.\n",
	.examples = "  fg-render perf.data -o flame.svg\n"
		    "  fg-render perf.data -o profile.html\n"
		    "  fg-render --pivot '^malloc$' --theme auto perf.data -o butterfly.svg\n"
		    "  fg-diff old.data new.data | fg-render -o change.svg\n",
	.options = options,
	.hints = hints,
};

static void refuse_other_pictures(const char *path)
{
	static const char *const endings[] = { "png", "jpg",  "jpeg", "gif", "webp", "avif", "bmp",
					       "tif", "tiff", "pdf",  "ps",  "eps",  "svgz" };
	const char *dot = path ? strrchr(path, '.') : NULL;
	for (size_t i = 0; dot && i < FG_COUNT(endings); i++)
		if (fg_str_is_caseless(fg_str(dot + 1), endings[i]))
			cli_usage_error(
				"%s: cannot write a %s file; write a .svg and convert it, as "
				"with 'rsvg-convert flame.svg -o flame.png', or write a .html "
				"and choose Download, PNG; --format svg keeps this name",
				path, dot);
}

static void settle_format(const struct cli *cli)
{
	struct fg_str path = fg_str(cli->output_path);
	bool page = fg_str_ends(path, ".html") || fg_str_ends(path, ".htm") ||
		    (open_browser && !path.data);
	if (format.index < 0)
		refuse_other_pictures(cli->output_path);
	if (format.index < 0)
		format.index = page			     ? FORMAT_HTML
			       : fg_str_ends(path, ".pb.gz") ? FORMAT_PPROF
							     : FORMAT_SVG;
	const char *drawing = cli_option_given_besides(options, "format|metric|reverse");
	if (format.index == FORMAT_PPROF && drawing)
		cli_usage_error("--%s is for pictures, and does nothing to a pprof profile",
				drawing);
	drawing = cli_option_given_besides(options, PAGE_OPTIONS);
	if (format.index == FORMAT_HTML && drawing)
		cli_usage_error("--%s is for SVG, and does nothing to an HTML page", drawing);
	if (open_browser && fg_str_is(path, "-"))
		cli_usage_error("--open needs a file, and -o - is the standard output");
}

static void settle_options(struct cli *cli)
{
	settle_format(cli);
	if (flame_chart && sort.index >= 0)
		cli_usage_error("--flamechart keeps the input's order, so it cannot take --sort");
	if (pivot_pattern && (reverse || flame_chart))
		cli_usage_error("--pivot merges both callers and callees, so it cannot take --%s",
				reverse ? "reverse" : "flamechart");
	svg.sort = FG_MAX(sort.index, 0);
	svg.theme = FG_MAX(theme.index, 0);
	svg.coloring.palette = palette.index;
	svg.coloring.by = color_by.index;
	if (random_colors)
		svg.coloring.seed = (uint64_t)fg_clock_ms() << 32 | getpid();
	if (open_browser && !cli->output_path)
		cli->output_path = cli_scratch_path(format.index == FORMAT_HTML ? "profile.html"
										: "flame.svg");
}

/* What a profiler's own format is to supply. */
static void settle_input(struct cli *cli)
{
	cli->writes = CLI_PICTURE;
	cli->input.wants.metric = svg.metric;
	cli->input.wants.keep_order = flame_chart;
	cli->input.wants.one_program = format.index == FORMAT_SVG;
	if (flame_chart || format.index == FORMAT_HTML)
		cli_want_label(cli, fg_str("time"));
	if (format.index == FORMAT_HTML)
		cli_want_label(cli, fg_str("state"));
}

/* Other labels are not drawn, and would only keep equal stacks from merging. */
static struct fg_error *add_to_series(void *profile, const struct fg_stack *stack)
{
	struct fg_stack bare = *stack;
	bare.labels = fg_labels_series(stack->labels);
	return fg_profile_add(profile, &bare);
}

static struct fg_error *check_pivot(const struct fg_pivot *pivot)
{
	if (!pivot->read || pivot->matcher->matched)
		return NULL;
	struct fg_buf message = { 0 };
	fg_matcher_explain(pivot->matcher, &message);
	struct fg_error *err = fg_error_new("no function matches %s", fg_buf_cstr(&message));
	fg_buf_release(&message);
	return err;
}

static struct fg_error *draw(struct cli *cli)
{
	struct fg_profile profile = { .names = &cli->names, .keep_order = flame_chart };
	struct fg_consumer consumer = { .add = add_to_series, .context = &profile };
	struct fg_invert invert = { .next = consumer, .mark_side = true };
	struct fg_matching matching = { .names = &cli->names };
	struct fg_matcher matcher = { .matching = &matching, .function_only = true };
	struct fg_pivot pivot = { .next = consumer, .matcher = &matcher, .sums_wholes = true };
	struct fg_svg_opts opts = svg;
	struct fg_error *err = NULL;
	if (pivot_pattern) {
		err = fg_matcher_add_lines(&matcher, fg_str(pivot_pattern));
		consumer = fg_pivot_consumer(&pivot);
		opts.pivot = &pivot;
	} else if (reverse) {
		consumer = fg_invert_consumer(&invert);
	}
	if (!err)
		err = fg_input_read(&cli->input, &cli->names, &consumer);
	if (!err)
		err = check_pivot(&pivot);
	profile.default_metric = fg_buf_str(&cli->facts.metric);
	if (!err)
		err = fg_svg_write(&profile, &opts, cli->sink);
	fg_pivot_release(&pivot);
	fg_matcher_release(&matcher);
	fg_invert_release(&invert);
	fg_profile_release(&profile);
	return err;
}

static struct fg_error *export_pprof(struct cli *cli)
{
	if (cli->sink->terminal)
		return fg_error_new("a pprof profile is binary; write it to a file with -o");
	struct fg_profile profile = { .names = &cli->names };
	struct fg_invert invert = { .next = fg_profile_consumer(&profile) };
	struct fg_consumer consumer = reverse ? fg_invert_consumer(&invert) : invert.next;
	struct fg_error *err = fg_input_read(&cli->input, &cli->names, &consumer);
	profile.default_metric = fg_buf_str(&cli->facts.metric);
	if (!err)
		err = fg_pprof_export(&profile, svg.metric, &cli_log, cli->sink);
	fg_invert_release(&invert);
	fg_profile_release(&profile);
	return err;
}

static struct fg_error *write_page(struct cli *cli)
{
	struct fg_html_opts page = {
		.title = svg.title,
		.subtitle = svg.subtitle,
		.count_name = svg.count_name,
		.metric = svg.metric,
		.pivot = pivot_pattern,
		.coloring = svg.coloring,
		.theme = theme.index < 0 ? FG_THEME_AUTO : svg.theme,
		.sort = sort.index < 0 ? FG_SORT_WEIGHT : svg.sort,
		.bottom_up = reverse,
		.keep_order = flame_chart,
	};
	return fg_html_write(&cli->input, &cli->names, &page, cli->sink);
}

static struct fg_error *draw_keeping_colors(struct cli *cli)
{
	static struct fg_palette_map map;
	struct fg_sink *file = NULL;
	svg.palette_map = &map;
	struct fg_error *err = fg_palette_map_read(&map, PALETTE_MAP, &cli_log);
	if (!err)
		err = draw(cli);
	if (!err)
		err = cli_outfile_open(PALETTE_MAP, &file);
	if (!err)
		err = fg_palette_map_write(&map, file);
	fg_palette_map_release(&map);
	return err;
}

static struct fg_error *write_svg(struct cli *cli)
{
	static struct fg_nameattrs nameattrs;
	struct fg_error *err = fg_svg_check(&svg);
	if (!err && nameattr_path) {
		err = fg_nameattrs_read(&nameattrs, nameattr_path, &cli_log);
		svg.nameattrs = &nameattrs;
	}
	if (!err)
		err = keep_colors ? draw_keeping_colors(cli) : draw(cli);
	fg_nameattrs_release(&nameattrs);
	return err;
}

int main(int argc, char **argv)
{
	static struct fg_error *(*const writers[])(struct cli *) = {
		[FORMAT_SVG] = write_svg,
		[FORMAT_HTML] = write_page,
		[FORMAT_PPROF] = export_pprof,
	};
	struct cli *cli = cli_parse(&command, argc, argv);
	settle_options(cli);
	settle_input(cli);
	cli_start(cli);
	int status = cli_finish(cli, writers[format.index](cli), true);
	struct fg_error *err = open_browser ? cli_browse(cli->output_path) : NULL;
	if (err)
		cli_die(err);
	return status;
}
