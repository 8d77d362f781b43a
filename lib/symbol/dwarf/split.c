#include "symbol/dwarf/split.h"

#include <dwarf.h>

#include "symbol/elf/open.h"

struct fg_dwarf_split_file {
	Elf *elf;
	struct fg_dwarf_sections sections;
	struct fg_dwarf_split_file *next;
};

/* Where a unit's part of each section begins, by DW_SECT. GNU's packages for DWARF 4 number the
 * three alike that they need. */
struct parts {
	uint64_t offsets[DW_SECT_RNGLISTS + 1];
};

static void close_files(struct fg_dwarf_split_file *file)
{
	for (struct fg_dwarf_split_file *next; file; file = next) {
		next = file->next;
		fg_dwarf_sections_release(&file->sections);
		fg_elf_close(file->elf);
		free(file);
	}
}

/* Sets `*file` to the next that is there, or to NULL. */
static bool open_next(struct fg_paths *paths, struct fg_dwarf_split_file **file)
{
	Elf *elf = NULL;
	for (const char *path; !elf && (path = fg_paths_next(paths));)
		elf = fg_elf_open(path);
	*file = elf ? calloc(1, sizeof(**file)) : NULL;
	if (!*file) {
		fg_elf_close(elf);
		return !elf && !paths->failed;
	}
	(*file)->elf = elf;
	return fg_dwarf_sections_load(&(*file)->sections, elf, FG_DWARF_SPLIT, paths->opts);
}

static uint64_t number_at(struct fg_dwarf_cursor table, uint64_t index, size_t size)
{
	fg_dwarf_take(&table, index * size);
	return fg_dwarf_fixed(&table, size);
}

/* The index is a hash table of ids, then the row for each slot, then rows of offsets under a row of
 * DW_SECT numbers (section 7.3.5.3). False if it lacks the id. */
static bool look_up(struct fg_dwarf_cursor index, uint64_t id, struct parts *parts)
{
	uint64_t columns = number_at(index, 1, 4), slots = number_at(index, 3, 4);
	fg_dwarf_take(&index, 16);
	struct fg_dwarf_cursor ids = index;
	fg_dwarf_take(&index, 8 * slots);
	struct fg_dwarf_cursor rows = index;
	fg_dwarf_take(&index, 4 * slots);
	if (index.failed || columns > FG_COUNT(parts->offsets))
		return false;
	for (uint64_t tries = 0, slot = id; tries < slots; tries++, slot += id >> 32 | 1) {
		uint64_t row = number_at(rows, slot % slots, 4);
		if (row && number_at(ids, slot % slots, 8) != id)
			continue;
		for (uint64_t i = 0; i < columns; i++)
			if (number_at(index, i, 4) < FG_COUNT(parts->offsets))
				parts->offsets[number_at(index, i, 4)] =
					number_at(index, row * columns + i, 4);
		return row;
	}
	return false;
}

/* A split unit names no bases: its own tables begin after their headers, and addresses are in the
 * binary, as are the range lists of DWARF 4. */
static void link_unit(struct fg_dwarf_unit *unit, const struct fg_dwarf_unit *skeleton,
		      const struct parts *parts)
{
	bool modern = unit->entries.encoding.version >= 5;
	size_t length_size = unit->entries.encoding.offset_size == 8 ? 12 : 4;
	unit->string_offsets =
		fg_dwarf_from(unit->string_offsets,
			      parts->offsets[DW_SECT_STR_OFFSETS] + (modern ? length_size + 4 : 0));
	unit->range_lists =
		modern ? fg_dwarf_from(unit->range_lists, parts->offsets[DW_SECT_RNGLISTS])
		       : fg_dwarf_from(skeleton->range_lists, skeleton->range_index);
	unit->range_index = length_size + 8;
	unit->addresses = skeleton->addresses;
	unit->base_address = skeleton->base_address;
}

/* Sets the split's unit if the file has it, and else `stale`. */
static bool search_file(const struct fg_dwarf_split_file *file,
			const struct fg_dwarf_unit *skeleton, struct fg_dwarf_split *split)
{
	struct parts parts = { 0 };
	struct fg_dwarf_cursor index = fg_dwarf_seek(&file->sections, FG_DWARF_CU_INDEX, 0);
	bool packed = fg_dwarf_left(&index);
	bool more = !packed || look_up(index, skeleton->split_id, &parts);
	struct fg_dwarf_cursor rest =
		fg_dwarf_seek(&file->sections, FG_DWARF_INFO, parts.offsets[DW_SECT_INFO]);
	for (struct fg_dwarf_unit unit; more && fg_dwarf_left(&rest); more = !packed) {
		if (!fg_dwarf_unit_start(&unit, &file->sections, &rest) ||
		    (unit.entries.encoding.version >= 5 && unit.split_id != skeleton->split_id))
			continue;
		unit.abbrev_offset += parts.offsets[DW_SECT_ABBREV];
		unit.abbrevs = &split->abbrevs;
		fg_dwarf_abbrevs_release(&split->abbrevs);
		if (!fg_dwarf_abbrevs_read(&split->abbrevs, fg_dwarf_unit_abbrevs(&unit), 0))
			return false;
		fg_dwarf_unit_open(&unit);
		if (unit.root.tag && unit.split_id == skeleton->split_id) {
			link_unit(&unit, skeleton, &parts);
			split->unit = unit;
			return true;
		}
	}
	split->stale = true;
	return true;
}

static void add_packages(struct fg_dwarf_splits *splits)
{
	struct fg_str debug_path = splits->debug_path;
	fg_paths_add_joined(&splits->paths, "", splits->binary_path, ".dwp", fg_str(""));
	fg_paths_add_joined(&splits->paths, "", debug_path, ".dwp", fg_str(""));
	if (fg_str_drop_suffix(&debug_path, ".debug"))
		fg_paths_add_joined(&splits->paths, "", debug_path, ".dwp", fg_str(""));
	fg_paths_add_joined(&splits->paths, "/usr/lib/debug", splits->binary_path, ".dwp",
			    fg_str(""));
	fg_paths_add_beside(&splits->paths, splits->debug_path, fg_str_base_name(debug_path),
			    ".dwp");
}

/* A package is opened only for a unit that those before it lack. */
static bool search_packages(struct fg_dwarf_splits *splits, const struct fg_dwarf_unit *skeleton,
			    struct fg_dwarf_split *split)
{
	if (!splits->paths.list.count)
		add_packages(splits);
	for (struct fg_dwarf_split_file **file = &splits->packages; !split->unit.root.tag;
	     file = &(*file)->next) {
		if (!*file && !open_next(&splits->paths, file)) {
			close_files(*file);
			*file = NULL;
			splits->paths.failed = true;
			return false;
		}
		if (!*file)
			return true;
		if (!search_file(*file, skeleton, split))
			return false;
	}
	return true;
}

static bool search_own_file(const struct fg_dwarf_splits *splits,
			    const struct fg_dwarf_unit *skeleton, struct fg_dwarf_split *split)
{
	struct fg_paths paths = { .opts = splits->paths.opts, .pid = splits->paths.pid };
	struct fg_str name = fg_dwarf_root_string(skeleton, FG_AT_DWO_NAME);
	struct fg_str folder = fg_dwarf_root_string(skeleton, FG_AT_COMP_DIR);
	if (fg_str_starts(name, "/"))
		fg_paths_add_everywhere(&paths, name);
	else
		fg_paths_add_joined(&paths, "", folder, "/", name);
	/* Builds that hide their place give a relative folder, and files get moved. */
	fg_paths_add_joined(&paths, "/", name, "", fg_str(""));
	const struct fg_str neighbours[] = { splits->debug_path, splits->binary_path };
	for (size_t i = 0; i < FG_COUNT(neighbours); i++) {
		fg_paths_add_beside(&paths, neighbours[i], name, "");
		fg_paths_add_beside(&paths, neighbours[i], fg_str_base_name(name), "");
	}
	bool enough_memory;
	do {
		close_files(split->file);
		enough_memory = open_next(&paths, &split->file) &&
				(!split->file || search_file(split->file, skeleton, split));
	} while (enough_memory && split->file && !split->unit.root.tag);
	fg_error_free(fg_paths_release(&paths, NULL));
	return enough_memory && !paths.failed;
}

bool fg_dwarf_splits_find(struct fg_dwarf_splits *splits, const struct fg_dwarf_unit *skeleton,
			  struct fg_dwarf_split *split)
{
	pthread_mutex_lock(&splits->lock);
	bool enough_memory = search_packages(splits, skeleton, split) && !splits->paths.failed;
	pthread_mutex_unlock(&splits->lock);
	return enough_memory && (split->unit.root.tag || search_own_file(splits, skeleton, split));
}

static struct fg_error *check_files(const struct fg_dwarf_split_file *file)
{
	struct fg_error *err = NULL;
	for (; file && !err; file = file->next)
		err = fg_elf_check(file->elf);
	return err;
}

struct fg_error *fg_dwarf_splits_check(const struct fg_dwarf_splits *splits)
{
	return check_files(splits->packages);
}

struct fg_error *fg_dwarf_split_check(const struct fg_dwarf_split *split)
{
	return check_files(split->file);
}

void fg_dwarf_split_release(struct fg_dwarf_split *split)
{
	fg_dwarf_abbrevs_release(&split->abbrevs);
	close_files(split->file);
}

void fg_dwarf_splits_release(struct fg_dwarf_splits *splits)
{
	close_files(splits->packages);
	fg_error_free(fg_paths_release(&splits->paths, NULL));
}
