/* Base64 of RFC 4648, with padding. */
#ifndef FG_IO_BASE64_H
#define FG_IO_BASE64_H

#include "base/memory.h"

void fg_base64_encode(struct fg_buf *text, struct fg_str bytes);

/* Skips white space and padding. False at any other byte that is no digit. */
bool fg_base64_decode(struct fg_buf *bytes, struct fg_str text);

#endif
