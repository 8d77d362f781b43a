#include "cli/messages.h"

#include <errno.h>
#include <stdarg.h>
#include <stdio.h>
#include <termios.h>
#include <unistd.h>

#include "base/os.h"
#include "base/text.h"

enum {
	PROGRESS_DELAY_MS = 1000,
	PROGRESS_INTERVAL_MS = 200,
	MESSAGE_SIZE = 8192,
};

struct cli_messages cli_messages;

/* Guarded by stderr's lock. */
static bool progress_shown;
static int64_t progress_due;

static void erase_progress(void)
{
	if (progress_shown)
		fputs("\r\033[K", stderr);
	progress_shown = false;
}

/* It must work when memory has run out, so the text is cleaned in room that never has to grow. */
static void say(const char *message)
{
	char room[MESSAGE_SIZE * sizeof("\ufffd")];
	struct fg_buf clean = { .data = room, .capacity = sizeof(room) };
	fg_text_clean(&clean, (struct fg_str){ message, strnlen(message, MESSAGE_SIZE) });
	flockfile(stderr);
	erase_progress();
	fprintf(stderr, "%s: %s\n", cli_messages.command, fg_buf_cstr(&clean));
	funlockfile(stderr);
}

FG_PRINTF(1, 0) static void say_formatted(const char *format, va_list args)
{
	char message[MESSAGE_SIZE];
	vsnprintf(message, sizeof(message), format, args);
	say(message);
}

void cli_say(const char *format, ...)
{
	va_list args;
	va_start(args, format);
	say_formatted(format, args);
	va_end(args);
}

void cli_report(struct fg_error *err)
{
	if (fg_buf_any_failed() && !fg_error_is_shortage(err))
		say("out of memory");
	else if (fg_error_number(err) != EPIPE)
		say(fg_error_message(err));
	fg_error_free(err);
}

void cli_die(struct fg_error *err)
{
	cli_report(err);
	exit(cli_messages.error_status);
}

void cli_usage_error(const char *format, ...)
{
	if (fg_buf_any_failed())
		cli_die(fg_error_no_memory());
	va_list args;
	va_start(args, format);
	say_formatted(format, args);
	va_end(args);
	cli_say("try '%s --help'", cli_messages.command);
	exit(cli_messages.error_status);
}

static void warn(void *context, const char *message)
{
	(void)context;
	if (!cli_messages.no_warnings)
		say(message);
}

static void draw_progress(const char *name, uint64_t done, uint64_t total)
{
	struct fg_buf line = { 0 };
	fg_buf_printf(&line, "%s: read %.0f MB", cli_messages.command, (double)done / 1e6);
	if (total >= done)
		fg_buf_printf(&line, " (%.0f%%)", 100 * (double)done / (double)total);
	fg_buf_puts(&line, " of ");
	fg_text_clean(&line, fg_str_base_name(fg_str(name)));
	/* A line that wraps cannot be erased. */
	unsigned columns = fg_os_terminal_size(STDERR_FILENO).columns;
	if (columns && line.len >= columns)
		line.len = columns - 1;
	fprintf(stderr, "\r%s\033[K", fg_buf_cstr(&line));
	progress_shown = true;
	fg_buf_release(&line);
}

/* Not from the background, nor over a full-screen program such as fg-view or less. */
static bool has_terminal_to_itself(void)
{
	struct termios modes;
	return tcgetpgrp(STDERR_FILENO) == getpgrp() && tcgetattr(STDERR_FILENO, &modes) == 0 &&
	       (modes.c_lflag & ICANON);
}

static void progress(void *context, const char *name, uint64_t done, uint64_t total)
{
	(void)context;
	if (cli_messages.no_progress)
		return;
	int64_t now = fg_clock_ms();
	flockfile(stderr);
	if (!name) {
		erase_progress();
	} else if (!progress_due) {
		progress_due = now + PROGRESS_DELAY_MS;
	} else if (now >= progress_due) {
		progress_due = now + PROGRESS_INTERVAL_MS;
		if (has_terminal_to_itself())
			draw_progress(name, done, total);
	}
	funlockfile(stderr);
}

struct fg_log cli_log = { .warn = warn, .progress = progress };
