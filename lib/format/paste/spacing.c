#include "format/paste/spacing.h"

enum {
	LEAST_GAPS = 3, /* in a head that is not all of the text */
};

/* Clean text may have an empty line after each too, as perf's samples without frames do. But then
 * no line is indented under another, and all gaps are alike. */
size_t fg_spacing_find(const struct fg_head *head)
{
	size_t gaps = 0, joined = 0, least = SIZE_MAX, most = 0, empty = 0;
	bool has_indent = false, started = false;
	for (struct fg_str rest = head->lines, line; fg_str_next_line(&rest, &line);) {
		if (!line.len) {
			empty++;
			continue;
		}
		bool indented = fg_is_blank(line.data[0]);
		if (started && empty) {
			gaps++;
			least = FG_MIN(least, empty);
			most = FG_MAX(most, empty);
		} else if (started && indented && (has_indent || gaps)) {
			return 0;
		} else {
			joined += started; /* as in a banner */
		}
		has_indent |= indented && gaps;
		started = true;
		empty = 0;
	}
	/* Doubling gives an odd gap, and perf puts two empty lines between bare call chains. */
	bool is_spaced = gaps >= (head->complete ? 1 : LEAST_GAPS) && gaps > joined && least % 2 &&
			 (has_indent || most > least);
	return is_spaced ? least : 0;
}
