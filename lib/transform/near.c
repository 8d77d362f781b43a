#include "transform/near.h"

enum {
	MAX_LEN = 64,
	BYTES_FOR_A_SLIP = 4,
	CASE_BIT = 0x20,
};

/* Takes off what says where a pattern matches, or how often, rather than what. */
static bool drop_syntax(struct fg_str *pattern)
{
	static const char *const syntax[] = { "^", "$", ".*", ".+", "\\b", "\\w*", "\\w+", "\\" };
	for (size_t i = 0; i < FG_COUNT(syntax); i++)
		if (fg_str_drop_prefix(pattern, syntax[i]))
			return true;
	return false;
}

void fg_near_start(struct fg_near *near, struct fg_str pattern)
{
	*near = (struct fg_near){ 0 };
	while (pattern.len && near->len < MAX_LEN) {
		if (drop_syntax(&pattern))
			continue;
		unsigned char byte = pattern.data[0];
		uint64_t place = (uint64_t)1 << near->len++;
		near->places[byte] |= place;
		if (fg_is_letter(byte))
			near->places[byte ^ CASE_BIT] |= place;
		pattern = fg_str_from(pattern, 1);
	}
}

/* The fewest bytes to add, drop, change or swap for the pattern to be a part of `name`. A column of
 * the table of edit distances is two words: where it rises, and where it falls (Myers, Hyyrö). */
static unsigned count_slips(const struct fg_near *near, struct fg_str name)
{
	uint64_t rises = UINT64_MAX, falls = 0, level = 0, equal_before = 0;
	unsigned slips = near->len, fewest = slips, last = near->len - 1;
	for (size_t i = 0; i < name.len; i++) {
		uint64_t equal = near->places[(unsigned char)name.data[i]];
		uint64_t swapped = (~level & equal) << 1 & equal_before;
		level = (((equal & rises) + rises) ^ rises) | equal | falls | swapped;
		uint64_t grew = falls | ~(level | rises), shrank = rises & level;
		slips += (grew >> last & 1) - (shrank >> last & 1);
		fewest = FG_MIN(fewest, slips);
		rises = shrank << 1 | ~(level | grew << 1);
		falls = level & grew << 1;
		equal_before = equal;
	}
	return fewest;
}

static size_t length_gap(const struct fg_near *near, struct fg_str name)
{
	return FG_MAX(name.len, near->len) - FG_MIN(name.len, near->len);
}

static int compare(const struct fg_near *near, struct fg_near_name a, struct fg_near_name b)
{
	int order = FG_COMPARE(a.slips, b.slips);
	if (!order)
		order = FG_COMPARE(length_gap(near, a.text), length_gap(near, b.text));
	return order ? order : fg_str_compare(a.text, b.text);
}

void fg_near_offer(struct fg_near *near, struct fg_str name)
{
	if (!near->len)
		return;
	struct fg_near_name offer = { name, count_slips(near, name) };
	if (offer.slips > (near->len + 1) / BYTES_FOR_A_SLIP)
		return;
	for (size_t i = 0; i < near->count; i++) {
		struct fg_near_name held = near->best[i];
		int order = compare(near, offer, held);
		if (!order)
			return;
		if (order < 0) {
			near->best[i] = offer;
			offer = held;
		}
	}
	if (near->count < FG_COUNT(near->best))
		near->best[near->count++] = offer;
}

void fg_near_suggest(const struct fg_near *near, struct fg_buf *message)
{
	for (size_t i = 0; i < near->count; i++) {
		bool last = i + 1 == near->count;
		fg_buf_puts(message, !i ? "; did you mean " : last ? " or " : ", ");
		fg_buf_printf(message, "'%.*s'%s", FG_SHOW(near->best[i].text), last ? "?" : "");
	}
}
