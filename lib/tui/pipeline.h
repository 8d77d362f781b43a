/* The commands that reproduce a view. */
#ifndef FG_TUI_PIPELINE_H
#define FG_TUI_PIPELINE_H

#include "stack/input.h"
#include "tui/state/state.h"

/* Appends a line for a shell. It needs bash's $'...' only for a name that is not clean text. */
void fg_pipeline_write(struct fg_buf *line, const struct fg_state *state,
		       const struct fg_input *input, int64_t window);

#endif
