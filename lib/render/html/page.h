/* A profile as one HTML file that explores it offline, and that holds all of its lines. */
#ifndef FG_RENDER_HTML_PAGE_H
#define FG_RENDER_HTML_PAGE_H

#include "io/sink.h"
#include "render/svg/layout.h"
#include "render/theme.h"
#include "stack/input.h"

/* The reader can change the second group in the page. */
struct fg_html_opts {
	const char *title, *subtitle;
	const char *count_name; /* replaces the unit */

	const char *metric;
	struct fg_coloring coloring;
	enum fg_theme_mode theme;
	enum fg_sort_order sort;
	bool bottom_up, keep_order;
};

/* Reads the input, adding its frames to `names`. The sink is the caller's to flush. */
struct fg_error *fg_html_write(const struct fg_input *input, struct fg_intern *names,
			       const struct fg_html_opts *opts, struct fg_sink *sink);

#endif
