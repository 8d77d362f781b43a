#include "record/queue.h"

#include <errno.h>
#include <unistd.h>

struct fg_queue_piece {
	struct fg_queue_piece *next;
	struct fg_str rest;
	char bytes[];
};

static struct fg_error *write_some(int fd, struct fg_str *bytes)
{
	ssize_t written = bytes->len ? write(fd, bytes->data, bytes->len) : 0;
	if (written > 0)
		*bytes = fg_str_from(*bytes, written);
	return written >= 0 || errno == EAGAIN ? NULL : fg_error_system(errno, "the recording");
}

static void drop_first(struct fg_queue *queue)
{
	struct fg_queue_piece *piece = queue->first;
	queue->first = piece->next;
	free(piece);
}

static struct fg_error *keep(struct fg_queue *queue, struct fg_str bytes)
{
	struct fg_queue_piece *piece = malloc(sizeof(*piece) + bytes.len);
	if (!piece)
		return fg_error_no_memory();
	*piece = (struct fg_queue_piece){ .rest = { piece->bytes, bytes.len } };
	memcpy(piece->bytes, bytes.data, bytes.len);
	*(queue->first ? &queue->last->next : &queue->first) = piece;
	queue->last = piece;
	queue->size += bytes.len;
	return NULL;
}

struct fg_error *fg_queue_send(struct fg_queue *queue, int fd, struct fg_str bytes)
{
	struct fg_error *err = NULL;
	while (queue->first) {
		struct fg_str *rest = &queue->first->rest;
		size_t before = rest->len;
		err = write_some(fd, rest);
		queue->size -= before - rest->len;
		if (rest->len)
			break;
		drop_first(queue);
	}
	if (!queue->first)
		err = write_some(fd, &bytes);
	return err || !bytes.len ? err : keep(queue, bytes);
}

void fg_queue_release(struct fg_queue *queue)
{
	while (queue->first)
		drop_first(queue);
	queue->size = 0;
}
