#include "format/perf-data/preview.h"

enum {
	PARENTS_KEPT = 1 << 14,
};

static int32_t *parent_of(const struct fg_perf_preview *preview, int32_t pid)
{
	return &preview->parents.items[(uint32_t)pid % PARENTS_KEPT];
}

static void note_fork(struct fg_perf_preview *preview, const struct fg_perf_record *record)
{
	struct fg_cursor body = { .rest = record->body };
	int32_t pid = (int32_t)fg_take_u32(&body);
	int32_t parent = (int32_t)fg_take_u32(&body);
	if (pid != parent)
		*parent_of(preview, pid) = parent;
}

static struct fg_error *pin(struct fg_perf_preview *preview, const struct fg_perf_mmap *mmap,
			    uint64_t time)
{
	struct fg_mapper mapper = {
		.pid = mmap->pid,
		.start = mmap->start,
		.end = mmap->start + mmap->len,
		.date = time ? fg_os_date(time) : 0,
	};
	int32_t pid = mmap->pid;
	for (size_t i = 0; pid > 0 && i < FG_COUNT(mapper.ancestors); i++)
		pid = mapper.ancestors[i] = *parent_of(preview, pid);
	return fg_perf_modules_pin(preview->modules, mmap, &mapper);
}

struct fg_error *fg_perf_preview(struct fg_perf_preview *preview,
				 const struct fg_perf_record *record, uint64_t time, bool piped)
{
	bool live = preview->modules->opts->live;
	if (live && !FG_EXTEND(&preview->parents, PARENTS_KEPT))
		return fg_error_no_memory();
	if (live && record->type == PERF_RECORD_FORK)
		note_fork(preview, record);
	struct fg_perf_mmap mmap;
	if (record->type != PERF_RECORD_MMAP2 || !fg_perf_mmap_parse(record, &mmap) ||
	    !fg_perf_mmap_is_binary(&mmap))
		return NULL;
	if (live)
		return pin(preview, &mmap, time);
	/* How far a pipe has been read ahead is chance, which must not sway the names. */
	return piped || !mmap.file.inode ? NULL
					 : fg_perf_identities_add(&preview->modules->identities,
								  mmap.path, &mmap.file);
}

void fg_perf_preview_release(struct fg_perf_preview *preview)
{
	free(preview->parents.items);
}
