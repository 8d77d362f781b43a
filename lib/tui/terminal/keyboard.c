/* ncurses takes only the one mouse encoding that terminfo names, and for tmux and screen that is
 * the one that ends at column 223. So it finds the start of either for us, and we read the rest. */
#include "tui/terminal/keyboard.h"

#include "base/os.h"
#include "render/color.h"

#include <curses.h>

enum {
	ESCAPE_DELAY_MS = 25,
	REST_OF_SEQUENCE_MS = 100,

	SGR_MOUSE = KEY_MAX + 1000,
	X10_MOUSE,
	BACKGROUND_ANSWER,

	X10_BIAS = 32,
	BUTTON_MASK = 3,
	NO_BUTTON = 3,
	MOTION = 32,
	WHEEL = 64,
};

static const struct {
	int curses_key, key;
	const char *sequence; /* what terminals send when they are not in keypad mode */
} keys[] = {
	{ KEY_UP, FG_KEY_UP, "\033[A" },
	{ KEY_DOWN, FG_KEY_DOWN, "\033[B" },
	{ KEY_RIGHT, FG_KEY_RIGHT, "\033[C" },
	{ KEY_LEFT, FG_KEY_LEFT, "\033[D" },
	{ KEY_HOME, FG_KEY_HOME, "\033[1~" },
	{ KEY_END, FG_KEY_END, "\033[4~" },
	{ KEY_PPAGE, FG_KEY_PAGE_UP, NULL },
	{ KEY_NPAGE, FG_KEY_PAGE_DOWN, NULL },
	{ KEY_BTAB, FG_KEY_BACK_TAB, NULL },
	{ KEY_ENTER, FG_KEY_ENTER, NULL },
	{ '\n', FG_KEY_ENTER, NULL },
	{ KEY_BACKSPACE, FG_KEY_ERASE, NULL },
	{ '\b', FG_KEY_ERASE, NULL },
	{ SGR_MOUSE, 0, "\033[<" },
	{ X10_MOUSE, 0, "\033[M" },
	{ BACKGROUND_ANSWER, 0, "\033]11;" },
};

void fg_keyboard_start(void)
{
	keypad(stdscr, true);
	meta(stdscr, true);
	set_escdelay(ESCAPE_DELAY_MS);
	for (size_t i = 0; i < FG_COUNT(keys); i++) {
		if (!keys[i].sequence)
			continue;
		int old = key_defined(keys[i].sequence);
		if (old > 0 && old != keys[i].curses_key)
			define_key(NULL, old);
		define_key(keys[i].sequence, keys[i].curses_key);
	}
}

/* Reads up to and with one of the bytes of `ends`. */
static struct fg_str read_until(const char *ends, char *text, size_t size)
{
	size_t len = 0;
	for (int byte; len < size && (byte = getch()) > 0 && byte <= 0xff;) {
		text[len++] = (char)byte;
		if (strchr(ends, byte))
			break;
	}
	return (struct fg_str){ text, len };
}

static void set_mouse(struct fg_event *event, uint64_t button, bool released)
{
	uint64_t which = button & BUTTON_MASK;
	if (button & WHEEL)
		event->key = which == 0 ? FG_KEY_WHEEL_UP : which == 1 ? FG_KEY_WHEEL_DOWN : 0;
	else if (released)
		event->key = FG_KEY_RELEASE;
	else if (which == 0)
		event->key = button & MOTION ? FG_KEY_DRAG : FG_KEY_PRESS;
}

/* "BUTTON;X;Y", and M for a press or m for a release. */
static void read_sgr_mouse(struct fg_event *event)
{
	char text[32];
	struct fg_str rest = read_until("Mm", text, sizeof(text)), field;
	bool released = fg_str_drop_suffix(&rest, "m");
	uint64_t numbers[3];
	if (!released && !fg_str_drop_suffix(&rest, "M"))
		return;
	for (size_t i = 0; i < FG_COUNT(numbers); i++)
		if (!fg_str_next(&rest, ';', &field) || !fg_str_to_u64(field, 10, &numbers[i]) ||
		    numbers[i] > UINT16_MAX)
			return;
	event->x = (int)numbers[1] - 1;
	event->y = (int)numbers[2] - 1;
	set_mouse(event, numbers[0], released);
}

static void read_x10_mouse(struct fg_event *event)
{
	int button = getch() - X10_BIAS;
	event->x = getch() - X10_BIAS - 1;
	event->y = getch() - X10_BIAS - 1;
	if (button >= 0)
		set_mouse(event, button, (button & BUTTON_MASK) == NO_BUTTON);
}

/* "rgb:RRRR/GGGG/BBBB", and a bell or a string terminator. */
static void read_background(bool *light)
{
	char text[48];
	struct fg_str rest = read_until("\a\\", text, sizeof(text)), field;
	fg_color color = 0;
	uint64_t channel;
	fg_str_next(&rest, ':', &field);
	for (int i = 0; i < 3; i++) {
		if (!fg_str_next(&rest, '/', &field) || field.len < 2 ||
		    !fg_str_to_u64((struct fg_str){ field.data, 2 }, 16, &channel))
			return;
		color = color << 8 | channel;
	}
	*light = fg_color_ink(color) == FG_BLACK;
}

/* After an escape: skips a key that terminfo does not know, whose bytes would act as commands. */
static bool skip_unknown_key(void)
{
	timeout(0);
	int byte = getch();
	if (byte != '[' && byte != 'O') {
		if (byte != ERR)
			ungetch(byte);
		return false;
	}
	timeout(REST_OF_SEQUENCE_MS);
	while ((byte = getch()) >= ' ' && byte < '@')
		;
	return true;
}

bool fg_keyboard_event(struct fg_event *event, bool *light)
{
	*event = (struct fg_event){ .time_ms = fg_clock_ms() };
	timeout(0);
	int key = getch();
	timeout(REST_OF_SEQUENCE_MS);
	if (key == SGR_MOUSE)
		read_sgr_mouse(event);
	else if (key == X10_MOUSE)
		read_x10_mouse(event);
	else if (key == BACKGROUND_ANSWER)
		read_background(light);
	else if (key == FG_KEY_ESCAPE)
		event->key = skip_unknown_key() ? 0 : key;
	else if (key > 0 && key <= 0xff)
		event->key = key;
	for (size_t i = 0; i < FG_COUNT(keys); i++)
		if (key == keys[i].curses_key && keys[i].key)
			event->key = keys[i].key;
	if (event->x < 0 || event->y < 0)
		event->key = 0;
	return key != ERR;
}
