#include "tui/terminal/screen.h"

#include <errno.h>
#include <langinfo.h>
#include <termios.h>
#include <unistd.h>
#include <wchar.h>

#include "base/os.h"
#include "tui/terminal/keyboard.h"

#define NCURSES_WIDECHAR 1
#include <curses.h>

/* Presses and drags, in the encoding that has no limit on columns. */
#define MOUSE_ON "\033[?1002h\033[?1006h"
#define MOUSE_OFF "\033[?1006l\033[?1002l"
#define ASK_BACKGROUND "\033]11;?\033\\"

enum {
	TRUE_COLORS = 1 << 24,
	LEAST_COLORS = 8,
};

static struct {
	SCREEN *curses;
	FILE *keys;
	struct termios modes; /* from before listening */
	bool listening, taken, utf8, asks_background;
} screen;

static void send_sequence(const char *sequence)
{
	fputs(sequence, stdout);
	fflush(stdout);
}

static struct fg_str variable(const char *name)
{
	return fg_str(getenv(name));
}

/* ncurses has true colour only under a terminal's "-direct" name. */
static SCREEN *start_curses(void)
{
	struct fg_str term = variable("TERM"), colors = variable("COLORTERM");
	const char *direct = fg_str_starts(term, "tmux")    ? "tmux-direct"
			     : fg_str_starts(term, "xterm") ? "xterm-direct"
							    : NULL;
	SCREEN *curses = NULL;
	if (direct && (fg_str_is(colors, "truecolor") || fg_str_is(colors, "24bit")))
		curses = newterm(direct, stdout, screen.keys);
	return curses ? curses : newterm(NULL, stdout, screen.keys);
}

struct fg_error *fg_screen_listen(void)
{
	if (screen.listening)
		return NULL;
	screen.keys = screen.keys ? screen.keys : fopen("/dev/tty", "re");
	if (!screen.keys || tcgetattr(fileno(screen.keys), &screen.modes) != 0)
		return fg_error_system(errno, "/dev/tty");
	struct termios modes = screen.modes;
	modes.c_lflag &= ~(ICANON | ECHO);
	modes.c_cc[VMIN] = 1;
	screen.listening = true;
	tcsetattr(fileno(screen.keys), TCSANOW, &modes);
	return NULL;
}

static void stop_listening(void)
{
	if (screen.listening)
		tcsetattr(fileno(screen.keys), TCSANOW, &screen.modes);
	screen.listening = false;
}

struct fg_error *fg_screen_open(enum fg_theme_mode theme, struct fg_canvas *canvas)
{
	stop_listening();
	screen.curses = start_curses();
	if (!screen.curses || !tigetstr("cup"))
		return fg_error_new("the terminal '%.*s' is unknown or cannot move its cursor; set "
				    "TERM, or pipe the output through cat for plain text",
				    FG_SHOW(variable("TERM")));
	cbreak();
	noecho();
	nonl();
	curs_set(0);
	typeahead(-1);
	fg_keyboard_start();
	screen.utf8 = strcmp(nl_langinfo(CODESET), "UTF-8") == 0;
	if (!variable("NO_COLOR").len && has_colors() && start_color() == OK &&
	    COLORS >= LEAST_COLORS) {
		use_default_colors();
		canvas->colors = COLORS;
	}
	struct fg_str hint = variable("COLORFGBG");
	canvas->light = theme == FG_THEME_AUTO ? fg_str_ends(hint, ";7") || fg_str_ends(hint, ";15")
					       : theme == FG_THEME_LIGHT;
	screen.asks_background = theme == FG_THEME_AUTO && canvas->colors >= 256 && !hint.len;
	return NULL;
}

void fg_screen_leave(void)
{
	stop_listening();
	if (screen.taken)
		send_sequence(MOUSE_OFF);
	screen.taken = false;
	if (screen.curses && !isendwin()) {
		flushinp();
		endwin();
	}
}

void fg_screen_close(void)
{
	fg_screen_leave();
	if (screen.keys)
		fclose(screen.keys);
	screen.keys = NULL;
}

int fg_screen_descriptor(void)
{
	return fileno(screen.keys);
}

bool fg_screen_event(struct fg_canvas *canvas, struct fg_event *event)
{
	return fg_keyboard_event(event, &canvas->light);
}

void fg_screen_measure(int *width, int *height)
{
	struct fg_terminal_size size = fg_os_terminal_size(STDOUT_FILENO);
	if (size.rows && size.columns)
		resize_term(size.rows, size.columns);
	clearok(curscr, true);
	*width = COLS;
	*height = LINES;
}

static int cube_step(int channel)
{
	return channel < 48 ? 0 : channel < 115 ? 1 : (channel - 35) / 40;
}

static int nearest_color(fg_color color)
{
	int red = color >> 16, green = color >> 8 & 0xff, blue = color & 0xff;
	int most = FG_MAX(red, FG_MAX(green, blue)), least = FG_MIN(red, FG_MIN(green, blue));
	bool grey = most - least < 16;
	/* Under direct colour, numbers below 8 still name the basic colours. */
	if (COLORS >= TRUE_COLORS)
		return FG_MAX(color, LEAST_COLORS);
	if (COLORS >= 256 && grey && most > 8 && most <= 238)
		return 232 + (most - 8) / 10;
	if (COLORS >= 256)
		return 16 + 36 * cube_step(red) + 6 * cube_step(green) + cube_step(blue);
	if (grey)
		return most > 48 ? COLOR_WHITE : COLOR_BLACK;
	int middle = (most + least) / 2;
	return (red > middle ? COLOR_RED : 0) | (green > middle ? COLOR_GREEN : 0) |
	       (blue > middle ? COLOR_BLUE : 0);
}

static int pair_of(struct fg_style style)
{
	if (!(style.flags & FG_COLORED))
		return 0;
	int pair = alloc_pair(COLORS >= 256 ? nearest_color(style.ink) : COLOR_BLACK,
			      nearest_color(style.paper));
	return FG_MAX(pair, 0);
}

static wchar_t in_ascii(uint32_t character)
{
	static const wchar_t ours[] = L"…▏·▸▾▁▂▃▄▅▆▇█", plain[] = L"~|.+-_.,:-=*#";
	const wchar_t *found = character ? wcschr(ours, character) : NULL;
	return found			       ? plain[found - ours]
	       : character && character < 0x80 ? (wchar_t)character
					       : L'?';
}

static void show_cell(int x, int y, const struct fg_cell *cell, int pair)
{
	if (!cell->character && screen.utf8)
		return;
	wchar_t text[] = { cell->character, cell->accent, 0 };
	if (!screen.utf8) {
		text[0] = in_ascii(cell->character);
		text[1] = 0;
	} else if (wcwidth(text[0]) < 1) {
		text[0] = L'?';
	}
	unsigned flags = cell->style.flags;
	attr_t attributes = (flags & FG_BOLD ? A_BOLD : 0) | (flags & FG_DIM ? A_DIM : 0) |
			    (flags & FG_REVERSE ? A_REVERSE : 0) |
			    (flags & FG_UNDERLINE ? A_UNDERLINE : 0);
	cchar_t glyph;
	setcchar(&glyph, text, attributes, 0, &pair);
	mvadd_wch(y, x, &glyph);
}

void fg_screen_show(const struct fg_canvas *canvas)
{
	struct fg_style style = { 0 };
	int pair = 0;
	for (int y = 0; y < canvas->height; y++) {
		for (int x = 0; x < canvas->width; x++) {
			const struct fg_cell *cell = fg_canvas_line(canvas, y) + x;
			if (memcmp(&cell->style, &style, sizeof(style)) != 0) {
				style = cell->style;
				pair = pair_of(style);
			}
			show_cell(x, y, cell, pair);
		}
	}
	refresh();
	if (!screen.taken)
		send_sequence(screen.asks_background ? MOUSE_ON ASK_BACKGROUND : MOUSE_ON);
	screen.taken = true;
}
