/* A gzip stream into a sink. Write with the fg_buf calls on `buf`, call fg_gzip_drain after each
 * record, and fg_gzip_finish at the end. */
#ifndef FG_IO_GZIP_H
#define FG_IO_GZIP_H

#include "io/sink.h"

/* Set `sink`, and zero the rest. */
struct fg_gzip {
	struct fg_sink *sink;
	struct fg_buf buf;
	struct z_stream_s *stream;
};

struct fg_error *fg_gzip_drain(struct fg_gzip *gzip);
struct fg_error *fg_gzip_finish(struct fg_gzip *gzip);
void fg_gzip_release(struct fg_gzip *gzip);

#endif
