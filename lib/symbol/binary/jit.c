/* The binary that is a process's JIT: its jitdump, then its map, then what it was forked with. */
#include "symbol/binary/internal.h"

static bool is_dump(const struct fg_jit *jit)
{
	return jit->codes.count && !jit->tree.nodes.count;
}

static size_t count_codes(const struct fg_binary *binary)
{
	return binary->jit_map.jit.codes.count + binary->jit_dump.jit.codes.count;
}

struct fg_error *fg_binary_load_jit(struct fg_binary *binary)
{
	struct fg_trouble *trouble = &binary->trouble;
	binary->jit_dump.jit.keeps_code = binary->opts->code;
	struct fg_error *err =
		fg_jit_load_map(&binary->jit_map, binary->opts, &binary->spec, trouble);
	if (!err && !is_dump(&binary->jit_map.jit)) /* else --perf-map gave the jitdump */
		err = fg_jit_load_dump(&binary->jit_dump, binary->opts, &binary->spec, trouble);
	if (count_codes(binary))
		fg_trouble_clear(trouble);
	return err;
}

struct fg_error *fg_binary_follow(struct fg_binary *binary, uint64_t since, uint64_t *version)
{
	struct fg_error *err = NULL;
	for (*version = 0; binary && !err && !(err = fg_binary_load(binary));
	     binary = binary->spec.parent) {
		pthread_mutex_lock(&binary->resolve_lock);
		err = fg_jit_follow(&binary->jit_map, since, &binary->trouble);
		if (!err)
			err = fg_jit_follow(&binary->jit_dump, since, &binary->trouble);
		if (count_codes(binary))
			fg_trouble_clear(&binary->trouble);
		*version += count_codes(binary);
		pthread_mutex_unlock(&binary->resolve_lock);
	}
	return err;
}

/* Narrows the times of `found`, and sets the rest if the file has code there. What was made after
 * `forked_at` is not the asking process's. */
static bool find_in(struct fg_binary *binary, const struct fg_jit *jit, uint64_t address,
		    uint64_t time, uint64_t forked_at, struct fg_made_code *found)
{
	struct fg_jit_match match = fg_jit_find(jit, address, FG_MIN(time, forked_at));
	found->from = FG_MAX(found->from, match.from);
	if (match.to < forked_at)
		found->to = FG_MIN(found->to, match.to);
	if (!match.code)
		return false;
	found->owner = binary;
	found->location = (struct fg_location){ .function = match.code->name,
						.symbol_address = match.code->start,
						.guessed = match.guessed && !is_dump(jit) };
	found->size = match.code->size;
	found->eh_frame = match.code->eh_frame;
	found->bytes = match.code->bytes;
	if (match.guessed && is_dump(jit))
		binary->untimed = true;
	return true;
}

struct fg_error *fg_binary_find_code(struct fg_binary *binary, uint64_t address, uint64_t time,
				     struct fg_made_code *found)
{
	*found = (struct fg_made_code){ .to = UINT64_MAX };
	uint64_t forked_at = UINT64_MAX;
	for (; binary && !found->owner; binary = binary->spec.parent) {
		struct fg_error *err = fg_binary_load(binary);
		if (err)
			return err;
		pthread_mutex_lock(&binary->resolve_lock);
		const struct fg_jit *jit = &binary->jit_dump.jit;
		if (!find_in(binary, jit, address, time, forked_at, found))
			find_in(binary, jit = &binary->jit_map.jit, address, time, forked_at,
				found);
		/* perf too demangles the names of a jitdump, and leaves those of a map. */
		if (found->owner && is_dump(jit))
			err = fg_binary_show_name(binary, &found->location.function, false);
		pthread_mutex_unlock(&binary->resolve_lock);
		if (err)
			return err;
		if (time != FG_JIT_NO_TIME)
			forked_at = FG_MIN(forked_at, binary->spec.forked_at);
	}
	return NULL;
}

bool fg_binary_may_have_jitdump(const struct fg_binary *binary)
{
	while (!binary->spec.path.len && binary->spec.parent)
		binary = binary->spec.parent;
	return binary->spec.path.len || binary->opts->perf_maps.count;
}

struct fg_error *fg_binary_code_rule(const struct fg_made_code *code, const struct fg_abi *abi,
				     uint64_t address, const struct fg_rule **rule)
{
	struct fg_binary *binary = code->owner;
	if (!code->eh_frame.len)
		return NULL;
	/* As in the files of perf inject, the table follows the code at a multiple of 8. */
	uint64_t table = code->location.symbol_address + ((code->size + 7) & ~(uint64_t)7);
	pthread_mutex_lock(&binary->rules_lock);
	if (!binary->rules)
		binary->rules = fg_rules_new(&binary->object, abi);
	*rule = binary->rules
			? fg_rules_get_loose(binary->rules, abi, code->eh_frame, table - address)
			: NULL;
	pthread_mutex_unlock(&binary->rules_lock);
	return *rule ? NULL : fg_error_no_memory();
}
