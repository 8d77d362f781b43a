#include "format/perf-script/inliner.h"

#include "symbol/binaries.h"

enum {
	MODULES_NAMED = 3,
};

struct module {
	struct fg_binary *binary;
	struct fg_str path;
	uint64_t failures; /* frames whose function it does not have at that address */
};

/* What a line of a call chain becomes. */
struct expansion {
	uint64_t address;
	uint32_t site;
	uint32_t failed_in; /* a module, or FG_NONE */
	bool kernel, inlined;
	bool expanded; /* so the frames that perf itself found inlined there are repeats */
};

struct fg_perf_inliner {
	struct fg_emitter *emitter;
	struct fg_binaries *binaries;
	struct fg_intern paths;
	FG_ARRAY(struct module) modules; /* by id in `paths` */
	FG_ARRAY(struct expansion) expansions;
	uint64_t frame_count;

	struct fg_locations locations;
	FG_ARRAY(struct fg_symbol) symbols;
};

struct fg_error *fg_perf_inliner_new(struct fg_emitter *emitter, struct fg_perf_inliner **result)
{
	*result = calloc(1, sizeof(**result));
	if (!*result)
		return fg_error_no_memory();
	(*result)->emitter = emitter;
	return fg_binaries_new(&emitter->wants.symbols, &(*result)->binaries);
}

void fg_perf_inliner_free(struct fg_perf_inliner *inliner)
{
	if (!inliner)
		return;
	fg_binaries_free(inliner->binaries);
	fg_intern_release(&inliner->paths);
	free(inliner->modules.items);
	free(inliner->expansions.items);
	free(inliner->locations.items);
	free(inliner->symbols.items);
	free(inliner);
}

/* Fills `locations`, which stay empty for a frame that is in no file. */
static struct fg_error *look_up(struct fg_perf_inliner *inliner, const struct fg_symbol *symbol,
				bool returns, uint32_t *failed_in)
{
	inliner->locations.count = 0;
	if (symbol->kernel || symbol->from_jit_map || symbol->inlined || !symbol->function.len ||
	    !symbol->module.len || symbol->module.data[0] == '[' ||
	    fg_str_ends(symbol->function, "@plt"))
		return NULL;
	uint32_t id = fg_intern(&inliner->paths, symbol->module);
	if (id == FG_NONE || !FG_EXTEND(&inliner->modules, (size_t)id + 1))
		return fg_error_no_memory();
	struct module *module = &inliner->modules.items[id];
	module->path = inliner->paths.items[id];
	struct fg_binary_spec spec = { .kind = FG_BINARY_FILE, .path = module->path };
	struct fg_printed_frame frame = { symbol->function, symbol->address, symbol->symbol_address,
					  returns };
	struct fg_error *err = fg_binaries_get(inliner->binaries, &spec, &module->binary);
	if (!err)
		err = fg_binary_resolve_printed(module->binary, &frame, &inliner->locations);
	*failed_in = inliner->locations.count ? FG_NONE : id;
	return err;
}

static struct fg_error *expand(struct fg_perf_inliner *inliner, struct fg_str key, bool returns)
{
	struct fg_symbol printed;
	fg_perf_key_parse(key, &printed);
	struct expansion expansion = { .address = printed.address,
				       .failed_in = FG_NONE,
				       .kernel = printed.kernel,
				       .inlined = printed.inlined };
	struct fg_error *err = look_up(inliner, &printed, returns, &expansion.failed_in);
	if (err)
		return err;
	const struct fg_location *found = inliner->locations.items;
	size_t count = inliner->locations.count;
	expansion.expanded =
		count > 1 ||
		(count && (found[0].file.len || inliner->emitter->wants.symbols.signatures));
	if (!FG_RESERVE(&inliner->symbols, count + 1))
		return fg_error_no_memory();
	struct fg_symbol *symbols = inliner->symbols.items;
	symbols[0] = printed;
	for (size_t i = 0; expansion.expanded && i < count; i++) {
		symbols[i] = printed;
		symbols[i].file = found[i].file;
		symbols[i].stamp = (struct fg_build_stamp){ found[i].md5, found[i].built };
		symbols[i].line = found[i].line;
		if (found[i].inlined || inliner->emitter->wants.symbols.signatures)
			symbols[i].function = found[i].function;
		if (found[i].inlined) {
			symbols[i].symbol_address = 0;
			symbols[i].inlined = true;
		}
	}
	err = fg_emitter_site(inliner->emitter, symbols, FG_MAX(count, 1), &expansion.site);
	return err || FG_PUSH(&inliner->expansions, expansion) ? err : fg_error_no_memory();
}

struct fg_error *fg_perf_inliner_resolve(struct fg_perf_inliner *inliner,
					 struct fg_perf_parser *parser, uint32_t *frames,
					 size_t *count)
{
	struct expansion previous = { .kernel = true };
	size_t kept = 0, guests = 0; /* frames that perf says are inlined into the next */
	bool returns = false;
	for (size_t i = 0; i < *count; i++) {
		/* The leaf was interrupted, and so was the user code below a kernel frame. */
		if (!previous.inlined)
			returns = !previous.kernel;
		uint32_t *id_plus_one = &parser->facts.items[frames[i]].expansion_plus_one[returns];
		if (!*id_plus_one) {
			struct fg_error *err =
				expand(inliner, parser->keys.items[frames[i]], returns);
			if (err)
				return err;
			*id_plus_one = inliner->expansions.count;
		}
		struct expansion frame = inliner->expansions.items[*id_plus_one - 1];
		if (frame.address != previous.address)
			guests = 0;
		kept -= frame.expanded ? guests : 0;
		guests = frame.inlined ? guests + 1 : 0;
		frames[kept++] = frame.site;
		if (frame.failed_in != FG_NONE)
			inliner->modules.items[frame.failed_in].failures++;
		previous = frame;
	}
	inliner->frame_count += *count;
	*count = kept;
	return NULL;
}

struct fg_error *fg_perf_inliner_report(const struct fg_perf_inliner *inliner, const char *file)
{
	struct fg_error *err = fg_binaries_check(inliner->binaries);
	if (err)
		return err;
	const struct fg_log *log = inliner->emitter->log;
	struct fg_buf text = { 0 };
	size_t troubled = 0;
	for (size_t i = 0; i < inliner->modules.count; i++) {
		const struct module *module = &inliner->modules.items[i];
		bool found = fg_binary_state(module->binary) == FG_BINARY_FOUND;
		text.len = 0;
		if (module->failures)
			fg_buf_printf(&text, "--inline left %.1f%% of frames as they were: ",
				      FG_MAX(0.1, 100 * (double)module->failures /
							  (double)inliner->frame_count));
		if (module->failures && found)
			fg_buf_printf(&text,
				      "%.*s has other functions there: give the recorded file with "
				      "--symfs",
				      FG_SHOW(module->path));
		else if (module->failures || found)
			fg_binary_explain(module->binary, &text);
		if (text.len && troubled++ < MODULES_NAMED)
			fg_warn(log, "%s: %s", file, fg_buf_cstr(&text));
	}
	if (troubled > MODULES_NAMED)
		fg_warn(log, "%s: --inline could not use %zu more file%s", file,
			troubled - MODULES_NAMED, fg_plural(troubled - MODULES_NAMED));
	err = fg_buf_error(&text);
	fg_buf_release(&text);
	return err;
}
