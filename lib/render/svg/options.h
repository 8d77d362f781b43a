/* What can be chosen of a flame graph in SVG. */
#ifndef FG_RENDER_SVG_OPTIONS_H
#define FG_RENDER_SVG_OPTIONS_H

#include "render/palette.h"
#include "render/svg/layout.h"
#include "render/svg/nameattr.h"
#include "render/svg/palette-map.h"
#include "render/theme.h"
#include "transform/pivot.h"

/* Zero is the default of every field. A profile that keeps its order gives a flame chart. */
struct fg_svg_opts {
	const char *metric;
	const struct fg_pivot *pivot; /* that split the profile, and summed the whole of it */
	const char *title, *subtitle, *notes;
	const char *count_name; /* replaces the unit */
	const char *name_type;	/* stands before the details of a frame */
	const char *encoding;

	unsigned width, frame_height;
	const char *font;
	double font_size;
	double font_width; /* of an average character, as a share of the size */
	struct fg_min_width {
		enum {
			FG_MIN_WIDTH_DEFAULT,
			FG_MIN_WIDTH_PIXELS,
			FG_MIN_WIDTH_PERCENT,
		} unit;
		fg_weight amount;
	} min_width;
	enum fg_sort_order sort;
	bool icicle;
	fg_weight total;
	struct fg_ratio factor; /* for the weights that are printed */

	struct fg_coloring coloring;
	enum fg_theme_mode theme;
	struct fg_background background;
	bool negate;			    /* a differential line is after, before */
	struct fg_palette_map *palette_map; /* gives colours, and gains the new ones */
	const struct fg_nameattrs *nameattrs;
	const struct fg_log *log;
};

#endif
