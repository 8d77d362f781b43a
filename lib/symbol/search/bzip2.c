#include "symbol/search/bzip2.h"

#include <bzlib.h>
#include <limits.h>

#include "base/memory.h"

static void *bzip2_open(void)
{
	return calloc(1, sizeof(bz_stream));
}

/* Parallel compressors write many streams, and each needs the decoder begun anew. */
static struct fg_error *bzip2_step(void *state, struct fg_str *input, char *output, size_t *len,
				   bool *whole)
{
	bz_stream *stream = state;
	if (!stream->state && BZ2_bzDecompressInit(stream, 0, 0) != BZ_OK)
		return fg_error_no_memory();
	stream->next_in = (char *)input->data;
	stream->avail_in = FG_MIN(input->len, UINT_MAX);
	stream->next_out = output;
	stream->avail_out = FG_MIN(*len, UINT_MAX);
	int status = BZ2_bzDecompress(stream);
	*input = fg_str_from(*input, stream->next_in - input->data);
	*len = stream->next_out - output;
	*whole = status == BZ_STREAM_END;
	if (*whole)
		BZ2_bzDecompressEnd(stream);
	if (status == BZ_OK || status == BZ_STREAM_END)
		return NULL;
	return status == BZ_MEM_ERROR ? fg_error_no_memory() : fg_error_new("damaged bzip2 data");
}

static void bzip2_close(void *state)
{
	BZ2_bzDecompressEnd(state);
	free(state);
}

const struct fg_codec fg_codec_bzip2 = { "bzip2", bzip2_open, bzip2_step, bzip2_close };
