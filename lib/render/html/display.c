#include "render/html/display.h"

#include "io/protobuf.h"
#include "render/label.h"
#include "render/units.h"
#include "stack/frame.h"
#include "transform/functions.h"

enum field {
	TITLE = 1,
	SUBTITLE,
	FIRST_VIEW,	  /* see fg_display_describe */
	UNIT,		  /* repeats by series: a name, a size, and steps with a name and a size */
	SERIES_OF_SET,	  /* by label set */
	FUNCTION,	  /* repeats: a function's name */
	FRAME_PARTS,	  /* see put_parts */
	FRAME_COLORS,	  /* repeats by key: for each frame its colour, and that as a waker */
	KIND,		  /* repeats: a name and a colour */
	CHANGE_COLORS,	  /* evenly spaced in the square root of the change, from -1 to 1 */
	THEME_COLORS,	  /* light and then dark: top, bottom, ink and muted */
	ONE_SIDED_COLORS, /* of a function that is new, and of one that vanished */
	PIVOT,
	MODULE_COLORS,
	STATE, /* repeats: a name and a colour */
};

enum {
	CHANGE_STEPS = 32,
};

static void put_numbers(struct fg_buf *message, enum field field, const uint32_t *numbers,
			size_t count)
{
	size_t begun = fg_pb_begin(message, field);
	for (size_t i = 0; i < count; i++)
		fg_pb_put_varint(message, numbers[i]);
	fg_pb_end(message, begun);
}

static size_t begin_named(struct fg_buf *message, uint32_t field, struct fg_str name,
			  uint64_t number)
{
	size_t begun = fg_pb_begin(message, field);
	fg_pb_put_bytes(message, 1, name);
	fg_pb_put_integer(message, 2, number);
	return begun;
}

static void put_unit(struct fg_buf *message, struct fg_unit unit)
{
	size_t begun = begin_named(message, UNIT, unit.name, (uint64_t)unit.size);
	for (const struct fg_unit_step *step = unit.steps; step && step->name; step++)
		fg_pb_end(message,
			  begin_named(message, 3, fg_str(step->name), (uint64_t)step->size));
	fg_pb_end(message, begun);
}

/* The function's number, and then places in the frame's bytes. */
static void put_parts(struct fg_buf *message, struct fg_str text, uint32_t function)
{
	struct fg_frame frame = fg_frame_parse(text);
	struct fg_str name = fg_label_name(text);
	size_t file = frame.file.len ? frame.file.data - text.data : 0;
	size_t parts[] = {
		function,
		frame.module.len,
		fg_str_end(frame.function) - text.data,
		file,
		file + frame.file.len,
		name.len,
		fg_label_useful_end(name),
	};
	for (size_t i = 0; i < FG_COUNT(parts); i++)
		fg_pb_put_varint(message, parts[i]);
}

static struct fg_error *put_frames(struct fg_buf *message, const struct fg_pack *pack)
{
	struct fg_functions functions = { .frames = pack->names };
	uint32_t function = 0;
	size_t begun = fg_pb_begin(message, FRAME_PARTS);
	for (size_t i = 0; function != FG_NONE && i < pack->frames.count; i++) {
		function = fg_function_of(&functions, pack->frames.items[i]);
		put_parts(message, pack->names->items[pack->frames.items[i]], function);
	}
	fg_pb_end(message, begun);
	for (size_t i = 0; i < functions.names.count; i++)
		fg_pb_put_bytes(message, FUNCTION, functions.names.items[i]);
	fg_functions_release(&functions);
	return function == FG_NONE ? fg_error_no_memory() : NULL;
}

static void put_frame_colors(struct fg_buf *message, const struct fg_pack *pack,
			     struct fg_coloring coloring)
{
	bool has_wakers = fg_intern_find(pack->names, fg_str("--")) != FG_NONE;
	for (coloring.by = 0; coloring.by <= FG_COLOR_BY_KIND; coloring.by++) {
		size_t begun = fg_pb_begin(message, FRAME_COLORS);
		for (size_t i = 0; i < pack->frames.count; i++) {
			struct fg_str text = pack->names->items[pack->frames.items[i]];
			fg_pb_put_varint(message, fg_frame_color(&coloring, text, false));
			fg_pb_put_varint(message,
					 has_wakers ? fg_frame_color(&coloring, text, true) : 0);
		}
		fg_pb_end(message, begun);
	}
}

static void put_palettes(struct fg_buf *message, enum fg_palette palette)
{
	for (const struct fg_legend_item *kind = fg_kind_legend; kind->name; kind++)
		fg_pb_end(message, begin_named(message, KIND, fg_str(kind->name), kind->color));
	for (size_t i = 0; i < FG_STATE_COUNT; i++)
		fg_pb_end(message, begin_named(message, STATE, fg_str(fg_state_legend[i].name),
					       fg_state_legend[i].color));

	fg_color changes[2 * CHANGE_STEPS + 1];
	for (int i = -CHANGE_STEPS; i <= CHANGE_STEPS; i++)
		changes[i + CHANGE_STEPS] =
			fg_change_color((double)(i * abs(i)) / (CHANGE_STEPS * CHANGE_STEPS));
	put_numbers(message, CHANGE_COLORS, changes, FG_COUNT(changes));
	put_numbers(message, MODULE_COLORS, fg_module_colors, FG_NAMED_MODULES);
	put_numbers(message, ONE_SIDED_COLORS, (fg_color[]){ FG_NEW_COLOR, FG_VANISHED_COLOR }, 2);

	for (int dark = 0; dark < 2; dark++) {
		struct fg_theme theme = fg_theme_of((struct fg_background){ 0 }, palette, dark);
		fg_color colors[] = { theme.top, theme.bottom, theme.ink, theme.muted };
		put_numbers(message, THEME_COLORS, colors, FG_COUNT(colors));
	}
}

struct fg_error *fg_display_describe(const struct fg_pack *pack, const struct fg_html_opts *opts,
				     const struct fg_input_facts *facts, struct fg_buf *message)
{
	struct fg_series_table series = pack->series;
	if (facts)
		series.default_metric = fg_buf_str(&facts->metric);
	uint32_t view[] = { 0,
			    opts->sort,
			    opts->coloring.by,
			    opts->theme,
			    opts->bottom_up,
			    opts->keep_order,
			    opts->coloring.chosen };
	/* No warning names the other metrics: the page offers them. */
	struct fg_error *err = fg_series_choose(&series, opts->metric, NULL, &view[0]);
	if (!err)
		err = put_frames(message, pack);
	if (err)
		return err;
	fg_pb_put_bytes(message, TITLE, fg_str(opts->title));
	fg_pb_put_bytes(message, SUBTITLE, fg_str(opts->subtitle));
	fg_pb_put_bytes(message, PIVOT, fg_str(opts->pivot));
	put_numbers(message, FIRST_VIEW, view, FG_COUNT(view));
	for (size_t i = 0; i < series.count; i++)
		put_unit(message, fg_unit_of(&series.items[i], opts->count_name));
	put_numbers(message, SERIES_OF_SET, series.of_label_set.items, series.of_label_set.count);
	put_frame_colors(message, pack, opts->coloring);
	put_palettes(message, opts->coloring.palette);
	return fg_buf_error(message);
}
