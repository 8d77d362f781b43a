#include "render/html/sources.h"

#include "render/units.h"
#include "stack/frame.h"

struct named_file {
	uint64_t last_line, stacks;
};

/* Files that were left out for one reason. */
struct omission {
	size_t count;
	struct fg_str example; /* that in most stacks */
	uint64_t example_stacks;
};

struct embedding {
	struct fg_listings listings;
	const struct fg_log *log;
	struct fg_intern names;
	FG_ARRAY(struct named_file) files; /* by id in `names` */
	size_t taken, bytes;
	struct omission missing, outside;
};

static struct fg_error *add(void *context, const struct fg_stack *stack)
{
	struct fg_page_sources *sources = context;
	for (uint32_t i = 0; (stack->weight || stack->before) && i < stack->depth; i++) {
		if (!FG_EXTEND(&sources->stacks, (size_t)stack->frames[i] + 1))
			return fg_error_no_memory();
		sources->stacks.items[stack->frames[i]]++;
	}
	return sources->next.add(sources->next.context, stack);
}

struct fg_consumer fg_page_sources_consumer(struct fg_page_sources *sources)
{
	return (struct fg_consumer){ .add = add, .context = sources };
}

static struct fg_error *gather_files(struct embedding *job, const struct fg_page_sources *sources,
				     const struct fg_pack *pack)
{
	for (size_t i = 0; i < pack->frames.count; i++) {
		uint32_t frame = pack->frames.items[i];
		uint64_t stacks = frame < sources->stacks.count ? sources->stacks.items[frame] : 0;
		struct fg_frame parts = fg_frame_parse(pack->names->items[frame]);
		if (!stacks || !parts.file.len)
			continue;
		uint32_t id = fg_intern(&job->names, parts.file);
		if (id == FG_NONE || !FG_EXTEND(&job->files, (size_t)id + 1))
			return fg_error_no_memory();
		struct named_file *file = &job->files.items[id];
		file->last_line = FG_MAX(file->last_line, parts.line);
		file->stacks += stacks;
	}
	return NULL;
}

/* A system's libraries name hundreds of files that are not at hand, so those are only counted. */
static struct fg_error *leave_out(struct embedding *job, uint32_t id, struct fg_str warning)
{
	struct fg_buf path = { 0 };
	enum fg_source_place place;
	struct fg_error *err =
		fg_source_find(&job->listings.search, job->names.items[id], &path, &place);
	fg_buf_release(&path);
	if (err)
		return err;
	if (place == FG_SOURCE_FOUND) {
		fg_warn(job->log, "left out of the page: %s", warning.data);
		return NULL;
	}
	struct omission *omission = place == FG_SOURCE_MISSING ? &job->missing : &job->outside;
	omission->count++;
	if (job->files.items[id].stacks > omission->example_stacks) {
		omission->example = job->names.items[id];
		omission->example_stacks = job->files.items[id].stacks;
	}
	return NULL;
}

static struct fg_error *embed_file(struct embedding *job, uint32_t id, struct fg_pack *pack)
{
	struct fg_listing listing;
	struct fg_str file = job->names.items[id];
	struct fg_error *err =
		fg_listings_get(&job->listings, file, job->files.items[id].last_line, &listing);
	if (err || !listing.found)
		return err ? err : leave_out(job, id, listing.warning);
	if (listing.warning.len)
		fg_warn(job->log, "%s", listing.warning.data);
	job->taken++;
	job->bytes += listing.text.len;
	struct fg_pack_source source = { file, listing.text, listing.path, listing.warning };
	return fg_pack_add_source(pack, &source);
}

static void tell_omission(const struct fg_log *log, const struct omission *omission,
			  const char *why, const char *remedy)
{
	if (omission->count == 1)
		fg_warn(log, "left out %.*s, %s; %s", FG_SHOW(omission->example), why, remedy);
	else if (omission->count)
		fg_warn(log, "left out %zu source files, %s, such as %.*s; %s", omission->count,
			why, FG_SHOW(omission->example), remedy);
}

static struct fg_error *tell(const struct embedding *job)
{
	if (!job->files.count) {
		fg_warn(job->log, "embedded no source, as no frame has a source line; lines need "
				  "debug information and, in folded text, fg-collapse --lines");
		return NULL;
	}
	struct fg_buf size = { 0 };
	struct fg_unit bytes = fg_unit_of(&(struct fg_series){ .unit = fg_str("bytes") }, NULL);
	fg_unit_format(&size, &bytes, fg_weight_of(job->bytes));
	fg_warn(job->log, "embedded %zu of %zu source file%s (%s)", job->taken, job->files.count,
		job->files.count == 1 ? "" : "s", fg_buf_cstr(&size));
	tell_omission(job->log, &job->outside, "outside the current folder and every --source-dir",
		      "--source-dir lets a folder in");
	tell_omission(job->log, &job->missing, "not found", "--source-dir says where to look");
	struct fg_error *err = fg_buf_error(&size);
	fg_buf_release(&size);
	return err;
}

struct fg_error *fg_page_sources_embed(const struct fg_page_sources *sources,
				       const char *const *dirs, size_t dir_count,
				       const struct fg_input *input, struct fg_pack *pack)
{
	struct embedding job = {
		.listings = { .search = { dirs, dir_count, .confined = true }, .input = input },
		.log = input->log,
	};
	struct fg_error *err = gather_files(&job, sources, pack);
	for (uint32_t id = 0; !err && id < job.files.count; id++)
		err = embed_file(&job, id, pack);
	if (!err)
		err = tell(&job);
	fg_listings_release(&job.listings);
	fg_intern_release(&job.names);
	free(job.files.items);
	return err;
}

void fg_page_sources_release(struct fg_page_sources *sources)
{
	free(sources->stacks.items);
}
