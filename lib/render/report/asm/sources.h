/* The source lines of instructions. A routine draws on many files, so it takes one warning for all
 * that are missing. */
#ifndef FG_RENDER_REPORT_ASM_SOURCES_H
#define FG_RENDER_REPORT_ASM_SOURCES_H

#include "render/source/listing.h"
#include "stack/code.h"
#include "stack/frame.h"

struct fg_asm_source {
	struct fg_frame frame;
	uint32_t file; /* 1 + its id in `file_names`; 0 if the frame has none */
	bool known;
};

struct fg_asm_file {
	uint64_t last_line;
	struct fg_listing listing;
};

/* Set the first two, and zero the rest. */
struct fg_asm_sources {
	const struct fg_intern *names;
	struct fg_listings *listings;

	FG_ARRAY(struct fg_asm_source) by_frame;
	struct fg_intern file_names;
	FG_ARRAY(struct fg_asm_file) files;
};

/* Add the frames of all instructions, load, then ask. False when memory runs out. */
bool fg_asm_sources_add(struct fg_asm_sources *sources, struct fg_code_frames frames);
struct fg_error *fg_asm_sources_load(struct fg_asm_sources *sources);

/* Not found if the frame has no file. */
const struct fg_listing *fg_asm_source_listing(const struct fg_asm_sources *sources,
					       uint32_t frame);

void fg_asm_sources_release(struct fg_asm_sources *sources);

#endif
