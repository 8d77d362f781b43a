/* libFuzzer's entry. One program holds every target, and FUZZ_TARGET names the one to run. */
#include <sanitizer/asan_interface.h>
#include <signal.h>
#include <stdarg.h>
#include <stdio.h>
#include <sys/time.h>

#include "format/table.h"
#include "fuzz.h"
#include "symbol/search/paths.h"

int LLVMFuzzerInitialize(int *argc, char ***argv);
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

/* An input takes a millisecond or so. libFuzzer's own limit is of wall time, which load can use. */
static const struct itimerval cpu_limit = { .it_value.tv_sec = 2 }, no_limit;

/* Each format of format/table.c is a target too. */
static const struct {
	const char *name;
	fuzz_target *run;
} targets[] = {
	{ "sniff", fuzz_sniff },
	{ "unpack", fuzz_unpack },
	{ "kallsyms", fuzz_kallsyms },
	{ "jit", fuzz_jit },
	{ "proguard", fuzz_proguard },
	{ "unwind", fuzz_unwind },
	{ "go", fuzz_go },
	{ "dwarf", fuzz_dwarf },
	{ "tarball", fuzz_tarball },
	{ "option-files", fuzz_option_files },
};

static const char *name;
static fuzz_target *target;

/* With its defaults, much of the time goes into page faults. */
const char *__asan_default_options(void)
{
	return "quarantine_size_mb=16:malloc_context_size=8:allocator_release_to_os_interval_ms=-1";
}

void fuzz_require(bool condition, const char *format, ...)
{
	if (condition)
		return;
	va_list args;
	va_start(args, format);
	vfprintf(stderr, format, args);
	va_end(args);
	fputc('\n', stderr);
	abort();
}

void fuzz_succeed(struct fg_error *err)
{
	fuzz_require(!err, "unexpected error: %s", err ? fg_error_message(err) : "");
}

bool fuzz_accepted(struct fg_error *err)
{
	if (!err)
		return true;
	const char *message = fg_error_message(err);
	fuzz_require(strstr(message, FUZZ_INPUT ":"), "an error names no file: %s", message);
	fg_error_free(err);
	return false;
}

void fuzz_touch(struct fg_str text)
{
	static volatile bool found;
	found = fg_str_equal(text, text) && fg_hash(text);
	(void)found;
}

static void touch_warning(void *context, const char *message)
{
	(void)context;
	fuzz_touch(fg_str(message));
}

const struct fg_log fuzz_log = { .warn = touch_warning };

static void import(struct fg_str input)
{
	fuzz_import(input, name);
}

static void list_targets(void)
{
	for (const struct fg_format *const *format = fg_formats; *format; format++)
		puts((*format)->name);
	for (size_t i = 0; i < FG_COUNT(targets); i++)
		puts(targets[i].name);
}

/* Flags such as -D_FILE_OFFSET_BITS=64 would rename the calls that files.c stands in for. */
static void check_confinement(void)
{
	const char *own_program = "/proc/self/exe";
	struct fg_source *source;
	fuzz_confine(true);
	struct fg_error *err = fg_source_open(own_program, NULL, &source);
	fuzz_require(err && !fg_is_regular_file(own_program), "the machine's files are in reach");
	fuzz_confine(false);
	fg_error_free(err);
}

static void on_cpu_limit(int number)
{
	fuzz_require(number != SIGPROF, "the input takes too much CPU time");
}

int LLVMFuzzerInitialize(int *argc, char ***argv)
{
	(void)argc, (void)argv;
	name = getenv("FUZZ_TARGET");
	if (!name) {
		list_targets();
		exit(0);
	}
	target = fg_format_named(name) ? import : NULL;
	for (size_t i = 0; i < FG_COUNT(targets); i++)
		if (strcmp(targets[i].name, name) == 0)
			target = targets[i].run;
	fuzz_require(target, "there is no target %s", name);
	check_confinement();
	signal(SIGPROF, on_cpu_limit);
	return 0;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	struct fg_str input = { (const char *)data, size };
	fuzz_file(FUZZ_INPUT, input);
	fuzz_confine(true);
	setitimer(ITIMER_PROF, &cpu_limit, NULL);
	target(input);
	setitimer(ITIMER_PROF, &no_limit, NULL);
	fuzz_confine(false);
	return 0;
}
