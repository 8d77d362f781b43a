/* The loop that joins the state to the terminal, the feed and the signals. */
#include <errno.h>
#include <poll.h>
#include <pthread.h>
#include <signal.h>
#include <unistd.h>

#include "base/os.h"
#include "tui/draw/draw.h"
#include "tui/pipeline.h"
#include "tui/scene/feed.h"
#include "tui/state/actions.h"
#include "tui/state/events.h"
#include "tui/terminal/keyboard.h"
#include "tui/terminal/screen.h"
#include "tui/viewer.h"

enum {
	SILENT_WAIT_MS = 1000,
	READING_TICK_MS = 250, /* between repaints of the progress */
};

/* Static, because a reader that waits for a pipe outlasts the call. */
static struct session {
	struct fg_state state;
	struct fg_painter painter;
	struct fg_feed *feed;
	struct fg_scene *scene;
	struct fg_viewer_end *end;
	int signals;
	enum fg_theme_mode theme;
	bool on_screen, interrupted, checked;
	bool windowed;
	int64_t window_moved_ms;

	struct fg_log log;
	pthread_mutex_t log_lock;  /* guards the rest, which the reader's threads write */
	struct fg_intern warnings; /* kept, as stderr would write over the screen */
	bool lost_warning;
	uint64_t bytes_read, bytes_in_all;
} session = { .log_lock = PTHREAD_MUTEX_INITIALIZER };

static void keep_warning(void *context, const char *message)
{
	(void)context;
	pthread_mutex_lock(&session.log_lock);
	session.lost_warning |= fg_intern(&session.warnings, fg_str(message)) == FG_NONE;
	pthread_mutex_unlock(&session.log_lock);
}

static void keep_progress(void *context, const char *name, uint64_t done, uint64_t total)
{
	(void)context;
	if (!name)
		return;
	pthread_mutex_lock(&session.log_lock);
	session.bytes_read = done;
	session.bytes_in_all = total;
	pthread_mutex_unlock(&session.log_lock);
}

static void take_log(struct fg_state *state)
{
	pthread_mutex_lock(&session.log_lock);
	state->bytes_read = session.bytes_read;
	state->bytes_in_all = session.bytes_in_all;
	state->out_of_memory |= session.lost_warning;
	for (size_t i = state->warnings.count; i < session.warnings.count; i++) {
		state->out_of_memory |= !FG_PUSH(&state->warnings, session.warnings.items[i]);
		fg_tell(state, "Warning (w shows all): ");
		fg_buf_add(&state->message, session.warnings.items[i]);
	}
	pthread_mutex_unlock(&session.log_lock);
}

static void on_crash(int number)
{
	fg_screen_leave();
	raise(number);
}

/* Call it before any thread starts, so that all of them leave these signals to the descriptor. */
static struct fg_error *catch_signals(sigset_t *earlier)
{
	static const int handled[] = { SIGHUP,	SIGINT,	 SIGQUIT, SIGTERM, SIGUSR1, SIGUSR2,
				       SIGALRM, SIGXCPU, SIGTSTP, SIGCONT, SIGWINCH };
	static const int crashes[] = { SIGABRT, SIGBUS,	 SIGFPE, SIGILL,
				       SIGPIPE, SIGSEGV, SIGSYS, SIGTRAP };
	sigset_t set;
	sigemptyset(&set);
	for (size_t i = 0; i < FG_COUNT(handled); i++)
		sigaddset(&set, handled[i]);
	pthread_sigmask(SIG_BLOCK, &set, earlier);
	for (size_t i = 0; i < FG_COUNT(crashes); i++)
		sigaction(crashes[i],
			  &(struct sigaction){ .sa_handler = on_crash, .sa_flags = SA_RESETHAND },
			  NULL);
	session.signals = fg_os_signal_descriptor(&set);
	return session.signals < 0 ? fg_error_system(errno, "cannot wait for signals") : NULL;
}

static void fit_screen(void)
{
	if (!session.on_screen)
		return;
	int width, height;
	fg_screen_measure(&width, &height);
	if (width != session.state.width || height != session.state.height)
		fg_state_resize(&session.state, width, height);
}

/* On a pipe this waits for stacks or keys. Until then the earlier commands may print why there will
 * be no stacks, and the alternate screen would erase that. */
static struct fg_error *take_screen(void)
{
	if (session.on_screen)
		return NULL;
	struct fg_error *err = fg_screen_open(session.theme, &session.painter.canvas);
	session.on_screen = !err;
	fit_screen();
	return err;
}

static void suspend(void)
{
	sigset_t stop;
	sigemptyset(&stop);
	sigaddset(&stop, SIGTSTP);
	fg_screen_leave();
	signal(SIGTSTP, SIG_DFL);
	raise(SIGTSTP);
	pthread_sigmask(SIG_UNBLOCK, &stop, NULL);
	pthread_sigmask(SIG_BLOCK, &stop, NULL);
}

static void take_signals(bool reads_pipe)
{
	for (int number; (number = fg_os_take_signal(session.signals));) {
		bool reading = !session.scene || !session.scene->final;
		if (number == SIGTSTP)
			suspend();
		if (number == SIGTSTP || number == SIGCONT || number == SIGWINCH) {
			fit_screen();
		} else if (number == SIGINT && reads_pipe && reading && !session.interrupted) {
			/* The first Ctrl-C is for the profiler that writes the pipe. */
			session.interrupted = true;
			fg_tell(&session.state, "Interrupted; q quits.");
		} else {
			session.end->signal = number;
			session.state.quit = true;
		}
	}
}

static struct fg_error *take_scene(struct fg_scene *scene)
{
	struct fg_state *state = &session.state;
	bool checks = scene->final && !session.checked && !state->undo.count;
	struct fg_error *err = scene->sides.count ? take_screen() : NULL;
	/* Earlier commands in the pipe print as they start and end, so repaint then. */
	if (!session.scene || scene->final != session.scene->final)
		fit_screen();
	if (!session.scene || scene->strips.end != session.scene->strips.end)
		session.window_moved_ms = fg_clock_ms();
	fg_state_show(state, scene);
	fg_feed_discard(session.feed, session.scene);
	session.scene = scene;
	if (err || !checks)
		return err;
	session.checked = true;
	session.end->had_stacks = scene->sides.count;
	state->quit |= !scene->sides.count;
	return scene->sides.count ? fg_opening_check(state, NULL) : NULL;
}

static struct fg_error *take_news(void)
{
	struct fg_news news = fg_feed_take(session.feed);
	struct fg_error *err = news.input_error;
	if (!err && news.scene && news.scene->version == session.state.version)
		err = take_scene(news.scene);
	else
		fg_scene_free(news.scene);
	if (!err && news.query_error && news.error_version == session.state.version &&
	    !fg_state_refuse(&session.state, fg_error_message(news.query_error)))
		return news.query_error;
	fg_error_free(news.query_error);
	return err;
}

static struct fg_error *take_keys(void)
{
	struct fg_error *err = take_screen();
	for (struct fg_event event; !err && fg_screen_event(&session.painter.canvas, &event);) {
		if (event.key == FG_KEY_REPAINT)
			fit_screen();
		else if (event.key)
			fg_state_handle(&session.state, event);
	}
	return err;
}

/* Only new lines move the window, so a process that has gone idle would still look busy. */
static bool window_is_live(void)
{
	return session.windowed && session.scene && session.scene->sides.count &&
	       !session.scene->final;
}

static struct fg_error *paint(void)
{
	if (!session.on_screen)
		return fg_screen_listen();
	take_log(&session.state);
	session.state.quiet_seconds =
		window_is_live() ? (fg_clock_ms() - session.window_moved_ms) / 1000 : 0;
	struct fg_error *err = fg_draw(&session.painter, &session.state);
	if (!err)
		fg_screen_show(&session.painter.canvas);
	return err;
}

static struct fg_error *loop(const struct fg_input *input)
{
	bool reads_pipe = fg_input_has_pipe(input);
	int silent_wait = SILENT_WAIT_MS;
	struct pollfd sources[] = {
		{ session.signals, POLLIN, 0 },
		{ fg_feed_descriptor(session.feed), POLLIN, 0 },
		{ fg_screen_descriptor(), POLLIN, 0 },
	};
	struct fg_state *state = &session.state;
	struct fg_error *err = NULL;
	while (!err && !state->quit) {
		err = paint();
		if (err)
			break;
		/* Ask after painting, so that the builder's work does not delay the paint. */
		fg_feed_ask(session.feed, &state->query, state->version);
		bool reading = !session.scene || !session.scene->final;
		int timeout = !session.on_screen ? silent_wait : reading ? READING_TICK_MS : -1;
		int ready = poll(sources, FG_COUNT(sources), timeout);
		if (ready < 0 && errno != EINTR)
			return fg_error_system(errno, "poll");
		if (!ready && !session.on_screen && reads_pipe) {
			fg_warn(input->log, "waiting for stacks; q quits");
			silent_wait = -1;
		} else if (!ready) {
			/* With files, no other command prints, so show the progress. */
			err = take_screen();
		}
		take_signals(reads_pipe);
		if (sources[1].revents && !err)
			err = take_news();
		if (sources[2].revents & (POLLHUP | POLLERR))
			state->quit = true;
		else if (sources[2].revents && !err)
			err = take_keys();
	}
	return err;
}

struct fg_error *fg_viewer_run(const struct fg_input *input, const struct fg_viewer_opts *opts,
			       struct fg_sink *sink, struct fg_viewer_end *end)
{
	*end = (struct fg_viewer_end){ .had_stacks = true };
	session.end = end;
	session.theme = opts->theme;
	session.windowed = opts->window;
	session.log = (struct fg_log){ .warn = keep_warning,
				       .progress = keep_progress,
				       .strict = input->log->strict };
	struct fg_input quiet = *input;
	quiet.log = &session.log;
	fg_state_init(&session.state, &opts->opening);
	session.state.source.listings.input = input;

	sigset_t earlier;
	struct fg_error *err = catch_signals(&earlier);
	if (!err)
		err = fg_feed_start(&quiet, opts->window, &session.state.query, &session.feed);
	if (!err)
		err = fg_screen_listen();
	if (!err)
		err = loop(input);
	fg_screen_close();
	pthread_sigmask(SIG_SETMASK, &earlier, NULL);
	take_log(&session.state);
	for (size_t i = 0; i < session.state.warnings.count; i++)
		fg_warn(input->log, "%s", session.state.warnings.items[i].data);
	if (!err && session.state.print_pipeline)
		fg_pipeline_write(&sink->buf, &session.state, input, opts->window);

	fg_painter_release(&session.painter);
	fg_scene_free(session.scene);
	if (fg_feed_stop(session.feed))
		fg_state_release(&session.state);
	return err;
}
