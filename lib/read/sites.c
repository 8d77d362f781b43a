#include "read/sites.h"

#include "format/shared/perf-names.h"
#include "format/shared/rust-names.h"
#include "read/code/reader.h"
#include "read/naming.h"
#include "stack/frame.h"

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
		return push_frame(sites, symbol, &sites->opts->naming);
	struct fg_symbol piece = *symbol;
	struct fg_naming_opts opts = sites->opts->naming;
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
		count ? fg_java_classify(&sites->java, symbols, &sites->opts->naming, &header)
		      : NULL;
	for (size_t i = 0; ok && !err && i < count; i++) {
		struct fg_symbol symbol = symbols[i];
		err = fg_java_rename(&sites->java, &symbol, &sites->opts->naming);
		if (symbol.native && !sites->opts->symbols.no_demangle)
			symbol.function = fg_rust_readable(symbol.function, &sites->demangled);
		ok = !sites->demangled.failed && push_symbol(sites, &symbol);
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
	if (header.count && symbols->code &&
	    (err = fg_code_add_site(sites->opts->input->wants.code, symbols,
				    words->items + HEADER_WORDS, header.count)))
		return err;
	memcpy(words->items, &header, sizeof(header));
	*site = fg_intern(&sites->runs,
			  fg_span((char *)words->items, (char *)(words->items + words->count)));
	uint32_t lone = header.count == 1 ? words->items[HEADER_WORDS] : FG_NONE;
	ok = *site < sites->lone_frames.count ||
	     (*site == sites->lone_frames.count && FG_PUSH(&sites->lone_frames, lone));
	return ok ? NULL : fg_error_no_memory();
}

static void add_id(struct fg_buf *text, char separator, bool known, int64_t id)
{
	fg_buf_putc(text, separator);
	if (known)
		fg_buf_signed(text, id);
	else
		fg_buf_putc(text, '?');
}

static bool push_name(struct fg_sites *sites, struct fg_str name)
{
	uint32_t id = fg_intern(sites->names, name);
	return id != FG_NONE && FG_PUSH(&sites->frames, id);
}

/* The command's name, with --pid and --tid as stackcollapse-perf.pl writes them. */
static bool push_root(struct fg_sites *sites, const struct fg_sample *sample, bool comm_is_label)
{
	const struct fg_collapse_opts *opts = sites->opts;
	bool with_ids = opts->pid_in_root || opts->tid_in_root;
	if (!with_ids && (!sample->comm_is_root || !sample->comm.len || comm_is_label))
		return true;
	struct fg_buf *text = &sites->text;
	text->len = 0;
	fg_field_add(text, sample->comm.len ? sample->comm : fg_str("?"));
	for (size_t i = 0; i < text->len; i++)
		if (fg_is_blank(text->data[i]))
			text->data[i] = '_';
	if (with_ids)
		add_id(text, '-', sample->has & FG_HAS_PID, sample->pid);
	if (opts->tid_in_root)
		add_id(text, '/', sample->has & FG_HAS_TID, sample->tid);
	return !text->failed && push_name(sites, fg_buf_str(text));
}

struct fg_error *fg_sites_name_stack(struct fg_sites *sites, const struct fg_sample *sample,
				     bool comm_is_label)
{
	struct fg_ids *frames = &sites->frames;
	frames->count = 0;
	bool marked = sample->truncation && sites->opts->mark_truncated;
	if (!push_root(sites, sample, comm_is_label) ||
	    (marked && !push_name(sites, fg_str("[truncated]"))))
		return fg_error_no_memory();
	if (!FG_RESERVE(frames, frames->count + sample->site_count))
		return fg_error_no_memory();
	const uint32_t *lone_frames = sites->lone_frames.items;
	size_t depth = frames->count;
	for (size_t i = 0, last = sample->site_count - 1;
	     i < sample->site_count && depth <= FG_MAX_DEPTH; i++) {
		uint32_t number = sample->sites[sample->leaf_first ? last - i : i];
		if (lone_frames[number] != FG_NONE) {
			frames->items[depth++] = lone_frames[number];
			continue;
		}
		const struct fg_site *site = fg_site_at(&sites->runs, number);
		if (!FG_RESERVE(frames, depth + site->count + last - i))
			return fg_error_no_memory();
		for (uint32_t j = 0; j < site->count; j++)
			frames->items[depth++] = site->frames[j];
	}
	frames->count = depth;
	if (depth > FG_MAX_DEPTH)
		return fg_stack_too_deep();
	return frames->count || push_name(sites, fg_str(FG_UNKNOWN)) ? NULL : fg_error_no_memory();
}

void fg_sites_release(struct fg_sites *sites)
{
	fg_intern_release(&sites->runs);
	fg_intern_release(&sites->modules);
	free(sites->lone_frames.items);
	free(sites->scratch.items);
	free(sites->frames.items);
	fg_buf_release(&sites->text);
	fg_buf_release(&sites->demangled);
	fg_java_release(&sites->java);
}
