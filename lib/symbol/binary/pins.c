#include "symbol/binary/pins.h"

#include <errno.h>
#include <time.h>
#include <unistd.h>

#include "io/mapped.h"
#include "io/sink.h"
#include "symbol/elf/watch.h"

enum {
	MOST_HELD = 256,
	SHARE_OF_DESCRIPTORS = 8, /* one in so many, at most */
	LARGEST_COPY = 8 << 20,
	ALL_COPIES = 32 << 20,
	FRESH_SECONDS = 24 * 60 * 60,
};

/* Gives what was held. */
static struct fg_origin let_go(struct fg_pins *pins, size_t index)
{
	struct fg_pin **held = pins->held.items, *pin = held[index];
	memmove(held + index, held + index + 1,
		(--pins->held.count - index) * sizeof(struct fg_pin *));
	struct fg_origin origin = pin->origin;
	pin->origin = (struct fg_origin){ 0 };
	return origin;
}

static bool has_ended(const struct fg_pin *pin)
{
	return kill(pin->mapper.pid, 0) < 0 && errno == ESRCH;
}

/* A build runs thousands of programs, most too briefly for a sample. Those give way first, but not
 * the newest, whose samples may still be on their way. */
static void make_room(struct fg_pins *pins)
{
	size_t most = FG_MIN(fg_os_open_file_limit() / SHARE_OF_DESCRIPTORS, MOST_HELD);
	if (pins->held.count < FG_MAX(most, 1))
		return;
	size_t older = pins->held.count / 2, ended = 0;
	while (ended < older && !has_ended(pins->held.items[ended]))
		ended++;
	size_t index = ended < older ? ended : 0;
	pins->copied -= pins->held.items[index]->copied;
	pins->held.items[index]->copied = 0;
	struct fg_origin origin = let_go(pins, index);
	fg_origin_close(&origin);
}

/* A descriptor is no shield against cp, which writes into the old file. That befalls those that are
 * being worked on, so such a file is copied if it is small. Gives the size of the copy, or 0. */
static size_t copy_if_fresh(const struct fg_pins *pins, struct fg_origin *origin)
{
	size_t size = origin->status.st_size;
	if (origin->status.st_mtime < time(NULL) - FRESH_SECONDS || size > LARGEST_COPY ||
	    pins->copied + size > ALL_COPIES)
		return 0;
	struct fg_sink copy = { .fd = fg_os_memory_file(), .name = "to memory" };
	if (copy.fd < 0)
		return 0;
	struct fg_mapped *mapped;
	struct fg_error *err = fg_mapped_borrow(origin->fd, origin->path, &mapped);
	if (!err)
		err = fg_sink_write(&copy, fg_mapped_bytes(mapped));
	if (!err)
		err = fg_mapped_check(mapped);
	fg_mapped_close(mapped);
	/* Its time is that of the build, which source files are held against. */
	futimens(copy.fd, (struct timespec[]){ origin->status.st_atim, origin->status.st_mtim });
	close(err ? copy.fd : origin->fd);
	origin->fd = err ? origin->fd : copy.fd;
	size = err ? 0 : size;
	fg_error_free(err); /* the file itself will do */
	return size;
}

static bool has_changed(const struct fg_pin *pin, const struct fg_origin *now)
{
	return pin->found && (now->status.st_size != pin->status.st_size ||
			      now->status.st_mtim.tv_sec != pin->status.st_mtim.tv_sec ||
			      now->status.st_mtim.tv_nsec != pin->status.st_mtim.tv_nsec);
}

struct holding {
	struct fg_pins *pins;
	struct fg_pin *pin;
	const struct fg_binary_spec *spec;
	const struct fg_mapper *mapper;
	bool superseded;
};

static struct fg_error *hold(void *context)
{
	struct holding *job = context;
	struct fg_pins *pins = job->pins;
	struct fg_pin *pin = job->pin;
	bool by_inode = !job->spec->build_id.len;
	bool has_file = pin->origin.path || (pin->taken && pin->found);
	struct fg_origin now = { 0 };
	if (by_inode || !has_file)
		now = fg_origin_open(job->spec, job->mapper);
	if (now.path)
		job->superseded = (by_inode && has_changed(pin, &now)) ||
				  (!pin->found && (pin->taken || (by_inode && pin->mapper.pid)));
	else
		job->superseded = now.overwritten && pin->found;
	if (!job->superseded)
		pin->mapper = *job->mapper;
	if (!now.path || job->superseded || has_file) {
		fg_origin_close(&now);
		return NULL;
	}

	make_room(pins);
	if (!FG_PUSH(&pins->held, pin)) {
		fg_origin_close(&now);
		return fg_error_no_memory();
	}
	pin->copied = copy_if_fresh(pins, &now);
	pins->copied += pin->copied;
	pin->origin = now;
	pin->status = now.status;
	pin->found = true;
	return NULL;
}

struct fg_error *fg_pins_hold(struct fg_pins *pins, struct fg_pin *pin,
			      const struct fg_binary_spec *spec, const struct fg_mapper *mapper,
			      bool *superseded)
{
	struct holding job = { pins, pin, spec, mapper, false };
	pthread_mutex_lock(&pins->lock);
	struct fg_error *err = fg_watch(hold, &job);
	pthread_mutex_unlock(&pins->lock);
	*superseded = job.superseded;
	return err;
}

struct fg_origin fg_pins_take(struct fg_pins *pins, struct fg_pin *pin,
			      const struct fg_binary_spec *spec, int64_t *pid)
{
	pthread_mutex_lock(&pins->lock);
	size_t index = 0;
	while (index < pins->held.count && pins->held.items[index] != pin)
		index++;
	struct fg_origin origin =
		index < pins->held.count ? let_go(pins, index) : fg_origin_open(spec, &pin->mapper);
	if (origin.path && !pin->copied && !spec->build_id.len &&
	    (fstat(origin.fd, &origin.status) < 0 || has_changed(pin, &origin)))
		fg_origin_close(&origin);
	pin->taken = true;
	pin->found = origin.path;
	pin->status = origin.status;
	*pid = pin->mapper.pid;
	pthread_mutex_unlock(&pins->lock);
	return origin;
}

void fg_pins_release(struct fg_pins *pins)
{
	for (size_t i = 0; i < pins->held.count; i++)
		fg_origin_close(&pins->held.items[i]->origin);
	free(pins->held.items);
}
