#include "cli/outfile.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <unistd.h>

#include "base/os.h"

enum {
	MAX_LINKS = 40,
};

#define DRAFT_NAME ".fg-XXXXXX"

struct outfile {
	struct fg_sink sink;
	char *draft, *destination; /* NULL for stdout, a device or a pipe */
	struct stat folder;	   /* of both */
	volatile bool named;	   /* `draft` exists, and is ours */
	struct outfile *next;
};

static struct outfile *volatile files;

static void remove_drafts(void)
{
	for (const struct outfile *file = files; file; file = file->next)
		if (file->named)
			unlink(file->draft);
}

void cli_outfiles_abandon(void)
{
	remove_drafts();
	for (const struct outfile *file = files; file; file = file->next)
		fg_os_mark_pipe(file->sink.fd);
}

bool cli_stat(const char *path, int standard_fd, struct stat *status)
{
	return (strcmp(path, "-") == 0 ? fstat(standard_fd, status) : stat(path, status)) == 0;
}

/* `name` in the folder of `path`; NULL when memory runs out. */
static char *beside(const char *path, const char *name)
{
	int folder = name[0] == '/' ? 0 : fg_str_base_name(fg_str(path)).data - path;
	char *joined;
	return asprintf(&joined, "%.*s%s", folder, path, name) < 0 ? NULL : joined;
}

/* The file that a symbolic link leads to, so that the link stays. Unlike realpath, this follows
 * one whose target does not exist yet. */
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

static int open_named(struct outfile *file)
{
	int fd = mkostemp(file->draft, O_CLOEXEC);
	file->named = fd >= 0;
	return fd;
}

static int open_draft(struct outfile *file, const char *path, const struct stat *old)
{
	if (old && access(path, W_OK) < 0)
		return -1;
	file->destination = follow_links(path);
	file->draft = file->destination ? beside(file->destination, DRAFT_NAME) : NULL;
	char *folder = file->draft ? beside(file->destination, ".") : NULL;
	bool found = folder && stat(folder, &file->folder) == 0;
	int fd = found ? fg_os_nameless_file(folder) : -1;
	free(folder);
	if (!found || (fd < 0 && (fd = open_named(file)) < 0))
		return -1;
	mode_t mask = umask(0);
	umask(mask);
	fchmod(fd, old ? old->st_mode & 0777 : 0666 & ~mask);
	return fd;
}

static bool replaces_another(const struct outfile *file)
{
	for (const struct outfile *other = file->next; file->draft && other; other = other->next)
		if (other->draft && cli_is_same_file(&file->folder, &other->folder) &&
		    fg_str_equal(fg_str_base_name(fg_str(file->destination)),
				 fg_str_base_name(fg_str(other->destination))))
			return true;
	return false;
}

struct fg_error *cli_outfile_open(const char *path, struct fg_sink **sink)
{
	struct outfile *file = malloc(sizeof(*file));
	if (!file)
		return fg_error_no_memory();
	if (!files)
		atexit(remove_drafts);
	*file = (struct outfile){ .sink = fg_sink_on(STDOUT_FILENO, "to stdout"), .next = files };
	files = file;
	*sink = &file->sink;
	if (!path || strcmp(path, "-") == 0)
		return NULL;
	struct stat old, out;
	bool exists = stat(path, &old) == 0;
	if (exists && fstat(STDOUT_FILENO, &out) == 0 && cli_is_same_file(&old, &out))
		return NULL;
	int fd = -1;
	if (exists && !S_ISREG(old.st_mode))
		fd = open(path, O_WRONLY | O_CLOEXEC);
	else if (exists || (errno == ENOENT && path[0]))
		fd = open_draft(file, path, exists ? &old : NULL);
	if (fd < 0)
		return fg_error_system(errno, "cannot write %s", path);
	file->sink = fg_sink_on(fd, path);
	return replaces_another(file)
		       ? fg_error_new("cannot write %s: two outputs have that name", path)
		       : NULL;
}

/* Naming a file cannot replace another, so the draft first takes a temporary name. */
static bool give_name(struct outfile *file)
{
	int placeholder = open_named(file);
	if (placeholder < 0)
		return false;
	close(placeholder);
	unlink(file->draft);
	file->named = fg_os_name_file(file->sink.fd, file->draft);
	return file->named;
}

static struct fg_error *write_error(const struct outfile *file)
{
	return fg_error_system(errno, "cannot write %s", file->sink.name);
}

/* Some file systems report a full disk only at the close. */
static struct fg_error *finish(struct outfile *file)
{
	int fd = file->sink.fd;
	if (fd == STDOUT_FILENO)
		return NULL;
	if (file->draft && !file->named && !give_name(file))
		return write_error(file);
	file->sink.fd = -1;
	return close(fd) < 0 ? write_error(file) : NULL;
}

static struct fg_error *commit_all(void)
{
	struct fg_error *err = NULL;
	for (struct outfile *file = files; file && !err; file = file->next)
		err = fg_sink_flush(&file->sink);
	for (struct outfile *file = files; file && !err; file = file->next)
		err = finish(file);
	for (struct outfile *file = files; file && !err; file = file->next) {
		if (file->named && rename(file->draft, file->destination) < 0)
			return write_error(file);
		file->named = false;
	}
	return err;
}

struct fg_error *cli_outfiles_close(bool commit)
{
	struct fg_error *err = commit ? commit_all() : NULL;
	remove_drafts();
	while (files) {
		struct outfile *file = files;
		files = file->next;
		if (file->sink.fd > STDERR_FILENO)
			close(file->sink.fd);
		free(file->draft);
		free(file->destination);
		fg_sink_release(&file->sink);
		free(file);
	}
	return err;
}
