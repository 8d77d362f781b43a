/* Frames that differ only in their source line, as one. A merged frame has the id of the first of
 * them, so ids mean the same in every scene, merged or not. */
#ifndef FG_TUI_SCENE_MERGING_H
#define FG_TUI_SCENE_MERGING_H

#include "stack/profile.h"
#include "transform/functions.h"

/* Ready for fg_merging_init when zeroed. */
struct fg_merging {
	bool has_lines;		/* any frame has */
	uint32_t *merged;	/* by frame */
	struct fg_intern names; /* by frame: "module`function (file)" and the mark */
	struct fg_intern texts; /* that `names` borrows */
};

/* `functions` knows all of its frames. Release the merging after an error too. */
struct fg_error *fg_merging_init(struct fg_merging *merging, struct fg_functions *functions);
void fg_merging_release(struct fg_merging *merging);

/* Fills an empty profile. Its label sets get the ids that they have in `from`. */
struct fg_error *fg_merging_apply(struct fg_merging *merging, const struct fg_profile *from,
				  struct fg_profile *into);

#endif
