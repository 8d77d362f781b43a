#include "cli/picture.h"

#include "render/html/page.h"
#include "render/pprof/export.h"
#include "stack/labels.h"
#include "transform/filter/pattern-list.h"
#include "transform/invert.h"

static void refuse_other_pictures(const char *path, const char *remedy)
{
	static const char *const endings[] = { "png", "jpg",  "jpeg", "gif", "webp", "avif", "bmp",
					       "tif", "tiff", "pdf",  "ps",  "eps",  "svgz" };
	const char *dot = path ? strrchr(path, '.') : NULL;
	for (size_t i = 0; dot && i < FG_COUNT(endings); i++)
		if (fg_str_is_caseless(fg_str(dot + 1), endings[i]))
			cli_usage_error(
				"%s: cannot write a %s file; write a .svg and convert it, as "
				"with 'rsvg-convert flame.svg -o flame.png', or write a .html "
				"and choose Download, PNG%s",
				path, dot, remedy);
}

enum cli_picture_format cli_picture_format(const char *path, const char *remedy)
{
	struct fg_str name = fg_str(path);
	refuse_other_pictures(path, remedy);
	if (fg_str_ends(name, ".html") || fg_str_ends(name, ".htm"))
		return CLI_HTML;
	if (fg_str_ends(name, ".pb.gz"))
		return CLI_PPROF;
	return fg_str_ends(name, ".svg") ? CLI_SVG : CLI_NO_PICTURE;
}

void cli_picture_check_source(const struct cli_picture *picture)
{
	if (picture->source_dirs.count && !picture->embed_source)
		cli_usage_error("--source-dir needs --embed-source");
	if (picture->embed_source && picture->format != CLI_HTML)
		cli_usage_error("--embed-source is for an HTML page: end -o with .html");
}

void cli_picture_settle_input(struct cli *cli, const struct cli_picture *picture)
{
	cli->writes = CLI_PICTURE;
	cli->input.wants.metric = picture->svg.metric;
	cli->input.wants.keep_order = picture->flame_chart;
	cli->input.wants.lines = picture->embed_source;
	cli->input.wants.at_end = true;
	cli->input.wants.one_program = picture->format == CLI_SVG;
	if (picture->flame_chart || picture->format == CLI_HTML)
		cli_want_label(cli, fg_str("time"));
	bool by_state = picture->svg.coloring.by == FG_COLOR_BY_STATE;
	if (picture->format == CLI_HTML || by_state)
		cli_want_label(cli, fg_str(FG_STATE_KEY));
	if (by_state && !picture->svg.metric)
		cli->input.wants.metric = FG_WALL_METRIC;
}

struct drawn {
	struct fg_profile profile;
	struct fg_buf labels;
};

/* Other labels are not drawn, and would only keep equal stacks from merging. */
static struct fg_error *add_to_series(void *context, const struct fg_stack *stack)
{
	struct drawn *drawn = context;
	struct fg_stack bare = *stack;
	bare.labels = fg_labels_series_and_state(stack->labels, &drawn->labels);
	return drawn->labels.failed ? fg_error_no_memory() : fg_profile_add(&drawn->profile, &bare);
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

static struct fg_error *draw(struct cli *cli, const struct cli_picture *picture)
{
	struct drawn drawn = { .profile = { .names = &cli->names,
					    .keep_order = picture->flame_chart } };
	struct fg_consumer consumer = { .add = add_to_series, .context = &drawn };
	struct fg_invert invert = { .next = consumer, .mark_side = true };
	struct fg_matching matching = { .names = &cli->names };
	struct fg_matcher matcher = { .matching = &matching, .function_only = true };
	struct fg_pivot pivot = { .next = consumer, .matcher = &matcher, .sums_wholes = true };
	struct fg_svg_opts opts = picture->svg;
	struct fg_error *err = NULL;
	if (picture->pivot_pattern) {
		err = fg_matcher_add_lines(&matcher, fg_str(picture->pivot_pattern));
		consumer = fg_pivot_consumer(&pivot);
		opts.pivot = &pivot;
	} else if (picture->reverse) {
		consumer = fg_invert_consumer(&invert);
	}
	if (!err)
		err = fg_input_read(&cli->input, &cli->names, &consumer);
	if (!err)
		err = check_pivot(&pivot);
	drawn.profile.default_metric = fg_buf_str(&cli->facts.metric);
	if (!err)
		err = fg_svg_write(&drawn.profile, &opts, cli->sink);
	fg_pivot_release(&pivot);
	fg_matcher_release(&matcher);
	fg_invert_release(&invert);
	fg_profile_release(&drawn.profile);
	fg_buf_release(&drawn.labels);
	return err;
}

static struct fg_error *export_pprof(struct cli *cli, const struct cli_picture *picture)
{
	if (cli->sink->terminal)
		return fg_error_new("a pprof profile is binary; write it to a file with -o");
	struct fg_profile profile = { .names = &cli->names };
	struct fg_invert invert = { .next = fg_profile_consumer(&profile) };
	struct fg_consumer consumer = picture->reverse ? fg_invert_consumer(&invert) : invert.next;
	struct fg_error *err = fg_input_read(&cli->input, &cli->names, &consumer);
	profile.default_metric = fg_buf_str(&cli->facts.metric);
	if (!err)
		err = fg_pprof_export(&profile, picture->svg.metric, &cli_log, cli->sink);
	fg_invert_release(&invert);
	fg_profile_release(&profile);
	return err;
}

static struct fg_error *write_page(struct cli *cli, const struct cli_picture *picture)
{
	struct fg_html_opts page = {
		.title = picture->svg.title,
		.subtitle = picture->svg.subtitle,
		.count_name = picture->svg.count_name,
		.embed_source = picture->embed_source,
		.source_dirs = picture->source_dirs.items,
		.source_dir_count = picture->source_dirs.count,
		.metric = picture->svg.metric,
		.pivot = picture->pivot_pattern,
		.coloring = picture->svg.coloring,
		.theme = picture->theme_given ? picture->svg.theme : FG_THEME_AUTO,
		.sort = picture->sort_given ? picture->svg.sort : FG_SORT_WEIGHT,
		.bottom_up = picture->reverse,
		.keep_order = picture->flame_chart,
	};
	return fg_html_write(&cli->input, &cli->names, &page, cli->sink);
}

struct fg_error *cli_picture_write(struct cli *cli, const struct cli_picture *picture)
{
	static struct fg_error *(*const writers[])(struct cli *, const struct cli_picture *) = {
		[CLI_SVG] = draw,
		[CLI_HTML] = write_page,
		[CLI_PPROF] = export_pprof,
	};
	return writers[picture->format](cli, picture);
}
