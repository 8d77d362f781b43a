/* jit map|dump [wait]: runs code in anonymous memory, and names it in /tmp/perf-PID.map or in
 * ./jit-PID.dump. The dump has "first" and then "second" at one address. With "wait", it then makes
 * the file "done" and stays until its input ends. */
#include <elf.h>
#include <fcntl.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <time.h>
#include <unistd.h>

#ifndef SECOND
#define SECOND "second"
#endif

extern const char __start_template[], __stop_template[];
extern const Elf64_Ehdr __ehdr_start;

__attribute__((used, section("template"))) static void count(void)
{
	for (volatile unsigned i = 0; i < 1000000; i++)
		;
}

static char *code;
static uint64_t size;

static void run(void)
{
	for (clock_t end = clock() + CLOCKS_PER_SEC / 20; clock() < end;)
		((void (*)(void))code)();
}

static uint64_t now(void)
{
	struct timespec time;
	clock_gettime(CLOCK_MONOTONIC, &time);
	return time.tv_sec * 1000000000ull + time.tv_nsec;
}

static void announce(FILE *dump, const char *name, uint64_t index)
{
	uint32_t head[] = { 0, 56 + strlen(name) + 1 + size };
	uint64_t pids = getpid() * 0x100000001;
	uint64_t body[] = { now(), pids, (uintptr_t)code, (uintptr_t)code, size, index };
	fwrite(head, sizeof(head), 1, dump);
	fwrite(body, sizeof(body), 1, dump);
	fwrite(name, strlen(name) + 1, 1, dump);
	fwrite(code, size, 1, dump);
}

static FILE *create(const char *format)
{
	char path[64];
	snprintf(path, sizeof(path), format, getpid());
	puts(path);
	return fopen(path, "w+");
}

int main(int argc, char **argv)
{
	size = __stop_template - __start_template;
	code = mmap(NULL, size, PROT_READ | PROT_WRITE | PROT_EXEC, MAP_PRIVATE | MAP_ANONYMOUS, -1,
		    0);
	memcpy(code, __start_template, size);
	__builtin___clear_cache(code, code + size);
	if (strcmp(argv[1], "map") == 0) {
		fprintf(create("/tmp/perf-%d.map"), "%lx %lx JS:*total shop.js:3\n", (long)code,
			(long)size);
		run();
	} else {
		FILE *dump = create("jit-%d.dump");
		uint32_t head[] = { 0x4a695444, 1, 40, __ehdr_start.e_machine, 0, getpid() };
		fwrite(head, sizeof(head), 1, dump);
		fwrite((uint64_t[]){ now(), 0 }, 16, 1, dump);
		/* This mapping is how a recording learns of the file. */
		mmap(NULL, 4096, PROT_READ | PROT_EXEC, MAP_PRIVATE, fileno(dump), 0);
		announce(dump, "first", 1);
		run();
		announce(dump, SECOND, 2);
		run();
	}
	fflush(NULL);
	if (argc > 2 && creat("done", 0600) >= 0)
		getchar();
	return 0;
}
