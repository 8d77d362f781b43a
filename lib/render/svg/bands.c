#include "render/svg/bands.h"

#include <math.h>

#include "render/palette.h"

struct fg_bands fg_bands_of(const struct fg_state_weights *weights)
{
	fg_weight total = 0, sum = 0;
	for (size_t i = 0; i < FG_STATE_COUNT; i++)
		total += weights->of[i];
	struct fg_bands bands = { 0 };
	for (long i = 0, filled = 0; i < FG_STATE_COUNT; i++) {
		sum += weights->of[fg_state_legend_order[i]];
		long edge = sum < total
				    ? lround(FG_BAND_STEPS * fg_weight_percent(sum, total) / 100)
			    : sum || i == FG_STATE_COUNT - 1 ? FG_BAND_STEPS
							     : 0;
		bands.heights[i] = (uint8_t)(edge - filled);
		filled = edge;
	}
	return bands;
}

int fg_bands_single(struct fg_bands bands)
{
	for (int i = 0; i < FG_STATE_COUNT; i++)
		if (bands.heights[i] == FG_BAND_STEPS)
			return i;
	return -1;
}

void fg_bands_put_id(struct fg_buf *buf, struct fg_bands bands)
{
	fg_buf_puts(buf, "fg-states");
	for (size_t i = 0; i < FG_STATE_COUNT; i++)
		fg_buf_printf(buf, "-%u", bands.heights[i]);
}

void fg_bands_put_gradient(struct fg_buf *buf, struct fg_bands bands)
{
	fg_buf_puts(buf, "<linearGradient id=\"");
	fg_bands_put_id(buf, bands);
	fg_buf_puts(buf, "\" x2=\"0\" y1=\"1\" y2=\"0\">");
	for (unsigned i = 0, filled = 0; i < FG_STATE_COUNT; filled += bands.heights[i++])
		for (unsigned end = 0; bands.heights[i] && end < 2; end++)
			fg_buf_printf(buf, "<stop offset=\"0.%04u\" stop-color=\"#%06x\"/>",
				      FG_MIN((filled + end * bands.heights[i]) * 625, 9999),
				      fg_state_legend[i].color);
	fg_buf_puts(buf, "</linearGradient>\n");
}
