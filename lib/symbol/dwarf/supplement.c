#include "symbol/dwarf/supplement.h"

#include "symbol/dwarf/cursor.h"
#include "symbol/elf/content.h"
#include "symbol/elf/watch.h"
#include "symbol/search/debuginfod.h"

/* Neither section gains by compression, so tools leave them as they are. */
static struct fg_dwarf_cursor open_section(Elf *elf, const char *name)
{
	GElf_Shdr header;
	struct fg_elf_content content = fg_elf_content(elf, fg_elf_section(elf, name, &header));
	fg_watch_look();
	return fg_dwarf_at(content.bytes, 0, (struct fg_dwarf_encoding){ 0 });
}

/* A version, whether this is the supplement itself, a name and a checksum. */
static struct fg_dwarf_supplement read_sup(Elf *elf, bool of_supplement)
{
	struct fg_dwarf_cursor cursor = open_section(elf, ".debug_sup");
	struct fg_dwarf_supplement link = { 0 };
	fg_dwarf_take(&cursor, 2);
	if (fg_dwarf_byte(&cursor) == of_supplement) {
		link.name = fg_dwarf_text(&cursor);
		link.id = fg_dwarf_take(&cursor, fg_dwarf_number(&cursor));
	}
	return link;
}

static struct fg_dwarf_supplement read_link(Elf *elf)
{
	struct fg_dwarf_cursor cursor = open_section(elf, ".gnu_debugaltlink");
	struct fg_dwarf_supplement link = { .name = fg_dwarf_text(&cursor) };
	link.id = fg_dwarf_take(&cursor, fg_dwarf_left(&cursor));
	return link.id.len ? link : read_sup(elf, false);
}

static bool try_paths(struct fg_paths *paths, struct fg_dwarf_supplement *supplement)
{
	for (const char *path; !supplement->elf && (path = fg_paths_next(paths));) {
		Elf *elf = fg_elf_open(path);
		if (elf && (fg_str_equal(supplement->id, fg_elf_build_id(elf)) ||
			    fg_str_equal(supplement->id, read_sup(elf, true).id)))
			supplement->elf = elf;
		else
			fg_elf_close(elf);
	}
	return supplement->elf;
}

struct fg_error *fg_dwarf_supplement_find(const struct fg_files *files,
					  const struct fg_symbol_opts *opts, int64_t pid,
					  struct fg_dwarf_supplement *supplement)
{
	*supplement = read_link(files->handles[FG_ROLE_DEBUG]);
	if (!supplement->id.len)
		return NULL;
	struct fg_paths paths = { .opts = opts, .pid = pid };
	fg_paths_add_everywhere(&paths, supplement->name);
	fg_paths_add_debug(&paths, supplement->id);
	fg_paths_add_beside(&paths, fg_str(files->debug_path), supplement->name, "");
	if (!try_paths(&paths, supplement) &&
	    !fg_debuginfod_fetch(&paths, "debuginfo", supplement->id))
		try_paths(&paths, supplement);
	return fg_paths_release(&paths, NULL);
}
