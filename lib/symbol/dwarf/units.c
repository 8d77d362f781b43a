#include "symbol/dwarf/units.h"

#include <dwarf.h>

#include "symbol/dwarf/extent.h"

enum {
	MOST_ORIGINS = 16, /* compilers need three, and damage may make a circle */
};

struct fg_dwarf_slot {
	uint64_t offset;
	struct fg_dwarf_unit *unit;
	bool listed;
};

/* The unit that holds `offset` in .debug_info, or FG_NONE. */
static uint32_t index_at(const struct fg_dwarf_units *units, uint64_t offset)
{
	return (uint32_t)fg_count_up_to(units->slots.items, units->slots.count,
					sizeof(struct fg_dwarf_slot), offset) -
	       1;
}

/* DWARF 5, section 6.1.2. */
static bool read_aranges(struct fg_dwarf_units *units)
{
	struct fg_dwarf_cursor rest = fg_dwarf_seek(&units->sections, FG_DWARF_ARANGES, 0);
	while (fg_dwarf_left(&rest)) {
		const char *first = rest.at;
		struct fg_dwarf_cursor set = fg_dwarf_table(&rest);
		uint64_t version = fg_dwarf_fixed(&set, 2), offset = fg_dwarf_offset(&set);
		fg_dwarf_address_size(&set);
		uint32_t index = index_at(units, offset);
		if (fg_dwarf_byte(&set) || set.failed || version != 2 || index == FG_NONE ||
		    units->slots.items[index].offset != offset)
			continue;
		fg_dwarf_take(&set, -(size_t)(set.at - first) % (2ul * set.encoding.address_size));
		while (fg_dwarf_left(&set)) {
			uint64_t start = fg_dwarf_address(&set), size = fg_dwarf_address(&set);
			units->slots.items[index].listed |= size > 0;
			if (!fg_dwarf_add_range(&units->listed, start, start + size, index))
				return false;
		}
	}
	return fg_ranges_finish(&units->listed);
}

bool fg_dwarf_units_list(struct fg_dwarf_units *units)
{
	struct fg_dwarf_cursor rest = fg_dwarf_seek(&units->sections, FG_DWARF_INFO, 0);
	for (const char *start = rest.at; fg_dwarf_left(&rest);) {
		struct fg_dwarf_slot slot = { .offset = rest.at - start };
		struct fg_dwarf_cursor unit = fg_dwarf_table(&rest);
		if (fg_dwarf_left(&unit) && !FG_PUSH(&units->slots, slot))
			return false;
	}
	units->sections.damaged |= rest.failed;
	return read_aranges(units);
}

void fg_dwarf_units_release(struct fg_dwarf_units *units)
{
	for (size_t i = 0; i < units->abbrevs.count; i++) {
		if (units->abbrevs.items[i])
			fg_dwarf_abbrevs_release(units->abbrevs.items[i]);
		free(units->abbrevs.items[i]);
	}
	for (size_t i = 0; i < units->slots.count; i++)
		free(units->slots.items[i].unit);
	free(units->abbrevs.items);
	fg_intern_release(&units->abbrev_keys);
	free(units->unlisted.items);
	free(units->listed.items);
	free(units->slots.items);
	fg_dwarf_sections_release(&units->sections);
}

static bool start_unit(const struct fg_dwarf_units *units, uint32_t index,
		       struct fg_dwarf_unit *unit)
{
	struct fg_dwarf_cursor cursor =
		fg_dwarf_seek(&units->sections, FG_DWARF_INFO, units->slots.items[index].offset);
	return fg_dwarf_unit_start(unit, &units->sections, &cursor);
}

/* Reads no more than the root, and keeps nothing else. */
static bool add_unlisted(struct fg_dwarf_units *units, uint32_t index)
{
	struct fg_dwarf_unit unit;
	if (!start_unit(units, index, &unit))
		return true;
	struct fg_dwarf_abbrevs abbrevs = { 0 };
	struct fg_dwarf_cursor root = unit.entries;
	bool enough_memory = fg_dwarf_abbrevs_read(&abbrevs, fg_dwarf_unit_abbrevs(&unit),
						   fg_dwarf_number(&root));
	if (enough_memory) {
		unit.abbrevs = &abbrevs;
		fg_dwarf_unit_open(&unit);
		enough_memory = fg_dwarf_add_extent(&units->unlisted, &unit, &unit.root, index);
	}
	fg_dwarf_abbrevs_release(&abbrevs);
	return enough_memory;
}

/* clang writes no .debug_aranges, so that may cover any part of a file. */
static bool scan(struct fg_dwarf_units *units)
{
	units->unlisted.count = 0;
	for (uint32_t i = 0; i < units->slots.count; i++)
		if (!units->slots.items[i].listed && !add_unlisted(units, i))
			return false;
	return fg_ranges_finish(&units->unlisted);
}

/* Each unit that compiled an inline function may claim the one copy that the linker kept, which is
 * that of the first. */
static uint32_t first_at(const struct fg_ranges *ranges, uint64_t address)
{
	uint32_t index = FG_NONE;
	for (const struct fg_range *range = NULL; (range = fg_ranges_find(ranges, address, range));)
		index = FG_MIN(index, range->value);
	return index;
}

bool fg_dwarf_units_find(struct fg_dwarf_units *units, uint64_t address, uint32_t *index)
{
	if ((*index = first_at(&units->listed, address)) != FG_NONE)
		return true;
	pthread_mutex_lock(&units->lock);
	bool scanned = units->scanned || (units->scanned = scan(units));
	pthread_mutex_unlock(&units->lock);
	if (scanned)
		*index = first_at(&units->unlisted, address);
	return scanned;
}

static const struct fg_dwarf_abbrevs *abbrevs_of(struct fg_dwarf_units *units,
						 const struct fg_dwarf_unit *unit)
{
	struct fg_dwarf_encoding encoding = unit->entries.encoding;
	uint64_t key[] = { unit->abbrev_offset, encoding.version, encoding.address_size,
			   encoding.offset_size };
	uint32_t id = fg_intern(&units->abbrev_keys, FG_KEY(key));
	if (id == FG_NONE || !FG_EXTEND(&units->abbrevs, (size_t)id + 1))
		return NULL;
	struct fg_dwarf_abbrevs **abbrevs = &units->abbrevs.items[id];
	if (!*abbrevs && (*abbrevs = calloc(1, sizeof(**abbrevs))) &&
	    !fg_dwarf_abbrevs_read(*abbrevs, fg_dwarf_unit_abbrevs(unit), 0)) {
		fg_dwarf_abbrevs_release(*abbrevs);
		free(*abbrevs);
		*abbrevs = NULL;
	}
	return *abbrevs;
}

static struct fg_dwarf_unit *new_unit(struct fg_dwarf_units *units, uint32_t index)
{
	struct fg_dwarf_unit *unit = malloc(sizeof(*unit));
	if (!unit || !start_unit(units, index, unit))
		return unit;
	if (!(unit->abbrevs = abbrevs_of(units, unit))) {
		free(unit);
		return NULL;
	}
	if (units->supplement)
		unit->supplement_strings =
			fg_dwarf_bytes(&units->supplement->sections, FG_DWARF_STR);
	fg_dwarf_unit_open(unit);
	return unit;
}

const struct fg_dwarf_unit *fg_dwarf_units_open(struct fg_dwarf_units *units, uint32_t index)
{
	struct fg_dwarf_slot *slot = &units->slots.items[index];
	pthread_mutex_lock(&units->lock);
	if (!slot->unit)
		slot->unit = new_unit(units, index);
	const struct fg_dwarf_unit *unit = slot->unit;
	pthread_mutex_unlock(&units->lock);
	return unit;
}

/* The file that a reference out of its unit leads into, or NULL. */
static struct fg_dwarf_units *target_of(struct fg_dwarf_units *units, struct fg_dwarf_value value)
{
	if (units && (value.form == DW_FORM_GNU_ref_alt || value.form == DW_FORM_ref_sup4 ||
		      value.form == DW_FORM_ref_sup8))
		return units->supplement;
	return value.form == DW_FORM_ref_addr ? units : NULL;
}

bool fg_dwarf_function_name(struct fg_dwarf_units *units, const struct fg_dwarf_unit *unit,
			    uint64_t offset, struct fg_str *name)
{
	*name = (struct fg_str){ 0 };
	for (int i = 0; i < MOST_ORIGINS && unit->root.tag; i++) {
		struct fg_dwarf_cursor cursor = fg_dwarf_unit_at(unit, offset);
		struct fg_dwarf_entry entry;
		fg_dwarf_entry_next(&cursor, unit->abbrevs, &entry);
		struct fg_str linkage =
			fg_dwarf_string(unit, fg_dwarf_get(&entry, FG_AT_LINKAGE_NAME));
		if (linkage.len) {
			*name = linkage;
			break;
		}
		if (!name->len)
			*name = fg_dwarf_string(unit, fg_dwarf_get(&entry, FG_AT_NAME));

		struct fg_dwarf_value origin = fg_dwarf_get(&entry, FG_AT_ORIGIN);
		offset = origin.number;
		if (fg_dwarf_is_local_reference(origin))
			continue;
		units = target_of(units, origin);
		uint32_t index = units ? index_at(units, offset) : FG_NONE;
		if (index == FG_NONE)
			break;
		if (!(unit = fg_dwarf_units_open(units, index)))
			return false;
		offset -= units->slots.items[index].offset;
	}
	return true;
}
