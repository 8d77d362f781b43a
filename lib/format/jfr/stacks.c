#include "format/jfr/stacks.h"

/* The return type that async-profiler gives a function that is not Java's, whose class is its
 * library. */
#define NATIVE_RESULT ")L;"

enum slot {
	METHOD = 1,
	LINE,
	KIND,
	SLOT_COUNT,
};

struct frame_layout {
	const struct fg_jfr_type *frame, *method, *kind;
};

static const char *primitive_name(struct fg_str letter)
{
	static const char letters[] = "BCDFIJSZ";
	static const char *const names[] = {
		"byte", "char", "double", "float", "int", "long", "short", "boolean",
	};
	const char *found = letter.len == 1 ? fg_str_find(fg_str(letters), *letter.data) : NULL;
	return found ? names[found - letters] : NULL;
}

void fg_jfr_add_class_name(struct fg_buf *text, struct fg_str name)
{
	size_t dimensions = 0;
	while (fg_str_drop_prefix(&name, "["))
		dimensions++;
	if (dimensions && primitive_name(name))
		name = fg_str(primitive_name(name));
	else if (dimensions && fg_str_drop_suffix(&name, ";"))
		fg_str_drop_prefix(&name, "L");
	for (size_t i = 0; i < name.len; i++)
		fg_buf_putc(text, (char)(name.data[i] == '/' ? '.' : name.data[i]));
	while (dimensions--)
		fg_buf_puts(text, "[]");
}

static struct fg_str text_of(const struct fg_jfr_stacks *stacks, struct fg_jfr_value record,
			     const char *name, struct fg_buf *text)
{
	return fg_jfr_text(stacks->pools, fg_jfr_member(stacks->pools, record, name), text);
}

static void name_native(struct fg_jfr_stacks *stacks, struct fg_jfr_value method,
			struct fg_jfr_value library, struct fg_symbol *symbol)
{
	symbol->native = true;
	symbol->module = text_of(stacks, library, "name", &stacks->module);
	symbol->function = text_of(stacks, method, "name", &stacks->function);
	/* Code with no symbol is named by the path of its file. */
	if (fg_str_starts(symbol->function, "/")) {
		symbol->module = symbol->function;
		symbol->function.len = 0;
	}
}

/* A recording names no source file, so it is taken to be that of the outermost class. */
static struct fg_str file_of(struct fg_str class, struct fg_buf *file)
{
	struct fg_str outermost = { 0 };
	fg_str_next(&class, '$', &outermost);
	file->len = 0;
	fg_buf_add(file, outermost);
	fg_buf_puts(file, ".java");
	return fg_buf_str(file);
}

static void name_java(struct fg_jfr_stacks *stacks, struct fg_jfr_value method,
		      struct fg_jfr_value class, struct fg_symbol *symbol)
{
	struct fg_buf *function = &stacks->function;
	struct fg_str class_name = text_of(stacks, class, "name", &stacks->part);
	if (symbol->line)
		symbol->file = file_of(class_name, &stacks->file);
	function->len = 0;
	fg_jfr_add_class_name(function, class_name);
	fg_buf_puts(function, class_name.len ? "." : "");
	fg_buf_add(function, text_of(stacks, method, "name", &stacks->part));
	if (stacks->emitter->wants.symbols.signatures)
		fg_buf_add(function, text_of(stacks, method, "descriptor", &stacks->part));
	symbol->function = fg_buf_str(function);
	symbol->java = FG_JAVA_COMPILED;
	struct fg_jfr_value package = fg_jfr_member(stacks->pools, class, "package");
	symbol->module = text_of(stacks, fg_jfr_member(stacks->pools, package, "module"), "name",
				 &stacks->module);
}

static void set_kind(struct fg_str kind, struct fg_symbol *symbol)
{
	symbol->kernel = fg_str_is(kind, "Kernel");
	symbol->inlined = fg_str_is(kind, "Inlined");
	symbol->tier = fg_str_is(kind, "Interpreted")	? FG_TIER_INTERPRETED
		       : fg_str_is(kind, "C1 compiled") ? FG_TIER_BASELINE
							: FG_TIER_OPTIMIZED;
	symbol->jit = symbol->inlined || symbol->tier || fg_str_is(kind, "JIT compiled");
}

static struct fg_error *add_site(struct fg_jfr_stacks *stacks, const struct frame_layout *layout,
				 const uint64_t *frame)
{
	const struct fg_jfr_pools *pools = stacks->pools;
	struct fg_symbol symbol = { .line = FG_MAX((int32_t)frame[LINE], 0) };
	set_kind(fg_jfr_text(pools, fg_jfr_constant(pools, layout->kind, frame[KIND]),
			     &stacks->part),
		 &symbol);
	struct fg_jfr_value method = fg_jfr_constant(pools, layout->method, frame[METHOD]);
	struct fg_jfr_value class = fg_jfr_member(pools, method, "type");
	if (fg_str_ends(text_of(stacks, method, "descriptor", &stacks->part), NATIVE_RESULT))
		name_native(stacks, method, class, &symbol);
	else
		name_java(stacks, method, class, &symbol);
	if (stacks->function.failed || stacks->module.failed || stacks->file.failed ||
	    stacks->part.failed)
		return fg_error_no_memory();

	bool hidden = symbol.inlined && stacks->emitter->wants.symbols.no_inline;
	uint32_t site;
	struct fg_error *err = fg_emitter_site(stacks->emitter, &symbol, !hidden, &site);
	return err || FG_PUSH(&stacks->frame_sites, site) ? err : fg_error_no_memory();
}

static struct fg_error *add_frames(struct fg_jfr_stacks *stacks, struct fg_jfr_value frames)
{
	struct frame_layout layout = {
		frames.type,
		fg_jfr_bind(frames.type, "method", METHOD),
		fg_jfr_bind(frames.type, "type", KIND),
	};
	if (stacks->emitter->wants.symbols.lines)
		fg_jfr_bind(frames.type, "lineNumber", LINE);
	struct fg_cursor cursor = { .rest = frames.bytes };
	size_t count = layout.method ? fg_jfr_take_count(&cursor) : 0;
	if (count > FG_MAX_DEPTH)
		return fg_stack_too_deep();
	if (!FG_RESERVE(&stacks->sites, stacks->sites.count + count))
		return fg_error_no_memory();
	for (uint64_t frame[SLOT_COUNT] = { 0 }; count; count--) {
		fg_jfr_take_record(&cursor, layout.frame, frame);
		uint32_t place = fg_intern(&stacks->frames,
					   fg_str_from(FG_KEY(frame), METHOD * sizeof(*frame)));
		struct fg_error *err = place == FG_NONE ? fg_error_no_memory()
				       : place == stacks->frame_sites.count
					       ? add_site(stacks, &layout, frame)
					       : NULL;
		if (err)
			return err;
		stacks->sites.items[stacks->sites.count++] = stacks->frame_sites.items[place];
	}
	return NULL;
}

static struct fg_error *add_stack(struct fg_jfr_stacks *stacks, struct fg_jfr_value trace)
{
	struct fg_jfr_stack stack = {
		.first = stacks->sites.count,
		.truncated = fg_jfr_number(fg_jfr_member(stacks->pools, trace, "truncated")),
	};
	struct fg_error *err = add_frames(stacks, fg_jfr_member(stacks->pools, trace, "frames"));
	stack.count = stacks->sites.count - stack.first;
	return err || FG_PUSH(&stacks->stacks, stack) ? err : fg_error_no_memory();
}

struct fg_error *fg_jfr_stacks_get(struct fg_jfr_stacks *stacks, const struct fg_jfr_type *type,
				   uint64_t key, struct fg_sample *sample)
{
	uint32_t place = fg_intern(&stacks->keys, FG_KEY(key));
	struct fg_error *err = place == FG_NONE ? fg_error_no_memory() : NULL;
	if (place == stacks->stacks.count)
		err = add_stack(stacks, fg_jfr_constant(stacks->pools, type, key));
	if (err)
		return err;
	const struct fg_jfr_stack *stack = &stacks->stacks.items[place];
	sample->sites = stack->count ? &stacks->sites.items[stack->first] : NULL;
	sample->site_count = stack->count;
	sample->leaf_first = true;
	sample->truncation = stack->truncated ? FG_TRUNCATED_MAX_STACK : FG_WHOLE;
	return NULL;
}

void fg_jfr_stacks_release(struct fg_jfr_stacks *stacks)
{
	fg_intern_release(&stacks->keys);
	free(stacks->stacks.items);
	free(stacks->sites.items);
	fg_intern_release(&stacks->frames);
	free(stacks->frame_sites.items);
	fg_buf_release(&stacks->function);
	fg_buf_release(&stacks->module);
	fg_buf_release(&stacks->file);
	fg_buf_release(&stacks->part);
}
