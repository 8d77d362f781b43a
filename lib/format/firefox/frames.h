/* A Firefox profile's stacks as sites. Frames that are only addresses are named from their
 * binaries. */
#ifndef FG_FORMAT_FIREFOX_FRAMES_H
#define FG_FORMAT_FIREFOX_FRAMES_H

#include "format/emitter.h"
#include "format/firefox/document.h"
#include "symbol/binaries.h"

/* Set `emitter`, and zero the rest. */
struct fg_firefox_frames {
	struct fg_emitter *emitter;
	struct fg_ids sites; /* of the last stack, root first */

	const struct fg_firefox_scope *owner; /* of that stack, or NULL */
	struct fg_ids path;		      /* its rows in the stack table, root first */
	struct fg_ids fresh;		      /* those that the stack before lacked, leaf first */

	struct fg_binaries *binaries;
	struct fg_intern stale; /* the binaries that have been said to be */
	struct fg_locations locations;
	FG_ARRAY(struct fg_symbol) symbols;
	struct fg_buf text;
};

/* Starts to load a library's symbols in the background. */
struct fg_error *fg_firefox_frames_prefetch(void *frames, const struct fg_firefox_library *library);

/* Sets `sites`. FG_NONE is the empty stack. */
struct fg_error *fg_firefox_frames_walk(struct fg_firefox_frames *frames,
					struct fg_firefox_scope *thread, uint32_t stack);

/* Releases them. Returns `err`, or else whether the names can be trusted. */
struct fg_error *fg_firefox_frames_finish(struct fg_firefox_frames *frames, struct fg_error *err);

#endif
