#include "cli/browser.h"

#include <errno.h>
#include <poll.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/os.h"
#include "cli/messages.h"

enum {
	PATIENCE_MS = 2000,
	POLL_MS = 10,
	NOT_FOUND = 127, /* the shell's status */
};

static char *folder;

static void remove_empty_folder(void)
{
	rmdir(folder);
}

const char *cli_scratch_path(const char *name)
{
	static char *path;
	if (asprintf(&folder, "%s/fg-XXXXXX", fg_os_temporary_folder()) < 0 || !mkdtemp(folder))
		cli_die(fg_error_system(errno, "cannot make a folder in %s",
					fg_os_temporary_folder()));
	atexit(remove_empty_folder);
	if (asprintf(&path, "%s/%s", folder, name) < 0)
		cli_die(fg_error_no_memory());
	return path;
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
	/* The browser outlives us, so it must not hold our terminal or pipes. */
	pid_t child = fork();
	if (!child) {
		setsid();
		execl("/bin/sh", "sh", "-c",
		      "exec </dev/null >/dev/null 2>&1; eval \"$2\" '\"$1\"'", "sh", absolute,
		      browser, (char *)NULL);
		_exit(NOT_FOUND);
	}
	free(absolute);
	if (child < 0)
		return fg_error_system(errno, "wrote %s, but cannot run %s", path, browser);
	int status = early_status(child);
	if (status == NOT_FOUND)
		return fg_error_new("wrote %s, but found no %s to open it; set BROWSER", path,
				    browser);
	return status ? fg_error_new("wrote %s, but %s failed with status %d", path, browser,
				     status)
		      : NULL;
}
