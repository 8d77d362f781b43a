#include "format/jfr/wire.h"

#include "base/text.h"

enum {
	HIGH_SURROGATE = 0xd800,
	LOW_SURROGATE = 0xdc00,
	SURROGATE_BITS = 10,
};

static bool is_surrogate(uint32_t unit, uint32_t kind)
{
	return unit >> SURROGATE_BITS == kind >> SURROGATE_BITS;
}

/* Each unit is a number of its own, so this is no text that iconv could take. */
static void take_units(struct fg_cursor *cursor, struct fg_buf *text)
{
	for (size_t left = fg_jfr_take_count(cursor); left; left--) {
		uint32_t character = (uint16_t)fg_jfr_take_number(cursor);
		struct fg_cursor ahead = *cursor;
		uint32_t next = left > 1 ? (uint16_t)fg_jfr_take_number(&ahead) : 0;
		if (is_surrogate(character, HIGH_SURROGATE) && is_surrogate(next, LOW_SURROGATE)) {
			character = 0x10000 + ((character - HIGH_SURROGATE) << SURROGATE_BITS) +
				    next - LOW_SURROGATE;
			*cursor = ahead;
			left--;
		} else if (is_surrogate(character, HIGH_SURROGATE) ||
			   is_surrogate(character, LOW_SURROGATE)) {
			character = FG_REPLACEMENT;
		}
		if (text)
			fg_text_put(text, character);
	}
}

void fg_jfr_take_string(struct fg_cursor *cursor, struct fg_buf *text)
{
	uint8_t encoding = fg_jfr_take_byte(cursor);
	if (encoding == FG_JFR_POOLED) {
		fg_jfr_take_number(cursor);
	} else if (encoding == FG_JFR_UTF16) {
		take_units(cursor, text);
	} else if (encoding == FG_JFR_UTF8 || encoding == FG_JFR_LATIN1) {
		struct fg_str bytes = fg_take(cursor, fg_jfr_take_number(cursor));
		if (text && encoding == FG_JFR_UTF8)
			fg_buf_add(text, bytes);
		for (size_t i = 0; text && encoding == FG_JFR_LATIN1 && i < bytes.len; i++)
			fg_text_put(text, (unsigned char)bytes.data[i]);
	} else if (encoding > FG_JFR_EMPTY) {
		fg_jfr_refuse(cursor);
	}
}
