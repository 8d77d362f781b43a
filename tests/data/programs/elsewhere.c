/* Runs code that is not in its file's mapping.
 *
 *   elsewhere moved [wait]    puts anonymous memory in place of a huge page of its text; with
 *                             "wait", then makes the file "ready", and works until that is gone
 *   elsewhere memfd LIBRARY   loads a copy of this file, built as a library, from a memfd, and
 *                             makes the file "ready" as before */
#define _GNU_SOURCE
#include <dlfcn.h>
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/sendfile.h>
#include <time.h>
#include <unistd.h>

#define HUGE_PAGE (2 << 20)

/* Puts text in front of the page of `work`, and fills that page. */
__asm__(".section huge,\"ax\"\n.byte 0\n.subsection 1\n.balign 2 << 20\n.text");

__attribute__((noinline, section("huge"), aligned(HUGE_PAGE))) void work(void)
{
	for (volatile int i = 0; i < 1000000; i++)
		;
}

static int move_text(void)
{
	char *copy =
		mmap(NULL, HUGE_PAGE, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
	memcpy(copy, work, HUGE_PAGE);
	mmap(work, HUGE_PAGE, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED, -1,
	     0);
	memcpy(work, copy, HUGE_PAGE);
	__builtin___clear_cache((char *)work, (char *)work + HUGE_PAGE);
	return mprotect(work, HUGE_PAGE, PROT_READ | PROT_EXEC);
}

static void *load(const char *library)
{
	char path[32];
	int memory = memfd_create("plugin", 0);
	sendfile(memory, open(library, O_RDONLY), NULL, 1 << 30);
	snprintf(path, sizeof(path), "/proc/self/fd/%d", memory);
	return dlsym(dlopen(path, RTLD_NOW), "work");
}

int main(int argc, char **argv)
{
	void (*run)(void) = work;
	if (strcmp(argv[1], "memfd") == 0)
		run = load(argv[2]);
	else if (move_text())
		return 1;
	if (argc > 2)
		creat("ready", 0600);
	while (argc > 2 ? access("ready", F_OK) == 0 : clock() < CLOCKS_PER_SEC / 10)
		run();
	return 0;
}
