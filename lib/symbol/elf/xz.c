#include "symbol/elf/xz.h"

#include <lzma.h>
#include <stdlib.h>

enum {
	DECODER_MEMORY = 128 << 20, /* twice what xz -9 asks for */
};

static void *xz_open(void)
{
	lzma_stream *stream = calloc(1, sizeof(*stream));
	if (stream && lzma_stream_decoder(stream, DECODER_MEMORY, LZMA_CONCATENATED) == LZMA_OK)
		return stream;
	free(stream);
	return NULL;
}

/* Unlike the other codecs, it takes an empty input for the end. */
static struct fg_error *xz_step(void *state, struct fg_str *input, char *output, size_t *len,
				bool *whole)
{
	lzma_stream *stream = state;
	stream->next_in = (const uint8_t *)input->data;
	stream->avail_in = input->len;
	stream->next_out = (uint8_t *)output;
	stream->avail_out = *len;
	lzma_ret status = lzma_code(stream, input->len ? LZMA_RUN : LZMA_FINISH);
	*input = fg_str_from(*input, input->len - stream->avail_in);
	*len -= stream->avail_out;
	*whole = status == LZMA_STREAM_END;
	if (status == LZMA_OK || status == LZMA_STREAM_END)
		return NULL;
	return status == LZMA_MEM_ERROR ? fg_error_no_memory() : fg_error_new("damaged xz data");
}

static void xz_close(void *state)
{
	lzma_end(state);
	free(state);
}

const struct fg_codec *fg_codec_or_xz_for(struct fg_str head)
{
	static const struct fg_codec xz = { "xz", xz_open, xz_step, xz_close };
	return fg_str_starts(head, "\3757zXZ") ? &xz : fg_codec_for(head);
}
