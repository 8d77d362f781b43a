#include "render/palette.h"

#include <math.h>

#include "base/intern.h"
#include "stack/frame.h"

/* A palette of one family is a path through three colours. The others choose among these. */
static const fg_color ramps[][3] = {
	[FG_PALETTE_HOT] = { 0xf2705b, 0xf99b4e, 0xfcd05f },
	[FG_PALETTE_MEM] = { 0x9bdb72, 0x56cf97, 0x4cc9c6 },
	[FG_PALETTE_IO] = { 0x7fb5f0, 0x93a3f2, 0xb3a4f0 },
	[FG_PALETTE_RED] = { 0xee6d67, 0xf4837b, 0xf89e94 },
	[FG_PALETTE_GREEN] = { 0x58bd6e, 0x78d07c, 0xa3e08d },
	[FG_PALETTE_BLUE] = { 0x6c9bf0, 0x83aff5, 0xa0c4f9 },
	[FG_PALETTE_AQUA] = { 0x4bc0c4, 0x68d1d2, 0x92e0de },
	[FG_PALETTE_YELLOW] = { 0xddc345, 0xebd558, 0xf4e57d },
	[FG_PALETTE_PURPLE] = { 0xbf86e2, 0xd09be9, 0xe0b3f0 },
	[FG_PALETTE_ORANGE] = { 0xf08c35, 0xf7a04a, 0xfbb669 },
};

enum kind {
	KIND_NATIVE,
	KIND_KERNEL,
	KIND_JIT,
	KIND_INLINED,
	KIND_INTERPRETED,
	KIND_WAKER,
	KIND_UNKNOWN,
};

const struct fg_legend_item fg_kind_legend[] = {
	[KIND_NATIVE] = { "native", 0xf4837b },
	[KIND_KERNEL] = { "kernel", 0xf9ad4a },
	[KIND_JIT] = { "JIT", 0x78d07c },
	[KIND_INLINED] = { "inlined", 0x68d1d2 },
	[KIND_INTERPRETED] = { "interpreted", 0x8fb0f5 },
	[KIND_WAKER] = { "waker", 0xd09be9 },
	[KIND_UNKNOWN] = { "unknown", 0xc9c6c2 },
	{ 0 },
};

const struct fg_legend_item fg_state_legend[] = {
	{ "running", 0xf2884b },
	{ "preempted", 0xf4de5f },
	{ "blocked", 0x92bff2 },
	{ "no state", 0xb8b4ae },
};

const enum fg_thread_state fg_state_legend_order[] = {
	FG_STATE_RUNNING,
	FG_STATE_PREEMPTED,
	FG_STATE_BLOCKED,
	FG_STATE_NONE,
};

static enum kind kind_of(const struct fg_frame *frame, bool waker)
{
	if (waker)
		return KIND_WAKER;
	if (frame->mark == 'i')
		return KIND_INLINED;
	if (frame->mark == 'k' || fg_str_starts(frame->module, "[kernel") ||
	    fg_str_starts(frame->module, "vmlinux") || fg_str_ends(frame->module, ".ko"))
		return KIND_KERNEL;
	if (frame->mark)
		return frame->mark == '0' ? KIND_INTERPRETED : KIND_JIT;
	bool bracketed = fg_str_starts(frame->function, "[") && fg_str_ends(frame->function, "]");
	return bracketed ? KIND_UNKNOWN : KIND_NATIVE;
}

static bool in_java_package(struct fg_str name)
{
	static const char *const roots[] = { "java/", "javax/", "jdk/", "net/",
					     "org/",  "com/",	"io/",	"sun/" };
	fg_str_drop_prefix(&name, "L");
	for (size_t i = 0; i < FG_COUNT(roots); i++)
		if (fg_str_starts(name, roots[i]))
			return true;
	return false;
}

static bool is_compiled_at_run_time(const struct fg_frame *frame)
{
	return frame->mark == 'j' || frame->mark == '0' || frame->mark == '1';
}

static enum fg_palette java_family(struct fg_str text, const struct fg_frame *frame)
{
	if (frame->mark == 'i')
		return FG_PALETTE_AQUA;
	if (is_compiled_at_run_time(frame) || in_java_package(frame->function) ||
	    fg_str_search(text, ":::"))
		return FG_PALETTE_GREEN;
	return fg_str_search(text, "::") ? FG_PALETTE_YELLOW : FG_PALETTE_RED;
}

static enum fg_palette js_family(struct fg_str text, const struct fg_frame *frame)
{
	const char *slash = fg_str_find(text, '/');
	if (is_compiled_at_run_time(frame))
		return slash ? FG_PALETTE_GREEN : FG_PALETTE_AQUA;
	if (fg_str_search(text, "::"))
		return FG_PALETTE_YELLOW;
	if (fg_str_is(text, " ") ||
	    (slash && fg_str_search(fg_span(slash, fg_str_end(text)), ".js")))
		return FG_PALETTE_GREEN;
	return fg_str_find(text, ':') ? FG_PALETTE_AQUA : FG_PALETTE_RED;
}

static enum fg_palette perl_family(struct fg_str text)
{
	if (fg_str_search(text, "::"))
		return FG_PALETTE_YELLOW;
	return fg_str_search(text, "Perl") || fg_str_search(text, ".pl") ? FG_PALETTE_GREEN
									 : FG_PALETTE_RED;
}

static enum fg_palette family_of(enum fg_palette palette, struct fg_str text,
				 const struct fg_frame *frame, bool waker)
{
	bool kernel = frame->mark == 'k';
	switch (palette) {
	case FG_PALETTE_WAKEUP:
		return FG_PALETTE_AQUA;
	case FG_PALETTE_CHAIN:
		return waker ? FG_PALETTE_AQUA : FG_PALETTE_BLUE;
	case FG_PALETTE_JAVA:
		return kernel ? FG_PALETTE_ORANGE : java_family(text, frame);
	case FG_PALETTE_JS:
		return kernel ? FG_PALETTE_ORANGE : js_family(text, frame);
	case FG_PALETTE_PERL:
		return kernel ? FG_PALETTE_ORANGE : perl_family(text);
	default:
		return palette;
	}
}

/* From 0 to 1. */
static double scatter(struct fg_str text, uint64_t seed)
{
	uint64_t key[] = { fg_hash(text), seed };
	return (double)(fg_hash(FG_KEY(key)) >> 11) / 0x1p53;
}

/* From 0 to 1: each of the first three bytes moves it less than the one before. */
static double scatter_prefix(struct fg_str text)
{
	static const double pull[] = { 0.7, 0.2, 0.1 };
	double place = 0;
	for (size_t i = 0; i < FG_COUNT(pull); i++)
		place +=
			pull[i] * scatter((struct fg_str){ text.data, FG_MIN(text.len, i + 1) }, 0);
	return place;
}

/* `place` is from 0 to 1. */
static fg_color along(const fg_color *stops, size_t count, double place)
{
	double scaled = place * (double)(count - 1);
	size_t stop = FG_MIN((size_t)scaled, count - 2);
	return fg_color_mix(stops[stop], stops[stop + 1], scaled - (double)stop);
}

const fg_color fg_module_colors[FG_NAMED_MODULES] = {
	0xf4796f, 0xf7a04a, 0xe8d24f, 0x62c46f, 0x55cdd0, 0x6c9bf0,
	0xb79cf2, 0xf7b3d2, 0xc3e88d, 0xb9dcf9, 0xcfa47c,
};

size_t fg_module_pick(struct fg_str module, uint64_t seed)
{
	return (fg_hash(module) + seed) % FG_NAMED_MODULES;
}

bool fg_frame_is_separator(struct fg_str frame)
{
	return fg_str_is(frame, "-") || fg_str_is(frame, "--");
}

fg_color fg_frame_color(const struct fg_coloring *coloring, struct fg_str text, bool waker)
{
	if (fg_frame_is_separator(text))
		return text.len == 1 ? 0xc8c8c8 : 0xa0a0a0;
	struct fg_frame frame = text.len ? fg_frame_parse(text) : (struct fg_frame){ 0 };
	waker |= frame.mark == 'w';
	double shade = coloring->by_prefix ? scatter_prefix(frame.function)
					   : scatter(frame.function, coloring->seed);
	if (coloring->by == FG_COLOR_BY_NAME)
		return along(ramps[family_of(coloring->palette, text, &frame, waker)], 3, shade);
	if (coloring->by == FG_COLOR_BY_MODULE)
		return frame.module.len
			       ? fg_module_colors[fg_module_pick(frame.module, coloring->seed)]
			       : FG_NEUTRAL;
	return fg_kind_legend[kind_of(&frame, waker)].color;
}

fg_color fg_change_color(double change)
{
	static const fg_color more[] = { FG_NEUTRAL, 0xfab273, 0xee6a2c };
	static const fg_color less[] = { FG_NEUTRAL, 0x9cc5ee, 0x4a94e6 };
	/* The root keeps one large change from washing out all the others. */
	return along(change > 0 ? more : less, 3, sqrt(FG_MIN(fabs(change), 1)));
}
