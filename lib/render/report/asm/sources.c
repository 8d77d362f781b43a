#include "render/report/asm/sources.h"

static bool add_frame(struct fg_asm_sources *sources, uint32_t frame)
{
	if (!FG_EXTEND(&sources->by_frame, (size_t)frame + 1))
		return false;
	struct fg_asm_source *source = &sources->by_frame.items[frame];
	if (source->known)
		return true;
	source->known = true;
	source->frame = fg_frame_parse(sources->names->items[frame]);
	if (!source->frame.file.len)
		return true;
	uint32_t id = fg_intern(&sources->file_names, source->frame.file);
	if (id == FG_NONE || !FG_EXTEND(&sources->files, (size_t)id + 1))
		return false;
	struct fg_asm_file *file = &sources->files.items[id];
	file->last_line = FG_MAX(file->last_line, source->frame.line);
	source->file = id + 1;
	return true;
}

bool fg_asm_sources_add(struct fg_asm_sources *sources, struct fg_code_frames frames)
{
	for (uint32_t i = 0; i < frames.depth; i++)
		if (!add_frame(sources, frames.ids[i]))
			return false;
	return true;
}

struct fg_error *fg_asm_sources_load(struct fg_asm_sources *sources)
{
	const struct fg_log *log = sources->listings->log;
	struct fg_error *err = NULL;
	struct fg_str example = { 0 };
	size_t missing = 0;
	sources->listings->ignores_missing = true;
	for (size_t id = 0; !err && id < sources->files.count; id++) {
		struct fg_asm_file *file = &sources->files.items[id];
		err = fg_listings_get(sources->listings, sources->file_names.items[id],
				      file->last_line, &file->listing);
		if (!err && file->listing.missing && !missing++)
			example = file->listing.warning;
	}
	if (!err && missing == 1)
		fg_warn(log, "%.*s", (int)example.len, example.data);
	else if (!err && missing)
		fg_warn(log, "%zu source files are missing; the first: %.*s", missing,
			(int)example.len, example.data);
	return err;
}

const struct fg_listing *fg_asm_source_listing(const struct fg_asm_sources *sources, uint32_t frame)
{
	static const struct fg_listing none;
	uint32_t file = sources->by_frame.items[frame].file;
	return file ? &sources->files.items[file - 1].listing : &none;
}

void fg_asm_sources_release(struct fg_asm_sources *sources)
{
	free(sources->by_frame.items);
	fg_intern_release(&sources->file_names);
	free(sources->files.items);
}
