#include "transform/filter/strip.h"

#include "stack/frame.h"

static const char hex_rule[] = "s/(?<![0-9A-Za-z])0x[0-9A-Fa-f]+/0x.../g";

#define CLONE "\\.(?:llvm|isra|constprop|part|lto_priv|__uniq)\\.\\d+"

/* What follows \K goes. */
static const char generated_rule[] =
	"s,^" FG_V8_PREFIX "\\K" FG_V8_TIER
	"|\\$\\$Lambda\\K(?:\\$\\d+)?(?:[/.+](?:0x[0-9a-f]+|\\d+))*" /* HotSpot */
	"|\\blambda\\$\\w+\\K\\$\\d+"				     /* javac */
	"|(?:\\)|\\{closure)\\K#\\d+(?=\\})"			     /* GCC, Rust */
	"|(?<!\\w)\\$_\\K\\d+\\b|'lambda\\K\\d+(?=')"		     /* Clang */
	"|<lambda\\K_[0-9a-f]+(?=>)"				     /* MSVC */
	"| \\[clone (?:" CLONE ")+\\]|" CLONE "|::h[0-9a-f]{16}\\b,,g";

static bool is_name_byte(char c)
{
	return fg_is_letter(c) || fg_is_digit(c) || c == '_' || c == '$' || (c & 0x80);
}

/* The length of a C++ operator's name with an angle bracket in it, if one starts at `place`. */
static size_t operator_length(struct fg_str name, size_t place)
{
	static const char *const symbols[] = { "<=>", "<<=", ">>=", "->*", "<<", ">>",
					       "<=",  ">=",  "->",  "<",   ">" };
	struct fg_str rest = fg_str_from(name, place);
	if ((place && is_name_byte(name.data[place - 1])) || !fg_str_drop_prefix(&rest, "operator"))
		return 0;
	for (size_t i = 0; i < FG_COUNT(symbols); i++)
		if (fg_str_drop_prefix(&rest, symbols[i]))
			return name.len - place - rest.len;
	return 0;
}

/* The length of the list in angle brackets that starts `text`, or 0 if it is not closed. */
static size_t list_length(struct fg_str text)
{
	size_t angles = 0, parentheses = 0;
	for (size_t i = 0; i < text.len; i++) {
		char c = text.data[i];
		size_t skipped = operator_length(text, i);
		if (skipped)
			i += skipped - 1;
		else if (c == '(')
			parentheses++;
		else if (parentheses)
			parentheses -= c == ')';
		else if (c == '<')
			angles++;
		else if (c == '>' && text.data[i - 1] != '-' && !--angles)
			return i + 1;
	}
	return 0;
}

/* Arguments follow a name, as in f<T>, operator()<T> and Rust's f::<T>. Other brackets are a name:
 * Python's <module>, Java's A::<init>, Rust's <A as B>::f. Gives how much goes from `before`, or
 * -1 if `rest` does not start with arguments. */
static int arguments_lead(struct fg_str before, struct fg_str rest)
{
	static const char *const names[] = { "<init>",	 "<clinit>", "<lambda",
					     "<unnamed", "<impl ",   "<anonymous" };
	if (!before.len || rest.data[0] != '<')
		return -1;
	if (fg_str_ends(before, "::")) {
		for (size_t i = 0; i < FG_COUNT(names); i++)
			if (fg_str_starts(rest, names[i]))
				return -1;
		return 2;
	}
	if (fg_str_ends(before, "< "))
		return 1;
	char last = before.data[before.len - 1];
	return is_name_byte(last) || strchr(")]=>", last) ? 0 : -1;
}

static void add_without_templates(struct fg_buf *out, struct fg_str name)
{
	size_t copied = 0;
	for (size_t i = 0; i < name.len;) {
		struct fg_str rest = fg_str_from(name, i);
		int lead = arguments_lead((struct fg_str){ name.data, i }, rest);
		size_t len = lead < 0 ? operator_length(name, i) : list_length(rest);
		if (lead >= 0 && !len)
			break;
		if (lead >= 0) {
			fg_buf_add(out, fg_span(name.data + copied, rest.data - lead));
			copied = i + len;
		}
		i += len ? len : 1;
	}
	fg_buf_add(out, fg_str_from(name, copied));
}

static struct fg_error *apply_rule(struct fg_strip *strip, struct fg_rename *rename,
				   const char *rule, struct fg_buf *name)
{
	struct fg_error *err = fg_buf_error(name);
	if (!err && !rename->pattern)
		err = fg_rename_parse(rename, fg_str(rule));
	return err ? err : fg_rename_apply(rename, name, &strip->scratch);
}

static struct fg_error *strip_function(struct fg_strip *strip, struct fg_str *function)
{
	struct fg_buf *result = &strip->function;
	result->len = 0;
	if (strip->parts & FG_STRIP_TEMPLATES)
		add_without_templates(result, *function);
	else
		fg_buf_add(result, *function);
	struct fg_error *err =
		strip->parts & FG_STRIP_GENERATED
			? apply_rule(strip, &strip->generated, generated_rule, result)
			: fg_buf_error(result);
	if (result->len)
		*function = fg_buf_str(result);
	return err;
}

struct fg_error *fg_strip_apply(struct fg_strip *strip, struct fg_buf *name)
{
	struct fg_frame frame = fg_frame_parse(fg_buf_str(name));
	struct fg_error *err = strip_function(strip, &frame.function);
	if (err)
		return err;
	struct fg_buf result = strip->scratch;
	result.len = 0;
	if (frame.module.len && !(strip->parts & FG_STRIP_MODULES)) {
		fg_buf_add(&result, frame.module);
		fg_buf_putc(&result, '`');
	}
	fg_buf_add(&result, frame.function);
	if (!(strip->parts & FG_STRIP_LINES))
		fg_buf_add(&result, frame.position);
	if (frame.mark && !(strip->parts & FG_STRIP_MARKS))
		fg_buf_printf(&result, "_[%c]", frame.mark);
	strip->scratch = *name;
	*name = result;
	if (strip->parts & FG_STRIP_GENERATED)
		err = apply_rule(strip, &strip->jit_module, FG_JIT_MODULE_RULE, name);
	if (!err && strip->parts & FG_STRIP_HEX)
		err = apply_rule(strip, &strip->hex, hex_rule, name);
	return err ? err : fg_buf_error(name);
}

void fg_strip_release(struct fg_strip *strip)
{
	fg_rename_release(&strip->hex);
	fg_rename_release(&strip->generated);
	fg_rename_release(&strip->jit_module);
	fg_buf_release(&strip->function);
	fg_buf_release(&strip->scratch);
}
