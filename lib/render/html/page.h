/* A profile as one HTML file that explores it offline, and that holds all of its lines. */
#ifndef FG_RENDER_HTML_PAGE_H
#define FG_RENDER_HTML_PAGE_H

#include "io/sink.h"
#include "render/html/options.h"
#include "stack/input.h"

/* Reads the input, adding its frames to `names`. The sink is the caller's to flush. */
struct fg_error *fg_html_write(const struct fg_input *input, struct fg_intern *names,
			       const struct fg_html_opts *opts, struct fg_sink *sink);

#endif
