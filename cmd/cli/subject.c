#include "cli/subject.h"

#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <unistd.h>

#include "base/os.h"
#include "base/text.h"

enum {
	TITLE_CHARACTERS = 80,
};

const char *cli_subject_name(const struct fg_record_opts *opts)
{
	static struct fg_buf name;
	name.len = 0;
	if (opts->command)
		fg_buf_add(&name, fg_str_base_name(fg_str(opts->command[0])));
	else
		fg_buf_puts(&name, opts->pid_count > 1 ? "processes" : "process");
	for (size_t i = 0; i < opts->pid_count; i++)
		fg_buf_printf(&name, "%s %d", i ? "," : "", opts->pids[i]);
	return fg_buf_cstr(&name);
}

/* Only its name: the arguments of a process that somebody else started may hold secrets. */
static void add_process(struct fg_buf *title, int32_t pid)
{
	char path[PATH_MAX], name[NAME_MAX];
	snprintf(path, sizeof(path), FG_OS_PROCESS "/comm", (long long)pid);
	int fd = open(path, O_RDONLY | O_CLOEXEC);
	ssize_t len = fd < 0 ? 0 : read(fd, name, sizeof(name));
	if (fd >= 0)
		close(fd);
	if (len > 1)
		fg_buf_printf(title, "%.*s (%d)", (int)len - 1, name, pid);
	else
		fg_buf_printf(title, "process %d", pid);
}

const char *cli_subject_title(const struct fg_record_opts *opts)
{
	static struct fg_buf title;
	struct fg_buf whole = { 0 };
	for (size_t i = 0; opts->command && opts->command[i]; i++)
		fg_buf_printf(&whole, "%s%s", i ? " " : "", opts->command[i]);
	for (size_t i = 0; i < opts->pid_count; i++) {
		fg_buf_puts(&whole, i ? ", " : "");
		add_process(&whole, opts->pids[i]);
	}
	struct fg_str rest = fg_buf_str(&whole);
	title.len = 0;
	for (int i = 0; rest.len && i < TITLE_CHARACTERS; i++) {
		uint32_t character = fg_text_next(&rest);
		fg_text_put(&title, fg_text_is_control(character) ? ' ' : character);
	}
	fg_buf_puts(&title, rest.len ? "\u2026" : "");
	fg_buf_release(&whole);
	return fg_buf_cstr(&title);
}
