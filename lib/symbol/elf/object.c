#include "symbol/elf/object.h"

#include "symbol/elf/watch.h"

static struct fg_error *load_functions(struct fg_object *object, bool demangle)
{
	Elf *image = object->files.handles[FG_ROLE_IMAGE],
	    **symbols = &object->files.handles[FG_ROLE_SYMBOLS];
	bool partial = !*symbols;
	if (partial)
		*symbols = fg_elf_open_debugdata(image);
	struct fg_elf_symbols sources[] = {
		fg_elf_symbols(*symbols, ".symtab"),
		fg_elf_symbols(image, ".dynsym"),
	};
	/* A whole .symtab repeats all of .dynsym. */
	partial |= sources[0].count < sources[1].count;
	fg_watch_look();
	return fg_elf_symbols_load(sources, partial ? 2 : 1, demangle, &object->functions);
}

static struct fg_error *load_go_table(struct fg_object *object)
{
	Elf *const *files = object->files.handles;
	if (files[FG_ROLE_SYMBOLS] && files[FG_ROLE_DEBUG] && files[FG_ROLE_DEBUG_FRAME])
		return NULL;
	struct fg_error *err = fg_go_table_open(files[FG_ROLE_IMAGE], &object->go);
	return object->go ? fg_go_table_add_functions(object->go, &object->functions) : err;
}

struct fg_error *fg_object_load(struct fg_object *object, bool demangle)
{
	Elf *image = object->files.handles[FG_ROLE_IMAGE];
	Elf *mapped = image ? image : object->files.handles[FG_ROLE_SYMBOLS];
	if (!mapped)
		return NULL;
	if (!fg_elf_segments(mapped, &object->segments))
		return fg_error_no_memory();
	struct fg_error *err = load_functions(object, demangle);
	if (err || !image || (err = load_go_table(object)))
		return err;
	return fg_plt_load(image, &object->functions, &object->stubs);
}

struct fg_error *fg_object_check(const struct fg_object *object)
{
	struct fg_error *err = NULL;
	for (size_t role = 0; !err && role < FG_ROLE_COUNT; role++)
		err = object->files.pinned[role] ? NULL : fg_elf_check(object->files.handles[role]);
	return err;
}

void fg_object_release(struct fg_object *object)
{
	fg_go_table_free(object->go);
	fg_symtab_release(&object->stubs);
	fg_symtab_release(&object->functions);
	free(object->segments.items);
	for (size_t role = 0; role < FG_ROLE_COUNT; role++)
		fg_elf_close(object->files.handles[role]);
	free(object->files.debug_path);
	*object = (struct fg_object){ 0 };
}

bool fg_object_address(const struct fg_object *object, uint64_t offset, uint64_t *address)
{
	const struct fg_range *segment = fg_ranges_find(&object->segments, offset, NULL);
	if (segment)
		*address = offset - segment->start + segment->value;
	return segment;
}

uint64_t fg_object_symbol(const struct fg_object *object, struct fg_str name)
{
	struct fg_elf_symbols symbols =
		fg_elf_symbols(object->files.handles[FG_ROLE_SYMBOLS], ".symtab");
	GElf_Sym symbol;
	for (size_t i = 1; i < symbols.count; i++) {
		const char *found = fg_elf_symbol(&symbols, i, &symbol);
		if (found && fg_str_is(name, found))
			return symbol.st_value;
	}
	return 0;
}
