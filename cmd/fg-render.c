#include <unistd.h>

#include "base/os.h"
#include "cli/browser.h"
#include "cli/cli.h"
#include "cli/outfile.h"
#include "cli/picture.h"

#define PALETTE_MAP "palette.map"
#define INDENT "                            " /* of a second line of help */

#define PAGE_OPTIONS                                                                               \
	"format|open|metric|pivot|reverse|inverted|flamechart|sort|title|subtitle|countname|"      \
	"colors|color|color-by|theme|hash|random|embed-source|source-dir"

static struct cli_picture picture = { .svg.log = &cli_log };
static struct cli_choice format = { CLI_PICTURE_NAMES, -1 }, sort = { FG_SORT_NAMES, -1 },
			 palette = { FG_PALETTE_NAMES, -1 }, color_by = { FG_COLOR_BY_NAMES, -1 },
			 theme = { FG_THEME_NAMES, -1 };
static bool random_colors, keep_colors, open_browser;
static const char *nameattr_path;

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
	{ "metric", 0, "NAME", "the metric, if there are several", cli_text, &picture.svg.metric },
	{ "pivot", 0, "PATTERN", "a butterfly: a function's callers and callees", cli_text,
	  &picture.pivot_pattern },
	{ "reverse", 0, NULL, "merge stacks from the leaf", cli_flag, &picture.reverse },
	{ "inverted", 0, NULL, "an icicle graph, with the root on top", cli_flag,
	  &picture.svg.icicle },
	{ "flamechart", 0, NULL, "keep the input's order, left to right", cli_flag,
	  &picture.flame_chart },
	{ "sort", 0, FG_SORT_NAMES, "the order of siblings (name)", cli_choice, &sort },
	{ "minwidth", 0, "N[%]", "omit narrower frames (0.1 pixels, or more)", set_min_width,
	  &picture.svg.min_width },
	{ "total", 0, "N", "the weight that is 100%", cli_weight, &picture.svg.total },
	{ "factor", 0, "F", "multiply the weights shown", cli_ratio, &picture.svg.factor },
	{ .help = "Text" },
	{ "title", 0, "TEXT", "the heading", cli_text, &picture.svg.title },
	{ "subtitle", 0, "TEXT", "a line below it", cli_text, &picture.svg.subtitle },
	{ "countname", 0, "TEXT", "what weights count (their unit)", cli_text,
	  &picture.svg.count_name },
	{ "nametype", 0, "TEXT", "what frames are (Function:)", cli_text, &picture.svg.name_type },
	{ "notes", 0, "TEXT", "kept in the file, not shown", cli_text, &picture.svg.notes },
	{ "nameattr", 0, "FILE", "links and tooltips for chosen frames", cli_text, &nameattr_path },
	{ "embed-source", 0, NULL, "put the sampled source files in an HTML page", cli_flag,
	  &picture.embed_source },
	{ "source-dir", 0, "DIR", "take them from DIR too, besides . (repeats)", cli_append,
	  &picture.source_dirs },
	{ .help = "Colours" },
	{ "colors", 0, "PALETTE",
	  "hot, mem, io, wakeup, chain, java, js, perl, red,\n" INDENT
	  "green, blue, aqua, yellow, purple or orange",
	  cli_choice, &palette },
	{ "color", 0, "PALETTE", "the same as --colors", cli_choice, &palette },
	{ "color-by", 0, "KEY", "name, module, kind, state, self-change or total-change",
	  cli_choice, &color_by },
	{ "theme", 0, "THEME", "light, dark or auto", cli_choice, &theme },
	{ "bgcolors", 0, "COLOR", "yellow, blue, green, grey or #rrggbb", set_background,
	  &picture.svg.background },
	{ "hash", 0, NULL, "like shades for names that begin alike", cli_flag,
	  &picture.svg.coloring.by_prefix },
	{ "random", 0, NULL, "other shades on each run", cli_flag, &random_colors },
	{ "cp", 0, NULL, "keep colours in ./" PALETTE_MAP, cli_flag, &keep_colors },
	{ "negate", 0, NULL, "swap the hues and signs of a differential", cli_flag,
	  &picture.svg.negate },
	{ .help = "Size and format" },
	{ "width", 0, "N", "of the image (1200, or the window's)", cli_positive,
	  &picture.svg.width },
	{ "height", 0, "N", "of a frame (16)", cli_positive, &picture.svg.frame_height },
	{ "fonttype", 0, "FONT", "the font (Verdana)", cli_text, &picture.svg.font },
	{ "fontsize", 0, "N", "its size (12)", cli_real, &picture.svg.font_size },
	{ "fontwidth", 0, "F", "its average width over its size (0.59)", cli_real,
	  &picture.svg.font_width },
	{ "encoding", 0, "NAME", "of the file (UTF-8)", cli_text, &picture.svg.encoding },
	{ "format", 0, CLI_PICTURE_NAMES, "by default, by the ending of -o: .html or .pb.gz",
	  cli_choice, &format },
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

static void settle_format(const struct cli *cli)
{
	if (format.index < 0)
		format.index =
			cli_picture_format(cli->output_path, "; --format svg keeps this name");
	if (format.index == CLI_NO_PICTURE)
		format.index = open_browser && !cli->output_path ? CLI_HTML : CLI_SVG;
	picture.format = format.index;
	cli_picture_check_source(&picture);
	const char *drawing = cli_option_given_besides(options, "format|metric|reverse");
	if (format.index == CLI_PPROF && drawing)
		cli_usage_error("--%s is for pictures, and does nothing to a pprof profile",
				drawing);
	drawing = cli_option_given_besides(options, PAGE_OPTIONS);
	if (format.index == CLI_HTML && drawing)
		cli_usage_error("--%s is for SVG, and does nothing to an HTML page", drawing);
	if (open_browser && fg_str_is(fg_str(cli->output_path), "-"))
		cli_usage_error("--open needs a file, and -o - is the standard output");
}

static void settle_options(struct cli *cli)
{
	settle_format(cli);
	if (picture.flame_chart && sort.index >= 0)
		cli_usage_error("--flamechart keeps the input's order, so it cannot take --sort");
	if (picture.pivot_pattern && (picture.reverse || picture.flame_chart))
		cli_usage_error("--pivot merges both callers and callees, so it cannot take --%s",
				picture.reverse ? "reverse" : "flamechart");
	picture.sort_given = sort.index >= 0;
	picture.theme_given = theme.index >= 0;
	picture.svg.sort = FG_MAX(sort.index, 0);
	picture.svg.theme = FG_MAX(theme.index, 0);
	picture.svg.coloring.palette = FG_MAX(palette.index, 0);
	picture.svg.coloring.by = FG_MAX(color_by.index, 0);
	picture.svg.coloring.chosen = palette.index >= 0 || color_by.index >= 0 || random_colors ||
				      keep_colors || picture.svg.coloring.by_prefix;
	if (random_colors)
		picture.svg.coloring.seed = (uint64_t)fg_clock_ms() << 32 | getpid();
	if (open_browser && !cli->output_path)
		cli->output_path =
			cli_scratch_path(format.index == CLI_HTML ? "profile.html" : "flame.svg");
}

static struct fg_error *draw_keeping_colors(struct cli *cli)
{
	static struct fg_palette_map map;
	struct fg_sink *file = NULL;
	picture.svg.palette_map = &map;
	struct fg_error *err = fg_palette_map_read(&map, PALETTE_MAP, &cli_log);
	if (!err)
		err = cli_picture_write(cli, &picture);
	if (!err)
		err = cli_outfile_open(PALETTE_MAP, &file);
	if (!err)
		err = fg_palette_map_write(&map, file);
	fg_palette_map_release(&map);
	return err;
}

static struct fg_error *write_picture(struct cli *cli)
{
	static struct fg_nameattrs nameattrs;
	struct fg_error *err = picture.format == CLI_SVG ? fg_svg_check(&picture.svg) : NULL;
	if (!err && nameattr_path) {
		err = fg_nameattrs_read(&nameattrs, nameattr_path, &cli_log);
		picture.svg.nameattrs = &nameattrs;
	}
	if (!err)
		err = keep_colors ? draw_keeping_colors(cli) : cli_picture_write(cli, &picture);
	fg_nameattrs_release(&nameattrs);
	return err;
}

int main(int argc, char **argv)
{
	struct cli *cli = cli_parse(&command, argc, argv);
	settle_options(cli);
	cli_picture_settle_input(cli, &picture);
	cli_start(cli);
	int status = cli_finish(cli, write_picture(cli), true);
	struct fg_error *err = open_browser ? cli_browse(cli->output_path) : NULL;
	if (err)
		cli_die(err);
	return status;
}
