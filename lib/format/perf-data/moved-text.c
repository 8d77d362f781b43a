#include "format/perf-data/moved-text.h"

#include <sys/mman.h>

enum {
	HUGE_PAGE = 2 << 20, /* larger ones are multiples of it */
};

/* No record tells of munmap, so a JIT may have been given the place of a library that was closed.
 * It would hardly fill whole huge pages of the text, and a program is never closed. */
static bool replaces(const struct fg_perf_mapping *text, const struct fg_perf_module *program,
		     const struct fg_perf_mapping *copy, bool huge)
{
	return text->module->kind == FG_PERF_MODULE_FILE && copy->end <= text->end &&
	       (huge || text->module == program);
}

bool fg_perf_find_moved_text(const struct fg_perf_maps *maps, const struct fg_perf_module *program,
			     const struct fg_perf_mmap *mmap, struct fg_perf_mapping *mapping)
{
	if (!fg_perf_mmap_is_anonymous(mmap))
		return false;
	bool huge = (mapping->start | mapping->end) % HUGE_PAGE == 0;
	struct fg_perf_mapping text = { 0 };
	if (fg_perf_maps_find(maps, mapping->start, &text)) {
		if (!replaces(&text, program, mapping, huge))
			return false;
	} else if (!huge || !(mmap->protection & PROT_EXEC) ||
		   !fg_perf_maps_find(maps, mapping->start - 1, &text) || text.module != program) {
		/* Of text that was moved before the recording, only what lies around it shows. */
		return false;
	}
	mapping->module = text.module;
	mapping->bias = text.bias;
	return true;
}
