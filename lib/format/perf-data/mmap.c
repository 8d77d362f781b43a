#include "format/perf-data/mmap.h"

#include <sys/mman.h>

static void mend_injected_kernel(struct fg_perf_mmap *mmap)
{
	if (fg_str_is(mmap->path, FG_PERF_KERNEL) ||
	    fg_str_starts(fg_str_base_name(mmap->path), "vmlinux")) {
		/* The symbol that places the kernel is gone, but the mapping starts at it. */
		mmap->path = fg_str(FG_PERF_KERNEL "_text");
		mmap->pgoff = mmap->start;
	} else if (!fg_str_starts(mmap->path, "/") && !fg_str_starts(mmap->path, "[")) {
		mmap->len = 0; /* a BPF program, whose own record is still there */
	}
}

/* perf inject -B drops a recording's mappings, and writes one with a build id before the first
 * sample that needs it. It makes those from perf's own tables, so they differ from the kernel's. */
static void mend_injected(struct fg_perf_mmap *mmap)
{
	/* A caller's mapping has its sample's mode mixed into its own. */
	if (mmap->mode == PERF_RECORD_MISC_HYPERVISOR ||
	    mmap->mode == PERF_RECORD_MISC_GUEST_USER) {
		mmap->in_kernel = mmap->start >> 63;
		mmap->mode = mmap->in_kernel ? PERF_RECORD_MISC_KERNEL : PERF_RECORD_MISC_USER;
	}
	if (mmap->in_kernel && mmap->pid != -1)
		mend_injected_kernel(mmap);
	else if (fg_str_starts(mmap->path, "/tmp/perf-") && fg_str_ends(mmap->path, ".map"))
		mmap->path = fg_str("//anon");
}

static struct fg_file_id parse_file_id(struct fg_str bytes)
{
	struct fg_cursor fields = { .rest = bytes };
	struct fg_file_id id = { .device = (uint64_t)fg_take_u32(&fields) << 32 };
	id.device |= fg_take_u32(&fields);
	id.inode = fg_take_u64(&fields);
	id.generation = (uint32_t)fg_take_u64(&fields);
	return id;
}

bool fg_perf_mmap_parse(const struct fg_perf_record *record, struct fg_perf_mmap *mmap)
{
	struct fg_cursor body = { .rest = record->body };
	*mmap = (struct fg_perf_mmap){
		.pid = (int32_t)fg_take_u32(&body),
		.offset = record->offset,
		.protection = record->misc & PERF_RECORD_MISC_MMAP_DATA ? 0 : PROT_EXEC,
		.mode = record->misc & PERF_RECORD_MISC_CPUMODE_MASK,
		.in_kernel =
			(record->misc & PERF_RECORD_MISC_CPUMODE_MASK) == PERF_RECORD_MISC_KERNEL,
	};
	fg_take_u32(&body);
	mmap->start = fg_take_u64(&body);
	mmap->len = fg_take_u64(&body);
	mmap->pgoff = fg_take_u64(&body);
	if (record->type == PERF_RECORD_MMAP2) {
		/* A device and an inode, or a length, padding and a build id. */
		struct fg_str file = fg_take(&body, 24);
		if (file.len && (record->misc & FG_PERF_MISC_MMAP_BUILD_ID))
			mmap->build_id =
				(struct fg_str){ file.data + 4, FG_MIN((uint8_t)file.data[0], 20) };
		else
			mmap->file = parse_file_id(file);
		mmap->protection |= fg_take_u32(&body);
		mmap->flags = fg_take_u32(&body);
	}
	mmap->path = fg_take_text(&body);
	if (record->type == PERF_RECORD_MMAP2 && (record->misc & FG_PERF_MISC_MMAP_BUILD_ID))
		mend_injected(mmap);
	return !body.overran;
}
