#include "format/perf-data/injected.h"

static void mend_kernel(struct fg_perf_mmap *mmap)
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

void fg_perf_mend_injected(struct fg_perf_mmap *mmap)
{
	/* A caller's mapping gets its sample's mode mixed into its own, which gives one of these.
	 */
	if (mmap->mode == PERF_RECORD_MISC_HYPERVISOR ||
	    mmap->mode == PERF_RECORD_MISC_GUEST_USER) {
		mmap->in_kernel = mmap->start >> 63;
		mmap->mode = mmap->in_kernel ? PERF_RECORD_MISC_KERNEL : PERF_RECORD_MISC_USER;
	}
	if (mmap->in_kernel && mmap->pid != -1)
		mend_kernel(mmap);
	else if (fg_str_starts(mmap->path, "/tmp/perf-") && fg_str_ends(mmap->path, ".map"))
		mmap->path = fg_str("//anon");
}
