/* fg-view without its command line. */
#ifndef FG_TUI_VIEWER_H
#define FG_TUI_VIEWER_H

#include "io/sink.h"
#include "render/theme.h"
#include "stack/input.h"
#include "tui/state/state.h"

struct fg_viewer_opts {
	struct fg_opening opening;
	int64_t window;
	enum fg_theme_mode theme;
	unsigned width; /* of the text */
};

struct fg_viewer_end {
	bool had_stacks; /* false only if the input ended without any */
	int signal;	 /* the one that ended it, for the caller to die of; or 0 */
};

/* Runs the viewer on the terminal until it is left, and then writes any pipeline to `sink` and
 * gives the input's log its warnings. The process should exit next: a thread may still wait for
 * input. */
struct fg_error *fg_viewer_run(const struct fg_input *input, const struct fg_viewer_opts *opts,
			       struct fg_sink *sink, struct fg_viewer_end *end);

/* Reads all the input, and writes its flame graph as text. */
struct fg_error *fg_viewer_print(const struct fg_input *input, const struct fg_viewer_opts *opts,
				 struct fg_sink *sink, struct fg_viewer_end *end);

/* With all the input read and stacks in it: an error if it lacks what the opening asked for. */
struct fg_error *fg_opening_check(const struct fg_state *state, const struct fg_log *log);

#endif
