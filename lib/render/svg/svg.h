/* A profile as a flame graph in SVG. */
#ifndef FG_RENDER_SVG_SVG_H
#define FG_RENDER_SVG_SVG_H

#include "render/svg/options.h"

/* What fg_svg_write would refuse whatever the profile, so that it need not be read first. */
struct fg_error *fg_svg_check(const struct fg_svg_opts *opts);

/* The sink is the caller's to flush. */
struct fg_error *fg_svg_write(const struct fg_profile *profile, const struct fg_svg_opts *opts,
			      struct fg_sink *sink);

#endif
