#include "tui/state/help.h"

#include "base/str.h"

const struct fg_help_line fg_help_lines[] = {
	{ NULL, "Everywhere" },
	{ "Tab 1 2 3", "Flame, Report, Top" },
	{ "/ n N", "search; next and previous match" },
	{ "i p", "invert; pivot on the selection" },
	{ "x f F", "hide it; focus on its stacks; show them from it on" },
	{ "t T", "choose a range of time, or drag on the strip; all time" },
	{ "u L", "undo; part or merge the source lines of each function" },
	{ "m w", "next metric; the warnings of the reading" },
	{ "q P", "quit; quit and print this view as a pipeline" },
	{ NULL, "Flame" },
	{ "j k h l", "heaviest child, parent, siblings; or the arrows" },
	{ "Enter Esc", "zoom in, or double click; zoom out" },
	{ "g *", "the root; the end of the hottest path" },
	{ "PgUp PgDn", "scroll, as the wheel does" },
	{ NULL, "Report" },
	{ "j k g G", "down, up, first, last" },
	{ "Enter h l", "open or close a row, or double click; close; open" },
	{ "* + -", "open the hottest path; all; none" },
	{ NULL, "Top" },
	{ "s Enter", "sort by the next column, or click one; pivot on the function" },
	{ NULL, "Source" },
	{ "a A", "show or hide the selection's source; give it the whole screen" },
	{ "] [ J K < >", "next and previous hot line; scroll down, up, left, right" },
};

const size_t fg_help_line_count = FG_COUNT(fg_help_lines);
