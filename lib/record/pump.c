#include "record/pump.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/os.h"

#define MILLISECOND (FG_SECOND / 1000)
#define ROUND_INTERVAL (20 * MILLISECOND)

enum {
	/* Two seconds of one thread at 1,999 Hz with 16 kB of stack, or half a second of all. */
	LEAST_QUEUE = 64 << 20,
	QUEUE_PER_CPU = 16 << 20,
};

/* The order of what is polled. The processes follow these, and the rings follow them. */
enum {
	POLL_WAKE,
	POLL_PIPE,
	POLL_PROCESSES,
};

void fg_pump_init(struct fg_pump *pump)
{
	*pump = (struct fg_pump){ .stream = -1, .pipe = -1, .wake = -1 };
}

static void add_polled(struct fg_pump *pump, int fd, short events)
{
	pump->polled.items[pump->polled.count++] = (struct pollfd){ .fd = fd, .events = events };
}

struct fg_error *fg_pump_open(struct fg_pump *pump, struct fg_str beginning)
{
	const struct fg_rings *rings = pump->drain.rings;
	if (!FG_RESERVE(&pump->polled, POLL_PROCESSES + pump->pids.count + rings->count))
		return fg_error_no_memory();
	int ends[2];
	pump->wake = fg_os_event_descriptor();
	if (pump->wake < 0 || pipe2(ends, O_CLOEXEC) < 0)
		return fg_error_system(errno, "cannot start recording");
	pump->stream = ends[0];
	pump->pipe = ends[1];
	fcntl(pump->pipe, F_SETFL, O_NONBLOCK);
	fg_os_widen_pipe(pump->pipe);

	add_polled(pump, pump->wake, POLLIN);
	add_polled(pump, -1, POLLOUT);
	for (size_t i = 0; i < pump->pids.count; i++)
		add_polled(pump, fg_kernel_watch_process((int32_t)pump->pids.items[i]), POLLIN);
	for (size_t i = 0; i < rings->count; i++)
		add_polled(pump, rings->items[i].fd, POLLIN);
	return fg_queue_send(&pump->queue, pump->pipe, beginning);
}

static void close_if_open(int *fd)
{
	if (*fd >= 0)
		close(*fd);
	*fd = -1;
}

/* For a process that cannot be polled. Our own child is left for its parent to wait for. */
static bool has_ended(pid_t pid)
{
	siginfo_t child = { 0 };
	if (waitid(P_PID, pid, &child, WEXITED | WNOHANG | WNOWAIT) == 0)
		return child.si_pid;
	return kill(pid, 0) < 0 && errno == ESRCH;
}

/* Forgets the processes that have ended. */
static bool any_process_runs(struct fg_pump *pump)
{
	bool any = false;
	for (size_t i = 0; i < pump->pids.count; i++) {
		struct pollfd *watch = &pump->polled.items[POLL_PROCESSES + i];
		uint32_t *pid = &pump->pids.items[i];
		if (*pid && (watch->fd >= 0 ? watch->revents : has_ended((pid_t)*pid))) {
			close_if_open(&watch->fd);
			*pid = 0;
		}
		any |= *pid != 0;
	}
	return any;
}

static bool any_ring_fills(const struct fg_pump *pump)
{
	for (size_t i = POLL_PROCESSES + pump->pids.count; i < pump->polled.count; i++)
		if (pump->polled.items[i].revents)
			return true;
	return false;
}

/* Waits on the first `count` of what is polled, and gives the pipe what it has room for. */
static struct fg_error *await(struct fg_pump *pump, size_t count, int milliseconds)
{
	struct pollfd *polled = pump->polled.items;
	polled[POLL_PIPE].fd = pump->queue.size ? pump->pipe : -1;
	if (poll(polled, count, milliseconds) < 0)
		return errno == EINTR ? NULL : fg_error_system(errno, "the recording");
	if (polled[POLL_WAKE].revents)
		fg_os_event_clear(pump->wake);
	return polled[POLL_PIPE].revents
		       ? fg_queue_send(&pump->queue, pump->pipe, (struct fg_str){ 0 })
		       : NULL;
}

static struct fg_error *send_round(struct fg_pump *pump, bool last)
{
	size_t limit = FG_MAX(LEAST_QUEUE, QUEUE_PER_CPU * pump->drain.rings->cpus);
	/* With a reader that is stuck for good, even the small records must stay in the rings. */
	if (!last && pump->queue.size > limit + limit / 4)
		return NULL;
	size_t room = limit - FG_MIN(limit, pump->queue.size);
	(last ? fg_drain_last_round : fg_drain_round)(&pump->drain, &pump->round, room);
	struct fg_str round = fg_buf_str(&pump->round);
	pump->round.len = 0;
	struct fg_error *err = fg_buf_error(&pump->round);
	if (!err)
		err = fg_data_file_add(&pump->file, round);
	return err ? err : fg_queue_send(&pump->queue, pump->pipe, round);
}

static struct fg_error *record(struct fg_pump *pump)
{
	struct fg_error *err = NULL;
	uint64_t end = pump->deadline ? pump->deadline : UINT64_MAX, due = 0;
	for (uint64_t now;
	     !err && !pump->stopping && any_process_runs(pump) && (now = fg_kernel_now()) < end;) {
		if (now >= due || any_ring_fills(pump)) {
			err = send_round(pump, false);
			due = now + ROUND_INTERVAL;
		}
		if (!err)
			err = await(
				pump, pump->polled.count,
				(int)((FG_MIN(due, end) - now + MILLISECOND - 1) / MILLISECOND));
	}
	fg_counters_disable(pump->drain.counters);
	return err ? err : send_round(pump, true);
}

static void release_counters(struct fg_pump *pump)
{
	fg_counters_release(pump->drain.counters);
	fg_rings_release(pump->drain.rings);
}

static void *run(void *argument)
{
	struct fg_pump *pump = argument;
	const struct fg_record_opts *opts = pump->drain.opts;
	for (size_t i = 0; opts->on_task && !opts->command && i < pump->pids.count; i++)
		pump->round.failed |= !opts->on_task(opts->context, (int32_t)pump->pids.items[i]);
	struct fg_error *err = record(pump), *unsent = NULL;
	/* After an error too, so that the stream ends with a whole record. */
	while (!unsent && pump->queue.size && !pump->unread)
		unsent = await(pump, POLL_PROCESSES, -1);
	close_if_open(&pump->pipe);
	/* The kernel takes a while over this, in which the reader can finish. */
	release_counters(pump);
	pump->err = err ? err : unsent;
	if (err)
		fg_error_free(unsent);
	return NULL;
}

struct fg_error *fg_pump_start(struct fg_pump *pump)
{
	/* Signals are for the caller's threads, whose calls they are meant to interrupt. */
	sigset_t all, mask;
	sigfillset(&all);
	pthread_sigmask(SIG_SETMASK, &all, &mask);
	pump->running = fg_os_start_thread(&pump->thread, run, pump);
	pthread_sigmask(SIG_SETMASK, &mask, NULL);
	return pump->running ? NULL : fg_error_system(EAGAIN, "cannot start a thread to record");
}

void fg_pump_stop(struct fg_pump *pump)
{
	int number = errno;
	pump->stopping = true;
	fg_os_event_set(pump->wake);
	errno = number;
}

struct fg_error *fg_pump_join(struct fg_pump *pump)
{
	if (!pump->running)
		return NULL;
	pump->unread = true;
	fg_pump_stop(pump);
	pthread_join(pump->thread, NULL);
	pump->running = false;
	fg_queue_release(&pump->queue);
	return pump->err;
}

void fg_pump_release(struct fg_pump *pump)
{
	fg_error_free(fg_pump_join(pump));
	release_counters(pump);
	for (size_t i = 0; pump->polled.count && i < pump->pids.count; i++)
		close_if_open(&pump->polled.items[POLL_PROCESSES + i].fd);
	close_if_open(&pump->stream);
	close_if_open(&pump->pipe);
	close_if_open(&pump->wake);
	fg_queue_release(&pump->queue);
	fg_buf_release(&pump->round);
	free(pump->pids.items);
	free(pump->polled.items);
}
