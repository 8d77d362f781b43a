#include "read/naming.h"

#include "format/shared/perf-names.h"
#include "stack/frame.h"

/* V8 names a regular expression's code after its source, in which anything may stand. */
static bool is_regexp(struct fg_str name)
{
	return fg_str_starts(name, "RegExp.>") || fg_str_starts(name, "RegExp.<") ||
	       (fg_str_starts(name, "RegExp:") && !fg_str_starts(name, "RegExp::"));
}

bool fg_next_jit_function(struct fg_str *rest, struct fg_str *function)
{
	if (!rest->len)
		return false;
	struct fg_str after = *rest;
	for (const char *arrow; (arrow = fg_str_search(after, "->")) && !is_regexp(*rest);) {
		*function = fg_span(rest->data, arrow);
		after = fg_span(arrow + 2, fg_str_end(*rest));
		/* C++'s operator-> and a return type's " -> " are part of a name. */
		if (function->len && after.len && !fg_str_ends(*function, "operator") &&
		    !fg_str_ends(*function, " ")) {
			*rest = after;
			return true;
		}
	}
	*function = *rest;
	rest->len = 0;
	return true;
}

/* "Lpackage/Class;...", and not V8's "LazyCompile:f /path" or Go's "Lib/pkg.f". */
static bool is_java_descriptor(struct fg_str name)
{
	bool dotted = fg_str_find(name, '.') && !fg_str_find(name, ';') && !fg_str_find(name, ':');
	if (dotted || !fg_str_drop_prefix(&name, "L"))
		return false;
	size_t len = 0;
	while (len < name.len && (fg_is_letter(name.data[len]) || fg_is_digit(name.data[len]) ||
				  name.data[len] == '_'))
		len++;
	return len && len < name.len && name.data[len] == '/';
}

/* gcc's " [clone .cold]" and the like. */
static bool drop_clone(struct fg_str *name)
{
	const char *bracket = fg_str_ends(*name, "]") ? fg_str_find_last(*name, '[') : NULL;
	if (!bracket || bracket == name->data ||
	    !fg_str_starts(fg_span(bracket - 1, fg_str_end(*name)), " [clone "))
		return false;
	name->len = bracket - 1 - name->data;
	return true;
}

static bool drop_qualifier(struct fg_str *name)
{
	static const char *const qualifiers[] = {
		" const", " volatile", " restrict", " noexcept", " &&", " &",
	};
	for (size_t i = 0; i < FG_COUNT(qualifiers); i++)
		if (fg_str_drop_suffix(name, qualifiers[i]))
			return true;
	return drop_clone(name);
}

static bool ends_in_keyword_operator(struct fg_str name)
{
	if (!fg_str_drop_suffix(&name, "operator"))
		return false;
	return !name.len || strchr(": .", name.data[name.len - 1]);
}

/* A native name without its final argument list and qualifiers, or Java's leading L. */
static struct fg_str bare_function(struct fg_str name)
{
	/* A JVM signature has its return type after the arguments, and agents cut long ones. */
	bool descriptor = is_java_descriptor(name);
	if (descriptor || (fg_str_starts(name, "L") &&
			   (fg_str_search(name, ";::") || fg_str_search(name, ";.")))) {
		const char *arguments = fg_str_find(name, '(');
		return fg_span(name.data + descriptor, arguments ? arguments : fg_str_end(name));
	}

	struct fg_str unqualified = name;
	while (drop_qualifier(&unqualified))
		;
	const char *open = fg_str_opening_parenthesis(unqualified);
	if (!open)
		return name;
	struct fg_str bare = fg_span(name.data, open);
	if (ends_in_keyword_operator(bare))
		return unqualified;
	/* Arguments follow a name directly, unlike "(garbage collector)" and "stubs (1)". */
	return !bare.len || fg_str_ends(bare, " ") || fg_str_ends(bare, ":") ? name : bare;
}

bool fg_has_signature(struct fg_str name)
{
	return fg_str_end(bare_function(name)) != fg_str_end(name);
}

/* A native name with its arguments. The clones of a function are still that function. */
static struct fg_str with_signature(struct fg_str name)
{
	while (drop_clone(&name))
		;
	return fg_str_from(name, is_java_descriptor(name));
}

static void name_unknown(struct fg_buf *text, struct fg_str module, const struct fg_symbol *symbol,
			 const struct fg_naming_opts *opts)
{
	fg_buf_putc(text, '[');
	fg_field_add(text, module.len ? module : fg_str("unknown"));
	if (opts->addresses) {
		fg_buf_puts(text, " <");
		fg_buf_number(text, symbol->address, 16, 1);
		fg_buf_putc(text, '>');
	}
	fg_buf_putc(text, ']');
}

static void add_position(struct fg_buf *text, const struct fg_symbol *symbol)
{
	fg_buf_puts(text, " (");
	fg_field_add(text, symbol->file);
	fg_buf_putc(text, ':');
	fg_buf_number(text, symbol->line, 10, 1);
	if (symbol->column) {
		fg_buf_putc(text, ':');
		fg_buf_number(text, symbol->column, 10, 1);
	}
	fg_buf_putc(text, ')');
}

static char choose_mark(const struct fg_symbol *symbol, char written,
			const struct fg_naming_opts *opts)
{
	static const char tier_marks[] = {
		[FG_TIER_OPTIMIZED] = 'j',
		[FG_TIER_INTERPRETED] = '0',
		[FG_TIER_BASELINE] = '1',
	};
	if (symbol->inlined && opts->mark_inlined)
		return 'i';
	if (written)
		return written;
	if (symbol->kernel && opts->mark_kernel)
		return 'k';
	return symbol->jit && opts->mark_jit ? tier_marks[symbol->tier] : '\0';
}

void fg_name_frame(struct fg_buf *text, const struct fg_symbol *symbol,
		   const struct fg_naming_opts *opts)
{
	struct fg_str module = fg_module_name(symbol->module), function = symbol->function;
	if (module.len && (opts->modules || symbol->shows_module)) {
		fg_field_add(text, module);
		fg_buf_putc(text, '`');
		module.len = 0;
	}
	/* Some JIT agents write marks of their own, and a frame has only one. */
	char mark = fg_frame_take_mark(&function);
	if (!function.len)
		name_unknown(text, module, symbol, opts);
	else if (!symbol->native)
		fg_field_add(text, function);
	else
		fg_field_add(text, (opts->signatures ? with_signature : bare_function)(function));
	if (opts->symbol_addresses && symbol->symbol_address) {
		fg_buf_puts(text, "@0x");
		fg_buf_number(text, symbol->symbol_address, 16, 1);
	}
	if (opts->lines && symbol->file.len)
		add_position(text, symbol);
	mark = choose_mark(symbol, mark, opts);
	if (mark)
		fg_buf_add(text, (struct fg_str){ (char[]){ '_', '[', mark, ']' }, 4 });
}
