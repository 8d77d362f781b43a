/* Bytes on their way into a pipe whose reader may be busy. Ready for use when zeroed. */
#ifndef FG_RECORD_QUEUE_H
#define FG_RECORD_QUEUE_H

#include "base/memory.h"

struct fg_queue {
	struct fg_queue_piece *first, *last;
	size_t size;
};

/* Writes what `fd`, which must not block, takes of the queue and then of `bytes`, which may be
 * empty. Keeps the rest. */
struct fg_error *fg_queue_send(struct fg_queue *queue, int fd, struct fg_str bytes);

void fg_queue_release(struct fg_queue *queue);

#endif
