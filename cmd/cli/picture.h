/* A command's input as SVG, HTML or pprof, for fg-render and fg-record. */
#ifndef CLI_PICTURE_H
#define CLI_PICTURE_H

#include "cli/cli.h"
#include "render/svg/svg.h"

#define CLI_PICTURE_NAMES "svg|html|pprof"
enum cli_picture_format {
	CLI_NO_PICTURE = -1,
	CLI_SVG,
	CLI_HTML,
	CLI_PPROF,
};

struct cli_picture {
	enum cli_picture_format format;
	struct fg_svg_opts svg;	      /* the other formats take from it what they can use */
	bool sort_given, theme_given; /* or else a page has defaults of its own */
	bool reverse, flame_chart;
	const char *pivot_pattern;
	bool embed_source;
	struct cli_strings source_dirs;
};

/* By the ending of `path`, which may be NULL. That of a picture that we cannot write is a usage
 * error, whose message ends with `remedy`. */
enum cli_picture_format cli_picture_format(const char *path, const char *remedy);

/* A usage error if the options for source do not go with the format, or with each other. */
void cli_picture_check_source(const struct cli_picture *picture);

/* Says what a profiler's own format is to supply. Call it before cli_start. */
void cli_picture_settle_input(struct cli *cli, const struct cli_picture *picture);

/* Reads the command's input, and writes to its sink. */
struct fg_error *cli_picture_write(struct cli *cli, const struct cli_picture *picture);

#endif
