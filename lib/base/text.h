/* Bytes as characters, for outputs that must be valid text. */
#ifndef FG_BASE_TEXT_H
#define FG_BASE_TEXT_H

#include "base/memory.h"

#define FG_REPLACEMENT 0xfffd

/* Takes one UTF-8 character off `rest`, which is not empty. An invalid byte is FG_REPLACEMENT. */
uint32_t fg_text_next(struct fg_str *rest);

void fg_text_put(struct fg_buf *buf, uint32_t character);

/* C0, DEL and C1, which a terminal may obey, and the two characters that XML forbids besides. */
static inline bool fg_text_is_control(uint32_t character)
{
	return character < 0x20 || (character >= 0x7f && character < 0xa0) || character == 0xfffe ||
	       character == 0xffff;
}

/* Moves the bytes that need no escaping from the start of `rest` to `buf`, in one piece. Says
 * whether any are left. */
static inline bool fg_text_copy_plain(struct fg_buf *buf, struct fg_str *rest,
				      bool (*is_plain)(unsigned char))
{
	size_t plain = 0;
	while (plain < rest->len && is_plain(rest->data[plain]))
		plain++;
	fg_buf_add(buf, (struct fg_str){ rest->data, plain });
	*rest = fg_str_from(*rest, plain);
	return rest->len;
}

/* Appends `text` with U+FFFD for invalid UTF-8 and control characters. */
void fg_text_clean(struct fg_buf *buf, struct fg_str text);

#endif
