/* For LD_PRELOAD: numbers a program's requests for memory and threads from 1, and refuses some.
 *
 *   STARVE=N      refuses request N; N+ also refuses all later ones
 *   STARVE=list   refuses none, and lists each as "N KIND", where KIND stands for its call stack
 *
 * The list goes to descriptor 9. So does the name of the file whose code made request N. */
#include <dlfcn.h>
#include <errno.h>
#include <execinfo.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#define VISIBLE __attribute__((visibility("default")))

/* The function that this file hides. */
#define NEXT(name)                                                                                 \
	({                                                                                         \
		static __typeof__(name) *next;                                                     \
		next ? next : (next = dlsym(RTLD_NEXT, #name));                                    \
	})
#define REFUSED() is_refused(__builtin_return_address(0))

enum {
	REPORT_FD = 9,
	FRAMES = 32,
	HANG_SECONDS = 120,
};

static atomic_ulong requests;
static unsigned long first_refused;
static bool started, listing, persistent;
static _Thread_local bool busy __attribute__((tls_model("initial-exec")));

__attribute__((constructor)) static void start(void)
{
	const char *order = getenv("STARVE");
	if (!order)
		return;
	listing = strcmp(order, "list") == 0;
	persistent = strchr(order, '+');
	first_refused = strtoul(order, NULL, 10);
	alarm(HANG_SECONDS);
	started = true;
}

static void report(const char *line, int len)
{
	if (write(REPORT_FD, line, len) != len)
		abort();
}

/* The same in each run, as only the place within a page counts. */
static void list(unsigned long number)
{
	void *frames[FRAMES];
	unsigned long long kind = 0;
	for (int i = backtrace(frames, FRAMES); i--;)
		kind = kind * 1000003 + (uintptr_t)frames[i] % 4096;
	char line[64];
	report(line, snprintf(line, sizeof(line), "%lu %llx\n", number, kind));
}

static void blame(const void *caller)
{
	Dl_info file;
	char line[64];
	if (dladdr(caller, &file))
		report(line, snprintf(line, sizeof(line), "%.60s\n", basename(file.dli_fname)));
}

static bool is_refused(const void *caller)
{
	if (!started || busy)
		return false;
	busy = true;
	unsigned long number = ++requests;
	if (listing)
		list(number);
	else if (number == first_refused)
		blame(caller);
	busy = false;
	bool refused = !listing && (persistent ? number >= first_refused : number == first_refused);
	if (refused)
		errno = ENOMEM;
	return refused;
}

VISIBLE void *malloc(size_t size)
{
	return REFUSED() ? NULL : NEXT(malloc)(size);
}

VISIBLE void *calloc(size_t count, size_t size)
{
	return REFUSED() ? NULL : NEXT(calloc)(count, size);
}

VISIBLE void *realloc(void *block, size_t size)
{
	return size && REFUSED() ? NULL : NEXT(realloc)(block, size);
}

VISIBLE void *mmap(void *address, size_t len, int protection, int flags, int fd, off_t offset)
{
	return REFUSED() ? MAP_FAILED : NEXT(mmap)(address, len, protection, flags, fd, offset);
}

VISIBLE void *mmap64(void *address, size_t len, int protection, int flags, int fd, off64_t offset)
{
	return REFUSED() ? MAP_FAILED : NEXT(mmap64)(address, len, protection, flags, fd, offset);
}

VISIBLE int pthread_create(pthread_t *thread, const pthread_attr_t *attributes,
			   void *(*run)(void *), void *argument)
{
	return REFUSED() ? EAGAIN : NEXT(pthread_create)(thread, attributes, run, argument);
}
