#include "base/log.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>

enum {
	SKIPS_NAMED = 3,
};

void fg_warn(const struct fg_log *log, const char *format, ...)
{
	if (!log || !log->warn)
		return;
	char message[8192];
	va_list args;
	va_start(args, format);
	vsnprintf(message, sizeof(message), format, args);
	va_end(args);
	log->warn(log->context, message);
}

struct fg_error *fg_skips_add(struct fg_skips *skips, uint64_t line, const char *cause)
{
	if (skips->log && skips->log->strict)
		return fg_error_new("%s:%" PRIu64 ": %s", skips->file, line, cause);
	if (skips->count++ < SKIPS_NAMED)
		fg_warn(skips->log, "%s:%" PRIu64 ": %s", skips->file, line, cause);
	return NULL;
}

struct fg_error *fg_skips_finish(const struct fg_skips *skips, uint64_t good_lines)
{
	if (!skips->count)
		return NULL;
	if (!good_lines)
		return fg_error_new("%s: no well-formed line, and %" PRIu64 " malformed",
				    skips->file, skips->count);
	fg_warn(skips->log,
		"%s: skipped %" PRIu64 " malformed line%s of %" PRIu64
		"; --strict makes that an error",
		skips->file, skips->count, fg_plural(skips->count), skips->count + good_lines);
	return NULL;
}
