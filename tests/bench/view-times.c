/* view-times FILE: times fg-view on a pseudo-terminal of 200 by 60. Prints the seconds until the
 * whole picture is there, then the median and the slowest milliseconds from a key to its answer. */
#include <poll.h>
#include <pty.h>
#include <stdio.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#include "base/memory.h"

#define CLEAR_SCREEN "\033[2J"
#define REPAINT '\f'

enum {
	QUIET_MS = 30,
	NO_ANSWER_MS = 300,
	PATIENCE_MS = 60000,
};

static int terminal;
static struct fg_buf screen; /* all output since the screen was last cleared */

static double now(void)
{
	struct timespec time;
	clock_gettime(CLOCK_MONOTONIC, &time);
	return (double)time.tv_sec + (double)time.tv_nsec / 1e9;
}

/* Reads until the output pauses for `quiet` ms. Returns when its last byte came, or 0 for none. */
static double read_burst(int patience, int quiet)
{
	double last = 0;
	char bytes[1 << 16];
	while (poll(&(struct pollfd){ terminal, POLLIN, 0 }, 1, last > 0 ? quiet : patience) > 0) {
		ssize_t count = read(terminal, bytes, sizeof(bytes));
		if (count <= 0)
			exit(1);
		last = now();
		struct fg_str text = { bytes, count };
		for (const char *clear; (clear = fg_str_search(text, CLEAR_SCREEN));) {
			text = fg_span(clear + 1, fg_str_end(text));
			screen.len = 0;
		}
		fg_buf_add(&screen, text);
	}
	return last;
}

static bool screen_has(const char *text)
{
	return fg_str_search(fg_buf_str(&screen), text);
}

static void press(char key)
{
	if (write(terminal, &key, 1) != 1)
		exit(1);
}

static int compare_times(const void *a, const void *b)
{
	return FG_COMPARE(*(const double *)a, *(const double *)b);
}

int main(int argc, char **argv)
{
	static const char keys[] = "jjjjjjjjlhkk*k\rg2*jjkk+Gkg-3jjjGg1jjnnNjixuuaj]\r3jj]1LL";
	if (argc != 2)
		return 2;
	double start = now(), shown;
	if (forkpty(&terminal, NULL, NULL, &(struct winsize){ .ws_row = 60, .ws_col = 200 }) == 0) {
		execlp("env", "env", "TERM=xterm-256color", "LC_ALL=C.UTF-8", "fg-view", "--search",
		       "a.*e", argv[1], NULL);
		_exit(1);
	}
	/* The end of the input repaints all of the screen. */
	do
		shown = read_burst(PATIENCE_MS, QUIET_MS);
	while (shown > 0 && (screen_has("reading") || !screen_has("total")));

	double times[sizeof(keys)];
	size_t count = 0;
	for (const char *key = keys; *key; key++) {
		/* These answer "working" at once, and the new tree follows. */
		bool reshapes = strchr("ixuL", *key);
		double pressed = now();
		press(*key);
		double answered = read_burst(NO_ANSWER_MS, reshapes ? 0 : QUIET_MS);
		if (answered > 0)
			times[count++] = (answered - pressed) * 1000;
		for (bool working = reshapes; working; working = screen_has("working")) {
			press(REPAINT);
			read_burst(PATIENCE_MS, NO_ANSWER_MS);
		}
	}
	press('q');
	wait(NULL);
	qsort(times, count, sizeof(*times), compare_times);
	printf("%.3f %.1f %.1f\n", shown - start, times[count / 2], times[count - 1]);
	return 0;
}
