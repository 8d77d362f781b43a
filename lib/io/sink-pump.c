/* Fills a sink on one core while another hands the text to the kernel. */
#include <sys/stat.h>

#include "base/workers.h"
#include "io/sink.h"

struct pump {
	struct fg_sink *sink;
	const struct fg_producer *producer;
};

static struct fg_error *fill(void *context, void *local, const atomic_bool *stop, bool *last)
{
	(void)stop;
	const struct pump *pump = context;
	struct fg_buf *gathered = &pump->sink->buf, *piece = local;
	struct fg_error *err = NULL;
	while (!err && !*last && gathered->len < FG_SINK_SIZE)
		err = pump->producer->next(pump->producer->context, last);
	if (err)
		return err;
	/* Writes that end on a round offset get large pages, and take a quarter less time. */
	struct fg_buf spare = *piece;
	*piece = *gathered;
	piece->len -= piece->len % FG_SINK_SIZE;
	struct fg_str rest = fg_str_from(fg_buf_str(gathered), piece->len);
	*gathered = spare;
	gathered->len = 0;
	fg_buf_add(gathered, rest);
	return piece->failed ? fg_error_no_memory() : fg_buf_error(gathered);
}

static struct fg_error *empty(void *context, void *local)
{
	return fg_sink_write(((struct pump *)context)->sink, fg_buf_str(local));
}

static void release(void *context, void *local)
{
	(void)context;
	fg_buf_release(local);
}

/* A pipe gets no writing thread, as the command that reads it needs the other core. */
static bool is_file(const struct fg_sink *sink)
{
	struct stat status;
	return sink && fstat(sink->fd, &status) == 0 && S_ISREG(status.st_mode);
}

struct fg_error *fg_sink_pump(struct fg_sink *sink, const struct fg_producer *producer)
{
	struct fg_error *err = NULL;
	if (!is_file(sink)) {
		for (bool last = false; !err && !last;)
			err = producer->next(producer->context, &last);
		return err;
	}
	struct pump pump = { sink, producer };
	struct fg_stages stages = { &pump, sizeof(struct fg_buf), fill, NULL, empty, release };
	sink->pumped = true;
	err = fg_workers_run(&stages, sink->may_use_thread ? 2 : 1);
	sink->pumped = false;
	return err;
}
