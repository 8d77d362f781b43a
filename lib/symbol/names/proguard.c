#include "symbol/names/proguard.h"

#include "io/sniff.h"

/* Names are ids in the mapping's `names`. */
struct fg_proguard_class {
	uint32_t name;
	uint32_t next; /* with the same short name, or FG_NONE */
	uint32_t last; /* in the first of them */
	size_t first_method, method_count;
};

struct fg_proguard_method {
	uint32_t short_name, owner, name;
};

/* "[A:B:]type name(arguments)[:C[:D]]" */
struct member {
	uint64_t lines[2]; /* A and B */
	bool has_lines, has_original_lines;
	struct fg_str name;
};

struct reading {
	struct fg_proguard *mapping;
	bool in_class, after_method;
	struct member previous; /* its name is gone */
	bool failed;
};

static uint32_t keep(struct reading *reading, struct fg_str name)
{
	uint32_t id = fg_intern(&reading->mapping->names, name);
	reading->failed |= id == FG_NONE;
	return id;
}

static void add_class(struct reading *reading, struct fg_str name, struct fg_str short_name)
{
	struct fg_proguard *mapping = reading->mapping;
	struct fg_proguard_class class = { .name = keep(reading, name),
					   .next = FG_NONE,
					   .first_method = mapping->methods.count };
	uint32_t place = mapping->classes.count;
	uint32_t id = fg_intern(&mapping->short_classes, short_name);
	if (id == FG_NONE || !FG_PUSH(&mapping->classes, class) ||
	    (id == mapping->first_classes.count && !FG_PUSH(&mapping->first_classes, place))) {
		reading->failed = true;
		return;
	}
	struct fg_proguard_class *classes = mapping->classes.items;
	uint32_t first = mapping->first_classes.items[id];
	if (first != place)
		classes[classes[first].last].next = place;
	classes[first].last = place;
	reading->in_class = true;
}

static bool parse_method(struct fg_str text, struct member *member)
{
	const char *open = fg_str_find(text, '('), *close = fg_str_find_last(text, ')');
	if (!open || !close || close < open)
		return false;
	struct fg_str front = fg_span(text.data, open), from, to;
	*member = (struct member){
		.name = fg_str_last_word(front),
		.has_original_lines = close + 1 < fg_str_end(text),
	};
	member->has_lines = fg_str_next(&front, ':', &from) && fg_str_next(&front, ':', &to) &&
			    fg_str_to_u64(from, 10, &member->lines[0]) &&
			    fg_str_to_u64(to, 10, &member->lines[1]);
	return member->name.len;
}

/* Lines that hold inlined code are listed once for each frame, innermost first. Only the last is
 * a method that the machine can be in. */
static bool is_caller_of(const struct member *member, const struct member *previous)
{
	return member->has_lines && previous->has_lines && member->has_original_lines &&
	       member->lines[0] == previous->lines[0] && member->lines[1] == previous->lines[1];
}

static void add_method(struct reading *reading, const struct member *member,
		       struct fg_str short_name)
{
	struct fg_proguard *mapping = reading->mapping;
	struct fg_proguard_class *class = &mapping->classes.items[mapping->classes.count - 1];
	struct fg_str name = member->name;
	const char *dot = fg_str_find_last(name, '.');
	struct fg_proguard_method method = { .short_name = keep(reading, short_name) };
	method.owner = dot ? keep(reading, fg_span(name.data, dot)) : class->name;
	method.name = keep(reading, dot ? fg_span(dot + 1, fg_str_end(name)) : name);

	if (reading->after_method && is_caller_of(member, &reading->previous) &&
	    mapping->methods.items[mapping->methods.count - 1].short_name == method.short_name)
		mapping->methods.count--;
	reading->failed |= !FG_PUSH(&mapping->methods, method);
	class->method_count = mapping->methods.count - class->first_method;
	reading->previous = *member;
	reading->after_method = true;
}

/* Returns what is wrong with the line, or NULL. */
static const char *add_line(struct reading *reading, struct fg_str line)
{
	const char *arrow = fg_str_search(line, " -> ");
	if (!arrow)
		return "not a line of a ProGuard mapping";
	struct fg_str original = fg_str_trim(fg_span(line.data, arrow));
	struct fg_str short_name = fg_str_trim(fg_span(arrow + strlen(" -> "), fg_str_end(line)));
	struct member member;
	if (fg_str_drop_suffix(&short_name, ":")) {
		reading->after_method = false;
		add_class(reading, original, short_name);
	} else if (!fg_is_blank(line.data[0])) {
		reading->in_class = false; /* or its members would go to the class before */
		return "a class's line lacks its final ':'";
	} else if (!reading->in_class) {
		return "a member outside any class";
	} else if (parse_method(original, &member)) {
		add_method(reading, &member, short_name);
	}
	return NULL;
}

struct fg_error *fg_proguard_read(struct fg_proguard *mapping, const char *path,
				  const struct fg_log *log)
{
	struct fg_source *source;
	struct fg_error *err = fg_source_open_lines(path, log, &source);
	if (err)
		return err;
	struct reading reading = { .mapping = mapping };
	struct fg_skips skips = { .log = log, .file = fg_source_name(source) };
	size_t classes = mapping->classes.count;
	for (struct fg_str line; !err && fg_source_line(source, &line, &err);) {
		struct fg_str text = fg_str_trim(line);
		const char *fault =
			text.len && text.data[0] != '#' ? add_line(&reading, line) : NULL;
		if (reading.failed)
			err = fg_error_no_memory();
		else if (fault)
			err = fg_skips_add(&skips, fg_source_line_number(source), fault);
	}
	if (!err && mapping->classes.count == classes)
		err = fg_error_new("%s: not a ProGuard or R8 mapping: no line is like "
				   "'com.example.Class -> a.b:'",
				   skips.file);
	if (!err)
		err = fg_skips_finish(&skips, mapping->classes.count - classes);
	fg_source_close(source);
	return err;
}

struct candidates {
	struct fg_intern seen; /* overloads, and the lines of one method, are one name */
	struct fg_buf *out;
	struct fg_buf key;
	struct fg_str owner; /* of the last one written */
};

static void add_candidate(struct candidates *candidates, struct fg_str owner, struct fg_str name)
{
	struct fg_buf *key = &candidates->key, *out = candidates->out;
	size_t count = candidates->seen.count;
	key->len = 0;
	fg_buf_add(key, owner);
	fg_buf_putc(key, '.');
	fg_buf_add(key, name);
	out->failed |= key->failed || fg_intern(&candidates->seen, fg_buf_str(key)) == FG_NONE;
	if (candidates->seen.count == count)
		return;
	fg_buf_puts(out, count ? "|" : "");
	fg_buf_add(out, count && fg_str_equal(owner, candidates->owner) ? name : fg_buf_str(key));
	candidates->owner = owner;
}

static void add_candidates(struct candidates *candidates, const struct fg_proguard *mapping,
			   const struct fg_proguard_class *class, struct fg_str short_name)
{
	const struct fg_str *names = mapping->names.items;
	uint32_t wanted = fg_intern_find(&mapping->names, short_name);
	bool listed = false;
	for (size_t i = 0; i < class->method_count; i++) {
		struct fg_proguard_method method = mapping->methods.items[class->first_method + i];
		if (method.short_name != wanted)
			continue;
		add_candidate(candidates, names[method.owner], names[method.name]);
		listed = true;
	}
	if (!listed)
		add_candidate(candidates, names[class->name], short_name);
}

size_t fg_proguard_restore(const struct fg_proguard *mapping, struct fg_str method,
			   struct fg_buf *out)
{
	const char *dot = fg_str_find_last(method, '.');
	uint32_t id =
		dot ? fg_intern_find(&mapping->short_classes, fg_span(method.data, dot)) : FG_NONE;
	if (id == FG_NONE)
		return 0;
	struct candidates candidates = { .out = out };
	for (uint32_t at = mapping->first_classes.items[id]; at != FG_NONE;
	     at = mapping->classes.items[at].next)
		add_candidates(&candidates, mapping, &mapping->classes.items[at],
			       fg_span(dot + 1, fg_str_end(method)));
	size_t count = candidates.seen.count;
	fg_intern_release(&candidates.seen);
	fg_buf_release(&candidates.key);
	return count;
}

void fg_proguard_release(struct fg_proguard *mapping)
{
	fg_intern_release(&mapping->names);
	fg_intern_release(&mapping->short_classes);
	free(mapping->first_classes.items);
	free(mapping->classes.items);
	free(mapping->methods.items);
	*mapping = (struct fg_proguard){ 0 };
}
