#include "read/java.h"

#include "format/shared/perf-names.h"

/* Some are recorded with their signature: "void a.b.c(int, long)". */
static struct fg_str method_of(struct fg_str function)
{
	const char *open = fg_str_find(function, '(');
	return open ? fg_str_last_word(fg_span(function.data, open)) : function;
}

static bool holds_bytecode(struct fg_str module)
{
	return fg_str_ends(module, ".dex") || fg_str_ends(module, ".vdex") ||
	       fg_str_ends(module, ".jar") || fg_str_ends(module, ".apk") ||
	       fg_str_search(module, ".dex extracted in memory from ");
}

static enum fg_java_kind kind_of(const struct fg_symbol *symbol)
{
	if (symbol->java || !symbol->module.len)
		return symbol->java;
	struct fg_str module = fg_java_module(symbol->module), name = fg_str_base_name(module);
	if (fg_str_is(module, FG_JIT_APP_CACHE) || fg_str_is(module, FG_JIT_ZYGOTE_CACHE) ||
	    fg_str_is(module, FG_JIT_CACHE))
		return FG_JAVA_JIT;
	if (fg_str_ends(symbol->function, "jni_trampoline"))
		return FG_JAVA_TRAMPOLINE;
	if (fg_str_is(name, "libart.so") || fg_str_is(name, "libartd.so"))
		return FG_JAVA_RUNTIME;
	/* The dalvik-cache has compiled code under names like "app@base.apk@classes.dex". */
	if (fg_str_ends(name, ".oat") || fg_str_ends(name, ".odex") ||
	    (fg_str_ends(name, ".dex") && fg_str_find(name, '@')))
		return FG_JAVA_COMPILED;
	/* An APK holds native code too. */
	return holds_bytecode(module) && fg_str_find(symbol->function, '.') &&
			       !fg_str_ends(symbol->function, "]")
		       ? FG_JAVA_INTERPRETED
		       : FG_NOT_JAVA;
}

static bool is_method(enum fg_java_kind kind)
{
	return kind == FG_JAVA_COMPILED || kind == FG_JAVA_INTERPRETED || kind == FG_JAVA_JIT;
}

static bool needs_runtime(enum fg_java_kind kind)
{
	return kind == FG_JAVA_INTERPRETED || kind == FG_JAVA_JIT;
}

static bool is_runtime(enum fg_java_kind kind)
{
	return kind == FG_JAVA_RUNTIME || kind == FG_JAVA_TRAMPOLINE;
}

/* The id of a function's method, which is looked up in the mapping if it is new. */
static struct fg_error *find_method(struct fg_java *java, struct fg_str function,
				    const struct fg_proguard *mapping, uint32_t *id)
{
	struct fg_str method = method_of(function), original = { 0 };
	*id = fg_intern(&java->methods, method);
	if (*id != java->originals.count)
		return *id == FG_NONE ? fg_error_no_memory() : NULL;
	java->text.len = 0;
	size_t candidates = mapping ? fg_proguard_restore(mapping, method, &java->text) : 0;
	if (candidates && !fg_str_equal(fg_buf_str(&java->text), method)) {
		original.data = fg_arena_copy(&java->arena, fg_buf_str(&java->text));
		original.len = java->text.len;
		java->text.failed |= !original.data;
		java->restored++;
		java->ambiguous += candidates > 1;
	}
	return FG_PUSH(&java->originals, original) ? fg_buf_error(&java->text)
						   : fg_error_no_memory();
}

struct fg_error *fg_java_classify(struct fg_java *java, const struct fg_symbol *symbol,
				  const struct fg_naming_opts *opts, struct fg_site *site)
{
	site->java = kind_of(symbol);
	site->method = FG_NONE;
	java->on_art |= needs_runtime(site->java);
	return needs_runtime(site->java) && symbol->function.len
		       ? find_method(java, symbol->function, opts->proguard, &site->method)
		       : NULL;
}

struct fg_error *fg_java_rename(struct fg_java *java, struct fg_symbol *symbol,
				const struct fg_naming_opts *opts)
{
	enum fg_java_kind kind = kind_of(symbol);
	symbol->jit |= kind == FG_JAVA_JIT;
	if (!opts->proguard || !is_method(kind) || !symbol->function.len)
		return NULL;
	uint32_t id;
	struct fg_error *err = find_method(java, symbol->function, opts->proguard, &id);
	if (err || !java->originals.items[id].len)
		return err;
	const char *arguments = opts->signatures ? fg_str_find(symbol->function, '(') : NULL;
	java->text.len = 0;
	fg_buf_add(&java->text, java->originals.items[id]);
	if (arguments)
		fg_buf_add(&java->text, fg_span(arguments, fg_str_end(symbol->function)));
	symbol->function = fg_buf_str(&java->text);
	return fg_buf_error(&java->text);
}

/* A sample's sites, counted from the root. */
struct stack {
	const struct fg_intern *sites;
	const struct fg_sample *sample;
};

static uint32_t site_at(struct stack stack, size_t i)
{
	const struct fg_sample *sample = stack.sample;
	return sample->sites[sample->leaf_first ? sample->site_count - 1 - i : i];
}

static enum fg_java_kind kind_at(struct stack stack, size_t i)
{
	return i < stack.sample->site_count ? fg_site_at(stack.sites, site_at(stack, i))->java
					    : FG_NOT_JAVA;
}

/* Whether the run of the runtime's frames that begins at `start` calls Java or is called by it. */
static bool touches_java(struct stack stack, size_t start)
{
	if (start && needs_runtime(kind_at(stack, start - 1)))
		return true;
	while (is_runtime(kind_at(stack, start)))
		start++;
	return needs_runtime(kind_at(stack, start));
}

/* The interpreter hands a method that has turned hot to its compiled self. */
static bool continues(const struct fg_site *callee, const struct fg_site *caller)
{
	return callee->java == FG_JAVA_JIT && caller && caller->java == FG_JAVA_INTERPRETED &&
	       callee->method == caller->method && callee->method != FG_NONE;
}

struct fg_error *fg_java_tidy(struct fg_java *java, const struct fg_intern *sites,
			      const struct fg_naming_opts *opts, struct fg_sample *sample)
{
	struct fg_ids *shown = &java->shown;
	if (!FG_RESERVE(shown, sample->site_count))
		return fg_error_no_memory();
	struct stack stack = { sites, sample };
	const struct fg_site *caller = NULL; /* the last that was not hidden */
	enum fg_java_kind above = FG_NOT_JAVA;
	bool hiding = false;
	shown->count = 0;
	for (size_t i = 0; i < sample->site_count; i++) {
		const struct fg_site *site = fg_site_at(sites, site_at(stack, i));
		if (!is_runtime(site->java) || opts->art_frames)
			hiding = false;
		else if (!is_runtime(above))
			hiding = touches_java(stack, i);
		/* What a trampoline calls is a native method, even if the runtime provides it. */
		if (!hiding || above == FG_JAVA_TRAMPOLINE) {
			if (!continues(site, caller))
				shown->items[shown->count++] = site_at(stack, i);
			caller = site;
		}
		above = site->java;
	}
	sample->sites = shown->items;
	sample->site_count = shown->count;
	sample->leaf_first = false;
	return NULL;
}

void fg_java_report(const struct fg_java *java, const struct fg_log *log)
{
	size_t count = java->methods.count;
	struct fg_buf more = { 0 };
	if (!count)
		fg_buf_puts(&more, ": only those of simpleperf and jstack are known to be Java");
	else if (!java->restored)
		fg_buf_puts(&more, ": is the mapping of the build that was recorded?");
	else if (java->ambiguous)
		fg_buf_printf(&more, "; %zu could be several methods, written as foo|bar",
			      java->ambiguous);
	fg_warn(log, "--proguard restored %zu of %zu distinct Java frame%s%s", java->restored,
		count, fg_plural(count), fg_buf_cstr(&more));
	fg_buf_release(&more);
}

void fg_java_release(struct fg_java *java)
{
	fg_intern_release(&java->methods);
	free(java->originals.items);
	fg_arena_release(&java->arena);
	fg_buf_release(&java->text);
	free(java->shown.items);
}
