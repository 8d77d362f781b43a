/* The colours of the page around the frames. */
#ifndef FG_RENDER_THEME_H
#define FG_RENDER_THEME_H

#include "render/palette.h"

#define FG_THEME_NAMES "light|dark|auto"
enum fg_theme_mode {
	FG_THEME_LIGHT,
	FG_THEME_DARK,
	FG_THEME_AUTO,
};

struct fg_background {
	enum fg_tint {
		FG_TINT_OF_PALETTE,
		FG_TINT_YELLOW,
		FG_TINT_BLUE,
		FG_TINT_GREEN,
		FG_TINT_GREY,
		FG_TINT_FLAT,
	} tint;
	fg_color flat;
};

struct fg_theme {
	fg_color top, bottom; /* of the background */
	fg_color ink, muted;  /* for text on it */
};

/* A tint's name, or a flat colour. */
bool fg_background_parse(const char *text, struct fg_background *background);

struct fg_theme fg_theme_of(struct fg_background background, enum fg_palette palette, bool dark);

#endif
