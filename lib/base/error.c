#include "base/error.h"

#include <errno.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

struct fg_error {
	int number;
	char *message;
	bool placed;
};

static struct fg_error no_memory = { ENOMEM, "out of memory", false };
static struct fg_error stop = { 0, "stopped early", true };

FG_PRINTF(3, 0)
static struct fg_error *compose(int number, const char *cause, const char *format, va_list args)
{
	char *start;
	if (vasprintf(&start, format, args) < 0)
		return &no_memory;
	struct fg_error *error = calloc(1, sizeof(*error));
	if (error && asprintf(&error->message, "%s%s%s", start, cause ? ": " : "",
			      cause ? cause : "") >= 0) {
		error->number = number;
	} else {
		free(error);
		error = &no_memory;
	}
	free(start);
	return error;
}

struct fg_error *fg_error_new(const char *format, ...)
{
	va_list args;
	va_start(args, format);
	struct fg_error *error = compose(0, NULL, format, args);
	va_end(args);
	return error;
}

struct fg_error *fg_error_system(int number, const char *format, ...)
{
	va_list args;
	va_start(args, format);
	struct fg_error *error = compose(number, strerror(number), format, args);
	va_end(args);
	return error;
}

struct fg_error *fg_error_at(struct fg_error *cause, const char *format, ...)
{
	if (cause->placed)
		return cause;
	va_list args;
	va_start(args, format);
	struct fg_error *error = compose(cause->number, cause->message, format, args);
	va_end(args);
	fg_error_free(cause);
	return error;
}

struct fg_error *fg_error_placed(struct fg_error *error)
{
	if (error != &no_memory)
		error->placed = true;
	return error;
}

struct fg_error *fg_error_copy(const struct fg_error *error)
{
	struct fg_error *copy = fg_error_new("%s", error->message);
	if (copy != &no_memory)
		copy->number = error->number;
	return copy;
}

struct fg_error *fg_error_no_memory(void)
{
	return &no_memory;
}

struct fg_error *fg_error_stop(void)
{
	return &stop;
}

int fg_error_number(const struct fg_error *error)
{
	return error->number;
}

bool fg_error_is_shortage(const struct fg_error *error)
{
	return error &&
	       (error->number == ENOMEM || error->number == EMFILE || error->number == ENFILE);
}

struct fg_error *fg_error_forgive(struct fg_error *error)
{
	if (fg_error_is_shortage(error))
		return error;
	fg_error_free(error);
	return NULL;
}

const char *fg_error_message(const struct fg_error *error)
{
	return error->message;
}

void fg_error_free(struct fg_error *error)
{
	if (!error || error == &no_memory || error == &stop)
		return;
	free(error->message);
	free(error);
}
