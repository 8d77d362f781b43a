#include "render/theme.h"

static const struct {
	const char *name;
	fg_color light[2], dark[2];
} tints[] = {
	[FG_TINT_YELLOW] = { "yellow", { 0xfffefb, 0xfdf6e3 }, { 0x17161a, 0x211c17 } },
	[FG_TINT_BLUE] = { "blue", { 0xfcfdff, 0xe9effc }, { 0x14161c, 0x161d2e } },
	[FG_TINT_GREEN] = { "green", { 0xfcfefc, 0xe9f7ec }, { 0x141917, 0x14231b } },
	[FG_TINT_GREY] = { "grey", { 0xfdfdfd, 0xf3f3f4 }, { 0x161618, 0x1e1e21 } },
};

bool fg_background_parse(const char *text, struct fg_background *background)
{
	if (strcmp(text, "gray") == 0)
		text = "grey";
	for (background->tint = FG_TINT_YELLOW; background->tint < FG_TINT_FLAT; background->tint++)
		if (strcmp(text, tints[background->tint].name) == 0)
			return true;
	return fg_color_parse(fg_str(text), &background->flat);
}

static enum fg_tint tint_of(enum fg_palette palette)
{
	if (palette == FG_PALETTE_MEM)
		return FG_TINT_GREEN;
	if (palette == FG_PALETTE_IO || palette == FG_PALETTE_WAKEUP || palette == FG_PALETTE_CHAIN)
		return FG_TINT_BLUE;
	return palette >= FG_PALETTE_RED ? FG_TINT_GREY : FG_TINT_YELLOW;
}

struct fg_theme fg_theme_of(struct fg_background background, enum fg_palette palette, bool dark)
{
	if (background.tint == FG_TINT_FLAT) {
		fg_color ink = fg_color_ink(background.flat);
		return (struct fg_theme){ background.flat, background.flat, ink, ink };
	}
	enum fg_tint tint = background.tint ? background.tint : tint_of(palette);
	if (dark)
		return (struct fg_theme){ tints[tint].dark[0], tints[tint].dark[1], 0xf0eeea,
					  0xaaa6a0 };
	return (struct fg_theme){ tints[tint].light[0], tints[tint].light[1], 0x1f1d1a, 0x635f59 };
}
