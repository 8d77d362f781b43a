#include "format/perf-data/jit-places.h"

enum {
	ANSWER_BITS = 14,
};

struct fg_perf_jit_answer {
	const struct fg_perf_place *open;
	const struct fg_perf_module *jit;
	uint64_t version, from, to;
	struct fg_perf_place *named;
};

static struct fg_perf_module *jit_of(const struct fg_perf_item *item,
				     const struct fg_perf_place *place)
{
	return item->context.jit ? item->context.jit : place->key.module;
}

struct fg_error *fg_perf_jit_follow(const struct fg_perf_jit_places *jits,
				    const struct fg_perf_item *item,
				    const struct fg_perf_place *place)
{
	struct fg_perf_module *jit = jit_of(item, place);
	if (jit->followed_since == jits->since)
		return NULL;
	jit->followed_since = jits->since;
	return fg_binary_follow(jit->binary, jits->since, &jit->version);
}

/* Code that came with a fork keeps the module of the process that mapped it. */
static struct fg_perf_place_key key_for(const struct fg_perf_place *open,
					struct fg_perf_module *jit, const struct fg_made_code *code)
{
	struct fg_perf_place_key key = open->key;
	if (code->owner == jit->binary || key.module->pid == jit->pid)
		key.module = jit;
	key.made = true;
	key.guessed = code->location.guessed;
	key.name = code->location.function.data;
	return key;
}

/* A finished map gives its own process one answer for good, which needs no second place. */
static struct fg_error *settle(struct fg_perf_places *places, struct fg_emitter *emitter,
			       struct fg_perf_place *open)
{
	struct fg_made_code code;
	struct fg_error *err =
		fg_binary_find_code(open->key.module->binary, open->key.offset, UINT64_MAX, &code);
	if (!err)
		err = fg_perf_places_name_as(places, open, &code, emitter);
	open->has_site = false;
	open->settled_for = open->key.module;
	return err;
}

struct fg_error *fg_perf_jit_name(struct fg_perf_jit_places *jits, struct fg_perf_places *places,
				  struct fg_emitter *emitter, const struct fg_perf_item *item,
				  struct fg_perf_place **place)
{
	const struct fg_symbol_opts *opts = places->modules->opts;
	if (item->context.jit == (*place)->key.module && !opts->ongoing && !opts->perf_maps.count)
		return settle(places, emitter, *place);
	if (!jits->answers && !(jits->answers = calloc(1 << ANSWER_BITS, sizeof(*jits->answers))))
		return fg_error_no_memory();
	const struct fg_perf_place *open = *place;
	struct fg_error *err = fg_perf_jit_follow(jits, item, open);
	if (err)
		return err;
	struct fg_perf_module *jit = jit_of(item, open);
	uint64_t time = fg_perf_monotonic_time(&item->fields);
	uint64_t hash = ((uintptr_t)open + ((uintptr_t)jit << 20)) * 0x9e3779b97f4a7c15;
	struct fg_perf_jit_answer *answer = &jits->answers[hash >> (64 - ANSWER_BITS)];
	if (answer->open != open || answer->jit != jit || answer->version != jit->version ||
	    time < answer->from || time > answer->to) {
		struct fg_made_code code;
		err = fg_binary_find_code(jit->binary, open->key.offset, time, &code);
		if (err)
			return err;
		struct fg_perf_place_key key = key_for(open, jit, &code);
		struct fg_perf_place *named = fg_perf_places_get(places, &key);
		if (!named)
			return fg_error_no_memory();
		if (!named->has_site &&
		    (err = fg_perf_places_name_as(places, named, &code, emitter)))
			return err;
		*answer = (struct fg_perf_jit_answer){ open,	  jit,	   jit->version,
						       code.from, code.to, named };
	}
	*place = answer->named;
	return NULL;
}
