#include "format/perf-data/places.h"

#include "format/shared/located.h"
#include "format/shared/perf-names.h"
#include "format/simpleperf/names.h"
#include "symbol/unwind/entry.h"

enum {
	NAMED_BITS = 14,
};

/* A function has many places, and without lines or inlined calls all are named as its first. */
struct fg_perf_named {
	const char *function;
	uint64_t symbol_address;
	const struct fg_perf_place *place;
};

static struct fg_perf_place *find_or_add(struct fg_perf_places *places,
					 const struct fg_perf_place_key *key)
{
	uint64_t words[] = {
		key->offset,
		(uintptr_t)key->module,
		key->guessed << 3 | key->made << 2 | key->returns << 1 | key->in_kernel,
		(uintptr_t)key->name,
	};
	struct fg_str bytes = FG_KEY(words);
	bytes.len -= key->name ? 0 : sizeof(*words);
	uint32_t id = fg_intern(&places->keys, bytes);
	if (id < places->by_key.count)
		return places->by_key.items[id];
	struct fg_perf_place *place = fg_arena_alloc(&places->arena, sizeof(*place));
	if (id != places->by_key.count || !place || !FG_PUSH(&places->by_key, place))
		return NULL;
	*place = (struct fg_perf_place){ .key = *key };
	return place;
}

struct fg_perf_place *fg_perf_places_get(struct fg_perf_places *places,
					 const struct fg_perf_place_key *key)
{
	pthread_mutex_lock(&places->lock);
	struct fg_perf_place *place = find_or_add(places, key);
	pthread_mutex_unlock(&places->lock);
	return place;
}

static bool holds(struct fg_str text, struct fg_str part)
{
	return text.len && memmem(text.data, text.len, part.data, part.len);
}

static bool is_in_focus(const struct fg_perf_places *places, const struct fg_perf_module *module)
{
	struct fg_str focus = places->modules->opts->focus;
	for (size_t i = 0; i < places->locations.count; i++)
		if (holds(places->locations.items[i].function, focus) ||
		    holds(places->locations.items[i].file, focus))
			return true;
	return holds(fg_module_name(module->name), focus);
}

/* A whole name is never a file's. */
static bool is_focus_told_without_lines(const struct fg_symbol_opts *opts)
{
	return opts->focus.len && opts->focus_is_whole;
}

static struct fg_code_address address_of(const struct fg_perf_place_key *key)
{
	return (struct fg_code_address){ .address = key->module->base + key->offset,
					 .offset = key->offset,
					 .returns = key->returns };
}

/* Lines make many frames of each function, so they are left out where nobody will look. */
static struct fg_error *resolve(struct fg_perf_places *places, const struct fg_perf_module *module,
				struct fg_code_address at)
{
	const struct fg_symbol_opts *opts = places->modules->opts;
	struct fg_locations *locations = &places->locations;
	at.without_lines = is_focus_told_without_lines(opts);
	struct fg_error *err = fg_binary_resolve(module->binary, &at, locations);
	if (err || !opts->focus.len)
		return err;
	if (is_in_focus(places, module)) {
		at.without_lines = false;
		return opts->focus_is_whole ? fg_binary_resolve(module->binary, &at, locations)
					    : NULL;
	}
	for (size_t i = 0; i < locations->count; i++)
		locations->items[i].file = fg_str(NULL);
	return NULL;
}

void fg_perf_places_prepare(const struct fg_perf_places *places, struct fg_perf_place **frames,
			    size_t count)
{
	const struct fg_symbol_opts *opts = places->modules->opts;
	for (size_t i = 0; i < count; i++) {
		struct fg_perf_place *place = frames[i];
		const struct fg_perf_module *module = place->key.module;
		if (place->has_site || place->prepared || atomic_exchange(&place->prepared, true) ||
		    !module || !module->binary || module->timed)
			continue;
		struct fg_code_address at = address_of(&place->key);
		at.without_lines = is_focus_told_without_lines(opts);
		fg_binary_prepare(module->binary, &at);
	}
}

static struct fg_error *locate(struct fg_perf_places *places, const struct fg_perf_place_key *key)
{
	const struct fg_perf_module *module = key->module;
	struct fg_locations *locations = &places->locations;
	locations->count = 0;
	places->code = (struct fg_routine_place){ 0 };
	if (module && module->kind == FG_PERF_MODULE_KERNEL_PROGRAM)
		return FG_PUSH(locations, (struct fg_location){ .function = module->name })
			       ? NULL
			       : fg_error_no_memory();
	if (!module || !module->binary)
		return NULL;
	struct fg_code_address place = address_of(key);
	struct fg_error *err = resolve(places, module, place);
	return err || !places->modules->opts->code
		       ? err
		       : fg_binary_find_routine(module->binary, &place, &places->code);
}

static struct fg_error *add_site(struct fg_perf_places *places, struct fg_perf_place *place,
				 struct fg_emitter *emitter)
{
	const struct fg_perf_module *module = place->key.module;
	const struct fg_locations *locations = &places->locations;
	size_t count = FG_MAX(locations->count, 1);
	if (!FG_RESERVE(&places->symbols, count))
		return fg_error_no_memory();

	struct fg_symbol *symbols = places->symbols.items;
	symbols[0] = (struct fg_symbol){
		.address = (module ? module->base : 0) + place->key.offset,
		.code = places->modules->opts->code ? &places->code : NULL,
		.native = true,
	};
	fg_perf_set_module(&symbols[0], module ? module->name : fg_str(""));
	symbols[0].kernel = place->key.in_kernel;
	if (module && module->embedded && module->embedded->type == FG_SIMPLEPERF_DEX)
		symbols[0].java = FG_JAVA_INTERPRETED;
	for (size_t i = 0; i < locations->count; i++)
		symbols[i] = fg_symbol_at(symbols[0], &locations->items[i]);
	place->is_entry = fg_is_thread_entry(symbols[0].function);
	place->switches_stacks = fg_is_go_stack_switch(symbols[0].function);
	return fg_emitter_site(emitter, symbols, count, &place->site);
}

/* The entry for the function that was just located, or NULL if its name is not all that counts. */
static struct fg_perf_named *find_named(struct fg_perf_places *places)
{
	const struct fg_location *found = places->locations.items;
	/* simpleperf's names are demangled anew, into one buffer. */
	if (places->locations.count != 1 || found->file.len || !found->function.len ||
	    fg_perf_simpleperf(places)->recorded || places->modules->opts->code)
		return NULL;
	if (!places->named)
		places->named = calloc(1 << NAMED_BITS, sizeof(*places->named));
	uint64_t hash = (uintptr_t)found->function.data * 0x9e3779b97f4a7c15;
	return places->named ? &places->named[hash >> (64 - NAMED_BITS)] : NULL;
}

/* Names a place by `places->locations`. */
static struct fg_error *name(struct fg_perf_places *places, struct fg_perf_place *place,
			     struct fg_emitter *emitter)
{
	const struct fg_perf_module *module = place->key.module;
	const struct fg_locations *locations = &places->locations;
	struct fg_error *err = NULL;
	if (module && fg_perf_simpleperf(places)->recorded)
		err = fg_simpleperf_locate(places->modules, module, place->key.offset,
					   &places->locations, &places->name);
	if (err)
		return err;
	place->has_site = true;
	place->has_symbol = locations->count && locations->items[0].function.len;
	place->is_guess = locations->count && locations->items[0].guessed;
	struct fg_perf_named *named = find_named(places);
	if (named) {
		struct fg_perf_named before = *named;
		*named = (struct fg_perf_named){ locations->items[0].function.data,
						 locations->items[0].symbol_address, place };
		if (before.function == named->function &&
		    before.symbol_address == named->symbol_address &&
		    before.place->key.module == module &&
		    before.place->key.in_kernel == place->key.in_kernel) {
			place->site = before.place->site;
			place->is_entry = before.place->is_entry;
			place->switches_stacks = before.place->switches_stacks;
			return NULL;
		}
	}
	return add_site(places, place, emitter);
}

struct fg_error *fg_perf_places_name(struct fg_perf_places *places, struct fg_perf_place *place,
				     struct fg_emitter *emitter)
{
	struct fg_error *err = locate(places, &place->key);
	return err ? err : name(places, place, emitter);
}

struct fg_error *fg_perf_places_name_as(struct fg_perf_places *places, struct fg_perf_place *place,
					const struct fg_made_code *code, struct fg_emitter *emitter)
{
	places->locations.count = 0;
	places->code = fg_routine_in_jit(code, place->key.offset, place->key.returns);
	if (code->location.function.data && !FG_PUSH(&places->locations, code->location))
		return fg_error_no_memory();
	return name(places, place, emitter);
}

void fg_perf_places_release(struct fg_perf_places *places)
{
	fg_intern_release(&places->keys);
	free(places->by_key.items);
	free(places->named);
	fg_arena_release(&places->arena);
	free(places->locations.items);
	free(places->symbols.items);
	fg_buf_release(&places->name);
	pthread_mutex_destroy(&places->lock);
}
