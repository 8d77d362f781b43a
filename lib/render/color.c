#include "render/color.h"

#include <math.h>

fg_color fg_color_mix(fg_color from, fg_color to, double share)
{
	fg_color mixed = 0;
	for (int shift = 0; shift < 24; shift += 8)
		mixed |= (fg_color)lrint((from >> shift & 0xff) * (1 - share) +
					 (to >> shift & 0xff) * share)
			 << shift;
	return mixed;
}

static double linear(unsigned channel)
{
	double value = (channel & 0xff) / 255.0;
	return value <= 0.04045 ? value / 12.92 : pow((value + 0.055) / 1.055, 2.4);
}

fg_color fg_color_ink(fg_color background)
{
	double luminance = 0.2126 * linear(background >> 16) + 0.7152 * linear(background >> 8) +
			   0.0722 * linear(background);
	return (luminance + 0.05) / 0.05 >= 1.05 / (luminance + 0.05) ? FG_BLACK : FG_WHITE;
}

bool fg_color_parse(struct fg_str text, fg_color *color)
{
	uint64_t value = 0;
	if (fg_str_drop_prefix(&text, "#")) {
		bool valid = text.len == 6 && fg_str_to_u64(text, 16, &value);
		*color = value;
		return valid;
	}
	if (!fg_str_drop_prefix(&text, "rgb(") || !fg_str_drop_suffix(&text, ")"))
		return false;
	*color = 0;
	for (int i = 0; i < 3; i++) {
		struct fg_str channel;
		if (!fg_str_next(&text, ',', &channel) ||
		    !fg_str_to_u64(fg_str_trim(channel), 10, &value) || value > 255)
			return false;
		*color = *color << 8 | value;
	}
	return !text.len;
}

void fg_color_format(struct fg_buf *buf, fg_color color)
{
	fg_buf_putc(buf, '#');
	fg_buf_number(buf, color, 16, 6);
}
