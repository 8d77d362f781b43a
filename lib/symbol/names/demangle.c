#include "symbol/names/demangle.h"

#include <errno.h>

#define HAVE_DECL_BASENAME 1 /* or libiberty.h declares one of its own */
#include <libiberty/demangle.h>

/* libiberty's demanglers work on the stack, and refuse far shorter C++ names themselves. */
enum {
	LONGEST_MANGLED = 16 << 10,
};

static void append(const char *text, size_t len, void *out)
{
	fg_buf_add(out, (struct fg_str){ text, len });
}

static bool demangle_native(struct fg_buf *out, struct fg_str name, bool signature)
{
	if (name.len >= LONGEST_MANGLED ||
	    !(fg_str_starts(name, "_Z") || fg_str_starts(name, "_R") ||
	      fg_str_starts(name, "_GLOBAL_")))
		return false;
	char mangled[LONGEST_MANGLED];
	memcpy(mangled, name.data, name.len);
	mangled[name.len] = '\0';

	/* Rust goes first, as its older mangling is valid C++ too. */
	size_t start = out->len;
	errno = 0;
	if (rust_demangle_callback(mangled, DMGL_NO_OPTS, append, out))
		return true;
	out->failed |= errno == ENOMEM; /* it allocates for names that are not ASCII */
	out->len = start;
	/* Only templates have their return type in their name, where it would come first. */
	if (cplus_demangle_v3_callback(
		    mangled, signature ? DMGL_PARAMS | DMGL_RET_DROP : DMGL_NO_OPTS, append, out))
		return true;
	out->len = start;
	return false;
}

/* "camlList__map_12" is "List.map_12", and "$2b" is "+". */
static bool demangle_ocaml(struct fg_buf *out, struct fg_str name)
{
	if (!fg_str_drop_prefix(&name, "caml") || !name.len || name.data[0] < 'A' ||
	    name.data[0] > 'Z')
		return false;
	while (name.len) {
		uint64_t byte = (unsigned char)name.data[0];
		size_t used = 1;
		if (fg_str_starts(name, "__")) {
			byte = '.';
			used = 2;
		} else if (byte == '$' && name.len > 2 && fg_is_hex(name.data[1]) &&
			   fg_is_hex(name.data[2])) {
			fg_str_to_u64((struct fg_str){ name.data + 1, 2 }, 16, &byte);
			used = 3;
		}
		fg_buf_putc(out, (char)byte);
		name = fg_str_from(name, used);
	}
	return true;
}

static void add_java_class(struct fg_buf *out, struct fg_str name)
{
	for (const char *at = name.data; at < fg_str_end(name); at++)
		fg_buf_add(out, *at == '/' ? fg_str(".") : fg_span(at, at + 1));
}

/* "[ILjava/util/List;" is "(int[], java.util.List)". */
static void add_java_parameters(struct fg_buf *out, struct fg_str rest)
{
	static const char letters[] = "BCDFIJSZ";
	static const char *const primitives[] = { "byte", "char", "double", "float",
						  "int",  "long", "short",  "boolean" };
	fg_buf_putc(out, '(');
	while (rest.len) {
		size_t dimensions = 0;
		while (rest.len > 1 && fg_str_drop_prefix(&rest, "["))
			dimensions++;
		const char *letter = fg_str_find(fg_str(letters), rest.data[0]);
		struct fg_str type;
		rest = fg_str_from(rest, 1);
		if (letter)
			fg_buf_puts(out, primitives[letter - letters]);
		else if (fg_str_next(&rest, ';', &type))
			add_java_class(out, type);
		while (dimensions--)
			fg_buf_puts(out, "[]");
		fg_buf_puts(out, rest.len ? ", " : "");
	}
	fg_buf_putc(out, ')');
}

/* perf's JVMTI agent joins a class's signature, a method and its descriptor, as in
 * "Ljava/lang/String;indexOf(I)I". Agents that write maps put "::" or "." after the ';'. */
static bool demangle_java(struct fg_buf *out, struct fg_str name, bool signature)
{
	struct fg_str type, method;
	if (!fg_str_drop_prefix(&name, "L") || !fg_str_next(&name, ';', &type) ||
	    !fg_str_next(&name, '(', &method) || !fg_str_find(name, ')') || !type.len ||
	    !method.len || fg_str_find(type, ' ') || strchr(".:", method.data[0]))
		return false;
	add_java_class(out, type);
	fg_buf_putc(out, '.');
	fg_buf_add(out, method);
	if (signature)
		add_java_parameters(out, fg_span(name.data, fg_str_find(name, ')')));
	return true;
}

void fg_demangle(struct fg_buf *out, struct fg_str name)
{
	fg_demangle_as(out, name, &(struct fg_symbol_opts){ 0 });
}

void fg_demangle_as(struct fg_buf *out, struct fg_str name, const struct fg_symbol_opts *opts)
{
	/* A name may be readable up to its parameters, and no further. */
	bool demangled = !opts->no_demangle &&
			 ((opts->signatures && demangle_native(out, name, true)) ||
			  demangle_native(out, name, false) || demangle_ocaml(out, name) ||
			  demangle_java(out, name, opts->signatures));
	if (!demangled)
		fg_buf_add(out, name);
}
