/* What the reader of machine code keeps. */
#ifndef FG_READ_CODE_STATE_H
#define FG_READ_CODE_STATE_H

#include "read/options.h"
#include "stack/code.h"
#include "symbol/binaries.h"
#include "symbol/binary/routine.h"
#include "symbol/code/decoder.h"

struct fg_known_routine {
	struct fg_routine routine;
	struct fg_str module; /* in `modules` */
};

struct fg_code_reader {
	struct fg_intern *names;
	struct fg_naming_opts naming;
	struct fg_stamps *stamps; /* hears of the source files of instructions; may be NULL */
	FG_ARRAY(struct fg_binaries *) stores; /* one for each recording */
	struct fg_intern modules, routine_keys;
	FG_ARRAY(struct fg_known_routine) routines; /* by id in `routine_keys` */
	struct fg_intern frame_lists;		    /* each the ids of frames */
	struct fg_decoder *decoders[FG_ARCH_ARM64 + 1];
	struct fg_arena texts;
};

/* False when memory runs out. */
static inline bool fg_code_keep_frames(struct fg_code_reader *reader, const uint32_t *frames,
				       uint32_t depth, struct fg_code_frames *kept)
{
	uint32_t id = fg_intern(&reader->frame_lists,
				(struct fg_str){ (const char *)frames, depth * sizeof(*frames) });
	if (id != FG_NONE)
		*kept = (struct fg_code_frames){ (const void *)reader->frame_lists.items[id].data,
						 depth };
	return id != FG_NONE;
}

#endif
