#include "format/perf-script/header.h"

#include "format/perf-script/frame.h"

enum {
	MAX_WORDS = 20, /* all fields up to the event, with a name of many words */
	COMM_LENGTH = 15,
	/* The least widths of perf's columns, without the blank between two. */
	COMM_WIDTH = 16, /* padded only where there are no call chains */
	TID_WIDTH = 5,
	LATENCY_CPU_WIDTH = 3,
	SECONDS_WIDTH = 5,
	PERIOD_WIDTH = 10,
};

struct word {
	struct fg_str text;
	size_t width; /* with the blanks that pad it */
	bool after_tab;
};

struct words {
	struct word items[MAX_WORDS];
	size_t count;
};

static bool next_word(struct fg_str *rest, const char *line_start, struct word *word)
{
	const char *field = rest->data;
	if (!fg_str_next_word(rest, &word->text))
		return false;
	word->width = rest->data - field - (field != line_start);
	word->after_tab = *field == '\t';
	return true;
}

/* perf record --off-cpu dates its sums 584 years on, so that they sort last. */
static bool to_time(struct fg_str text, struct fg_perf_header *header)
{
	if (!fg_str_drop_suffix(&text, ":") || !fg_str_find(text, '.'))
		return false;
	if (fg_time_parse(text, &header->time))
		return true;
	fg_weight nanoseconds;
	header->summed = fg_weight_parse(text, &nanoseconds) && nanoseconds <= UINT64_MAX;
	return header->summed;
}

static bool to_cookie(struct fg_str text, uint64_t *cookie)
{
	struct fg_str digits;
	return fg_str_drop_prefix(&text, " CALLCHAIN [cookie: ") &&
	       fg_str_next(&text, ']', &digits) && fg_str_to_u64(digits, 16, cookie);
}

static bool to_cpu(struct fg_str text, int64_t *cpu)
{
	return fg_str_drop_prefix(&text, "[") && fg_str_drop_suffix(&text, "]") &&
	       fg_str_to_i64(text, cpu);
}

static bool to_pid_and_tid(struct fg_str text, int64_t *pid, int64_t *tid)
{
	struct fg_str first;
	return fg_str_next(&text, '/', &first) && fg_str_to_i64(first, pid) &&
	       fg_str_to_i64(text, tid);
}

static bool is_made_of(struct fg_str text, const char *bytes)
{
	for (size_t i = 0; i < text.len; i++)
		if (!text.data[i] || !strchr(bytes, text.data[i]))
			return false;
	return true;
}

static bool is_clock(struct fg_str text)
{
	return text.len >= strlen("00:00:00") && text.data[2] == ':' &&
	       is_made_of(text, "0123456789:.");
}

static bool is_misc(struct fg_str text)
{
	return is_made_of(text, "KUHGgMESp");
}

/* A field that only a period can follow, among the numbers. */
static bool is_past_tid(struct fg_str text)
{
	int64_t a, b;
	return to_cpu(text, &a) || to_pid_and_tid(text, &a, &b) || is_clock(text);
}

static bool is_number_field(struct fg_str text)
{
	int64_t id;
	return fg_str_to_i64(text, &id) || is_past_tid(text);
}

static bool ends_in_fields(const struct words *words, size_t count)
{
	if (count > 1 && is_misc(words->items[count - 1].text))
		count--;
	return count && is_number_field(words->items[count - 1].text);
}

static bool is_address(const struct word *word)
{
	uint64_t address;
	return word->width >= FG_PERF_ADDRESS_WIDTH && fg_str_to_u64(word->text, 16, &address);
}

/* The index of the event on a line without a time, or words->count. */
static size_t find_event(const struct words *words, bool *anchored)
{
	for (size_t i = 0; i < words->count; i++) {
		struct fg_str text = words->items[i].text;
		if (!fg_str_drop_suffix(&text, ":") || !text.len)
			continue;
		*anchored = ends_in_fields(words, i);
		/* "tmux: server" is a command's name, so look on while this may be part of one. */
		if (*anchored || fg_str_find(text, ':') ||
		    fg_str_end(text) - words->items[0].text.data >= COMM_LENGTH ||
		    i + 1 == words->count || is_address(&words->items[i + 1]))
			return i;
	}
	return words->count;
}

/* The sample's own frame. A data address may precede it and a physical one follow, so it is the
 * last address that has a symbol, or else the last. */
static struct fg_str find_frame(struct fg_str rest, const char *line_start)
{
	const char *end = fg_str_end(rest), *bare = NULL, *named = NULL, *previous = NULL;
	struct fg_str all = fg_str_trim(rest), before = { 0 };
	for (struct word word; next_word(&rest, line_start, &word);) {
		/* At the start of a line, 16 columns are a command's name such as "dd". */
		bool address = is_address(&word) && rest.data - line_start > COMM_WIDTH;
		/* A branch is "FROM => TO", and counts where it was taken. */
		if (address && bare && fg_str_is(before, "=>")) {
			end = fg_str_end(fg_str_trim_end(fg_span(bare, before.data)));
			break;
		}
		before = word.text;
		if (previous && !address)
			named = previous;
		previous = address ? word.text.data : NULL;
		bare = address ? previous : bare;
	}
	if (named || bare)
		return fg_span(named ? named : bare, end);

	/* Text that has lost its padding. */
	struct fg_str after = all, first;
	uint64_t address;
	if (all.data != line_start && fg_str_ends(all, ")") && fg_str_next_word(&after, &first) &&
	    fg_str_to_u64(first, 16, &address))
		return all;
	return (struct fg_str){ 0 };
}

static bool take_period(const struct words *words, size_t count, struct fg_perf_header *header)
{
	if (!count)
		return false;
	const struct word *word = &words->items[count - 1];
	bool placed = count == 1 ? word->width == PERIOD_WIDTH
				 : word->width >= PERIOD_WIDTH || is_past_tid(word[-1].text);
	header->has_period = placed && fg_str_to_u64(word->text, 10, &header->period);
	return header->has_period;
}

static bool take_ids(const struct word *word, bool is_first, bool no_tid,
		     struct fg_perf_header *header)
{
	if (to_pid_and_tid(word->text, &header->pid, &header->tid)) {
		header->has |= FG_HAS_PID | FG_HAS_TID;
		return true;
	}
	bool narrow = word->width < TID_WIDTH && !word->after_tab;
	if (is_first ? narrow || word->width == COMM_WIDTH : narrow && no_tid)
		return false;
	if (!fg_str_to_i64(word->text, &header->tid))
		return false;
	header->has |= FG_HAS_TID;
	return true;
}

/* perf script -L writes the CPU without brackets, in a column narrower than the id's before it. */
static bool to_latency_cpu(const struct word *word, bool no_tid, int64_t *cpu)
{
	int64_t id;
	return word->width == LATENCY_CPU_WIDTH && (no_tid || word->text.len < word->width) &&
	       word[-1].width >= TID_WIDTH &&
	       (fg_str_to_i64(word[-1].text, &id) || to_pid_and_tid(word[-1].text, &id, &id)) &&
	       fg_str_to_i64(word->text, cpu);
}

/* Reads the first `count` words from the right; what no field takes is the command's name. */
static void parse_front(const struct words *words, size_t count, bool no_tid,
			struct fg_perf_header *header)
{
	const struct word *items = words->items;
	if (count > 1 && is_clock(items[count - 1].text))
		count -= 2;
	if (count > 1 && is_misc(items[count - 1].text) && ends_in_fields(words, count))
		count--;
	if ((count && to_cpu(items[count - 1].text, &header->cpu)) ||
	    (count > 2 && to_latency_cpu(&items[count - 1], no_tid, &header->cpu))) {
		header->has |= header->cpu >= 0 ? FG_HAS_CPU : 0;
		count--;
	}
	if (count && take_ids(&items[count - 1], count == 1, no_tid, header))
		count--;
	if (count)
		header->comm = fg_span(items[0].text.data, fg_str_end(items[count - 1].text));
}

/* Returns where the fields end. */
static const char *parse_timed(const struct words *words, size_t time, bool no_tid,
			       struct fg_perf_header *header)
{
	const struct word *word = &words->items[time], *end = words->items + words->count;
	size_t padding = word->width - word->text.len;
	size_t seconds = fg_str_find(word->text, '.') - word->text.data;
	/* Whoever padded the time so would have padded a thread id too. */
	bool padded = padding && padding + seconds == SECONDS_WIDTH;
	parse_front(words, time, no_tid || padded, header);
	header->has = header->summed ? header->has & ~FG_HAS_CPU : header->has | FG_HAS_TIME;
	header->anchored = true;

	/* simpleperf's two tabs, once they are blanks, make a period as wide as an address. */
	bool before_event = word + 2 < end && fg_str_ends(word[2].text, ":");
	if (word + 1 < end && (before_event || !is_address(word + 1)) &&
	    fg_str_to_u64(word[1].text, 10, &header->period)) {
		header->has_period = true;
		word++;
	}
	if (word + 1 < end && fg_str_ends(word[1].text, ":")) {
		word++;
		header->event = (struct fg_str){ word->text.data, word->text.len - 1 };
	}
	return fg_str_end(word->text);
}

static void parse_untimed(const struct words *words, struct fg_str line, bool no_tid,
			  struct fg_perf_header *header)
{
	size_t count = find_event(words, &header->anchored);
	if (count < words->count && !header->anchored) {
		/* A colon after the address belongs to the frame. */
		struct fg_str front = fg_span(line.data, words->items[count].text.data);
		count = find_frame(front, line.data).len ? words->count : count;
	}
	if (count < words->count) {
		struct fg_str event = words->items[count].text;
		header->event = (struct fg_str){ event.data, event.len - 1 };
		header->frame = find_frame(fg_span(fg_str_end(event), fg_str_end(line)), line.data);
	} else {
		header->frame = find_frame(line, line.data);
		while (header->frame.len && count &&
		       (words->items[count - 1].text.data >= header->frame.data ||
			(count > 1 && is_address(&words->items[count - 1]))))
			count--;
	}
	count -= take_period(words, count, header);
	parse_front(words, count, no_tid, header);
}

void fg_perf_header_parse(struct fg_str line, bool no_tid, struct fg_perf_header *header)
{
	*header = (struct fg_perf_header){ 0 };
	struct words words;
	words.count = 0;
	size_t time = MAX_WORDS;
	for (struct fg_str rest = line; words.count < FG_MIN(MAX_WORDS, time + 3) &&
					next_word(&rest, line.data, &words.items[words.count]);
	     words.count++) {
		struct fg_str text = words.items[words.count].text;
		if (fg_str_starts(text, "PERF_RECORD_")) {
			header->record = fg_span(text.data, fg_str_end(line));
			header->anchored = true;
			return;
		}
		if (fg_str_is(text, "DEFERRED") && to_cookie(rest, &header->cookie)) {
			line.len = text.data - line.data;
			break;
		}
		if (time == MAX_WORDS && to_time(text, header))
			time = words.count;
	}
	if (time == MAX_WORDS) {
		parse_untimed(&words, line, no_tid, header);
		header->anchored |= header->cookie != 0;
		return;
	}
	const char *fields_end = parse_timed(&words, time, no_tid, header);
	header->frame = find_frame(fg_span(fields_end, fg_str_end(line)), line.data);
}
