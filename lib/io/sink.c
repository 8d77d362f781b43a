#include "io/sink.h"

#include <errno.h>
#include <poll.h>
#include <unistd.h>

struct fg_sink fg_sink_on(int fd, const char *name)
{
	return (struct fg_sink){ .fd = fd, .name = name, .terminal = isatty(fd) };
}

static struct fg_error *write_error(struct fg_sink *sink, int number)
{
	sink->failed = true;
	return fg_error_placed(fg_error_system(number, "cannot write %s", sink->name));
}

struct fg_error *fg_sink_write(struct fg_sink *sink, struct fg_str text)
{
	while (text.len) {
		ssize_t count = write(sink->fd, text.data, text.len);
		if (count >= 0)
			text = fg_str_from(text, count);
		else if (errno == EAGAIN)
			poll(&(struct pollfd){ .fd = sink->fd, .events = POLLOUT }, 1, -1);
		else if (errno != EINTR)
			return write_error(sink, errno);
	}
	return NULL;
}

struct fg_error *fg_sink_flush(struct fg_sink *sink)
{
	if (sink->buf.failed)
		return fg_error_no_memory();
	struct fg_str text = fg_buf_str(&sink->buf);
	sink->buf.len = 0;
	return fg_sink_write(sink, text);
}

void fg_sink_release(struct fg_sink *sink)
{
	fg_buf_release(&sink->buf);
}
