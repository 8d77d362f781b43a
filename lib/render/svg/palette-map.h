/* Colours that last from graph to graph: flamegraph.pl's palette.map, with lines of
 * "NAME->rgb(R,G,B)". */
#ifndef FG_RENDER_SVG_PALETTE_MAP_H
#define FG_RENDER_SVG_PALETTE_MAP_H

#include "base/intern.h"
#include "base/log.h"
#include "io/sink.h"
#include "render/color.h"

/* Ready for use when zeroed. */
struct fg_palette_map {
	struct fg_intern names, values; /* values stay text, so that odd ones are written back */
	struct fg_ids value_of_name;
};

/* A file that does not exist is empty. */
struct fg_error *fg_palette_map_read(struct fg_palette_map *map, const char *path,
				     const struct fg_log *log);

/* Replaces `*color` with the one that `name` has, or else records it. */
struct fg_error *fg_palette_map_settle(struct fg_palette_map *map, struct fg_str name,
				       fg_color *color);

/* Sorted by name. */
struct fg_error *fg_palette_map_write(const struct fg_palette_map *map, struct fg_sink *sink);
void fg_palette_map_release(struct fg_palette_map *map);

#endif
