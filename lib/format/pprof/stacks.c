#include "format/pprof/stacks.h"

#include <inttypes.h>

#include "symbol/names/demangle.h"

/* A location, decoded when a sample first names it. */
struct fg_pprof_place {
	bool known;
	bool ends_kept; /* its innermost frame is not, so a frame to drop may follow */
	uint32_t site;
	/* If it has a frame to drop: what is left of it below a kept frame, and at the root. */
	uint32_t cut_site, root_cut_site;
};

static struct fg_error *compile(const struct fg_pprof *pprof, unsigned field, const char *name,
				struct fg_pattern **pattern)
{
	struct fg_str text = { 0 };
	struct fg_error *err = fg_pprof_setting(pprof, field, &text);
	if (!err && text.len)
		err = fg_pattern_new(text, (struct fg_pattern_opts){ .whole = true }, pattern);
	return err ? fg_error_at(err, "%s", name) : NULL;
}

struct fg_error *fg_pprof_stacks_start(struct fg_pprof_stacks *stacks)
{
	const struct fg_pprof *pprof = stacks->pprof;
	stacks->places = fg_calloc(pprof->locations.count, sizeof(*stacks->places));
	if (!stacks->places)
		return fg_error_no_memory();
	struct fg_error *err = compile(pprof, FG_PPROF_DROP_FRAMES, "drop_frames", &stacks->drop);
	if (!err && stacks->drop)
		err = compile(pprof, FG_PPROF_KEEP_FRAMES, "keep_frames", &stacks->keep);
	return err;
}

void fg_pprof_stacks_release(struct fg_pprof_stacks *stacks)
{
	fg_pattern_free(stacks->drop);
	fg_pattern_free(stacks->keep);
	free(stacks->places);
	free(stacks->symbols.items);
	fg_arena_release(&stacks->demangled);
	fg_buf_release(&stacks->scratch);
	free(stacks->stack.items);
}

struct fg_error *fg_pprof_mapping_file(const struct fg_pprof *pprof, uint32_t index,
				       struct fg_str *file)
{
	struct fg_str message = pprof->mappings.items[index].message;
	uint64_t fields[FG_PPROF_MAPPING_FIELDS];
	fg_pb_integers(message, fields, FG_COUNT(fields));
	return fg_pprof_string(pprof, message, fields[FG_PPROF_MAPPING_FILE], file);
}

/* Some writers leave demangling to pprof. */
static struct fg_error *demangle(struct fg_pprof_stacks *stacks, struct fg_str *name)
{
	if (!fg_str_starts(*name, "_Z") && !fg_str_starts(*name, "_R"))
		return NULL;
	struct fg_buf *text = &stacks->scratch;
	text->len = 0;
	fg_demangle_as(text, *name, &stacks->emitter->wants.symbols);
	*name = (struct fg_str){ fg_arena_copy(&stacks->demangled, fg_buf_str(text)), text->len };
	return name->data ? fg_buf_error(text) : fg_error_no_memory();
}

static struct fg_error *read_function(struct fg_pprof_stacks *stacks, struct fg_str place,
				      uint64_t id, struct fg_symbol *symbol)
{
	const struct fg_pprof *pprof = stacks->pprof;
	uint32_t index = fg_pprof_find(&pprof->functions, id);
	if (index == FG_NONE)
		return fg_pprof_damage(pprof, place, "there is no function %" PRIu64, id);
	struct fg_str message = pprof->functions.items[index].message;
	uint64_t fields[FG_PPROF_FUNCTION_FIELDS];
	fg_pb_integers(message, fields, FG_COUNT(fields));
	struct fg_str system_name = { 0 };
	struct fg_error *err =
		fg_pprof_string(pprof, message, fields[FG_PPROF_FUNCTION_NAME], &symbol->function);
	if (!err)
		err = fg_pprof_string(pprof, message, fields[FG_PPROF_FUNCTION_SYSTEM_NAME],
				      &system_name);
	if (!err)
		err = fg_pprof_string(pprof, message, fields[FG_PPROF_FUNCTION_FILE],
				      &symbol->file);
	if (err || !system_name.len)
		return err;
	const struct fg_symbol_opts *opts = &stacks->emitter->wants.symbols;
	symbol->native = opts->signatures && fg_str_starts(system_name, "_Z");
	if (opts->no_demangle || symbol->native || !symbol->function.len)
		symbol->function = system_name;
	return opts->no_demangle ? NULL : demangle(stacks, &symbol->function);
}

static struct fg_error *add_line(struct fg_pprof_stacks *stacks, struct fg_str message,
				 struct fg_symbol symbol)
{
	uint64_t fields[FG_PPROF_LINE_FIELDS];
	struct fg_error *err = fg_pprof_integers(stacks->pprof, message, fields, FG_COUNT(fields));
	if (!err && fields[FG_PPROF_LINE_FUNCTION])
		err = read_function(stacks, message, fields[FG_PPROF_LINE_FUNCTION], &symbol);
	if (err)
		return err;
	/* Java's profilers give native methods a negative line. */
	symbol.line = FG_MAX((int64_t)fields[FG_PPROF_LINE_NUMBER], 0);
	symbol.column = FG_MAX((int64_t)fields[FG_PPROF_LINE_COLUMN], 0);
	symbol.inlined = true;
	return FG_PUSH(&stacks->symbols, symbol) ? NULL : fg_error_no_memory();
}

/* Sets `symbols` to the frames of a location, outermost first. */
static struct fg_error *read_location(struct fg_pprof_stacks *stacks, struct fg_str message)
{
	const struct fg_pprof *pprof = stacks->pprof;
	uint64_t fields[FG_PPROF_LOCATION_FIELDS];
	fg_pb_integers(message, fields, FG_COUNT(fields));
	struct fg_symbol shared = { .address = fields[FG_PPROF_LOCATION_ADDRESS] };
	/* pprof lets a missing mapping pass, and so writers rely on it. */
	uint32_t mapping = fg_pprof_find(&pprof->mappings, fields[FG_PPROF_LOCATION_MAPPING]);
	struct fg_error *err =
		mapping == FG_NONE ? NULL : fg_pprof_mapping_file(pprof, mapping, &shared.module);
	shared.kernel = fg_str_starts(shared.module, "[kernel");

	stacks->symbols.count = 0;
	for (struct fg_pb_field field; !err && fg_pb_next(&message, &field);)
		if (field.number == FG_PPROF_LOCATION_LINE)
			err = add_line(stacks, field.bytes, shared);
	if (err)
		return err;
	if (!stacks->symbols.count && !FG_PUSH(&stacks->symbols, shared))
		return fg_error_no_memory();
	struct fg_symbol *symbols = stacks->symbols.items;
	for (size_t i = 0, j = stacks->symbols.count - 1; i < j; i++, j--) {
		struct fg_symbol inner = symbols[i];
		symbols[i] = symbols[j];
		symbols[j] = inner;
	}
	symbols[0].inlined = false;
	return NULL;
}

/* The patterns are written for names without PowerPC's leading dot, and cut at their arguments. */
static struct fg_str name_to_match(struct fg_str name)
{
	fg_str_drop_prefix(&name, ".");
	for (struct fg_str rest = name; rest.len;) {
		if (fg_str_drop_prefix(&rest, "(anonymous namespace)") ||
		    fg_str_drop_prefix(&rest, "operator()"))
			continue;
		if (rest.data[0] == '(')
			return fg_span(name.data, rest.data);
		rest = fg_str_from(rest, 1);
	}
	return name;
}

static struct fg_error *is_dropped(struct fg_pprof_stacks *stacks, struct fg_str function,
				   bool *dropped)
{
	struct fg_str name = name_to_match(function);
	bool kept = false;
	*dropped = false;
	struct fg_error *err = function.len ? fg_pattern_test(stacks->drop, name, dropped) : NULL;
	if (!err && *dropped && stacks->keep)
		err = fg_pattern_test(stacks->keep, name, &kept);
	*dropped &= !kept;
	return err ? fg_error_at(err, "drop_frames or keep_frames") : NULL;
}

/* Of the first `count` symbols. */
static struct fg_error *add_site(struct fg_pprof_stacks *stacks, size_t count, uint32_t *site)
{
	if (stacks->emitter->wants.symbols.no_inline)
		count = FG_MIN(count, 1);
	return fg_emitter_site(stacks->emitter, stacks->symbols.items, count, site);
}

static struct fg_error *find_cuts(struct fg_pprof_stacks *stacks, struct fg_pprof_place *place)
{
	const struct fg_symbol *symbols = stacks->symbols.items;
	struct fg_error *err = NULL;
	for (size_t i = 0; !err && i < stacks->symbols.count; i++) {
		bool dropped;
		err = is_dropped(stacks, symbols[i].function, &dropped);
		if (!err && dropped && place->cut_site == FG_NONE)
			err = add_site(stacks, i, &place->cut_site);
		if (!err && dropped && place->ends_kept)
			return add_site(stacks, i, &place->root_cut_site);
		place->ends_kept = !dropped;
	}
	return err;
}

static struct fg_error *learn_place(struct fg_pprof_stacks *stacks, uint32_t index)
{
	struct fg_pprof_place *place = &stacks->places[index];
	*place = (struct fg_pprof_place){ .known = true,
					  .cut_site = FG_NONE,
					  .root_cut_site = FG_NONE };
	struct fg_error *err = read_location(stacks, stacks->pprof->locations.items[index].message);
	if (!err)
		err = add_site(stacks, stacks->symbols.count, &place->site);
	return err || !stacks->drop ? err : find_cuts(stacks, place);
}

struct fg_error *fg_pprof_stacks_add(struct fg_pprof_stacks *stacks, struct fg_str ids)
{
	const struct fg_pprof *pprof = stacks->pprof;
	struct fg_str rest = ids;
	for (uint64_t id; fg_pb_varint(&rest, &id);) {
		uint32_t index = fg_pprof_find(&pprof->locations, id);
		if (index == FG_NONE)
			return fg_pprof_damage(pprof, ids, "there is no location %" PRIu64, id);
		struct fg_error *err =
			stacks->places[index].known ? NULL : learn_place(stacks, index);
		if (err)
			return err;
		if (stacks->stack.count == FG_MAX_DEPTH)
			return fg_error_at(fg_stack_too_deep(), "byte %td",
					   ids.data - pprof->bytes.data);
		if (!FG_PUSH(&stacks->stack, index))
			return fg_error_no_memory();
	}
	return rest.len ? fg_pprof_damage(pprof, rest, "a location's id is no number") : NULL;
}

/* A frame to drop goes with all that it called. As in pprof, those at the very root are spared, or
 * nothing of the stack would be left. */
void fg_pprof_stacks_finish(struct fg_pprof_stacks *stacks, struct fg_sample *sample)
{
	uint32_t *stack = stacks->stack.items;
	size_t leaf = stacks->stack.count;
	for (bool below_kept = false, cut = false; leaf && !cut;) {
		const struct fg_pprof_place *place = &stacks->places[stack[--leaf]];
		uint32_t cut_site = below_kept ? place->cut_site : place->root_cut_site;
		cut = cut_site != FG_NONE;
		stack[leaf] = cut ? cut_site : place->site;
		below_kept = place->ends_kept;
	}
	sample->sites = leaf ? stack + leaf : stack;
	sample->site_count = stacks->stack.count - leaf;
	sample->leaf_first = true;
	stacks->stack.count = 0;
}
