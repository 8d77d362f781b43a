/* The JSON profiles are told apart by their outermost keys, which may come in any order. */
#include "io/probe/probes.h"

enum kind {
	UNKNOWN,
	CHROME_TRACE,
	CPUPROFILE,
	SPEEDSCOPE,
	OTHER,
};

static const struct {
	const char *key;
	const char *start; /* of its value, without white space */
	enum kind kind;
} signs[] = {
	{ "traceEvents", "", CHROME_TRACE },
	{ "stackFrames", "{", CHROME_TRACE },
	{ "samples", "[{", CHROME_TRACE },
	{ "samples", "[0", CPUPROFILE },
	{ "nodes", "[{", CPUPROFILE },
	{ "head", "{", CPUPROFILE },
	{ "timeDeltas", "[", CPUPROFILE },
	{ "timestamps", "[", CPUPROFILE },
	{ "profile", "{\"nodes\"", CPUPROFILE },
	{ "$schema", "\"https://www.speedscope.app/", SPEEDSCOPE },
	{ "shared", "{\"frames\"", SPEEDSCOPE },
	{ "profiles", "[", SPEEDSCOPE },
	{ "type", "\"", OTHER }, /* bpftrace's */
};

static void skip_space(struct fg_str *rest)
{
	while (rest->len &&
	       (fg_is_blank(*rest->data) || *rest->data == '\n' || *rest->data == '\r'))
		*rest = fg_str_from(*rest, 1);
}

/* '0' in `start` stands for any digit. */
static bool starts_as(struct fg_str text, const char *start)
{
	for (; *start; start++, text = fg_str_from(text, 1)) {
		skip_space(&text);
		if (!text.len || (*start == '0' ? !fg_is_digit(*text.data) : *text.data != *start))
			return false;
	}
	return true;
}

/* Takes the next key of an object at `key_depth` off `rest`, with its colon. False at the end of
 * the text, or of the document, which leaves `*depth` 0. */
static bool next_key(struct fg_str *rest, size_t *depth, size_t key_depth, struct fg_str *key)
{
	for (size_t i = 0; i < rest->len; i++) {
		char c = rest->data[i];
		if (c == '{' || c == '[') {
			++*depth;
		} else if ((c == '}' || c == ']') && !--*depth) {
			break;
		} else if (c == '"') {
			size_t start = ++i;
			while (i < rest->len && rest->data[i] != '"')
				i += rest->data[i] == '\\' ? 2 : 1;
			struct fg_str after = fg_str_from(*rest, FG_MIN(i + 1, rest->len));
			skip_space(&after);
			if (*depth == key_depth && fg_str_drop_prefix(&after, ":")) {
				*key = (struct fg_str){ rest->data + start, i - start };
				*rest = after;
				return true;
			}
		}
	}
	return false;
}

static enum kind kind_of_object(struct fg_str rest, bool complete)
{
	size_t depth = 0, keys = 0;
	for (struct fg_str key; next_key(&rest, &depth, 1, &key); keys++)
		for (size_t i = 0; i < FG_COUNT(signs); i++)
			if (fg_str_is(key, signs[i].key) && starts_as(rest, signs[i].start))
				return signs[i].kind;
	/* Only a trace has so much else to say first, such as source maps or ftrace's text. */
	return keys && depth && !complete ? CHROME_TRACE : UNKNOWN;
}

static enum kind kind_of_array(struct fg_str rest, bool complete)
{
	size_t depth = 0, keys = 0;
	for (struct fg_str key; next_key(&rest, &depth, 2, &key); keys++)
		if (fg_str_is(key, "ph"))
			return CHROME_TRACE;
	return keys && depth > 1 && !complete ? CHROME_TRACE : UNKNOWN;
}

static enum kind kind_of(const struct fg_head *head)
{
	struct fg_str text = head->bytes;
	fg_str_drop_prefix(&text, FG_BYTE_ORDER_MARK);
	return starts_as(text, "{\"")  ? kind_of_object(text, head->complete)
	       : starts_as(text, "[{") ? kind_of_array(text, head->complete)
				       : UNKNOWN;
}

bool fg_probe_json(const struct fg_head *head)
{
	enum kind kind = kind_of(head);
	return kind != UNKNOWN && kind != OTHER;
}

bool fg_probe_chrome_trace(const struct fg_head *head)
{
	return kind_of(head) == CHROME_TRACE;
}

bool fg_probe_cpuprofile(const struct fg_head *head)
{
	return kind_of(head) == CPUPROFILE;
}

bool fg_probe_speedscope(const struct fg_head *head)
{
	return kind_of(head) == SPEEDSCOPE;
}
