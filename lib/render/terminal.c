#include "render/terminal.h"

#include <locale.h>
#include <pthread.h>
#include <wchar.h>

#include "base/text.h"

static locale_t unicode;

static void load_unicode(void)
{
	unicode = newlocale(LC_CTYPE_MASK, "C.UTF-8", (locale_t)0);
}

double fg_measure_terminal(uint32_t character)
{
	static pthread_once_t once = PTHREAD_ONCE_INIT;
	if (character < 0x80 || fg_text_is_control(character))
		return 1;
	pthread_once(&once, load_unicode);
	locale_t previous = uselocale(unicode);
	int width = wcwidth((wchar_t)character);
	uselocale(previous);
	return width < 0 ? 1 : width;
}

size_t fg_terminal_width(struct fg_str text)
{
	size_t ascii = 0;
	while (ascii < text.len && (unsigned char)text.data[ascii] < 0x80)
		ascii++;
	return ascii + (size_t)fg_label_width(fg_str_from(text, ascii), fg_measure_terminal);
}

void fg_terminal_cut(struct fg_buf *buf, struct fg_str text, size_t room)
{
	if (fg_terminal_width(text) <= room) {
		fg_text_clean(buf, text);
		return;
	}
	struct fg_str rest = text;
	size_t kept = 0;
	for (size_t width = 0; (width += (size_t)fg_measure_terminal(fg_text_next(&rest))) < room;)
		kept = text.len - rest.len;
	fg_text_clean(buf, (struct fg_str){ text.data, kept });
	fg_buf_puts(buf, room ? "…" : "");
}

/* Whether a '<' after `before` starts arguments, unlike that of Rust's <T as Trait>::f. */
static bool takes_arguments(struct fg_str before)
{
	if (!before.len || fg_str_ends(before, "operator"))
		return false;
	char last = before.data[before.len - 1];
	return fg_is_letter(last) || fg_is_digit(last) || last == '_';
}

static void elide_template_arguments(struct fg_buf *buf, struct fg_str name)
{
	size_t copied = 0, open = 0, depth = 0;
	for (size_t i = 0; i < name.len; i++) {
		if (name.data[i] == '<' &&
		    (depth || takes_arguments((struct fg_str){ name.data, i }))) {
			if (!depth++)
				open = i;
		} else if (name.data[i] == '>' && depth && name.data[i - 1] != '-' && !--depth &&
			   i - open > 2) {
			fg_text_clean(buf, fg_span(name.data + copied, name.data + open));
			fg_buf_puts(buf, "<…>");
			copied = i + 1;
		}
	}
	fg_text_clean(buf, fg_str_from(name, copied));
}

void fg_terminal_fit_name(struct fg_buf *buf, struct fg_str name, size_t room,
			  struct fg_buf *scratch)
{
	if (fg_terminal_width(name) <= room) {
		fg_text_clean(buf, name);
		return;
	}
	scratch->len = 0;
	elide_template_arguments(scratch, name);
	size_t start = buf->len;
	fg_label_fit(buf, fg_buf_str(scratch), (double)room, fg_measure_terminal);
	if (buf->len == start)
		fg_terminal_cut(buf, name, room);
}
