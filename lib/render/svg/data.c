#include "render/svg/data.h"

#include "base/text.h"

enum {
	UNDRAWN_BUDGET = 2 << 20, /* bytes, for the frames that are listed but not drawn */
	BYTES_PER_ENTRY = 20,	  /* of such a frame, besides its text */
};

struct writer {
	struct fg_svg_page *page;
	struct fg_buf *buf;
	struct fg_ids listed; /* frames, in bytewise order */
	uint32_t *numbers;    /* by frame: its place in the list, from 1 */
	bool *drawn;	      /* by frame */
	bool *written;	      /* by name */
	fg_weight unlisted;
};

static fg_weight weight_of_frame(const struct fg_totals *totals, uint32_t frame)
{
	if (!totals->occurs[frame])
		return 0;
	uint32_t name = totals->names_of[frame][FG_NAME_TEXT];
	return FG_MAX(fg_totals_most(totals, name, false), fg_totals_most(totals, name, true));
}

static size_t undrawn_bytes(const struct writer *writer, fg_weight least)
{
	const struct fg_intern *frames = writer->page->view.profile->names;
	size_t bytes = 0;
	for (uint32_t frame = 0; frame < frames->count; frame++)
		if (!writer->drawn[frame] && weight_of_frame(&writer->page->totals, frame) >= least)
			bytes += frames->items[frame].len + BYTES_PER_ENTRY;
	return bytes;
}

/* Those that are drawn, and the heaviest of the rest. */
static bool list_frames(struct writer *writer)
{
	const struct fg_layout *layout = &writer->page->layout;
	const struct fg_intern *frames = layout->view->profile->names;
	for (const struct fg_part *part = layout->parts; part < layout->parts + layout->part_count;
	     part++)
		for (uint32_t i = part->first + 1; i < part->end; i++)
			writer->drawn[fg_layout_frame(layout, part, &layout->boxes.items[i])] =
				true;
	fg_weight least = 1;
	while (undrawn_bytes(writer, least) > UNDRAWN_BUDGET)
		least *= 2;
	writer->listed.items = fg_intern_sorted(frames);
	for (size_t i = 0; writer->listed.items && i < frames->count; i++) {
		uint32_t frame = writer->listed.items[i];
		fg_weight weight = weight_of_frame(&writer->page->totals, frame);
		if (writer->drawn[frame] || weight >= least) {
			writer->listed.items[writer->listed.count++] = frame;
			writer->numbers[frame] = writer->listed.count;
		} else {
			writer->unlisted = FG_MIN(writer->unlisted + weight, layout->whole);
		}
	}
	return writer->listed.items;
}

static struct fg_error *put_frame_list(const struct writer *writer)
{
	struct fg_svg_page *page = writer->page;
	struct fg_error *err = NULL;
	fg_buf_puts(writer->buf, "<metadata id=\"fg-frames\">");
	for (size_t i = 0; !err && i < writer->listed.count; i++) {
		fg_xml_text(writer->buf, page->view.profile->names->items[writer->listed.items[i]]);
		fg_buf_putc(writer->buf, '\n');
		err = fg_xml_drain(&page->xml);
	}
	fg_buf_puts(writer->buf, "</metadata>\n");
	return err;
}

/* An array, without the zeros at its end. The first `counts` fields are no weights. */
static void put_array(const struct writer *writer, bool first, const fg_weight *fields, size_t len,
		      size_t counts)
{
	while (len && !fields[len - 1])
		len--;
	if (!first)
		fg_buf_putc(writer->buf, ',');
	fg_buf_putc(writer->buf, '[');
	for (size_t i = 0; i < len; i++) {
		if (i)
			fg_buf_putc(writer->buf, ',');
		if (i < counts)
			fg_buf_number(writer->buf, (uint64_t)fields[i], 10, 1);
		else
			fg_weight_format(writer->buf, fg_svg_scaled(writer->page, fields[i]));
	}
	fg_buf_putc(writer->buf, ']');
}

static void put_weight(const struct writer *writer, const char *key, fg_weight weight)
{
	fg_buf_printf(writer->buf, ",\"%s\":", key);
	fg_weight_format(writer->buf, fg_svg_scaled(writer->page, weight));
}

/* In UTF-16 units, as the script counts. */
static void put_suffix_lengths(const struct writer *writer)
{
	fg_buf_puts(writer->buf, ",\"suffixes\":[");
	for (size_t i = 0; i < writer->listed.count; i++) {
		uint32_t frame = writer->listed.items[i], length = 0;
		if (writer->drawn[frame]) {
			struct fg_str name =
				fg_label_name(writer->page->view.profile->names->items[frame]);
			for (name = fg_str_from(name, fg_label_useful_end(name)); name.len;)
				length += fg_text_next(&name) > 0xffff ? 2 : 1;
		}
		fg_buf_puts(writer->buf, i ? "," : "");
		fg_buf_number(writer->buf, length, 10, 1);
	}
	fg_buf_putc(writer->buf, ']');
}

/* A name's total comes with the first frame that has it. */
static void put_totals(const struct writer *writer, const char *key, const fg_weight *by_name)
{
	const struct fg_totals *totals = &writer->page->totals;
	memset(writer->written, 0, totals->names.count * sizeof(*writer->written));
	fg_buf_printf(writer->buf, ",\"%s\":[", key);
	for (size_t i = 0; i < writer->listed.count; i++) {
		fg_weight fields[FG_NAME_KINDS] = { 0 };
		for (size_t kind = 0; kind < FG_NAME_KINDS; kind++) {
			uint32_t name = totals->names_of[writer->listed.items[i]][kind];
			if (name == FG_NONE || writer->written[name])
				continue;
			fields[kind] = by_name[name];
			writer->written[name] = true;
		}
		put_array(writer, !i, fields, FG_NAME_KINDS, 0);
	}
	fg_buf_putc(writer->buf, ']');
}

/* Distances keep the numbers short. */
static void put_row(const struct writer *writer, const struct fg_part *part, uint32_t index)
{
	const struct fg_layout *layout = &writer->page->layout;
	const struct fg_box *boxes = layout->boxes.items, *box = &boxes[index];
	fg_weight origin = !box->row			   ? 0
			   : box[-1].parent == box->parent ? box[-1].start + box[-1].weight
							   : boxes[box->parent].start;
	const fg_weight fields[] = {
		box->row ? index - box->parent : 0,
		box->row ? writer->numbers[fg_layout_frame(layout, part, box)] : 0,
		box->weight,
		box->hidden,
		box->start - origin,
	};
	put_array(writer, !box->row, fields, FG_COUNT(fields), 2);
}

static void put_change(const struct writer *writer, const struct fg_part *part, uint32_t index)
{
	const struct fg_svg_painter *painter = &writer->page->painter;
	const struct fg_box *box = &painter->layout->boxes.items[index];
	struct fg_cost cost = fg_layout_cost(painter->layout, part->side, box->row);
	const fg_weight fields[] = {
		fg_svg_paint_change(painter, part, box, painter->by != FG_COLOR_BY_TOTAL_CHANGE)
			.fill,
		cost.total_before,
		cost.total,
		cost.self_before,
		cost.self,
	};
	put_array(writer, !box->row, fields, FG_COUNT(fields), 1);
}

static void put_states(const struct writer *writer, const struct fg_part *part, uint32_t index)
{
	const struct fg_svg_painter *painter = &writer->page->painter;
	uint32_t row = painter->layout->boxes.items[index].row;
	fg_weight fields[FG_STATE_COUNT];
	for (size_t i = 0; i < FG_STATE_COUNT; i++)
		fields[i] = painter->states[part->side][row].of[fg_state_legend_order[i]];
	put_array(writer, !row, fields, FG_STATE_COUNT, 0);
}

static struct fg_error *
put_boxes(const struct writer *writer, const struct fg_part *part, const char *key,
	  void (*put)(const struct writer *, const struct fg_part *, uint32_t))
{
	struct fg_error *err = NULL;
	fg_buf_printf(writer->buf, ",\"%s\":[", key);
	for (uint32_t i = part->first; !err && i < part->end; i++) {
		put(writer, part, i);
		err = fg_xml_drain(&writer->page->xml);
	}
	fg_buf_putc(writer->buf, ']');
	return err;
}

static struct fg_error *put_part(const struct writer *writer, const struct fg_part *part)
{
	const struct fg_svg_page *page = writer->page;
	bool differential = page->view.profile->differential;
	uint32_t implicit = 0;
	while (part->first + implicit < part->end &&
	       page->layout.boxes.items[part->first + implicit].implicit)
		implicit++;
	fg_buf_printf(writer->buf, "%s{\"name\":\"%s\",\"vanished\":%d,\"implicit\":%u",
		      part == page->layout.parts ? "" : ",", fg_svg_part_name(page, part),
		      part->vanished, implicit);
	/* If all of a side has vanished, that is its only part. */
	if (!part->vanished || !page->layout.whole) {
		put_totals(writer, "totals", page->totals.total[part->side]);
		if (differential)
			put_totals(writer, "totalsBefore", page->totals.total_before[part->side]);
	}
	struct fg_error *err = put_boxes(writer, part, "rows", put_row);
	if (!err && differential)
		err = put_boxes(writer, part, "changes", put_change);
	if (!err && page->painter.by == FG_COLOR_BY_STATE)
		err = put_boxes(writer, part, "states", put_states);
	fg_buf_putc(writer->buf, '}');
	return err;
}

static struct fg_error *put_figures(const struct writer *writer)
{
	const struct fg_svg_page *page = writer->page;
	struct fg_buf *buf = writer->buf;
	fg_buf_puts(buf, "<metadata id=\"fg-figures\"");
	fg_xml_attribute(buf, fg_str("data-name-type"), fg_str(page->opts.name_type));
	fg_xml_attribute(buf, fg_str("data-unit"), page->unit.name);
	/* These two and "reversed" are for fg-collapse, which reads the picture back. */
	if (!page->opts.count_name && !page->opts.factor.numerator) {
		fg_xml_attribute(buf, fg_str("data-metric"), page->view.shown.series[0]->metric);
		fg_xml_attribute(buf, fg_str("data-metric-unit"), page->view.shown.series[0]->unit);
	}
	fg_buf_printf(buf, ">{\"unitSize\":%.0f,\"unitSteps\":[", page->unit.size);
	for (const struct fg_unit_step *step = page->unit.steps; step && step->name; step++)
		fg_buf_printf(buf, "{\"name\":\"%s\",\"value\":%.0f}%s", step->name, step->size,
			      step[1].name ? "," : "");
	fg_buf_printf(buf, "],\"fitsWindow\":%d,\"butterfly\":%d,\"negate\":%d,\"totalChange\":%d",
		      page->fits_window, page->view.shown.count == 2, page->opts.negate,
		      page->painter.by == FG_COLOR_BY_TOTAL_CHANGE);
	fg_buf_printf(buf, ",\"reversed\":%d", fg_series_is_callers(page->view.shown.series[0]));
	put_weight(writer, "whole", page->layout.whole);
	put_weight(writer, "vanished", page->layout.vanished);
	put_weight(writer, "profileTotal", page->profile_total);
	put_weight(writer, "profileBefore", page->profile_before);
	put_weight(writer, "unlisted", writer->unlisted);
	put_suffix_lengths(writer);
	fg_buf_puts(buf, ",\"parts\":[");
	struct fg_error *err = NULL;
	for (unsigned i = 0; !err && i < page->layout.part_count; i++)
		err = put_part(writer, &page->layout.parts[i]);
	fg_buf_puts(buf, "]}</metadata>\n");
	return err;
}

struct fg_error *fg_svg_put_data(struct fg_svg_page *page)
{
	size_t frame_count = page->view.profile->names->count;
	struct writer writer = {
		.page = page,
		.buf = &page->xml.buf,
		.numbers = fg_calloc(frame_count, sizeof(*writer.numbers)),
		.drawn = fg_calloc(frame_count, sizeof(*writer.drawn)),
		.written = fg_calloc(page->totals.names.count, sizeof(*writer.written)),
	};
	bool ready = writer.numbers && writer.drawn && writer.written && list_frames(&writer);
	struct fg_error *err = ready ? put_frame_list(&writer) : fg_error_no_memory();
	if (!err)
		err = put_figures(&writer);
	free(writer.listed.items);
	free(writer.numbers);
	free(writer.drawn);
	free(writer.written);
	return err;
}
