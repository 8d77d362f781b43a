#include "record/refusal.h"

#include <errno.h>
#include <inttypes.h>
#include <unistd.h>

#include "base/os.h"

enum {
	USUAL_PARANOID = 2, /* higher levels are Debian's, Ubuntu's and Android's, and forbid all */
	SECCOMP_FILTERED = 2,
	OTHER_DESCRIPTORS = 64, /* of rings, outputs and binaries */
};

static bool is_denial(int number)
{
	return number == EACCES || number == EPERM;
}

static struct fg_error *too_few_descriptors(size_t counters)
{
	uint64_t limit = fg_os_open_file_limit();
	return fg_error_new(
		"too few descriptors: each event needs one for each thread and CPU, and "
		"the limit is %" PRIu64 "; raise it with ulimit -n %" PRIu64
		", which may need root",
		limit, FG_MAX(counters, limit) + OTHER_DESCRIPTORS);
}

struct fg_error *fg_refusal_of_all(int number)
{
	if (number == EMFILE)
		return too_few_descriptors(0);
	int64_t paranoid = USUAL_PARANOID;
	struct fg_buf status = { 0 };
	struct fg_error *err = fg_error_forgive(fg_kernel_setting("paranoid", &paranoid));
	if (!err)
		err = fg_error_forgive(fg_kernel_read(&status, 0, FG_KERNEL_OWN_STATUS));
	bool filtered =
		fg_kernel_status_number(fg_buf_str(&status), "Seccomp:") == SECCOMP_FILTERED;
	fg_buf_release(&status);
	if (err)
		return err;

	/* The paranoid level gives EACCES, and containers' filters EPERM or ENOSYS. */
	if (paranoid > USUAL_PARANOID && (number == EACCES || (number == EPERM && !filtered)))
		return fg_error_new("kernel.perf_event_paranoid is %" PRId64
				    ", which forbids all recording: run as root, or set sysctl "
				    "kernel.perf_event_paranoid=2",
				    paranoid);
	if (filtered && (is_denial(number) || number == ENOSYS))
		return fg_error_new(
			"a seccomp filter forbids perf_event_open, as in most containers: start "
			"the "
			"container with --cap-add PERFMON or --security-opt seccomp=unconfined, or "
			"record from outside it with -p");
	if (is_denial(number))
		return fg_error_new("a security module, such as SELinux, forbids perf_event_open: "
				    "see the audit log, or run as root");
	if (number == ENOSYS || number == ENODEV)
		return fg_error_new("this kernel has no perf_event_open, as under gVisor, WSL 1 or "
				    "qemu-user: record on a Linux with CONFIG_PERF_EVENTS");
	return fg_error_system(number, "perf_event_open");
}

struct fg_error *fg_refusal_of_event(int number, const char *name,
				     const struct perf_event_attr *attr)
{
	if (number == EMFILE)
		return too_few_descriptors(0);
	if (is_denial(number) && !attr->exclude_kernel)
		return fg_error_new("%s: this event is in the kernel, which this user may not "
				    "sample: " FG_KERNEL_SIDE_REMEDY,
				    name);
	bool absent =
		number == ENOENT || number == ENODEV || number == EOPNOTSUPP || number == EINVAL;
	if (absent && attr->type == PERF_TYPE_HARDWARE)
		return fg_error_new("%s: this machine cannot sample that event, as most virtual "
				    "machines cannot: use -e cpu-clock",
				    name);
	return fg_error_system(number, "%s: the kernel refuses to sample this event", name);
}

static struct fg_error *not_ours(int32_t pid)
{
	struct fg_buf status = { 0 };
	struct fg_error *err = fg_error_forgive(
		fg_kernel_read(&status, 0, FG_OS_PROCESS "/status", (long long)pid));
	int64_t owner = fg_kernel_status_number(fg_buf_str(&status), "Uid:");
	fg_buf_release(&status);
	if (err)
		return err;
	if (owner >= 0 && owner != getuid())
		return fg_error_new("process %" PRId32 " belongs to user %" PRId64
				    ": record it as that user, or as root with CAP_PERFMON",
				    pid, owner);
	return fg_error_new("process %" PRId32 " may not be traced, as it has privileges or has "
			    "changed its user: record it as root with CAP_PERFMON",
			    pid);
}

struct fg_error *fg_refusal_of_process(int number, int32_t pid, size_t counters)
{
	if (number == EMFILE)
		return too_few_descriptors(counters);
	if (number == ESRCH || number == ENOENT)
		return fg_error_new("no such process: %" PRId32 "; find its number with pgrep, in "
				    "the same container as this command",
				    pid);
	return is_denial(number) ? not_ours(pid) : fg_error_system(number, "process %" PRId32, pid);
}

struct fg_error *fg_refusal_of_rings(int number, size_t bytes)
{
	if (number != EPERM)
		return fg_error_system(number, "the kernel's buffers for samples");
	return fg_error_new(
		"too little locked memory: the kernel's buffers need %zu kB, the limit "
		"is %" PRIu64 " kB, and this user's other recordings have used up "
		"kernel.perf_event_mlock_kb; end one, or raise either, as with ulimit -l "
		"%zu",
		bytes >> 10, fg_kernel_locked_memory_limit() >> 10, bytes >> 10);
}
