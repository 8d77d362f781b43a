/* What is particular to Linux, and so all that a port must rewrite. Other files keep to POSIX.
 * A descriptor is closed on exec. Failure is -1, false or NULL, with errno set. */
#ifndef FG_BASE_OS_H
#define FG_BASE_OS_H

#include <pthread.h>
#include <signal.h>
#include <sys/stat.h>

#include "base/str.h"

/* Milliseconds from an arbitrary start; nanoseconds of CLOCK_MONOTONIC. */
int64_t fg_clock_ms(void);
uint64_t fg_clock_ns(void);

/* Nanoseconds since 1970, for nanoseconds of CLOCK_MONOTONIC in this boot. */
int64_t fg_os_date(uint64_t monotonic);

/* When a file was last written, in the same; 0 if it is dated to their first day, as Nix and other
 * reproducible builds leave theirs. */
int64_t fg_os_written(const struct stat *status);

/* How many cores this thread may run on, and how many files the process may have open. */
unsigned fg_os_cores(void);
uint64_t fg_os_open_file_limit(void);

/* pthread_create for a thread that is to run beside its maker from the start. */
bool fg_os_start_thread(pthread_t *thread, void *(*run)(void *), void *argument);

/* A private mapping of a file's first `size` bytes. Writes to it do not reach the file. */
void *fg_os_map(int fd, size_t size, bool writable);
void fg_os_unmap(struct fg_str mapping);

/* Puts zeros in the place of a mapping. A signal handler may call it. */
bool fg_os_map_zeros(struct fg_str mapping);

/* Gives back the memory of some mapped bytes. They can still be read. */
void fg_os_evict(struct fg_str bytes);

/* The same for only the pages that hold nothing else, where their neighbours may be written to. */
void fg_os_evict_within(struct fg_str bytes);

/* Says that all of this fresh memory will be written, so that fewer faults may provide it. */
void fg_os_prefer_huge_pages(struct fg_str memory);

/* $TMPDIR, or else the usual place. */
const char *fg_os_temporary_folder(void);

/* A new file that lives in memory. */
int fg_os_memory_file(void);

/* A new file in `folder`, open for writing, that has no name until fg_os_name_file gives it one.
 * Not every file system has such files. */
int fg_os_nameless_file(const char *folder);
bool fg_os_name_file(int fd, const char *path);

/* Lets a pipe hold as much as the system grants any user. */
void fg_os_widen_pipe(int fd);

/* Leaves a mark on a pipe, which its reader can see and which changes no byte in it. Does nothing
 * to any other file. A signal handler may call it. */
void fg_os_mark_pipe(int fd);
bool fg_os_is_marked_pipe(const struct stat *status);

/* Both are 0 if `fd` is no terminal, or one without a size. */
struct fg_terminal_size {
	unsigned columns, rows;
};
struct fg_terminal_size fg_os_terminal_size(int fd);

/* A descriptor that poll finds readable while one of these blocked signals is pending. The second
 * takes such a signal and gives its number, or 0 if there is none. */
int fg_os_signal_descriptor(const sigset_t *signals);
int fg_os_take_signal(int fd);

/* A descriptor that poll finds readable from fg_os_event_set until fg_os_event_clear. */
int fg_os_event_descriptor(void);
void fg_os_event_set(int fd);
void fg_os_event_clear(int fd);

/* The running kernel's symbols and ELF notes, and the folder of a running process. */
#define FG_OS_KALLSYMS "/proc/kallsyms"
#define FG_OS_KERNEL_NOTES "/sys/kernel/notes"
#define FG_OS_PROCESS "/proc/%lld"

/* A path to one of our open files, and room for it or for one in a process's folder. */
#define FG_OS_DESCRIPTOR "/proc/self/fd/%d"
#define FG_OS_PATH_SIZE 64

/* A file as the kernel describes a mapping of it. Each part is 0 where it is not known. */
struct fg_file_id {
	uint64_t device; /* the major number above the minor, in 32 bits each */
	uint64_t inode;
	uint64_t generation; /* tells apart the files that had one inode in turn */
};
struct fg_file_id fg_os_file_id(int fd);

/* A number for the mounts of a running process, or 0 if they are ours. */
uint64_t fg_os_container(int64_t pid);

/* The ELF image of this process's vdso; empty if it has none. */
struct fg_str fg_os_vdso(void);

#endif
