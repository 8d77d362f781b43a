#include "read/code/reader.h"

#include "read/code/disassemble.h"

static void free_reader(struct fg_code_reader *reader)
{
	for (size_t i = 0; i < reader->stores.count; i++)
		fg_binaries_free(reader->stores.items[i]);
	for (size_t i = 0; i < FG_COUNT(reader->decoders); i++)
		fg_decoder_free(reader->decoders[i]);
	free(reader->stores.items);
	free(reader->routines.items);
	fg_intern_release(&reader->modules);
	fg_intern_release(&reader->routine_keys);
	fg_intern_release(&reader->frame_lists);
	fg_arena_release(&reader->texts);
	free(reader);
}

struct fg_error *fg_code_start(const struct fg_input *input, struct fg_intern *names,
			       const struct fg_naming_opts *naming)
{
	struct fg_code *code = input->wants.code;
	if (!code->reader && !(code->reader = fg_calloc(1, sizeof(*code->reader))))
		return fg_error_no_memory();
	code->reader->names = names;
	code->reader->naming = *naming;
	code->reader->stamps = input->facts ? &input->facts->stamps : NULL;
	code->disassemble = fg_disassemble;
	code->free = free_reader;
	return NULL;
}

/* Several recordings of one build have their routines in common. FG_NONE when memory runs out. */
static uint32_t add_routine(struct fg_code_reader *reader, const struct fg_symbol *symbol)
{
	const struct fg_routine *routine = &symbol->code->routine;
	uint32_t module =
		fg_intern(&reader->modules, symbol->module.len ? symbol->module : fg_str(""));
	uint32_t build = routine->build_id.len ? fg_intern(&reader->modules, routine->build_id) : 0;
	if (module == FG_NONE || build == FG_NONE)
		return FG_NONE;
	uint64_t key[] = {
		module,
		routine->build_id.len ? build : (uintptr_t)routine->binary,
		routine->size ? routine->start : symbol->symbol_address,
		(uintptr_t)routine->bytes.data,
	};
	uint32_t id = fg_intern(&reader->routine_keys, FG_KEY(key));
	struct fg_known_routine known = { *routine, reader->modules.items[module] };
	return id != reader->routines.count || FG_PUSH(&reader->routines, known) ? id : FG_NONE;
}

struct fg_error *fg_code_add_site(struct fg_code *code, const struct fg_symbol *symbol,
				  uint32_t *frames, uint32_t count)
{
	struct fg_code_reader *reader = code->reader;
	const struct fg_routine *routine = &symbol->code->routine;
	struct fg_code_place place = {
		.routine = add_routine(reader, symbol),
		.cold = routine->size && symbol->code->address - routine->start >= routine->size,
		.address = symbol->code->address,
	};
	uint32_t twin = fg_intern_twin(reader->names, frames[count - 1]);
	if (place.routine == FG_NONE || twin == FG_NONE ||
	    !fg_code_keep_frames(reader, frames, count, &place.frames) ||
	    !FG_EXTEND(&code->places, (size_t)twin + 1))
		return fg_error_no_memory();
	code->routine_count = reader->routines.count;
	code->places.items[twin] = place;
	frames[count - 1] = twin;
	return NULL;
}

struct fg_error *fg_code_keep(struct fg_code *code, struct fg_binaries *binaries)
{
	if (FG_PUSH(&code->reader->stores, binaries))
		return NULL;
	fg_binaries_free(binaries);
	return fg_error_no_memory();
}
