#include "format/jstack/thread.h"

#include <time.h>

const char *fg_jstack_state(struct fg_str text)
{
	static const char *const words[][2] = {
		{ "RUNNABLE", "RUNNABLE" },
		{ "BLOCKED", "BLOCKED" },
		{ "WAITING", "WAITING" },
		{ "TIMED_WAITING", "TIMED_WAITING" },
		{ "NEW", "NEW" },
		{ "TERMINATED", "TERMINATED" },
		{ "runnable", "RUNNABLE" },
		{ "entry", "BLOCKED" },
		{ "Object.wait()", "WAITING" },
		{ "condition", "WAITING" },
	};
	for (struct fg_str word; fg_str_next_word(&text, &word);)
		for (size_t i = 0; i < FG_COUNT(words); i++)
			if (fg_str_is(word, words[i][0]))
				return words[i][1];
	return NULL;
}

/* Takes "[LOADER/]MODULE[@VERSION]/" off `text`. A hidden class's name has a '/' and a number. */
static void take_module(struct fg_str *text, struct fg_symbol *symbol)
{
	struct fg_str module = *text;
	for (const char *slash; (slash = fg_str_find_last(module, '/'));) {
		struct fg_str rest = fg_span(slash + 1, fg_str_end(*text));
		module = fg_span(module.data, slash);
		if (rest.len && !fg_is_digit(rest.data[0])) {
			fg_str_next(&module, '@', &symbol->module);
			*text = rest;
			return;
		}
	}
}

bool fg_jstack_frame_parse(struct fg_str frame, struct fg_symbol *symbol)
{
	const char *open = fg_str_find(frame, '('), *close = fg_str_find_last(frame, ')');
	if (!open || !close || close < open)
		return false;
	*symbol = (struct fg_symbol){ .function = fg_str_trim(fg_span(frame.data, open)),
				      .java = FG_JAVA_COMPILED };
	struct fg_str position = fg_span(open + 1, close);
	take_module(&symbol->function, symbol);
	take_module(&position, symbol);
	fg_position_parse(position, symbol);
	return true;
}

/* jstack writes the local time, of no stated zone. Thread.dump_to_file writes ISO 8601, in UTC. */
static bool parse_date(struct fg_str text, int64_t *seconds, int64_t *fraction)
{
	char plain[sizeof("2000-01-01 00:00:00")] = { 0 };
	struct tm date = { 0 };
	bool is_iso = fg_str_drop_suffix(&text, "Z");
	if (text.len < sizeof(plain) - 1)
		return false;
	/* With the last digit of the seconds before it, the fraction is a time. */
	if (text.len >= sizeof(plain) &&
	    (!is_iso || !fg_time_parse(fg_str_from(text, sizeof(plain) - 2), fraction)))
		return false;
	memcpy(plain, text.data, sizeof(plain) - 1);
	if (!strptime(plain, is_iso ? "%Y-%m-%dT%H:%M:%S" : "%Y-%m-%d %H:%M:%S", &date))
		return false;
	*seconds = timegm(&date);
	*fraction %= FG_SECOND;
	return true;
}

void fg_jstack_date(struct fg_jstack *dump, struct fg_str text)
{
	int64_t seconds, fraction = 0;
	if (!parse_date(text, &seconds, &fraction))
		return;
	/* As for any time, the difference of two must fit. */
	if (llabs(seconds) >= FG_LATEST_TIME / FG_SECOND) {
		dump->thread.has &= ~FG_HAS_TIME;
		return;
	}
	dump->thread.time = seconds * FG_SECOND + fraction;
	dump->thread.has |= FG_HAS_TIME;
	if (!dump->dated)
		fg_emitter_fact(dump->text.emitter, FG_FACT_DATE, text);
	dump->dated = true;
}

struct fg_error *fg_jstack_emit(struct fg_jstack *dump)
{
	struct fg_label state = { fg_str(FG_STATE_KEY), fg_str(dump->state) };
	struct fg_sample sample = dump->thread;
	sample.comm = fg_buf_str(&dump->name);
	sample.tags = &state;
	sample.tag_count = dump->state != NULL;
	struct fg_error *err =
		dump->text.sites.count ? fg_text_reader_emit(&dump->text, sample) : NULL;
	dump->text.sites.count = 0;
	return err;
}
