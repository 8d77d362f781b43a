#include "format/paste/margin.h"

enum {
	/* Before a sign of a log, such as "Jan 2" before the time. A sample of perf has more. */
	MOST_PLAIN_WORDS = 2,
};

static bool drop_spaces(struct fg_str *text)
{
	size_t before = text->len;
	while (fg_str_drop_prefix(text, " "))
		;
	return text->len < before;
}

/* With its padding and its fraction, which some logs leave out when it is 0. */
static bool drop_number(struct fg_str *text)
{
	struct fg_str rest = *text;
	drop_spaces(&rest);
	size_t len = 0;
	while (len < rest.len && (fg_is_digit(rest.data[len]) ||
				  (len && rest.data[len] == '.' && len + 1 < rest.len &&
				   fg_is_digit(rest.data[len + 1]))))
		len++;
	if (len)
		*text = fg_str_from(rest, len);
	return len;
}

bool fg_margin_drop(struct fg_str *line, struct fg_str margin)
{
	struct fg_str rest = *line, words = fg_str_trim_end(margin);
	struct fg_str blanks = fg_str_from(margin, words.len);
	while (words.len) {
		if (drop_number(&words)) {
			if (!drop_number(&rest))
				return false;
		} else if (drop_spaces(&words)) {
			if (!drop_spaces(&rest))
				return false;
		} else if (rest.len && rest.data[0] == words.data[0]) {
			rest = fg_str_from(rest, 1);
			words = fg_str_from(words, 1);
		} else {
			return false;
		}
	}
	size_t len = FG_MIN(blanks.len, rest.len);
	if (len && memcmp(rest.data, blanks.data, len) != 0)
		return false;
	*line = fg_str_from(rest, len);
	return true;
}

bool fg_margin_next(struct fg_str *margin, struct fg_str line)
{
	for (size_t len = margin->len; len < FG_MIN(line.len, FG_MAX_MARGIN); len++) {
		/* Quotes, patches and grep put no blank after their mark. */
		if (line.data[len] && strchr(" \t>+:|", line.data[len])) {
			*margin = (struct fg_str){ line.data, len + 1 };
			return true;
		}
	}
	return false;
}

static bool has_time_of_day(struct fg_str word)
{
	for (; word.len; word = fg_str_from(word, 1)) {
		struct fg_str rest = word;
		if (fg_is_digit(word.data[0]) && fg_margin_drop(&rest, fg_str("0:0:0")))
			return true;
	}
	return false;
}

static bool is_word_of_log(struct fg_str word)
{
	static const char *const words[] = {
		"TRACE", "DEBUG", "INFO", "WARN", "WARNING", "ERROR", "stdout", "stderr",
	};
	fg_str_drop_prefix(&word, "[");
	fg_str_drop_suffix(&word, ":");
	fg_str_drop_suffix(&word, "]");
	for (size_t i = 0; i < FG_COUNT(words); i++)
		if (fg_str_is(word, words[i]))
			return true;
	return false;
}

/* `after` is the rest of the margin. */
static bool is_sign_of_log(struct fg_str word, struct fg_str after)
{
	struct fg_str rest = word;
	while (fg_str_drop_prefix(&rest, ">"))
		;
	bool is_quote = !rest.len;
	bool is_line_number = drop_number(&rest) && !rest.len && fg_str_starts(after, "\t");
	bool is_pod = fg_str_starts(word, "[") && fg_str_find(word, '/') && fg_str_ends(word, "]");
	return is_quote || is_line_number || is_pod || fg_str_starts(word, "|") ||
	       fg_str_ends(word, "|") || fg_str_ends(word, "]:") || has_time_of_day(word) ||
	       is_word_of_log(word);
}

bool fg_margin_is_log_prefix(struct fg_str margin)
{
	size_t plain_words = 0;
	bool is_sign = false;
	for (struct fg_str word;
	     plain_words <= MOST_PLAIN_WORDS && fg_str_next_word(&margin, &word);) {
		/* A container's log marks a full line so, after the name of the stream. */
		is_sign = (is_sign && fg_str_is(word, "F")) || is_sign_of_log(word, margin);
		plain_words = is_sign ? 0 : plain_words + 1;
	}
	return is_sign;
}
