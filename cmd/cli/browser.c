#include "cli/browser.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/memory.h"
#include "cli/messages.h"

enum {
	PATIENCE_MS = 2000,
	POLL_MS = 10,
	NOT_FOUND = 127, /* the shell's status */
};

static struct fg_buf folder;

static void remove_empty_folder(void)
{
	rmdir(folder.data);
}

const char *cli_scratch_path(const char *name)
{
	static struct fg_buf path;
	const char *parent = getenv("TMPDIR");
	parent = parent && parent[0] ? parent : "/tmp";
	fg_buf_printf(&folder, "%s/fg-XXXXXX", parent);
	fg_buf_cstr(&folder);
	if (folder.failed)
		cli_die(fg_error_no_memory());
	if (!mkdtemp(folder.data))
		cli_die(fg_error_system(errno, "cannot make a folder in %s", parent));
	atexit(remove_empty_folder);
	fg_buf_printf(&path, "%s/%s", folder.data, name);
	fg_buf_cstr(&path);
	if (path.failed)
		cli_die(fg_error_no_memory());
	return path.data;
}

/* The browser outlives us, so it must not hold our terminal or pipes. Returns an errno value. */
static int spawn_detached(char *const *argv, pid_t *child)
{
	posix_spawn_file_actions_t actions;
	posix_spawnattr_t attributes;
	posix_spawn_file_actions_init(&actions);
	posix_spawnattr_init(&attributes);
	int failure = posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSID);
	for (int fd = 0; !failure && fd <= STDERR_FILENO; fd++)
		failure = posix_spawn_file_actions_addopen(&actions, fd, "/dev/null", O_RDWR, 0);
	if (!failure)
		failure = posix_spawn(child, "/bin/sh", &actions, &attributes, argv, environ);
	posix_spawnattr_destroy(&attributes);
	posix_spawn_file_actions_destroy(&actions);
	return failure;
}

/* Its exit status, or 0 if it is still running after a while. */
static int early_status(pid_t child)
{
	int status = 0;
	for (int waited = 0; waited < PATIENCE_MS && !waitpid(child, &status, WNOHANG);
	     waited += POLL_MS)
		poll(NULL, 0, POLL_MS);
	return WIFSIGNALED(status) ? 128 + WTERMSIG(status) : WEXITSTATUS(status);
}

struct fg_error *cli_browse(const char *path)
{
	const char *browser = getenv("BROWSER");
	browser = browser && browser[0] ? browser : "xdg-open";
	/* An absolute path is neither an option nor a URL. */
	char *absolute = realpath(path, NULL);
	if (!absolute)
		return fg_error_system(errno, "%s", path);
	struct fg_buf command = { 0 };
	fg_buf_printf(&command, "%s \"$1\"", browser);
	char *argv[] = { "sh", "-c", (char *)fg_buf_cstr(&command), "sh", absolute, NULL };
	pid_t child = 0;
	int failure = command.failed ? ENOMEM : spawn_detached(argv, &child);
	fg_buf_release(&command);
	free(absolute);
	if (failure)
		return fg_error_system(failure, "wrote %s, but cannot run %s", path, browser);
	int status = early_status(child);
	if (status == NOT_FOUND)
		return fg_error_new("wrote %s, but found no %s to open it; set BROWSER", path,
				    browser);
	return status ? fg_error_new("wrote %s, but %s failed with status %d", path, browser,
				     status)
		      : NULL;
}
