#include "io/gzip.h"

#include <limits.h>
#define ZLIB_CONST
#include <zlib.h>

enum {
	GZIP_WINDOW_BITS = MAX_WBITS + 16,
	MEMORY_LEVEL = 8, /* zlib's default */
};

static bool start(struct fg_gzip *gzip)
{
	gzip->stream = calloc(1, sizeof(*gzip->stream));
	return gzip->stream &&
	       deflateInit2(gzip->stream, Z_BEST_SPEED, Z_DEFLATED, GZIP_WINDOW_BITS, MEMORY_LEVEL,
			    Z_DEFAULT_STRATEGY) == Z_OK;
}

static struct fg_error *compress_buffer(struct fg_gzip *gzip, bool last)
{
	if (gzip->buf.failed || (!gzip->stream && !start(gzip)))
		return fg_error_no_memory();
	z_stream *stream = gzip->stream;
	struct fg_buf *out = &gzip->sink->buf;
	struct fg_str rest = fg_buf_str(&gzip->buf);
	gzip->buf.len = 0;
	struct fg_error *err = NULL;
	for (int status = Z_OK; !err && (last ? status == Z_OK : rest.len > 0);) {
		if (!fg_buf_reserve(out, FG_SINK_SIZE))
			return fg_error_no_memory();
		size_t offered = FG_MIN(rest.len, UINT_MAX);
		stream->next_in = (const Bytef *)rest.data;
		stream->avail_in = offered;
		stream->next_out = (Bytef *)out->data + out->len;
		stream->avail_out = FG_SINK_SIZE;
		status = deflate(stream, last && offered == rest.len ? Z_FINISH : Z_NO_FLUSH);
		rest = fg_str_from(rest, offered - stream->avail_in);
		out->len += FG_SINK_SIZE - stream->avail_out;
		err = fg_sink_drain(gzip->sink);
	}
	return err;
}

struct fg_error *fg_gzip_drain(struct fg_gzip *gzip)
{
	return gzip->buf.len >= FG_SINK_SIZE || gzip->buf.failed ? compress_buffer(gzip, false)
								 : NULL;
}

struct fg_error *fg_gzip_finish(struct fg_gzip *gzip)
{
	return compress_buffer(gzip, true);
}

void fg_gzip_release(struct fg_gzip *gzip)
{
	if (gzip->stream)
		deflateEnd(gzip->stream);
	free(gzip->stream);
	fg_buf_release(&gzip->buf);
}
