/* filtered ACTION SYSCALL COMMAND...: runs it under a seccomp filter, as a container does. The
 * system call, given by name, fails with the errno ACTION, or with "kill" ends the process. */
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <stddef.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <unistd.h>

int main(int argc, char **argv)
{
	unsigned call = strcmp(argv[2], "pidfd_open") ? SYS_perf_event_open : SYS_pidfd_open;
	unsigned action = strcmp(argv[1], "kill") ? SECCOMP_RET_ERRNO | atoi(argv[1])
						  : SECCOMP_RET_KILL_PROCESS;
	struct sock_filter steps[] = {
		BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, nr)),
		BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, call, 0, 1),
		BPF_STMT(BPF_RET | BPF_K, action),
		BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW),
	};
	struct sock_fprog filter = { sizeof(steps) / sizeof(steps[0]), steps };
	if (argc > 3 && prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) == 0 &&
	    prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &filter) == 0)
		execvp(argv[3], argv + 3);
	perror("filtered");
	return 99;
}
