/* The rectangles of an SVG flame graph, and the tree that they make by where they lie. */
#ifndef FG_FORMAT_DRAWN_BOXES_H
#define FG_FORMAT_DRAWN_BOXES_H

#include "format/drawn/drawn.h"

struct fg_drawn_box {
	double x, y, width;
	fg_weight count;
	uint64_t unit_size; /* of its count, in the least unit of its kind */
	uint32_t site, order;
	uint32_t node;
	bool is_all, is_whole; /* its name is "all"; its share is written "100%" */
};

/* Set the first two, and zero the rest. Release with free(boxes.items). */
struct fg_drawn_boxes {
	struct fg_emitter *emitter;
	struct fg_drawing *drawing; /* its unit is the least of those in the titles */
	FG_ARRAY(struct fg_drawn_box) boxes;
	uint64_t unit_size;
	uint64_t unread; /* rectangles whose title has no count */
};

/* Adds `box`, of which the place is set, by its title: "NAME (1,234 samples, 5.67%)". */
struct fg_error *fg_drawn_boxes_add(struct fg_drawn_boxes *drawn, struct fg_drawn_box box,
				    struct fg_str title);

struct fg_error *fg_drawn_boxes_link(struct fg_drawn_boxes *drawn);

#endif
