/* What a page is told beside its profile, so that it need not repeat our logic: the parts and
 * colours of frames, units, and the view to start with. Only the script of the same page reads it
 * (web/explorer/display.js), so it has no version. */
#ifndef FG_RENDER_HTML_DISPLAY_H
#define FG_RENDER_HTML_DISPLAY_H

#include "render/html/options.h"
#include "stack/input.h"
#include "stack/pack/pack.h"

/* Appends a protobuf message. `facts` may be NULL. */
struct fg_error *fg_display_describe(const struct fg_pack *pack, const struct fg_html_opts *opts,
				     const struct fg_input_facts *facts, struct fg_buf *message);

#endif
