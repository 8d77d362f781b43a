#include "record/launch.h"

#include <errno.h>
#include <signal.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/memory.h"

enum {
	STATUS_OF_SIGNAL = 128,
};

static size_t count_strings(char *const *list)
{
	size_t count = 0;
	while (list && list[count])
		count++;
	return count;
}

static bool is_set_in(char *const *settings, const char *setting)
{
	size_t len = strcspn(setting, "=") + 1;
	for (; *settings; settings++)
		if (strncmp(*settings, setting, len) == 0)
			return true;
	return false;
}

/* Ours with the `added`, for the caller to free; NULL when memory runs out. */
static char **make_environment(char *const *added)
{
	size_t own = count_strings(environ), more = count_strings(added), count = 0;
	char **all = calloc(own + more + 1, sizeof(*all));
	for (size_t i = 0; all && i < own; i++)
		if (!more || !is_set_in(added, environ[i]))
			all[count++] = environ[i];
	for (size_t i = 0; all && i < more; i++)
		all[count++] = added[i];
	return all;
}

/* In the child, which starts with all signals blocked so that no handler of ours runs in it. */
static _Noreturn void wait_and_exec(const struct fg_record_opts *opts, char **environment, int gate,
				    const sigset_t *mask)
{
	struct sigaction action;
	for (int number = 1; number < NSIG; number++)
		if (sigaction(number, NULL, &action) == 0 && action.sa_handler != SIG_IGN)
			signal(number, SIG_DFL);
	char go;
	if (read(gate, &go, 1) != 1)
		_exit(FG_STATUS_OWN_FAILURE);
	sigprocmask(SIG_SETMASK, mask, NULL);
	if (opts->stdout_to_stderr && dup2(STDERR_FILENO, STDOUT_FILENO) < 0)
		close(STDOUT_FILENO);
	execvpe(opts->command[0], opts->command, environment);
	int number = errno;
	send(gate, &number, sizeof(number), MSG_NOSIGNAL);
	_exit(FG_STATUS_CANNOT_RUN);
}

/* If SIGCHLD is ignored, the kernel throws the status away. */
static void keep_statuses(void)
{
	struct sigaction action;
	if (sigaction(SIGCHLD, NULL, &action) == 0 && action.sa_handler == SIG_IGN)
		signal(SIGCHLD, SIG_DFL);
}

struct fg_error *fg_launch_prepare(struct fg_launch *launch, const struct fg_record_opts *opts)
{
	int ends[2];
	if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) < 0)
		return fg_error_system(errno, "cannot start %s", opts->command[0]);
	char **environment = make_environment(opts->environment);
	sigset_t all, mask;
	sigfillset(&all);
	pthread_sigmask(SIG_SETMASK, &all, &mask);
	pid_t pid = environment ? fork() : -1;
	if (!pid) {
		close(ends[0]);
		wait_and_exec(opts, environment, ends[1], &mask);
	}
	int number = environment ? errno : ENOMEM;
	pthread_sigmask(SIG_SETMASK, &mask, NULL);
	free(environment);
	close(ends[1]);
	if (pid < 0) {
		close(ends[0]);
		return fg_error_system(number, "cannot start %s", opts->command[0]);
	}
	keep_statuses();
	*launch = (struct fg_launch){ .pid = pid, .held = true, .gate = ends[0] };
	return NULL;
}

struct fg_error *fg_launch_go(struct fg_launch *launch, const char *name, int *status)
{
	int number = 0;
	/* If something has killed it meanwhile, its status will tell. */
	send(launch->gate, "", 1, MSG_NOSIGNAL);
	while (read(launch->gate, &number, sizeof(number)) < 0 && errno == EINTR)
		continue;
	close(launch->gate);
	launch->held = false;
	if (!number)
		return NULL;
	fg_launch_wait(launch, true);
	*status = number == ENOENT ? FG_STATUS_NOT_FOUND : FG_STATUS_CANNOT_RUN;
	return fg_error_system(number, "cannot run %s", name);
}

int fg_launch_wait(struct fg_launch *launch, bool block)
{
	while (launch->pid && !launch->reaped) {
		int how;
		pid_t ended = waitpid(launch->pid, &how, block ? 0 : WNOHANG);
		if (!ended)
			return -1;
		launch->reaped = ended > 0 || errno != EINTR;
		launch->status = ended < 0	  ? FG_STATUS_OWN_FAILURE
				 : WIFEXITED(how) ? WEXITSTATUS(how)
						  : STATUS_OF_SIGNAL + WTERMSIG(how);
	}
	return launch->status;
}

void fg_launch_release(struct fg_launch *launch)
{
	if (!launch->held)
		return;
	close(launch->gate);
	launch->held = false;
	fg_launch_wait(launch, true);
}
