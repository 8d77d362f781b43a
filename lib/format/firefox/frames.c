#include "format/firefox/frames.h"

#include <inttypes.h>

#include "format/shared/located.h"
#include "format/shared/perf-names.h"

/* A frame as the profile has it. */
struct frame {
	struct fg_symbol symbol;
	const struct fg_firefox_library *library; /* or NULL */
	struct fg_code_address at;		  /* in that, if it is `from_base` */
};

static const struct fg_firefox_table *table_of(struct fg_firefox_scope *thread,
					       enum fg_firefox_table_name name)
{
	return fg_firefox_owner(thread, name)->tables[name];
}

/* Its data is NULL if the cell names no string. */
static struct fg_str string_at(struct fg_firefox_scope *thread, enum fg_firefox_table_name table,
			       enum fg_firefox_column_name column, uint32_t row)
{
	const struct fg_firefox_scope *owner =
		fg_firefox_own_or_shared(thread, thread->strings.count);
	uint32_t index = fg_firefox_index(table_of(thread, table), column, row);
	return index < owner->strings.count ? owner->strings.items[index] : (struct fg_str){ 0 };
}

static const struct fg_firefox_scope *library_owner(struct fg_firefox_scope *thread)
{
	return fg_firefox_own_or_shared(thread, thread->libraries.count);
}

static void set_position(struct fg_symbol *symbol, const struct fg_firefox_table *table,
			 uint32_t row)
{
	uint32_t line = fg_firefox_index(table, FG_FIREFOX_LINE, row);
	uint32_t column = fg_firefox_index(table, FG_FIREFOX_COLUMN, row);
	if (line == FG_NONE || !line)
		return;
	symbol->line = line;
	symbol->column = column == FG_NONE ? 0 : column;
}

static struct frame read_processed(struct fg_firefox_scope *thread, uint32_t row)
{
	const struct fg_firefox_table *frames = table_of(thread, FG_FIREFOX_FRAMES);
	const struct fg_firefox_table *functions = table_of(thread, FG_FIREFOX_FUNCTIONS);
	uint32_t function = fg_firefox_index(frames, FG_FIREFOX_FUNCTION, row);
	uint32_t resource = fg_firefox_index(functions, FG_FIREFOX_RESOURCE, function);
	uint32_t source = fg_firefox_index(functions, FG_FIREFOX_SOURCE, function);
	uint32_t address = fg_firefox_index(frames, FG_FIREFOX_ADDRESS, row);
	struct frame frame = {
		.symbol = {
			.function = string_at(thread, FG_FIREFOX_FUNCTIONS, FG_FIREFOX_NAME, function),
			.module = string_at(thread, FG_FIREFOX_RESOURCES, FG_FIREFOX_NAME, resource),
			.file = source == FG_NONE
				? string_at(thread, FG_FIREFOX_FUNCTIONS, FG_FIREFOX_FILE, function)
				: string_at(thread, FG_FIREFOX_SOURCES, FG_FIREFOX_FILE, source),
			.inlined = fg_firefox_cell(frames, FG_FIREFOX_INLINE_DEPTH, row) > 0,
		},
		.at = { .offset = address, .from_base = address != FG_NONE },
	};
	set_position(&frame.symbol, functions, function);
	uint32_t library = fg_firefox_index(frames, FG_FIREFOX_LIBRARY, row);
	if (library == FG_NONE)
		library = fg_firefox_index(table_of(thread, FG_FIREFOX_RESOURCES),
					   FG_FIREFOX_LIBRARY, resource);
	if (library < library_owner(thread)->libraries.count)
		frame.library = &library_owner(thread)->libraries.items[library];
	return frame;
}

/* Takes the digits at the end off `text`, if they stand between these two. */
static void drop_number(struct fg_str *text, const char *before, const char *after)
{
	struct fg_str rest = *text;
	if (!fg_str_drop_suffix(&rest, after))
		return;
	size_t len = rest.len;
	while (rest.len && fg_is_digit(rest.data[rest.len - 1]))
		rest.len--;
	if (rest.len < len && fg_str_drop_suffix(&rest, before) && fg_str_ends(rest, ")"))
		*text = rest;
}

static void place_address(const struct fg_firefox_scope *owner, uint64_t address,
			  struct frame *frame)
{
	for (size_t i = 0; i < owner->libraries.count; i++) {
		const struct fg_firefox_library *library = &owner->libraries.items[i];
		double offset = (double)address - library->start + library->offset;
		if ((double)address >= library->start && (double)address < library->end &&
		    offset >= 0 && offset < FG_NONE) {
			frame->library = library;
			frame->at = (struct fg_code_address){ .offset = (uint64_t)offset,
							      .from_base = true };
		}
	}
}

/* A label, "0xADDRESS", "NAME (URL:LINE:COLUMN)[N]" or "NAME (in MODULE) + N (FILE:LINE)". */
static struct frame read_gecko(struct fg_firefox_scope *thread, uint32_t row, bool is_leaf)
{
	struct frame frame = {
		.symbol.function = string_at(thread, FG_FIREFOX_FRAMES, FG_FIREFOX_LOCATION, row),
	};
	struct fg_symbol *symbol = &frame.symbol;
	struct fg_str digits = symbol->function;
	if (fg_str_drop_prefix(&digits, "0x") && fg_str_to_u64(digits, 16, &symbol->address))
		place_address(library_owner(thread), symbol->address, &frame);
	frame.at.returns = !is_leaf;
	drop_number(&symbol->function, "[", "]");
	fg_symbol_take_place(symbol);
	drop_number(&symbol->function, " + ", "");
	if (!symbol->module.len)
		fg_symbol_take_place(symbol);
	symbol->native = symbol->module.len;
	symbol->module = symbol->native ? symbol->module : symbol->file;
	return frame;
}

static struct fg_error *find_binary(struct fg_firefox_frames *frames,
				    const struct fg_firefox_library *library,
				    struct fg_binary **binary)
{
	struct fg_buf *id = &frames->text;
	id->len = 0;
	uint64_t byte;
	for (size_t i = 0;
	     i + 1 < library->code_id.len &&
	     fg_str_to_u64((struct fg_str){ library->code_id.data + i, 2 }, 16, &byte);
	     i += 2)
		fg_buf_putc(id, (char)byte);
	/* Profiles travel, so only a build id shows that a file here is the one. */
	struct fg_binary_spec spec = { .path = library->path,
				       .build_id = fg_buf_str(id),
				       .foreign = true };
	struct fg_error *err = fg_buf_error(id);
	if (!err && !frames->binaries)
		err = fg_binaries_new(&frames->emitter->wants.symbols, &frames->binaries);
	return err ? err : fg_binaries_get(frames->binaries, &spec, binary);
}

struct fg_error *fg_firefox_frames_prefetch(void *frames, const struct fg_firefox_library *library)
{
	struct fg_binary *binary = NULL;
	struct fg_error *err = library->path.len ? find_binary(frames, library, &binary) : NULL;
	if (!err && binary)
		fg_binary_prefetch(binary);
	return err;
}

static struct fg_error *resolve(struct fg_firefox_frames *frames, const struct frame *frame)
{
	struct fg_binary *binary;
	struct fg_error *err = find_binary(frames, frame->library, &binary);
	if (!err)
		err = fg_binary_resolve(binary, &frame->at, &frames->locations);
	if (err || fg_binary_state(binary) != FG_BINARY_STALE ||
	    fg_intern_find(&frames->stale, frame->library->path) != FG_NONE)
		return err;
	frames->text.len = 0;
	fg_binary_explain(binary, &frames->text);
	fg_emitter_explain(frames->emitter, frame->symbol.module, fg_buf_str(&frames->text));
	return fg_intern(&frames->stale, frame->library->path) == FG_NONE
		       ? fg_error_no_memory()
		       : fg_buf_error(&frames->text);
}

static struct fg_error *add_resolved(struct fg_firefox_frames *frames, struct fg_symbol symbol,
				     uint32_t *site)
{
	const struct fg_locations *locations = &frames->locations;
	if (!FG_RESERVE(&frames->symbols, locations->count))
		return fg_error_no_memory();
	for (size_t i = 0; i < locations->count; i++)
		frames->symbols.items[i] = fg_symbol_at(symbol, &locations->items[i]);
	return fg_emitter_site(frames->emitter, frames->symbols.items, locations->count, site);
}

static struct fg_error *add_site(struct fg_firefox_frames *frames, struct fg_firefox_scope *thread,
				 uint32_t row, bool is_gecko, bool is_leaf, uint32_t *site)
{
	struct frame frame =
		is_gecko ? read_gecko(thread, row, is_leaf) : read_processed(thread, row);
	struct fg_symbol *symbol = &frame.symbol;
	if (!symbol->function.data)
		return fg_error_new("frame %" PRIu32 " has no name among the strings", row);
	set_position(symbol, table_of(thread, FG_FIREFOX_FRAMES), row);
	symbol->file.len = symbol->line ? symbol->file.len : 0;
	symbol->native |= frame.library != NULL;
	if (symbol->native)
		fg_perf_set_module(symbol, frame.library ? frame.library->name : symbol->module);

	bool is_address = fg_str_starts(symbol->function, "0x");
	if (is_address && frame.library && frame.at.from_base) {
		frames->locations.count = 0;
		struct fg_error *err = frame.library->path.len ? resolve(frames, &frame) : NULL;
		if (err || frames->locations.count)
			return err ? err : add_resolved(frames, *symbol, site);
		frames->text.len = 0;
		fg_buf_printf(&frames->text, "0x%" PRIx64, frame.at.offset);
		symbol->function = fg_buf_str(&frames->text);
	}
	/* An offset means nothing without its module. */
	symbol->named_by_address = symbol->shows_module = is_address;
	bool hidden = (symbol->inlined && frames->emitter->wants.symbols.no_inline) ||
		      (!is_leaf && fg_str_is(symbol->function, "(root)"));
	return frames->text.failed ? fg_error_no_memory()
				   : fg_emitter_site(frames->emitter, symbol, !hidden, site);
}

/* Profiles have millions of stacks, so their table is checked and made compact once. */
static struct fg_error *link_stacks(struct fg_firefox_scope *owner, size_t frame_count)
{
	const struct fg_firefox_table *table = owner->tables[FG_FIREFOX_STACKS];
	size_t count = table ? FG_MIN(table->columns[FG_FIREFOX_FRAME].count, FG_NONE - 1) : 0;
	if (!FG_RESERVE(&owner->stacks, count))
		return fg_error_no_memory();
	for (uint32_t i = owner->stacks.count; i < count; i++) {
		struct fg_firefox_stack stack = { fg_firefox_index(table, FG_FIREFOX_FRAME, i),
						  fg_firefox_index(table, FG_FIREFOX_PREFIX, i) };
		uint32_t offset = fg_firefox_index(table, FG_FIREFOX_PREFIX_OFFSET, i);
		if (offset != FG_NONE && offset)
			stack.caller = offset <= i ? i - offset : FG_NONE - 1;
		if (stack.frame >= frame_count ||
		    (stack.caller != FG_NONE && stack.caller >= count))
			return fg_error_new("the frame or the caller of stack %" PRIu32
					    " is not in the tables",
					    i);
		owner->stacks.items[owner->stacks.count++] = stack;
	}
	return NULL;
}

/* Samples in a row share most callers. This keeps those, and lists the others in `fresh`. */
static struct fg_error *find_fresh(struct fg_firefox_frames *frames,
				   const struct fg_firefox_scope *owner, uint32_t stack)
{
	size_t deepest = FG_MIN(owner->stacks.count, FG_MAX_DEPTH + 1), count = 0;
	if (!FG_RESERVE(&frames->fresh, deepest))
		return fg_error_no_memory();
	const uint32_t *path = frames->path.items;
	size_t kept = frames->owner == owner ? frames->path.count - 1 : 0;
	do {
		if (count == deepest)
			return count > FG_MAX_DEPTH
				       ? fg_stack_too_deep()
				       : fg_error_new("stack %" PRIu32 " is its own caller", stack);
		frames->fresh.items[count++] = stack;
		stack = owner->stacks.items[stack].caller;
		/* Writers number a stack after its caller. */
		while (kept && (path[kept - 1] > stack || stack == FG_NONE))
			kept--;
	} while (stack != (kept ? path[kept - 1] : FG_NONE));
	frames->owner = owner;
	frames->fresh.count = count;
	frames->path.count = frames->sites.count = kept;
	return FG_RESERVE(&frames->path, kept + count) && FG_RESERVE(&frames->sites, kept + count)
		       ? NULL
		       : fg_error_no_memory();
}

struct fg_error *fg_firefox_frames_walk(struct fg_firefox_frames *frames,
					struct fg_firefox_scope *thread, uint32_t stack)
{
	if (stack == FG_NONE) {
		frames->sites.count = 0;
		frames->owner = NULL;
		return NULL;
	}
	struct fg_firefox_scope *owner = fg_firefox_owner(thread, FG_FIREFOX_STACKS);
	/* Stacks that threads share can only be of frames that they share. */
	thread = owner;
	const struct fg_firefox_table *table = table_of(thread, FG_FIREFOX_FRAMES);
	bool is_gecko = table && table->columns[FG_FIREFOX_LOCATION].count;
	size_t frame_count =
		table ? table->columns[is_gecko ? FG_FIREFOX_LOCATION : FG_FIREFOX_FUNCTION].count
		      : 0;
	struct fg_error *err = link_stacks(owner, frame_count);
	if (err || stack >= owner->stacks.count)
		return err ? err
			   : fg_error_new("stack %" PRIu32 " is used, but is not in the table",
					  stack);
	err = FG_EXTEND(&owner->sites, 2 * frame_count) ? find_fresh(frames, owner, stack)
							: fg_error_no_memory();
	for (size_t i = frames->fresh.count; !err && i--;) {
		uint32_t row = owner->stacks.items[frames->fresh.items[i]].frame;
		uint32_t *plus_one = &owner->sites.items[2 * (size_t)row + !i];
		if (!*plus_one) {
			err = add_site(frames, thread, row, is_gecko, !i, plus_one);
			++*plus_one;
		}
		frames->path.items[frames->path.count++] = frames->fresh.items[i];
		frames->sites.items[frames->sites.count++] = *plus_one - 1;
	}
	return err;
}

struct fg_error *fg_firefox_frames_finish(struct fg_firefox_frames *frames, struct fg_error *err)
{
	if (!err && frames->binaries)
		err = fg_binaries_check(frames->binaries);
	fg_binaries_free(frames->binaries);
	free(frames->sites.items);
	free(frames->path.items);
	free(frames->fresh.items);
	fg_intern_release(&frames->stale);
	free(frames->locations.items);
	free(frames->symbols.items);
	fg_buf_release(&frames->text);
	return err;
}
