#include "transform/matcher.h"

#include "base/log.h"
#include "stack/frame.h"
#include "transform/near.h"

static bool is_literal(struct fg_str pattern, struct fg_pattern_opts opts)
{
	for (size_t i = 0; !opts.literal && i < pattern.len; i++)
		if (strchr("\\^$.[|()?*+{", pattern.data[i]))
			return false;
	return !opts.ignore_case;
}

struct fg_error *fg_matcher_add(struct fg_matcher *matcher, struct fg_str pattern)
{
	size_t known = matcher->texts.count;
	uint32_t id = fg_intern(&matcher->texts, pattern);
	if (id == FG_NONE || !FG_RESERVE(&matcher->patterns, matcher->patterns.count + 1))
		return fg_error_no_memory();
	if (id < known)
		return NULL;
	matcher->verdicts.count = 0;
	if (is_literal(pattern, matcher->matching->opts)) {
		matcher->literals_sorted = false;
		return FG_PUSH(&matcher->literals, matcher->texts.items[id]) ? NULL
									     : fg_error_no_memory();
	}
	struct fg_error *err = fg_pattern_new(pattern, matcher->matching->opts,
					      &matcher->patterns.items[matcher->patterns.count]);
	matcher->patterns.count += !err;
	return err;
}

void fg_matcher_release(struct fg_matcher *matcher)
{
	for (size_t i = 0; i < matcher->patterns.count; i++)
		fg_pattern_free(matcher->patterns.items[i]);
	free(matcher->patterns.items);
	free(matcher->literals.items);
	free(matcher->verdicts.items);
	fg_intern_release(&matcher->texts);
}

static bool has_prefix(struct fg_str text, struct fg_str prefix)
{
	return text.len >= prefix.len &&
	       fg_str_equal((struct fg_str){ text.data, prefix.len }, prefix);
}

static int compare_texts(const void *a, const void *b)
{
	return fg_str_compare(*(const struct fg_str *)a, *(const struct fg_str *)b);
}

/* Unless it must match whole, a literal that starts with another adds nothing. Without those, only
 * the last literal that is not after a text can start that text. */
static void sort_literals(struct fg_matcher *matcher)
{
	struct fg_str *literals = matcher->literals.items;
	qsort(literals, matcher->literals.count, sizeof(*literals), compare_texts);
	size_t kept = 1;
	for (size_t i = 1; i < matcher->literals.count; i++)
		if (matcher->matching->opts.whole || !has_prefix(literals[i], literals[kept - 1]))
			literals[kept++] = literals[i];
	matcher->literals.count = kept;
	matcher->literals_sorted = true;
}

static bool starts_with_literal(const struct fg_matcher *matcher, struct fg_str text)
{
	size_t low = 0, high = matcher->literals.count;
	while (low < high) {
		size_t middle = (low + high) / 2;
		if (fg_str_compare(matcher->literals.items[middle], text) <= 0)
			low = middle + 1;
		else
			high = middle;
	}
	return low && has_prefix(text, matcher->literals.items[low - 1]);
}

/* A list of thousands of names costs little more than one does. */
static bool has_literal(struct fg_matcher *matcher, struct fg_str text)
{
	const struct fg_str *literals = matcher->literals.items;
	size_t count = matcher->literals.count;
	if (!count)
		return false;
	if (!matcher->literals_sorted)
		sort_literals(matcher);
	if (matcher->matching->opts.whole)
		return bsearch(&text, literals, count, sizeof(text), compare_texts);
	if (count == 1)
		return memmem(text.data, text.len, literals->data, literals->len);
	for (; text.len; text = fg_str_from(text, 1))
		if (starts_with_literal(matcher, text))
			return true;
	return false;
}

/* An empty text is a part that the frame lacks. */
static bool text_matches(struct fg_matcher *matcher, struct fg_str text)
{
	if (!text.len)
		return false;
	struct fg_error **err = &matcher->matching->error;
	bool found = has_literal(matcher, text);
	for (size_t i = 0; !found && !*err && i < matcher->patterns.count; i++)
		*err = fg_pattern_test(matcher->patterns.items[i], text, &found);
	return found;
}

static const struct fg_str *describe(const struct fg_matching *matching, uint32_t id, size_t *count)
{
	*count = 1;
	return matching->describe ? matching->describe(matching->context, id, count)
				  : &matching->names->items[id];
}

static bool frame_matches(struct fg_matcher *matcher, uint32_t id)
{
	size_t count;
	const struct fg_str *texts = describe(matcher->matching, id, &count);
	if (text_matches(matcher, texts[0]))
		return true;
	struct fg_frame frame = fg_frame_parse(texts[0]);
	if (frame.function.len < texts[0].len && text_matches(matcher, frame.function))
		return true;
	if (matcher->function_only)
		return false;
	for (size_t i = 1; i < count; i++)
		if (text_matches(matcher, texts[i]))
			return true;
	return text_matches(matcher, frame.module) || text_matches(matcher, frame.file);
}

bool fg_matcher_try(struct fg_matcher *matcher, uint32_t id)
{
	struct fg_error **err = &matcher->matching->error;
	if (!*err && !FG_EXTEND(&matcher->verdicts, (size_t)id + 1))
		*err = fg_error_no_memory();
	bool found = !*err && frame_matches(matcher, id);
	if (*err)
		return false;
	matcher->verdicts.items[id] = found ? FG_MATCH : FG_MISS;
	matcher->matched |= found;
	return found;
}

uint32_t fg_first_match(struct fg_matcher *matcher, const uint32_t *frames, uint32_t depth)
{
	for (uint32_t i = 0; i < depth; i++) {
		/* Nearly all are known misses; this loop keeps what it needs in registers. */
		const uint8_t *verdicts = matcher->verdicts.items;
		size_t known = matcher->verdicts.count;
		while (i < depth - 1 && frames[i] < known && verdicts[frames[i]] == FG_MISS)
			i++;
		if (fg_matches(matcher, frames[i]))
			return i;
	}
	return FG_NONE;
}

static bool is_name(struct fg_str text)
{
	if (!text.len || fg_is_digit(text.data[0]))
		return false;
	while (text.len)
		if (fg_is_letter(*text.data) || fg_is_digit(*text.data) || *text.data == '_')
			text = fg_str_from(text, 1);
		else if (!fg_str_drop_prefix(&text, "::"))
			return false;
	return true;
}

struct fg_str fg_matcher_name(const struct fg_matcher *matcher, bool *whole)
{
	const struct fg_pattern_opts *opts = &matcher->matching->opts;
	struct fg_str text = matcher->texts.count == 1 ? matcher->texts.items[0] : fg_str(NULL);
	bool starts = !opts->literal && fg_str_drop_prefix(&text, "^");
	bool ends = !opts->literal && fg_str_drop_suffix(&text, "$");
	*whole = opts->whole || (starts && ends);
	return !opts->ignore_case && is_name(text) ? text : fg_str(NULL);
}

void fg_matcher_explain(const struct fg_matcher *matcher, struct fg_buf *message)
{
	if (!matcher->texts.count) {
		fg_buf_puts(message, "an empty list of patterns");
		return;
	}
	size_t others = matcher->texts.count - 1;
	fg_buf_printf(message, "'%.*s'", FG_SHOW(matcher->texts.items[0]));
	if (others)
		fg_buf_printf(message, " or %zu other pattern%s", others, fg_plural(others));

	struct fg_near near;
	fg_near_start(&near, matcher->texts.items[0]);
	for (uint32_t id = 0; id < matcher->verdicts.count; id++) {
		if (matcher->verdicts.items[id] != FG_MISS)
			continue;
		size_t count;
		struct fg_frame frame = fg_frame_parse(*describe(matcher->matching, id, &count));
		fg_near_offer(&near, frame.function);
		if (!matcher->function_only) {
			fg_near_offer(&near, frame.module);
			fg_near_offer(&near, frame.file);
		}
	}
	fg_near_suggest(&near, message);
}
