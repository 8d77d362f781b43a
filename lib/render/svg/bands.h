/* Colours by state. A frame that is in several states is filled with a band for each, as high as
 * its share: a blend would look like another state, and parts side by side would seem to belong to
 * the frames that stand on them. */
#ifndef FG_RENDER_SVG_BANDS_H
#define FG_RENDER_SVG_BANDS_H

#include "stack/tree/states.h"

#define FG_BAND_STEPS 16

/* Heights in steps, in the order of fg_state_legend. All are 0 for a plain colour. */
struct fg_bands {
	uint8_t heights[FG_STATE_COUNT];
};

struct fg_bands fg_bands_of(const struct fg_state_weights *weights);

/* The place in fg_state_legend of the only band, or -1 if there are several. */
int fg_bands_single(struct fg_bands bands);

/* The same for the same bands in every graph, as graphs in one page share their ids. */
void fg_bands_put_id(struct fg_buf *buf, struct fg_bands bands);
void fg_bands_put_gradient(struct fg_buf *buf, struct fg_bands bands);

#endif
