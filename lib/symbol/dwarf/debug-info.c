#include "symbol/dwarf/debug-info.h"

#include <dwarf.h>
#include <elfutils/libdwelf.h>
#include <errno.h>

#include "symbol/elf/watch.h"
#include "symbol/search/debuginfod.h"
#include "symbol/search/host.h"

/* A function, or a call that was inlined into it. */
struct scope {
	Dwarf_Die die;
	uint32_t caller;	/* in `scopes`; FG_NONE for a function */
	bool indexed;		/* for a function: whether `calls` is filled */
	struct fg_ranges calls; /* values index `scopes`, where a call follows its caller */
};

enum depth {
	UNINDEXED,
	NAMESPACES, /* nearly all functions are found without looking into types or each other */
	EVERYTHING,
};

struct unit {
	Dwarf_Die die;
	Dwarf_Die content; /* the same, unless it is split off into a .dwo file */
	enum depth depth;
	struct fg_ranges functions; /* values index `scopes` */
};

/* A DIE whose children are yet to be walked. */
struct pending {
	Dwarf_Die die;
	uint32_t scope;
};

struct fg_debug_info {
	const struct fg_symbol_opts *opts;
	Elf *shared_elf;
	Dwarf *dwarf, *shared; /* dwz moves what several files have in common to one of its own */
	bool broken;	       /* memory ran out, perhaps in the midst of libdw */

	struct fg_ranges unit_ranges; /* values are offsets of the units' DIEs */
	bool units_scanned;
	struct fg_intern unit_offsets;
	FG_ARRAY(struct unit) units; /* by id in `unit_offsets` */
	FG_ARRAY(struct scope) scopes;
	struct fg_intern paths;

	FG_ARRAY(struct pending) pending;
	struct fg_buf text;
};

static Dwarf *begin(Elf *elf, const struct fg_symbol_opts *opts)
{
	const char *const sections[] = {
		"info", "abbrev", "str",      "str_offsets", "line_str",
		"addr", "ranges", "rnglists", "aranges",     opts->lines ? "line" : NULL,
		NULL,
	};
	return elf ? fg_elf_dwarf(elf, sections) : NULL;
}

static bool try_shared(struct fg_debug_info *info, struct fg_paths *paths, struct fg_str build_id)
{
	for (const char *path; (path = fg_paths_next(paths));) {
		Elf *elf = fg_elf_open(path);
		if (elf && fg_build_id_matches(build_id, fg_elf_build_id(elf)) &&
		    (info->shared = begin(elf, info->opts))) {
			info->shared_elf = elf;
			dwarf_setalt(info->dwarf, info->shared);
			return true;
		}
		fg_elf_close(elf);
	}
	return false;
}

static struct fg_error *find_shared(struct fg_debug_info *info, const char *path, int64_t pid)
{
	const char *name;
	const void *id;
	ssize_t len = dwelf_dwarf_gnu_debugaltlink(info->dwarf, &name, &id);
	if (len <= 0)
		return NULL;
	struct fg_str build_id = { id, len };
	struct fg_paths paths = { .opts = info->opts, .pid = pid };
	fg_paths_add_everywhere(&paths, fg_str(name));
	fg_paths_add_debug(&paths, build_id);
	char *real = name[0] == '/' ? NULL : realpath(path, NULL);
	paths.failed |= name[0] != '/' && !real && errno == ENOMEM;
	if (real)
		fg_paths_add(&paths, "%.*s/%s", (int)(strrchr(real, '/') - real), real, name);
	free(real);
	if (!try_shared(info, &paths, build_id) &&
	    !fg_debuginfod_fetch(&paths, "debuginfo", build_id))
		try_shared(info, &paths, build_id);
	return fg_paths_release(&paths, NULL);
}

/* Linkers leave the ranges of code that they dropped at address 0. */
static bool add_range(struct fg_ranges *ranges, uint64_t start, uint64_t end, uint64_t value)
{
	return !start || fg_ranges_add(ranges, start, end, value);
}

static bool add_ranges(struct fg_ranges *ranges, Dwarf_Die *die, uint64_t value)
{
	Dwarf_Addr base, start, end;
	for (ptrdiff_t next = 0; (next = dwarf_ranges(die, next, &base, &start, &end)) > 0;)
		if (!add_range(ranges, start, end, value))
			return false;
	return true;
}

static bool read_aranges(struct fg_debug_info *info)
{
	Dwarf_Aranges *aranges;
	size_t count;
	if (dwarf_getaranges(info->dwarf, &aranges, &count) != 0)
		return true;
	for (size_t i = 0; i < count; i++) {
		Dwarf_Addr start;
		Dwarf_Word size;
		Dwarf_Off unit;
		if (dwarf_getarangeinfo(dwarf_onearange(aranges, i), &start, &size, &unit) == 0 &&
		    !add_range(&info->unit_ranges, start, start + size, unit))
			return false;
	}
	return fg_ranges_finish(&info->unit_ranges);
}

/* .debug_aranges is quick to read, but clang writes none, so it may cover any part of a file. */
static bool scan_units(struct fg_debug_info *info)
{
	info->units_scanned = true;
	Dwarf_Die die;
	for (Dwarf_CU *unit = NULL;
	     dwarf_get_units(info->dwarf, unit, &unit, NULL, NULL, &die, NULL) == 0;)
		if (die.addr && !add_ranges(&info->unit_ranges, &die, dwarf_dieoffset(&die)))
			return false;
	return fg_ranges_finish(&info->unit_ranges);
}

struct opening {
	struct fg_debug_info *info;
	const struct fg_files *files;
	int64_t pid;
};

static struct fg_error *open_dwarf(void *context)
{
	const struct opening *job = context;
	struct fg_debug_info *info = job->info;
	info->dwarf = begin(job->files->handles[FG_ROLE_DEBUG], info->opts);
	if (!info->dwarf)
		return NULL;
	struct fg_error *err = find_shared(info, job->files->debug_path, job->pid);
	return err || read_aranges(info) ? err : fg_error_no_memory();
}

struct fg_error *fg_debug_info_open(const struct fg_files *files, const struct fg_symbol_opts *opts,
				    int64_t pid, struct fg_debug_info **result)
{
	struct fg_debug_info *info = calloc(1, sizeof(*info));
	if (!info)
		return fg_error_no_memory();
	info->opts = opts;
	struct fg_error *err = fg_watch(open_dwarf, &(struct opening){ info, files, pid });
	info->broken = fg_error_is_shortage(err);
	if (err || !info->dwarf)
		fg_debug_info_free(info);
	else
		*result = info;
	return err;
}

void fg_debug_info_free(struct fg_debug_info *info)
{
	if (!info)
		return;
	for (size_t i = 0; i < info->scopes.count; i++)
		free(info->scopes.items[i].calls.items);
	for (size_t i = 0; i < info->units.count; i++)
		free(info->units.items[i].functions.items);
	free(info->scopes.items);
	free(info->units.items);
	free(info->unit_ranges.items);
	free(info->pending.items);
	fg_intern_release(&info->unit_offsets);
	fg_intern_release(&info->paths);
	fg_buf_release(&info->text);
	if (!info->broken) {
		dwarf_end(info->dwarf);
		dwarf_end(info->shared);
	}
	fg_elf_close(info->shared_elf);
	free(info);
}

struct fg_error *fg_debug_info_check(const struct fg_debug_info *info)
{
	return fg_elf_check(info->shared_elf);
}

/* Sets `*unit`, to NULL if none holds the address. False when memory runs out, like those below. */
static bool find_unit(struct fg_debug_info *info, uint64_t address, struct unit **unit)
{
	*unit = NULL;
	if (!fg_ranges_find(&info->unit_ranges, address, NULL) && !info->units_scanned &&
	    !scan_units(info))
		return false;
	const struct fg_range *range = fg_ranges_find(&info->unit_ranges, address, NULL);
	if (!range)
		return true;
	uint32_t id = fg_intern(&info->unit_offsets, FG_KEY(range->value));
	if (id == FG_NONE || !FG_EXTEND(&info->units, (size_t)id + 1))
		return false;
	struct unit *found = &info->units.items[id];
	if (!found->die.addr && dwarf_offdie(info->dwarf, range->value, &found->die)) {
		uint8_t type;
		if (dwarf_cu_info(found->die.cu, NULL, &type, NULL, &found->content, NULL, NULL,
				  NULL) ||
		    type != DW_UT_skeleton || !found->content.addr)
			found->content = found->die;
		fg_watch_look();
		fg_watch_dwarf(dwarf_cu_getdwarf(found->content.cu));
	}
	*unit = found->content.addr ? found : NULL;
	return true;
}

/* Numbers a scope if it has code, and then sets `*scope`. */
static bool add_scope(struct fg_debug_info *info, struct fg_ranges *ranges, Dwarf_Die *die,
		      uint32_t caller, uint32_t *scope)
{
	size_t before = ranges->count;
	if (!add_ranges(ranges, die, info->scopes.count))
		return false;
	if (ranges->count == before)
		return true;
	*scope = info->scopes.count;
	return FG_PUSH(&info->scopes, (struct scope){ .die = *die, .caller = caller });
}

static bool may_hold(int tag, int wanted, enum depth depth)
{
	if (wanted == DW_TAG_inlined_subroutine)
		return tag == wanted || tag == DW_TAG_lexical_block || tag == DW_TAG_try_block ||
		       tag == DW_TAG_catch_block;
	return depth == EVERYTHING || tag == DW_TAG_namespace || tag == DW_TAG_module;
}

/* Adds the DIEs below `root` that have the `wanted` tag as scopes, parents first. */
static bool collect(struct fg_debug_info *info, struct pending root, int wanted, enum depth depth,
		    struct fg_ranges *ranges)
{
	info->pending.count = 0;
	if (!FG_PUSH(&info->pending, root))
		return false;
	while (info->pending.count) {
		struct pending parent = info->pending.items[--info->pending.count];
		uint32_t caller = wanted == DW_TAG_subprogram ? FG_NONE : parent.scope;
		Dwarf_Die die;
		for (int end = dwarf_child(&parent.die, &die); !end;
		     end = dwarf_siblingof(&die, &die)) {
			int tag = dwarf_tag(&die);
			struct pending child = { die, parent.scope };
			if (tag == wanted && !add_scope(info, ranges, &die, caller, &child.scope))
				return false;
			if (may_hold(tag, wanted, depth) && dwarf_haschildren(&die) > 0 &&
			    !FG_PUSH(&info->pending, child))
				return false;
		}
	}
	return fg_ranges_finish(ranges);
}

static bool index_calls(struct fg_debug_info *info, uint32_t function)
{
	struct pending root = { info->scopes.items[function].die, function };
	struct fg_ranges calls = { 0 };
	bool enough_memory = collect(info, root, DW_TAG_inlined_subroutine, EVERYTHING, &calls);
	info->scopes.items[function].calls = calls;
	info->scopes.items[function].indexed = true;
	return enough_memory;
}

/* Sets `*scope` to the innermost at `address`, if there is one. */
static bool find_scope(struct fg_debug_info *info, struct unit *unit, uint64_t address,
		       uint32_t *scope)
{
	const struct fg_range *range;
	while (!(range = fg_ranges_find(&unit->functions, address, NULL))) {
		if (unit->depth == EVERYTHING)
			return true;
		unit->depth++;
		unit->functions.count = 0;
		if (!collect(info, (struct pending){ unit->content, FG_NONE }, DW_TAG_subprogram,
			     unit->depth, &unit->functions))
			return false;
	}
	*scope = range->value;
	if (!info->scopes.items[*scope].indexed && !index_calls(info, *scope))
		return false;
	const struct fg_ranges *calls = &info->scopes.items[*scope].calls;
	for (range = NULL; (range = fg_ranges_find(calls, address, range));)
		*scope = FG_MAX(*scope, range->value);
	return true;
}

static const char *text_of(Dwarf_Die *die, unsigned name)
{
	Dwarf_Attribute attribute;
	return dwarf_formstring(dwarf_attr_integrate(die, name, &attribute));
}

static uint64_t number_of(Dwarf_Die *die, unsigned name, uint64_t otherwise)
{
	Dwarf_Attribute attribute;
	Dwarf_Word value;
	return dwarf_formudata(dwarf_attr(die, name, &attribute), &value) == 0 ? value : otherwise;
}

static struct fg_str name_of(Dwarf_Die *die)
{
	const char *name = text_of(die, DW_AT_linkage_name);
	if (!name)
		name = text_of(die, DW_AT_MIPS_linkage_name);
	return fg_str(name ? name : text_of(die, DW_AT_name));
}

/* Line 0 is code that the compiler made up. */
static bool set_position(struct fg_debug_info *info, struct unit *unit, const char *file,
			 uint64_t line, struct fg_location *frame)
{
	if (!file || !line)
		return true;
	frame->file = fg_str(file);
	frame->line = line;
	const char *folder = file[0] == '/' ? NULL : text_of(&unit->die, DW_AT_comp_dir);
	if (!folder || fg_str_starts(frame->file, folder))
		return true;
	info->text.len = 0;
	fg_buf_printf(&info->text, "%s/%s", folder, file);
	uint32_t id =
		info->text.failed ? FG_NONE : fg_intern(&info->paths, fg_buf_str(&info->text));
	if (id != FG_NONE)
		frame->file = info->paths.items[id];
	return id != FG_NONE;
}

static bool set_own_position(struct fg_debug_info *info, struct unit *unit, uint64_t address,
			     struct fg_location *frame)
{
	Dwarf_Line *row = dwarf_getsrc_die(&unit->die, address);
	int line;
	return dwarf_lineno(row, &line) != 0 ||
	       set_position(info, unit, dwarf_linesrc(row, NULL, NULL), line, frame);
}

static bool set_call_position(struct fg_debug_info *info, struct unit *unit, Dwarf_Die *call,
			      struct fg_location *frame)
{
	Dwarf_Files *files;
	if (dwarf_getsrcfiles(&unit->die, &files, NULL) != 0)
		return true;
	const char *file =
		dwarf_filesrc(files, number_of(call, DW_AT_call_file, UINT64_MAX), NULL, NULL);
	return set_position(info, unit, file, number_of(call, DW_AT_call_line, 0), frame);
}

static bool expand(struct fg_debug_info *info, struct unit *unit, uint64_t address,
		   struct fg_locations *frames)
{
	const struct fg_symbol_opts *opts = info->opts;
	uint32_t scope = FG_NONE;
	if (!find_scope(info, unit, address, &scope))
		return false;
	size_t depth = 0;
	for (uint32_t i = scope; i != FG_NONE && (i = info->scopes.items[i].caller) != FG_NONE;)
		depth++;
	if (!FG_EXTEND(frames, depth + 1) ||
	    (opts->lines && !set_own_position(info, unit, address, &frames->items[depth])))
		return false;
	for (; depth; depth--) {
		struct scope *call = &info->scopes.items[scope];
		frames->items[depth].function = name_of(&call->die);
		frames->items[depth].inlined = true;
		if (opts->lines &&
		    !set_call_position(info, unit, &call->die, &frames->items[depth - 1]))
			return false;
		scope = call->caller;
	}
	/* The function keeps a line of its own source even so: that of the outermost call. */
	if (opts->no_inline)
		frames->count = 1;
	return true;
}

struct lookup {
	struct fg_debug_info *info;
	uint64_t address;
	struct fg_locations *frames;
};

static struct fg_error *look_up(void *context)
{
	const struct lookup *job = context;
	struct unit *unit;
	bool enough_memory = find_unit(job->info, job->address, &unit) &&
			     (!unit || expand(job->info, unit, job->address, job->frames));
	return enough_memory ? NULL : fg_error_no_memory();
}

struct fg_error *fg_debug_info_expand(struct fg_debug_info *info, uint64_t address,
				      struct fg_locations *frames)
{
	struct fg_error *err =
		info->broken ? fg_error_no_memory()
			     : fg_watch(look_up, &(struct lookup){ info, address, frames });
	info->broken = err;
	return err;
}
