/* The SVG of flamegraph.pl, inferno, py-spy and fg-render. A frame is a group with a title and a
 * rectangle; the oldest files have the title in a handler of the mouse. */
#include <inttypes.h>

#include "format/drawn/boxes.h"
#include "format/drawn/drawn.h"
#include "format/drawn/figures.h"
#include "format/shared/probe.h"
#include "format/shared/xml.h"

/* What the text of the open element is. */
enum content {
	OTHER,
	TITLE,
	FRAME_LIST,
	FIGURES,
};

struct reading {
	struct fg_drawn_boxes drawn;
	enum content content;
	struct fg_buf title;
	struct fg_drawn_box box;
	bool has_box;

	struct fg_buf frame_list;
	struct fg_drawing drawing;
};

/* Pixels or percent. inferno also gives counts, which are exact. */
static bool read_length(const char **attributes, const char *exact, const char *name,
			double *length)
{
	struct fg_str text = fg_xml_attribute(attributes, exact);
	text = text.len ? text : fg_xml_attribute(attributes, name);
	fg_str_drop_suffix(&text, "%");
	double sign = fg_str_drop_prefix(&text, "-") ? -1 : 1;
	fg_weight size = 0;
	bool sound = fg_weight_parse(text, &size);
	*length = sign * fg_weight_to_double(size);
	return sound;
}

/* A title and a rectangle make a frame, whichever came first. */
static struct fg_error *pair_up(struct reading *reading)
{
	if (!reading->title.len || !reading->has_box)
		return NULL;
	struct fg_error *err =
		fg_drawn_boxes_add(&reading->drawn, reading->box, fg_buf_str(&reading->title));
	reading->title.len = 0;
	reading->has_box = false;
	return err;
}

static struct fg_error *start_rectangle(struct reading *reading, const char **attributes)
{
	struct fg_drawn_box *box = &reading->box;
	reading->has_box = read_length(attributes, "fg:x", "x", &box->x) &&
			   read_length(attributes, "fg:w", "width", &box->width) &&
			   read_length(attributes, "y", "y", &box->y);
	struct fg_str handler = fg_xml_attribute(attributes, "onmouseover");
	struct fg_error *err = NULL;
	if (fg_str_drop_prefix(&handler, "s('") && fg_str_drop_suffix(&handler, "')"))
		err = fg_buf_set(&reading->title, handler);
	return err ? err : pair_up(reading);
}

static struct fg_error *name_series(struct fg_drawing *drawing, const char **attributes)
{
	struct fg_str metric = fg_xml_attribute(attributes, "data-metric");
	struct fg_error *err = fg_buf_set(&drawing->metric, metric);
	return err ? err
		   : fg_buf_set(&drawing->unit,
				fg_xml_attribute(attributes,
						 metric.len ? "data-metric-unit" : "data-unit"));
}

static struct fg_error *on_start(void *context, const char *name, const char **attributes)
{
	struct reading *reading = context;
	struct fg_str element = fg_str(name), id = fg_xml_attribute(attributes, "id");
	reading->content = fg_str_is(element, "title") ? TITLE : OTHER;
	if (fg_str_is(element, "g") || fg_str_is(element, "a") || fg_str_is(element, "text"))
		reading->has_box = false;
	if (fg_str_is(element, "g"))
		reading->title.len = 0;
	if (fg_str_is(element, "rect"))
		return start_rectangle(reading, attributes);
	if (!fg_str_is(element, "metadata"))
		return NULL;
	reading->content = fg_str_is(id, "fg-frames")	 ? FRAME_LIST
			   : fg_str_is(id, "fg-figures") ? FIGURES
							 : OTHER;
	return reading->content == FIGURES ? name_series(&reading->drawing, attributes) : NULL;
}

static struct fg_error *on_end(void *context, struct fg_str text)
{
	struct reading *reading = context;
	enum content content = reading->content;
	reading->content = OTHER;
	if (content == FRAME_LIST)
		return fg_buf_set(&reading->frame_list, text);
	if (content == FIGURES)
		return fg_figures_read(fg_buf_str(&reading->frame_list), text,
				       reading->drawn.emitter, &reading->drawing);
	struct fg_error *err = content == TITLE ? fg_buf_set(&reading->title, text) : NULL;
	return err ? err : pair_up(reading);
}

static struct fg_error *link_titled(struct reading *reading, const char *file)
{
	struct fg_error *err =
		reading->drawn.unread && reading->drawn.boxes.count
			? fg_error_new("%" PRIu64
				       " of its frames have a title without their count, as "
				       "from --nameattr; use the profile that it was made from",
				       reading->drawn.unread)
			: fg_drawn_boxes_link(&reading->drawn);
	return err ? fg_error_at(err, "%s", file) : NULL;
}

static struct fg_error *read_file(struct fg_source *source, struct fg_emitter *emitter)
{
	struct reading reading = { .drawn = { .emitter = emitter, .drawing = &reading.drawing } };
	const char *file = fg_source_name(source);
	struct fg_error *err =
		fg_xml_read(source, &(struct fg_xml_handler){ on_start, on_end, &reading,
							      .takes_doctype = true });
	if (!err && !reading.drawing.tree.count)
		err = link_titled(&reading, file);
	if (!err)
		err = fg_drawing_emit(&reading.drawing, file, emitter);
	free(reading.drawn.boxes.items);
	fg_buf_release(&reading.title);
	fg_buf_release(&reading.frame_list);
	fg_drawing_release(&reading.drawing);
	return err;
}

static bool probe(const struct fg_head *head)
{
	struct fg_str line = fg_probe_next_text(head->bytes);
	return fg_str_starts(line, "<svg ") ||
	       (fg_str_starts(line, "<svg") && !fg_str_find(line, ';')) ||
	       fg_str_starts(line, "<!DOCTYPE svg") ||
	       (fg_str_starts(line, "<?xml ") && fg_str_search(head->bytes, "<svg"));
}

const struct fg_format fg_format_svg = { "svg", probe, read_file, NULL };
