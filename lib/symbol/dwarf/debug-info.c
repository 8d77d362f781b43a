#include "symbol/dwarf/debug-info.h"

#include "symbol/dwarf/calls.h"
#include "symbol/dwarf/lines.h"
#include "symbol/dwarf/split.h"
#include "symbol/dwarf/supplement.h"
#include "symbol/dwarf/units.h"
#include "symbol/elf/module.h"
#include "symbol/elf/watch.h"
#include "symbol/search/host.h"

/* What has been read of a unit that an address fell in. */
struct index {
	pthread_mutex_t lock; /* guards the rest */
	struct fg_error *failure;
	const struct fg_dwarf_unit *unit; /* NULL until it is read */
	struct fg_dwarf_split *split;	  /* if that is a skeleton */
	struct fg_dwarf_calls calls;
	struct fg_dwarf_lines lines;
	bool has_lines;
};

struct fg_debug_info {
	const struct fg_files *files;
	const struct fg_symbol_opts *opts;
	uint64_t bias; /* from the addresses of symbols to those of DWARF */
	struct fg_dwarf_units own, shared;
	struct fg_dwarf_supplement supplement; /* which has the shared units */
	struct fg_dwarf_splits splits;

	pthread_mutex_t lock;	/* guards the pointers in the next */
	struct index **indexes; /* beside the own units */
};

static bool load(struct fg_debug_info *info, struct fg_dwarf_units *units, Elf *elf,
		 enum fg_dwarf_use use)
{
	return fg_dwarf_sections_load(&units->sections, elf, use, info->opts) &&
	       fg_dwarf_units_list(units);
}

static struct fg_error *open_files(void *context)
{
	struct fg_debug_info *info = context;
	Elf *elf = info->files->handles[FG_ROLE_DEBUG];
	info->bias = fg_is_module(elf) ? FG_MODULE_START : 0;
	struct fg_error *err = fg_dwarf_supplement_find(info->files, info->opts,
							info->splits.paths.pid, &info->supplement);
	if (err)
		return err;
	if (info->supplement.elf) {
		info->own.supplement = &info->shared;
		if (!load(info, &info->shared, info->supplement.elf, FG_DWARF_SUPPLEMENT))
			return fg_error_no_memory();
	}
	if (load(info, &info->own, elf, FG_DWARF_OWN))
		info->indexes = fg_calloc(info->own.slots.count, sizeof(struct index *));
	return info->indexes ? NULL : fg_error_no_memory();
}

struct fg_error *fg_debug_info_open(const struct fg_files *files, const struct fg_symbol_opts *opts,
				    const struct fg_binary_spec *spec,
				    struct fg_debug_info **result)
{
	struct fg_debug_info *info = malloc(sizeof(*info));
	if (!info)
		return fg_error_no_memory();
	*info = (struct fg_debug_info){
		.files = files,
		.opts = opts,
		.own.lock = PTHREAD_MUTEX_INITIALIZER,
		.shared.lock = PTHREAD_MUTEX_INITIALIZER,
		.splits = { .lock = PTHREAD_MUTEX_INITIALIZER,
			    .binary_path = spec->path,
			    .debug_path = fg_str(files->debug_path),
			    .paths = { .opts = opts, .pid = spec->pid } },
		.lock = PTHREAD_MUTEX_INITIALIZER,
	};
	fg_str_drop_suffix(&info->splits.binary_path, " (deleted)");
	if (spec->kind == FG_BINARY_KERNEL)
		info->splits.binary_path = fg_str("vmlinux");
	struct fg_error *err = fg_watch(open_files, info);
	if (err)
		fg_debug_info_free(info);
	else
		*result = info;
	return err;
}

static void free_index(struct index *index)
{
	if (!index)
		return;
	fg_dwarf_lines_release(&index->lines);
	fg_dwarf_calls_release(&index->calls);
	if (index->split)
		fg_dwarf_split_release(index->split);
	free(index->split);
	fg_error_free(index->failure);
	free(index);
}

void fg_debug_info_free(struct fg_debug_info *info)
{
	if (!info)
		return;
	for (size_t i = 0; info->indexes && i < info->own.slots.count; i++)
		free_index(info->indexes[i]);
	free(info->indexes);
	fg_dwarf_splits_release(&info->splits);
	fg_dwarf_units_release(&info->own);
	fg_dwarf_units_release(&info->shared);
	fg_elf_close(info->supplement.elf);
	free(info);
}

struct lookup {
	struct fg_debug_info *info;
	uint32_t number; /* of the unit */
	struct index *index;
	bool lines;
};

static bool is_split_off(const struct index *index)
{
	return index->split && index->split->unit.root.tag;
}

/* Without its split unit, a skeleton still has the lines, and may have the calls. */
static struct fg_error *read_unit(void *context)
{
	const struct lookup *lookup = context;
	struct fg_debug_info *info = lookup->info;
	struct index *index = lookup->index;
	const struct fg_dwarf_unit *unit = fg_dwarf_units_open(&info->own, lookup->number);
	if (!unit)
		return fg_error_no_memory();
	if (fg_dwarf_get(&unit->root, FG_AT_DWO_NAME).form &&
	    !((index->split = calloc(1, sizeof(*index->split))) &&
	      fg_dwarf_splits_find(&info->splits, unit, index->split)))
		return fg_error_no_memory();
	index->unit = unit;
	index->calls.unit = is_split_off(index) ? &index->split->unit : unit;
	return NULL;
}

static bool expand(const struct lookup *lookup, uint64_t address, struct fg_locations *frames)
{
	struct index *index = lookup->index;
	struct fg_dwarf_units *units = is_split_off(index) ? NULL : &lookup->info->own;
	struct fg_dwarf_lines none = { 0 }, *lines = lookup->lines ? &index->lines : &none;
	if (lookup->lines && !index->has_lines &&
	    !(index->has_lines = fg_dwarf_lines_read(lines, index->unit)))
		return false;
	uint32_t number;
	if (!fg_dwarf_calls_find(&index->calls, address, &number))
		return false;
	size_t depth = number == FG_NONE ? 0 : index->calls.items[number].depth;
	struct fg_dwarf_row row = fg_dwarf_lines_find(lines, address);
	if (!FG_EXTEND(frames, depth + 1) ||
	    !fg_dwarf_lines_place(lines, row.file, row.line, &frames->items[depth]))
		return false;
	for (; depth; depth--) {
		struct fg_dwarf_call *call = &index->calls.items[number];
		if ((!call->name.len && !fg_dwarf_function_name(units, index->calls.unit,
								call->offset, &call->name)) ||
		    !fg_dwarf_lines_place(lines, call->file, call->line, &frames->items[depth - 1]))
			return false;
		frames->items[depth].function = call->name;
		frames->items[depth].inlined = true;
		number = call->caller;
	}
	/* The function keeps a line of its own source even so: that of the outermost call. */
	if (lookup->info->opts->no_inline)
		frames->count = 1;
	return true;
}

static struct index *index_of(struct fg_debug_info *info, uint32_t number)
{
	pthread_mutex_lock(&info->lock);
	struct index *index = info->indexes[number];
	if (!index && (index = malloc(sizeof(*index))))
		*index = (struct index){ .lock = PTHREAD_MUTEX_INITIALIZER };
	info->indexes[number] = index;
	pthread_mutex_unlock(&info->lock);
	return index;
}

struct fg_error *fg_debug_info_expand(struct fg_debug_info *info, uint64_t address, bool lines,
				      struct fg_locations *frames)
{
	struct lookup lookup = { .info = info, .lines = lines };
	address += info->bias;
	if (!fg_dwarf_units_find(&info->own, address, &lookup.number))
		return fg_error_no_memory();
	if (lookup.number == FG_NONE)
		return NULL;
	struct index *index = lookup.index = index_of(info, lookup.number);
	if (!index)
		return fg_error_no_memory();
	pthread_mutex_lock(&index->lock);
	if (!index->failure && !index->unit)
		index->failure = fg_watch(read_unit, &lookup);
	if (!index->failure && !expand(&lookup, address, frames))
		index->failure = fg_error_no_memory();
	struct fg_error *err = index->failure ? fg_error_copy(index->failure) : NULL;
	pthread_mutex_unlock(&index->lock);
	return err;
}

struct fg_error *fg_debug_info_check(const struct fg_debug_info *info)
{
	struct fg_error *err = fg_elf_check(info->supplement.elf);
	for (size_t i = 0; !err && i < info->own.slots.count; i++)
		if (info->indexes[i] && info->indexes[i]->split)
			err = fg_dwarf_split_check(info->indexes[i]->split);
	return err ? err : fg_dwarf_splits_check(&info->splits);
}

static bool is_damaged(const struct index *index)
{
	return !index->unit->root.tag || index->calls.damaged || index->lines.damaged;
}

static bool lacks_calls(const struct index *index)
{
	return index->split && !is_split_off(index) && !index->unit->root.has_children;
}

/* The first of the units that were read of which `test` is true, or NULL. */
static const struct index *first_that(const struct fg_debug_info *info,
				      bool (*test)(const struct index *))
{
	for (size_t i = 0; i < info->own.slots.count; i++)
		if (info->indexes[i] && info->indexes[i]->unit && test(info->indexes[i]))
			return info->indexes[i];
	return NULL;
}

void fg_debug_info_explain(const struct fg_debug_info *info, const char *separator,
			   struct fg_buf *text)
{
	struct fg_str binary = info->splits.binary_path;
	const struct index *skeleton = first_that(info, lacks_calls);
	if (skeleton) {
		struct fg_str name = fg_dwarf_root_string(skeleton->unit, FG_AT_DWO_NAME);
		fg_buf_printf(text,
			      "%s%.*s lacks inlined frames, as its split debug information (%.*s) "
			      "%s: put those files, or %.*s.dwp, in a --symfs folder",
			      separator, FG_SHOW(binary), FG_SHOW(name),
			      skeleton->split->stale ? "is of another build" : "was not found",
			      FG_SHOW(fg_str_base_name(binary)));
	} else if (info->supplement.id.len && !info->supplement.elf) {
		fg_buf_printf(text,
			      "%s%.*s lacks names of inlined frames, as %.*s, which it shares with "
			      "others, was not found: put it in a --symfs folder",
			      separator, FG_SHOW(binary), FG_SHOW(info->supplement.name));
		fg_build_id_mention(text, info->supplement.id);
	} else if (info->own.sections.damaged || info->shared.sections.damaged ||
		   first_that(info, is_damaged)) {
		fg_buf_printf(text,
			      "%s%s has damaged debug information, so inlined frames and lines may "
			      "be missing: give a whole copy with --symfs",
			      separator, info->files->debug_path);
	}
}
