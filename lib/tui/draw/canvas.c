#include "tui/draw/canvas.h"

#include "base/text.h"
#include "render/terminal.h"

bool fg_canvas_clear(struct fg_canvas *canvas, int width, int height)
{
	size_t count = (size_t)width * height;
	if (!FG_RESERVE(&canvas->cells, count))
		return false;
	canvas->width = width;
	canvas->height = height;
	for (size_t i = 0; i < count; i++)
		canvas->cells.items[i] = (struct fg_cell){ .character = ' ' };
	return true;
}

/* Covering half of a wide character blanks its other half. */
static void set_cells(struct fg_canvas *canvas, int x, int y, int width, struct fg_cell cell)
{
	struct fg_cell *line = fg_canvas_line(canvas, y);
	if (!line[x].character)
		line[x - 1].character = ' ';
	if (x + width < canvas->width && !line[x + width].character)
		line[x + width].character = ' ';
	line[x] = cell;
	if (width == 2)
		line[x + 1] = (struct fg_cell){ .style = cell.style };
}

void fg_canvas_fill(struct fg_canvas *canvas, int left, int right, int y, struct fg_style style)
{
	for (int x = FG_MAX(left, 0); y < canvas->height && x < FG_MIN(right, canvas->width); x++)
		set_cells(canvas, x, y, 1, (struct fg_cell){ ' ', 0, style });
}

/* Bidirectional controls would make the terminal reverse the rest of the line. */
static bool is_direction_control(uint32_t character)
{
	return (character >= 0x202a && character <= 0x202e) ||
	       (character >= 0x2066 && character <= 0x2069);
}

int fg_canvas_write(struct fg_canvas *canvas, int x, int right, int y, struct fg_str *text,
		    struct fg_style style)
{
	right = y < canvas->height && x >= 0 ? FG_MIN(right, canvas->width) : x;
	struct fg_cell *last = NULL;
	for (struct fg_str rest = *text; rest.len; *text = rest) {
		uint32_t character = fg_text_next(&rest);
		if (fg_text_is_control(character))
			character = FG_REPLACEMENT;
		int width = (int)fg_measure_terminal(character);
		if (x + width > right)
			break;
		if (width) {
			set_cells(canvas, x, y, width, (struct fg_cell){ character, 0, style });
			last = fg_canvas_line(canvas, y) + x;
			x += width;
		} else if (last && !is_direction_control(character)) {
			last->accent = character;
		}
	}
	return x;
}

void fg_canvas_text(const struct fg_canvas *canvas, int y, struct fg_buf *text)
{
	const struct fg_cell *line = fg_canvas_line(canvas, y);
	int end = canvas->width;
	while (end && line[end - 1].character == ' ')
		end--;
	for (int x = 0; x < end; x++) {
		if (line[x].character)
			fg_text_put(text, line[x].character);
		if (line[x].accent)
			fg_text_put(text, line[x].accent);
	}
}
