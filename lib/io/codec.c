#include "io/codec.h"

#include <errno.h>
#include <iconv.h>
#include <limits.h>
#include <stdlib.h>
#define ZLIB_CONST
#include <zlib.h>
#include <zstd.h>
#include <zstd_errors.h>

static void *gzip_open(void)
{
	z_stream *stream = calloc(1, sizeof(*stream));
	if (stream && inflateInit2(stream, MAX_WBITS + 16) == Z_OK)
		return stream;
	free(stream);
	return NULL;
}

static struct fg_error *gzip_step(void *state, struct fg_str *input, char *output, size_t *len,
				  bool *whole)
{
	z_stream *stream = state;
	/* Tapes and dd pad the last member with zeros. */
	while (!stream->total_in && input->len && !input->data[0])
		*input = fg_str_from(*input, 1);
	stream->next_in = (const Bytef *)input->data;
	stream->avail_in = FG_MIN(input->len, UINT_MAX);
	stream->next_out = (Bytef *)output;
	stream->avail_out = FG_MIN(*len, UINT_MAX);
	int status = inflate(stream, Z_NO_FLUSH);
	*input = fg_str_from(*input, (const char *)stream->next_in - input->data);
	*len = (char *)stream->next_out - output;
	if (status == Z_STREAM_END)
		status = inflateReset(stream);
	*whole = !stream->total_in;
	if (status == Z_OK || status == Z_BUF_ERROR)
		return NULL;
	if (status == Z_MEM_ERROR)
		return fg_error_no_memory();
	return fg_error_new("damaged gzip data: %s", stream->msg ? stream->msg : zError(status));
}

static void gzip_close(void *state)
{
	inflateEnd(state);
	free(state);
}

const struct fg_codec fg_codec_gzip = { "gzip", gzip_open, gzip_step, gzip_close };

static void *zstd_open(void)
{
	return ZSTD_createDStream();
}

static struct fg_error *zstd_step(void *state, struct fg_str *input, char *output, size_t *len,
				  bool *whole)
{
	ZSTD_inBuffer from = { input->data, input->len, 0 };
	ZSTD_outBuffer to = { output, *len, 0 };
	size_t status = ZSTD_decompressStream(state, &to, &from);
	*input = fg_str_from(*input, from.pos);
	*len = to.pos;
	if (from.pos || to.pos)
		*whole = status == 0;
	if (!ZSTD_isError(status))
		return NULL;
	if (ZSTD_getErrorCode(status) == ZSTD_error_memory_allocation)
		return fg_error_no_memory();
	if (ZSTD_getErrorCode(status) == ZSTD_error_frameParameter_windowTooLarge)
		return fg_error_new("the zstd window is over the limit of 128 MiB; pipe the file "
				    "through zstd -dc --long=31");
	return fg_error_new("damaged zstd data: %s", ZSTD_getErrorName(status));
}

static void zstd_close(void *state)
{
	ZSTD_freeDStream(state);
}

const struct fg_codec fg_codec_zstd = { "zstd", zstd_open, zstd_step, zstd_close };

static void *utf16_open(void)
{
	iconv_t converter = iconv_open("UTF-8", "UTF-16");
	return converter == (iconv_t)-1 ? NULL : converter;
}

static struct fg_error *utf16_step(void *state, struct fg_str *input, char *output, size_t *len,
				   bool *whole)
{
	size_t room = *len;
	bool bad = input->len &&
		   iconv(state, (char **)&input->data, &input->len, &output, &room) == (size_t)-1 &&
		   errno == EILSEQ;
	*len -= room;
	*whole = !input->len;
	return bad ? fg_error_new("damaged UTF-16 data: half a surrogate pair") : NULL;
}

static void utf16_close(void *state)
{
	iconv_close(state);
}

const struct fg_codec fg_codec_utf16 = { "UTF-16", utf16_open, utf16_step, utf16_close };

const struct fg_codec *fg_codec_for(struct fg_str head)
{
	if (fg_str_starts(head, "\x1f\x8b"))
		return &fg_codec_gzip;
	/* pzstd starts with a skippable frame. */
	if (fg_str_starts(head, "\x28\xb5\x2f\xfd") || fg_str_starts(head, "\x50\x2a\x4d\x18"))
		return &fg_codec_zstd;
	if (fg_str_starts(head, "\xff\xfe") || fg_str_starts(head, "\xfe\xff"))
		return &fg_codec_utf16;
	return NULL;
}
