#include "cli/ending.h"

#include <errno.h>
#include <poll.h>
#include <stdatomic.h>

#include "base/os.h"
#include "cli/interrupt.h"
#include "cli/messages.h"

enum {
	/* For a command that got the signal too, to exit. A JVM names its code only then. */
	GRACE_MS = 2000,
	/* A signal this long after the first says that we are stuck. One sooner is the same wish:
	 * timeout(1) sends two, and so do impatient fingers. */
	PATIENCE_MS = 3000,
	POLL_MS = 10,
};

static bool runs_command;
static int signal_came = -1, unwatch = -1; /* events */
static _Atomic int64_t first_signal_ms;
static atomic_int told_to_leave; /* by this signal */

static struct {
	struct fg_recorder *recorder; /* NULL while there is no thread */
	int output_fd;
	pthread_t thread;
} watcher;

static void take_signal(int number)
{
	int saved = errno;
	bool is_the_commands = runs_command && number == SIGINT;
	if (!is_the_commands) {
		if (first_signal_ms && fg_clock_ms() - first_signal_ms > PATIENCE_MS)
			cli_die_of(number);
		if (!first_signal_ms)
			first_signal_ms = fg_clock_ms();
		told_to_leave = number;
	}
	fg_os_event_set(signal_came);
	errno = saved;
}

void cli_ending_catch_signals(bool has_command)
{
	runs_command = has_command;
	signal_came = fg_os_event_descriptor();
	unwatch = fg_os_event_descriptor();
	if (signal_came < 0 || unwatch < 0)
		cli_die(fg_error_system(errno, "cannot wait for signals"));
	cli_catch(SIGINT, take_signal);
	cli_catch(SIGTERM, take_signal);
	cli_catch(SIGHUP, take_signal);
	cli_catch(SIGXCPU, cli_die_of);
	cli_survive(SIGPIPE);
	/* Ctrl-\ asks a JVM for its threads. */
	if (has_command)
		cli_survive(SIGQUIT);
	else
		cli_catch(SIGQUIT, cli_die_of);
}

static void *watch(void *unused)
{
	/* A pipe without a reader is always reported, and so is noticed with nothing to write. */
	struct pollfd fds[] = { { .fd = unwatch, .events = POLLIN },
				{ .fd = watcher.output_fd },
				{ .fd = signal_came, .events = POLLIN } };
	while (poll(fds, FG_COUNT(fds), -1) < 0 && errno == EINTR)
		continue;
	int64_t end = fg_clock_ms() + (runs_command ? GRACE_MS : 0);
	while (poll(fds, FG_COUNT(fds) - 1, (int)FG_MAX(end - fg_clock_ms(), 0)) < 0 &&
	       errno == EINTR)
		continue;
	fg_recorder_stop(watcher.recorder);
	return unused;
}

struct fg_error *cli_ending_watch(struct fg_recorder *recorder, int output_fd)
{
	watcher.recorder = recorder;
	watcher.output_fd = output_fd;
	if (fg_os_start_thread(&watcher.thread, watch, NULL))
		return NULL;
	watcher.recorder = NULL;
	return fg_error_system(errno, "cannot start a thread");
}

void cli_ending_unwatch(void)
{
	if (!watcher.recorder)
		return;
	fg_os_event_set(unwatch);
	pthread_join(watcher.thread, NULL);
	watcher.recorder = NULL;
}

int cli_ending_wait(struct fg_recorder *recorder)
{
	cli_catch(SIGTERM, cli_die_of);
	cli_catch(SIGHUP, cli_die_of);
	if (!told_to_leave)
		return fg_recorder_wait(recorder, true);
	/* A process that exits ends the recording a moment before it can be waited for. */
	int status;
	while ((status = fg_recorder_wait(recorder, false)) < 0 &&
	       fg_clock_ms() < first_signal_ms + GRACE_MS)
		poll(NULL, 0, POLL_MS);
	if (status >= 0)
		return status;
	fg_warn(&cli_log, "the command runs on, as process %d", fg_recorder_pid(recorder));
	return 128 + told_to_leave;
}
