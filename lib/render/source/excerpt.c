#include "render/source/excerpt.h"

#include "stack/frame.h"

enum {
	CONTEXT = 2,	  /* lines shown around those that weigh something */
	LONGEST_GAP = 20, /* of lines without weight that are still shown whole */
};

static int compare_positions(const void *a, const void *b)
{
	const struct fg_position *first = a, *second = b;
	return first->function != second->function ? FG_COMPARE(first->function, second->function)
						   : FG_COMPARE(first->line, second->line);
}

struct fg_error *fg_positions_gather(struct fg_positions *positions,
				     const struct fg_functions *functions,
				     const struct fg_functions *lines,
				     bool (*wanted)(void *context, const struct fg_position *),
				     void *context)
{
	bool *seen = fg_calloc(lines->names.count, sizeof(*seen));
	bool good = seen;
	positions->count = 0;
	for (uint32_t frame = 0; good && frame < lines->of_frame.count; frame++) {
		struct fg_position position = { .function = fg_function_known(functions, frame),
						.item = fg_function_known(lines, frame) };
		if (position.function == FG_NONE || position.item == FG_NONE || seen[position.item])
			continue;
		seen[position.item] = true;
		struct fg_frame parts = fg_frame_parse(lines->frames->items[frame]);
		position.line = parts.line;
		position.file = parts.file;
		if (parts.file.len && wanted(context, &position))
			good = FG_PUSH(positions, position);
	}
	free(seen);
	if (positions->count)
		qsort(positions->items, positions->count, sizeof(*positions->items),
		      compare_positions);
	return good ? NULL : fg_error_no_memory();
}

/* The index of the first position that is not of an earlier function. */
static size_t first_position(const struct fg_positions *positions, uint32_t function)
{
	size_t low = 0, high = positions->count;
	while (low < high) {
		size_t middle = (low + high) / 2;
		if (positions->items[middle].function < function)
			low = middle + 1;
		else
			high = middle;
	}
	return low;
}

const struct fg_position *fg_positions_of(const struct fg_positions *positions, uint32_t function,
					  size_t *count)
{
	size_t first = first_position(positions, function);
	*count = first_position(positions, function + 1) - first;
	return *count ? &positions->items[first] : NULL;
}

static bool add_context(struct fg_excerpt *excerpt, uint64_t first, uint64_t end)
{
	for (uint64_t line = first; line < end && line <= excerpt->listing.line_count; line++)
		if (!FG_PUSH(&excerpt->rows, (struct fg_excerpt_row){ .line = line }))
			return false;
	return true;
}

/* The source between two lines that weigh something; `previous` is 0 before the first. */
static bool add_between(struct fg_excerpt *excerpt, uint64_t previous, uint64_t next)
{
	if (!excerpt->listing.found)
		return true;
	if (previous && next - previous - 1 <= LONGEST_GAP)
		return add_context(excerpt, previous + 1, next);
	if (previous && !(add_context(excerpt, previous + 1, previous + 1 + CONTEXT) &&
			  FG_PUSH(&excerpt->rows, (struct fg_excerpt_row){ .is_gap = true })))
		return false;
	return add_context(excerpt, next > CONTEXT ? next - CONTEXT : 1, next);
}

struct fg_error *fg_excerpt_make(struct fg_excerpt *excerpt, struct fg_listings *listings,
				 const struct fg_position *positions, size_t count)
{
	excerpt->rows.count = 0;
	excerpt->listing = (struct fg_listing){ 0 };
	if (!count)
		return NULL;
	const struct fg_position *last = &positions[count - 1];
	struct fg_error *err = fg_listings_get(listings, last->file, last->line, &excerpt->listing);
	if (err)
		return err;
	bool good = true;
	for (size_t i = 0; good && i < count; i++) {
		struct fg_excerpt_row row = { .position = &positions[i],
					      .line = positions[i].line };
		good = add_between(excerpt, i ? positions[i - 1].line : 0, row.line) &&
		       FG_PUSH(&excerpt->rows, row);
	}
	if (good && last->line)
		good = add_context(excerpt, last->line + 1, last->line + 1 + CONTEXT);
	return good ? NULL : fg_error_no_memory();
}
