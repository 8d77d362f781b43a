#include "read/sites.h"

#include "read/naming.h"

enum {
	HEADER_WORDS = sizeof(struct fg_site) / sizeof(uint32_t),
};

static bool push_frame(struct fg_sites *sites, const struct fg_symbol *symbol,
		       const struct fg_naming_opts *opts)
{
	sites->text.len = 0;
	fg_name_frame(&sites->text, symbol, opts);
	uint32_t id =
		sites->text.failed ? FG_NONE : fg_intern(sites->names, fg_buf_str(&sites->text));
	return id != FG_NONE && FG_PUSH(&sites->scratch, id);
}

static bool push_symbol(struct fg_sites *sites, const struct fg_symbol *symbol)
{
	if (!symbol->from_jit_map || !symbol->function.len)
		return push_frame(sites, symbol, sites->opts);
	struct fg_symbol piece = *symbol;
	struct fg_naming_opts opts = *sites->opts;
	for (struct fg_str rest = symbol->function; fg_next_jit_function(&rest, &piece.function);) {
		if (!push_frame(sites, &piece, &opts))
			return false;
		/* stackcollapse-perf.pl marks these whatever its flags. */
		piece.inlined = opts.mark_inlined = true;
		piece.symbol_address = 0;
	}
	return true;
}

struct fg_error *fg_sites_add(struct fg_sites *sites, const struct fg_symbol *symbols, size_t count,
			      uint32_t *site)
{
	struct fg_ids *words = &sites->scratch;
	words->count = 0;
	bool ok = FG_EXTEND(words, HEADER_WORDS);
	struct fg_site header = { .unresolved = FG_NONE, .method = FG_NONE };
	struct fg_error *err =
		count ? fg_java_classify(&sites->java, symbols, sites->opts, &header) : NULL;
	for (size_t i = 0; ok && !err && i < count; i++) {
		struct fg_symbol symbol = symbols[i];
		err = fg_java_rename(&sites->java, &symbol, sites->opts);
		ok = push_symbol(sites, &symbol);
	}
	if (err)
		return err;

	if (ok && count &&
	    (!symbols[count - 1].function.len || symbols[count - 1].named_by_address)) {
		header.unresolved =
			fg_intern(&sites->modules, fg_module_name(symbols[count - 1].module));
		ok = header.unresolved != FG_NONE;
	}
	if (!ok)
		return fg_error_no_memory();
	header.count = words->count - HEADER_WORDS;
	memcpy(words->items, &header, sizeof(header));
	*site = fg_intern(&sites->runs,
			  fg_span((char *)words->items, (char *)(words->items + words->count)));
	return *site == FG_NONE ? fg_error_no_memory() : NULL;
}

void fg_sites_release(struct fg_sites *sites)
{
	fg_intern_release(&sites->runs);
	fg_intern_release(&sites->modules);
	free(sites->scratch.items);
	fg_buf_release(&sites->text);
	fg_java_release(&sites->java);
}
