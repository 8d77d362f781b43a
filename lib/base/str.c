#include "base/str.h"

#ifdef __x86_64__
#include <immintrin.h>
#endif

bool fg_str_next_word(struct fg_str *rest, struct fg_str *word)
{
	size_t start = 0;
	while (start < rest->len && fg_is_blank(rest->data[start]))
		start++;
	size_t end = start;
	while (end < rest->len && !fg_is_blank(rest->data[end]))
		end++;
	if (start == end)
		return false;
	*word = (struct fg_str){ rest->data + start, end - start };
	*rest = fg_str_from(*rest, end);
	return true;
}

bool fg_str_is_caseless(struct fg_str str, const char *text)
{
	if (str.len != strlen(text))
		return false;
	for (size_t i = 0; i < str.len; i++)
		if (str.data[i] != text[i] &&
		    !(fg_is_letter(text[i]) && (str.data[i] ^ text[i]) == 0x20))
			return false;
	return true;
}

struct fg_str fg_str_last_word(struct fg_str str)
{
	size_t start = str.len;
	while (start && !fg_is_blank(str.data[start - 1]))
		start--;
	return fg_str_from(str, start);
}

int fg_str_compare(struct fg_str a, struct fg_str b)
{
	int order = a.len && b.len ? memcmp(a.data, b.data, FG_MIN(a.len, b.len)) : 0;
	return order ? order : FG_COMPARE(a.len, b.len);
}

struct fg_str fg_str_base_name(struct fg_str path)
{
	const char *slash = fg_str_find_last(path, '/');
	return slash ? fg_span(slash + 1, fg_str_end(path)) : path;
}

const char *fg_str_opening_parenthesis(struct fg_str str)
{
	if (!fg_str_ends(str, ")"))
		return NULL;
	size_t depth = 0;
	for (size_t i = str.len; i-- > 0;) {
		if (str.data[i] == ')')
			depth++;
		else if (str.data[i] == '(' && --depth == 0)
			return str.data + i;
	}
	return NULL;
}

/* For at most 16 digits, which cannot overflow. Whether the next is a letter cannot be predicted,
 * so this does not branch on it. */
static bool short_hex_to_u64(struct fg_str str, uint64_t *value)
{
	uint64_t sum = 0;
	bool valid = str.len > 0;
	for (size_t i = 0; i < str.len; i++) {
		unsigned c = (unsigned char)str.data[i];
		valid &= (c - '0' < 10) | ((c | 0x20) - 'a' < 6);
		sum = sum * 16 + (c & 15) + 9 * (c >> 6);
	}
	if (valid)
		*value = sum;
	return valid;
}

bool fg_str_to_u64(struct fg_str str, unsigned base, uint64_t *value)
{
	if (base == 16 && str.len <= 16)
		return short_hex_to_u64(str, value);
	uint64_t sum = 0;
	for (size_t i = 0; i < str.len; i++) {
		char c = str.data[i];
		if (base == 16 ? !fg_is_hex(c) : !fg_is_digit(c))
			return false;
		unsigned digit = fg_is_digit(c) ? c - '0' : (c | 0x20) - 'a' + 10;
		if (__builtin_mul_overflow(sum, base, &sum) ||
		    __builtin_add_overflow(sum, digit, &sum))
			return false;
	}
	*value = sum;
	return str.len > 0;
}

#ifdef __x86_64__
/* memcmp is as fast, but does not say where the difference is. Stops there, or near the end. */
__attribute__((target("avx2"))) static size_t common_vectors(const char *x, const char *y,
							     size_t len)
{
	const __m256i *a = (const void *)x, *b = (const void *)y;
	size_t same = 0;
	for (; len - same >= 64; same += 64, a += 2, b += 2) {
		__m256i low = _mm256_cmpeq_epi8(_mm256_loadu_si256(a), _mm256_loadu_si256(b));
		__m256i high =
			_mm256_cmpeq_epi8(_mm256_loadu_si256(a + 1), _mm256_loadu_si256(b + 1));
		if (_mm256_movemask_epi8(_mm256_and_si256(low, high)) != -1) {
			uint64_t equal = (uint32_t)_mm256_movemask_epi8(low) |
					 (uint64_t)_mm256_movemask_epi8(high) << 32;
			return same + __builtin_ctzll(~equal);
		}
	}
	return same;
}
#endif

size_t fg_common_prefix(const void *a, const void *b, size_t len)
{
	const char *x = a, *y = b;
	size_t same = 0;
#ifdef __x86_64__
	if (len >= 64 && __builtin_cpu_supports("avx2"))
		same = common_vectors(x, y, len);
#endif
	while (len - same >= 8 && memcmp(x + same, y + same, 8) == 0)
		same += 8;
	while (same < len && x[same] == y[same])
		same++;
	return same;
}
