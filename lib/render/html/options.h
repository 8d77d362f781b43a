/* What a page is called and holds, and the view that it starts on. */
#ifndef FG_RENDER_HTML_OPTIONS_H
#define FG_RENDER_HTML_OPTIONS_H

#include "render/svg/layout.h"
#include "render/theme.h"

/* The reader can change the second group in the page. */
struct fg_html_opts {
	const char *title, *subtitle;
	const char *count_name; /* replaces the unit */
	bool embed_source;
	const char *const *source_dirs; /* it is taken from these, and from the current folder */
	size_t source_dir_count;

	const char *metric;
	const char *pivot; /* a pattern; may be NULL */
	struct fg_coloring coloring;
	enum fg_theme_mode theme;
	enum fg_sort_order sort;
	bool bottom_up, keep_order;
};

#endif
