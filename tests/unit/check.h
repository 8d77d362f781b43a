/* A unit test file is TEST(name) { CHECK(...); } blocks. It prints TAP. */
#ifndef TESTS_CHECK_H
#define TESTS_CHECK_H

#include <stdio.h>

#include "base/memory.h"

static struct {
	const char *name;
	void (*run)(void);
} check_tests[256];
static size_t check_count;
static bool check_failed;

#define TEST(title)                                                                                \
	static void title(void);                                                                   \
	__attribute__((constructor)) static void register_##title(void)                            \
	{                                                                                          \
		check_tests[check_count].name = #title;                                            \
		check_tests[check_count++].run = title;                                            \
	}                                                                                          \
	static void title(void)

#define CHECK(condition) check_that(condition, __FILE__, __LINE__, #condition)
#define CHECK_STR(actual, expected) check_str(actual, expected, __FILE__, __LINE__)
/* These two free the error. */
#define CHECK_OK(call) check_error(call, NULL, __FILE__, __LINE__)
#define CHECK_FAILS(call, text) check_error(call, text, __FILE__, __LINE__)

static inline bool check_that(bool holds, const char *file, int line, const char *what)
{
	if (!holds) {
		printf("# %s:%d: %s\n", file, line, what);
		check_failed = true;
	}
	return holds;
}

static inline void check_str(struct fg_str actual, const char *expected, const char *file, int line)
{
	if (!check_that(fg_str_is(actual, expected), file, line, "texts differ"))
		printf("#   want: %.*s\n#   got:  %.*s\n", FG_SHOW(fg_str(expected)),
		       FG_SHOW(actual));
}

static inline void check_error(struct fg_error *err, const char *text, const char *file, int line)
{
	const char *message = err ? fg_error_message(err) : "no error";
	check_that(text ? err && strstr(message, text) : !err, file, line, message);
	fg_error_free(err);
}

/* A seeded sequence (splitmix64), the same everywhere. */
static inline uint64_t check_random(uint64_t *seed)
{
	uint64_t bits = *seed += 0x9e3779b97f4a7c15;
	bits = (bits ^ bits >> 30) * 0xbf58476d1ce4e5b9;
	bits = (bits ^ bits >> 27) * 0x94d049bb133111eb;
	return bits ^ bits >> 31;
}

int main(void)
{
	int status = 0;
	setvbuf(stdout, NULL, _IOLBF, 0);
	printf("1..%zu\n", check_count);
	for (size_t i = 0; i < check_count; i++) {
		check_failed = false;
		check_tests[i].run();
		printf("%sok %zu %s\n", check_failed ? "not " : "", i + 1, check_tests[i].name);
		status |= check_failed;
	}
	return status;
}

#endif
