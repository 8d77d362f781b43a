/* What recording takes from Linux beyond base/os.h. A descriptor is closed on exec. Failure is -1,
 * false or NULL, with errno set. */
#ifndef FG_RECORD_KERNEL_H
#define FG_RECORD_KERNEL_H

#include <linux/perf_event.h>

#include "base/memory.h"

#define FG_KERNEL_SETTING "/proc/sys/kernel/perf_event_%s"
#define FG_KERNEL_OWN_STATUS "/proc/self/status"
#define FG_KERNEL_MODULES "/proc/modules"
#define FG_KERNEL_TRACEFS "/sys/kernel/tracing"
#define FG_KERNEL_OLD_TRACEFS "/sys/kernel/debug/tracing"

#define FG_SECOND ((int64_t)1000000000)

/* Nanoseconds: on the clock of the samples, and since 1970. */
uint64_t fg_kernel_now(void);
uint64_t fg_kernel_date(void);

size_t fg_kernel_page_size(void);

/* Adds the numbers of the CPUs that are online. */
struct fg_error *fg_kernel_cpus(struct fg_ids *cpus);

/* Replaces `text` with a file of /proc or /sys, up to about `limit` bytes or else all. */
FG_PRINTF(3, 4)
struct fg_error *fg_kernel_read(struct fg_buf *text, size_t limit, const char *path, ...);

/* The number after `key` in the text of a process's status, or -1. */
int64_t fg_kernel_status_number(struct fg_str status, const char *key);

/* The sysctl kernel.perf_event_NAME. */
struct fg_error *fg_kernel_setting(const char *name, int64_t *value);

/* perf_event_open for one thread, or with 0 for the caller's, while it is on `cpu`. */
int fg_kernel_open_counter(const struct perf_event_attr *attr, int32_t tid, int cpu);
bool fg_kernel_counter_id(int fd, uint64_t *id);
bool fg_kernel_redirect_counter(int fd, int ring_fd);
void fg_kernel_disable_counter(int fd);

/* A page of control, and then `size` bytes of records. */
struct perf_event_mmap_page *fg_kernel_map_ring(int fd, size_t size);
void fg_kernel_unmap_ring(struct perf_event_mmap_page *ring, size_t size);

/* A descriptor that poll finds readable once the process has ended. Linux 5.3 has them. */
int fg_kernel_watch_process(int32_t pid);

/* Takes all the descriptors and locked memory that the hard limits allow. */
void fg_kernel_raise_limits(void);
uint64_t fg_kernel_locked_memory_limit(void);

#endif
