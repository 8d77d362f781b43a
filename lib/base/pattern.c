#include "base/pattern.h"

#define PCRE2_CODE_UNIT_WIDTH 8
#include <pcre2.h>

enum {
	HEAP_LIMIT_KIB = 256 << 10,
	MESSAGE_SIZE = 160,
};

struct fg_pattern {
	pcre2_code *code;
	pcre2_match_data *match;
	pcre2_match_context *limits;
	char shown[]; /* the start of its text, for errors */
};

static PCRE2_SPTR bytes(struct fg_str text)
{
	return (PCRE2_SPTR)(text.len ? text.data : "");
}

static uint32_t compile_flags(struct fg_pattern_opts opts)
{
	/* Bytes serve a literal as well as characters do, and let it be invalid UTF-8. */
	if (opts.literal && !opts.ignore_case)
		return PCRE2_LITERAL;
	return PCRE2_UTF | PCRE2_MATCH_INVALID_UTF | (opts.ignore_case ? PCRE2_CASELESS : 0) |
	       (opts.literal ? PCRE2_LITERAL : PCRE2_NEVER_BACKSLASH_C);
}

static struct fg_error *compile(struct fg_str text, struct fg_pattern_opts opts, pcre2_code **code)
{
	pcre2_compile_context *context = pcre2_compile_context_create(NULL);
	if (!context)
		return fg_error_no_memory();
	pcre2_set_newline(context, PCRE2_NEWLINE_LF);
	pcre2_set_compile_extra_options(context, opts.whole ? PCRE2_EXTRA_MATCH_LINE : 0);
	int status;
	PCRE2_SIZE offset;
	*code = pcre2_compile(bytes(text), text.len, compile_flags(opts), &status, &offset,
			      context);
	pcre2_compile_context_free(context);
	if (*code)
		return NULL;
	if (status == PCRE2_ERROR_HEAP_FAILED)
		return fg_error_no_memory();
	PCRE2_UCHAR cause[MESSAGE_SIZE];
	pcre2_get_error_message(status, cause, sizeof(cause));
	return fg_error_new("bad pattern '%.*s' at offset %zu: %s", FG_SHOW(text), offset, cause);
}

struct fg_error *fg_pattern_new(struct fg_str text, struct fg_pattern_opts opts,
				struct fg_pattern **pattern)
{
	size_t shown = FG_MIN(text.len, MESSAGE_SIZE);
	struct fg_pattern *made = calloc(1, sizeof(*made) + shown + 1);
	struct fg_error *err = made ? compile(text, opts, &made->code) : fg_error_no_memory();
	if (!err) {
		made->match = pcre2_match_data_create_from_pattern(made->code, NULL);
		made->limits = pcre2_match_context_create(NULL);
		err = made->match && made->limits ? NULL : fg_error_no_memory();
	}
	if (err) {
		fg_pattern_free(made);
		return err;
	}
	memcpy(made->shown, bytes(text), shown);
	pcre2_set_heap_limit(made->limits, HEAP_LIMIT_KIB);
	/* Where this fails, PCRE2 interprets the pattern. */
	pcre2_jit_compile(made->code, PCRE2_JIT_COMPLETE);
	*pattern = made;
	return NULL;
}

void fg_pattern_free(struct fg_pattern *pattern)
{
	if (!pattern)
		return;
	pcre2_match_context_free(pattern->limits);
	pcre2_match_data_free(pattern->match);
	pcre2_code_free(pattern->code);
	free(pattern);
}

uint32_t fg_pattern_group_count(const struct fg_pattern *pattern)
{
	return pcre2_get_ovector_count(pattern->match) - 1;
}

static struct fg_error *gave_up(const struct fg_pattern *pattern, struct fg_str text, int status)
{
	if (status == PCRE2_ERROR_NOMEMORY)
		return fg_error_no_memory();
	PCRE2_UCHAR cause[MESSAGE_SIZE];
	pcre2_get_error_message(status, cause, sizeof(cause));
	return fg_error_new("pattern '%s': %s on '%.*s'", pattern->shown, cause, FG_SHOW(text));
}

/* With PCRE2_MATCH_INVALID_UTF, the JIT of PCRE2 10.42 lets \D, \S and \W match only ASCII. */
static uint32_t engine_for(struct fg_str text)
{
	unsigned char bits = 0;
	for (size_t i = 0; i < text.len; i++)
		bits |= text.data[i];
	return bits & 0x80 ? PCRE2_NO_JIT : 0;
}

/* The JIT's stack is small. The interpreter, which has the heap, takes over when it is full. */
static bool should_interpret(int status, uint32_t *flags)
{
	*flags |= status == PCRE2_ERROR_JIT_STACKLIMIT ? PCRE2_NO_JIT : 0;
	return status == PCRE2_ERROR_JIT_STACKLIMIT;
}

struct fg_error *fg_pattern_test(struct fg_pattern *pattern, struct fg_str text, bool *found)
{
	uint32_t flags = engine_for(text);
	int status;
	do
		status = pcre2_match(pattern->code, bytes(text), text.len, 0, flags, pattern->match,
				     pattern->limits);
	while (should_interpret(status, &flags));
	*found = status >= 0;
	return *found || status == PCRE2_ERROR_NOMATCH ? NULL : gave_up(pattern, text, status);
}

bool fg_pattern_group(const struct fg_pattern *pattern, struct fg_str text, uint32_t group,
		      struct fg_str *matched)
{
	const PCRE2_SIZE *ends = pcre2_get_ovector_pointer(pattern->match) + (size_t)2 * group;
	if (ends[0] == PCRE2_UNSET)
		return false;
	*matched = fg_str_from((struct fg_str){ text.data, ends[1] }, ends[0]);
	return true;
}

struct fg_error *fg_pattern_replace(struct fg_pattern *pattern, struct fg_str text,
				    struct fg_str replacement, bool all, struct fg_buf *result)
{
	uint32_t flags = engine_for(text) | PCRE2_SUBSTITUTE_UNSET_EMPTY |
			 PCRE2_SUBSTITUTE_OVERFLOW_LENGTH | (all ? PCRE2_SUBSTITUTE_GLOBAL : 0);
	PCRE2_SIZE len = text.len + 1;
	int status;
	result->len = 0;
	do {
		if (!fg_buf_reserve(result, len))
			return fg_error_no_memory();
		len = result->capacity;
		status = pcre2_substitute(pattern->code, bytes(text), text.len, 0, flags,
					  pattern->match, pattern->limits, bytes(replacement),
					  replacement.len, (PCRE2_UCHAR *)result->data, &len);
		if (status == PCRE2_ERROR_JIT_STACKLIMIT)
			len = 1;
	} while (should_interpret(status, &flags) ||
		 (status == PCRE2_ERROR_NOMEMORY && len != PCRE2_UNSET && len <= FG_MAX_LINE));
	if (status == PCRE2_ERROR_NOMEMORY && len != PCRE2_UNSET)
		return fg_error_new("pattern '%s': the result is over the limit of 64 MiB",
				    pattern->shown);
	if (status < 0)
		return gave_up(pattern, text, status);
	result->len = len;
	return NULL;
}
