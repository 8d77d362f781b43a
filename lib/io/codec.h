/* The encodings that an input may be wrapped in, known by their first bytes. */
#ifndef FG_IO_CODEC_H
#define FG_IO_CODEC_H

#include "base/error.h"
#include "base/str.h"

enum {
	FG_CODEC_MAGIC_SIZE = 4,
	FG_CODEC_LEAST_ROOM = 4, /* the longest character */
};

struct fg_codec {
	const char *name;
	void *(*open)(void); /* NULL when memory runs out */
	/* Decodes from the front of `input`, which it shortens, into `*len` bytes at `output`, and
	 * sets `*len` to what it wrote. `*whole` says whether the data could end here. */
	struct fg_error *(*step)(void *state, struct fg_str *input, char *output, size_t *len,
				 bool *whole);
	void (*close)(void *state);
};

extern const struct fg_codec fg_codec_gzip, fg_codec_zstd, fg_codec_utf16;

/* The codec of data that starts with `head`, or NULL. */
const struct fg_codec *fg_codec_for(struct fg_str head);

#endif
