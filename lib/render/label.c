#include "render/label.h"

#include "base/text.h"
#include "stack/frame.h"

#define ELLIPSIS 0x2026
#define DIGITS "0123456789"

enum {
	LEAST_CHARACTERS = 3,
};

static const struct {
	uint32_t first, last;
	double width;
} unusual_widths[] = {
	{ 0x300, 0x36f, 0 },	 { 0x1100, 0x115f, 2 }, { 0x200b, 0x200f, 0 },
	{ 0x20d0, 0x20ff, 0 },	 { 0x2600, 0x27bf, 2 }, { 0x2e80, 0xa4cf, 2 },
	{ 0xac00, 0xd7a3, 2 },	 { 0xf900, 0xfaff, 2 }, { 0xfe00, 0xfe0f, 0 },
	{ 0xfe30, 0xfe6f, 2 },	 { 0xff00, 0xff60, 2 }, { 0xffe0, 0xffe6, 2 },
	{ 0x1f000, 0x3ffff, 2 },
};

double fg_measure_fixed(uint32_t character)
{
	for (size_t i = 0; i < FG_COUNT(unusual_widths) && character >= unusual_widths[i].first;
	     i++)
		if (character <= unusual_widths[i].last)
			return unusual_widths[i].width;
	return 1;
}

double fg_measure_proportional(uint32_t character)
{
	if (character == ELLIPSIS || character == FG_REPLACEMENT || fg_text_is_control(character))
		return 1.75;
	if (character >= 0x80)
		return fg_measure_fixed(character) * 1.15;
	if (strchr("il'", (int)character))
		return 0.48;
	if (strchr("fjrtIJ .,:!|()[]/\\-", (int)character))
		return 0.7;
	if (strchr("mMW@%", (int)character))
		return 1.68;
	if (strchr("w<>=+~#^&", (int)character))
		return 1.42;
	return character >= 'A' && character <= 'Z' ? 1.22 : 1.06;
}

double fg_label_width(struct fg_str text, fg_measure *measure)
{
	double width = 0;
	while (text.len)
		width += measure(fg_text_next(&text));
	return width;
}

struct fg_str fg_label_name(struct fg_str frame)
{
	if (frame.len > strlen("_[k]") && fg_frame_parse(frame).mark)
		frame.len -= strlen("_[k]");
	return frame;
}

/* Drops a final bracketed group, unless that would leave no name before it. */
static void drop_group(struct fg_str *name, char open, char close)
{
	size_t depth = 0, start = name->len;
	if (!start || name->data[start - 1] != close)
		return;
	do {
		start--;
		depth += (name->data[start] == close) - (name->data[start] == open);
	} while (start && depth);
	struct fg_str before = fg_str_trim_end((struct fg_str){ name->data, start });
	if (before.len && !strchr(".:`", before.data[before.len - 1]) &&
	    !fg_str_ends(before, "operator"))
		*name = before;
}

static bool drop_number(struct fg_str *text)
{
	size_t len = text->len;
	while (len && fg_is_digit(text->data[len - 1]))
		len--;
	if (len == text->len || len < 2 || text->data[len - 1] != ':' || text->data[len - 2] == ':')
		return false;
	text->len = len - 1;
	return true;
}

/* V8 writes "JS:*function /path/file.js:1:2". A function with no name is known by its file. */
static void drop_script_position(struct fg_str *name)
{
	struct fg_str file = *name;
	if (!drop_number(&file))
		return;
	drop_number(&file);
	const char *path = fg_str_search(file, " /");
	struct fg_str before =
		fg_str_trim_end(fg_span(file.data, path ? path : fg_str_last_word(file).data));
	if (before.len && !strchr(":*~^+'", before.data[before.len - 1]))
		*name = before;
	else if (before.len || fg_str_find(file, '/'))
		*name = file;
}

size_t fg_label_useful_end(struct fg_str name)
{
	if (!name.len)
		return 0;
	struct fg_frame frame = fg_frame_parse(name);
	struct fg_str useful = frame.position.len ? fg_span(name.data, frame.position.data) : name;
	drop_script_position(&useful);
	fg_str_drop_suffix(&useful, " const");
	drop_group(&useful, '(', ')');
	drop_group(&useful, '<', '>');
	return useful.len ? useful.len : name.len;
}

struct fg_str fg_label_take_line(struct fg_str *rest, double room, fg_measure *measure)
{
	const char *end = rest->data, *word = NULL;
	for (struct fg_str after = *rest; after.len; end = after.data) {
		uint32_t character = fg_text_next(&after);
		room -= measure(character);
		if (character == ' ') {
			word = after.data;
		} else if (room < 0 && measure(character) > 0 && end > rest->data) {
			end = word ? word : end;
			break;
		}
	}
	struct fg_str line = fg_span(rest->data, end);
	*rest = fg_str_from(*rest, line.len);
	return line;
}

/* An ending that many names share, and so is no name by itself. */
static bool starts_with_common_ending(struct fg_str text)
{
	static const char *const endings[] = {
		"so", "dll", "js", "cjs",  "mjs",  "py",   "rb",   "go",	"rs",	"c",
		"cc", "cpp", "h",  "java", "cold", "isra", "part", "constprop", "llvm", "map",
	};
	struct fg_str word = { text.data, 0 };
	while (word.len < text.len &&
	       (fg_is_letter(text.data[word.len]) || fg_is_digit(text.data[word.len]) ||
		text.data[word.len] == '_'))
		word.len++;
	for (size_t i = 0; i < FG_COUNT(endings); i++)
		if (fg_str_is(word, endings[i]))
			return true;
	/* Go's closures, and Rust's hashes. */
	uint64_t number;
	if (fg_str_drop_prefix(&word, "func"))
		return fg_str_to_u64(word, 10, &number);
	return word.len == 17 && fg_str_drop_prefix(&word, "h") && fg_str_to_u64(word, 16, &number);
}

static bool is_one_of(char byte, const char *set)
{
	return byte && strchr(set, byte);
}

/* V8 writes what kind of code it is, and a mark for its tier, before a function's name. */
static bool drop_v8_prefix(struct fg_str *name)
{
	static const char *const kinds[] = { "JS:", "LazyCompile:", "Function:", "Script:",
					     "Eval:" };
	for (size_t i = 0; i < FG_COUNT(kinds); i++) {
		struct fg_str rest = *name;
		if (!fg_str_drop_prefix(&rest, kinds[i]) || !rest.len)
			continue;
		rest = fg_str_from(rest, is_one_of(rest.data[0], "*^~+"));
		if (rest.len && (fg_is_letter(rest.data[0]) || is_one_of(rest.data[0], "_$"))) {
			*name = rest;
			return true;
		}
	}
	return false;
}

/* Drops the first module, folder, package, class or return type, if there is one. */
static bool drop_qualifier(struct fg_str *name)
{
	if (drop_v8_prefix(name))
		return true;
	size_t depth = 0;
	for (size_t i = 0; i + 1 < name->len; i++) {
		char byte = name->data[i], previous = i ? name->data[i - 1] : 0;
		char next = name->data[i + 1];
		if (is_one_of(byte, "<([{"))
			depth++;
		else if (depth && is_one_of(byte, ">)]}") && !(byte == '>' && previous == '-'))
			depth--;
		bool separates = is_one_of(byte, "./\\` ") || (byte == ':' && previous == ':');
		if (!depth && separates &&
		    (fg_is_letter(next) || next & 0x80 || is_one_of(next, "_$~(<{")) &&
		    !starts_with_common_ending(fg_str_from(*name, i + 1))) {
			*name = fg_str_from(*name, i + 1);
			return true;
		}
	}
	return false;
}

static struct fg_str without_last(struct fg_str text, const char *characters)
{
	while (text.len && is_one_of(text.data[text.len - 1], characters))
		text.len--;
	return text;
}

/* Appends the start of `word` that fits, and the characters of `kept` that end it. */
static bool cut_word(struct fg_buf *buf, struct fg_str word, const char *kept, double room,
		     fg_measure *measure)
{
	struct fg_str rest = without_last(word, kept), number = fg_str_from(word, rest.len);
	room -= measure(ELLIPSIS) + fg_label_width(number, measure);
	size_t count = 0;
	for (struct fg_str next = rest; next.len; rest = next) {
		double width = measure(fg_text_next(&next));
		if ((room -= width) < 0)
			break;
		count += width > 0;
	}
	if (count < LEAST_CHARACTERS)
		return false;
	fg_buf_add(buf, fg_span(word.data, rest.data));
	fg_text_put(buf, ELLIPSIS);
	fg_buf_add(buf, number);
	return true;
}

void fg_label_fit(struct fg_buf *buf, struct fg_str name, double room, fg_measure *measure)
{
	if (room < 1)
		return;
	double width = fg_label_width(name, measure), ellipsis = measure(ELLIPSIS);
	if (width <= room) {
		fg_buf_add(buf, name);
		return;
	}
	/* Only their lines tell a file's nameless functions apart. */
	struct fg_str tail = fg_str_from(name, fg_label_useful_end(name));
	if (!fg_str_starts(tail, ":")) {
		name.len -= tail.len;
		width -= fg_label_width(tail, measure);
	}
	if (width + ellipsis <= room) {
		fg_buf_add(buf, name);
		fg_text_put(buf, ELLIPSIS);
		return;
	}
	for (const char *start = name.data; width + ellipsis > room && drop_qualifier(&name);
	     start = name.data)
		width -= fg_label_width(fg_span(start, name.data), measure);
	if (width + ellipsis <= room)
		fg_text_put(buf, ELLIPSIS);
	if (width <= room) {
		fg_buf_add(buf, name);
		return;
	}
	/* A number tells threads, lambdas and lines apart, but after a dot it is the compiler's. */
	bool numbered = fg_is_digit(name.data[name.len - 1]) &&
			!fg_str_ends(without_last(name, DIGITS "/: "), ".");
	if (!(numbered && (cut_word(buf, name, DIGITS "/: ", room, measure) ||
			   cut_word(buf, name, DIGITS, room, measure))))
		cut_word(buf, name, "", room, measure);
}
