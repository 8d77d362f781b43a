#include "cli/outfile.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <signal.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
	MAX_LINKS = 40,
};

static struct cli_outfile *volatile drafts;

static void remove_drafts(void)
{
	for (const struct cli_outfile *file = drafts; file; file = file->next)
		unlink(file->draft);
}

void cli_outfile_on_signal(int number)
{
	remove_drafts();
	signal(number, SIG_DFL);
	raise(number);
}

static void guard_drafts(void)
{
	static const int fatal[] = { SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGPIPE };
	static bool guarded;
	if (guarded)
		return;
	guarded = true;
	atexit(remove_drafts);
	for (size_t i = 0; i < FG_COUNT(fatal); i++) {
		struct sigaction old;
		if (sigaction(fatal[i], NULL, &old) == 0 && old.sa_handler == SIG_DFL)
			signal(fatal[i], cli_outfile_on_signal);
	}
}

/* `name` in the folder of `path`; NULL when memory runs out. */
static char *beside(const char *path, const char *name)
{
	int folder = name[0] == '/' ? 0 : fg_str_base_name(fg_str(path)).data - path;
	char *joined;
	return asprintf(&joined, "%.*s%s", folder, path, name) < 0 ? NULL : joined;
}

/* A link stays a link, even one whose target does not exist yet. */
static char *follow_links(const char *path)
{
	char *current = strdup(path), target[PATH_MAX];
	for (int i = 0; current && i < MAX_LINKS; i++) {
		ssize_t len = readlink(current, target, sizeof(target) - 1);
		if (len < 0)
			break;
		target[len] = '\0';
		char *next = beside(current, target);
		free(current);
		current = next;
	}
	return current;
}

static int open_draft(struct cli_outfile *file, const char *path, const struct stat *old)
{
	if (old && access(path, W_OK) < 0)
		return -1;
	file->destination = follow_links(path);
	char *draft = file->destination ? beside(file->destination, ".fg-XXXXXX") : NULL;
	guard_drafts();
	int fd = draft ? mkostemp(draft, O_CLOEXEC) : -1;
	if (fd < 0) {
		free(draft);
		return -1;
	}
	file->draft = draft;
	file->next = drafts;
	drafts = file;
	mode_t mask = umask(0);
	umask(mask);
	fchmod(fd, old ? old->st_mode & 0777 : 0666 & ~mask);
	return fd;
}

static bool is_stdout(const struct stat *status)
{
	struct stat out;
	return fstat(STDOUT_FILENO, &out) == 0 && out.st_dev == status->st_dev &&
	       out.st_ino == status->st_ino;
}

struct fg_error *cli_outfile_open(struct cli_outfile *file, const char *path)
{
	*file = (struct cli_outfile){ .sink = fg_sink_on(STDOUT_FILENO, "to stdout") };
	if (!path || strcmp(path, "-") == 0)
		return NULL;
	struct stat old;
	bool exists = stat(path, &old) == 0;
	if (exists && is_stdout(&old))
		return NULL;
	int fd = -1;
	if (exists && !S_ISREG(old.st_mode))
		fd = open(path, O_WRONLY | O_CLOEXEC);
	else if (exists || (errno == ENOENT && path[0]))
		fd = open_draft(file, path, exists ? &old : NULL);
	if (fd < 0)
		return fg_error_system(errno, "cannot write %s", path);
	file->sink = fg_sink_on(fd, path);
	return NULL;
}

struct fg_error *cli_outfile_close(struct cli_outfile *file, bool commit)
{
	struct fg_error *err = commit ? fg_sink_flush(&file->sink) : NULL;
	if (file->sink.fd != STDOUT_FILENO && close(file->sink.fd) < 0 && commit && !err)
		err = fg_error_system(errno, "cannot write %s", file->sink.name);
	if (file->draft) {
		if (commit && !err && rename(file->draft, file->destination) < 0)
			err = fg_error_system(errno, "cannot write %s", file->sink.name);
		if (!commit || err)
			unlink(file->draft);
		struct cli_outfile *volatile *link = &drafts;
		while (*link != file)
			link = &(*link)->next;
		*link = file->next;
	}
	free(file->draft);
	free(file->destination);
	fg_sink_release(&file->sink);
	return err;
}
