#include "format/perf-script/layout.h"

#include "format/perf-script/frame.h"

static bool is_frame(struct fg_str line)
{
	struct fg_symbol symbol;
	return fg_perf_frame_parse(line, &symbol);
}

bool fg_perf_ends_in_module(struct fg_str line)
{
	const char *open = fg_str_opening_parenthesis(line);
	return open && open > line.data && open[-1] == ' ' &&
	       !fg_str_ends(line, "(anonymous namespace)");
}

static bool is_source_line(struct fg_str line)
{
	struct fg_symbol symbol;
	return fg_perf_source_line_parse(line, &symbol);
}

/* Its tab may have become blanks on the way. */
static bool is_indented_frame(struct fg_str line)
{
	return (fg_str_starts(line, "\t") || fg_str_starts(line, "        ")) && is_frame(line);
}

static bool starts_chain(struct fg_str line, struct fg_str after)
{
	struct fg_str next;
	return fg_str_next_line(&after, &next) && is_indented_frame(next) &&
	       !is_source_line(line) && !(is_indented_frame(line) && !fg_str_starts(next, "\t"));
}

bool fg_perf_starts_sample(const struct fg_perf_layout *layout, struct fg_str line,
			   struct fg_str after, struct fg_perf_header *header)
{
	fg_perf_header_parse(line, layout->no_tid, header);
	if (header->anchored)
		return true;
	if (layout->starts == FG_PERF_ONE_LINE)
		return header->frame.len && !is_source_line(line);
	if (layout->starts != FG_PERF_BARE)
		return false;
	/* perf ends each field with a blank, which tells a sample with no frames from other text.
	 */
	struct fg_str rest = after, next;
	return starts_chain(line, after) ||
	       (line.data[0] != ' ' && fg_str_next_line(&rest, &next) && !next.len &&
		*fg_str_end(line) == ' ');
}

struct fg_perf_layout fg_perf_layout_learn(struct fg_str head)
{
	size_t headers = 0, anchored = 0, bare = 0, one_line = 0, tabbed = 0, frames = 0, empty = 0;
	size_t only_event = 0;
	size_t with_module = 0, without_module = 0;
	bool no_tid = false;
	for (struct fg_str line; fg_str_next_line(&head, &line);) {
		empty += !line.len;
		if (!line.len || fg_perf_is_comment(line) || is_source_line(line))
			continue;
		if (line.data[0] == '\t') {
			tabbed += is_frame(line);
			*(fg_perf_ends_in_module(line) ? &with_module : &without_module) += 1;
			continue;
		}
		struct fg_perf_header header;
		fg_perf_header_parse(line, false, &header);
		if (header.frame.len && !starts_chain(line, head))
			*(fg_perf_ends_in_module(line) ? &with_module : &without_module) += 1;
		only_event += !header.anchored && header.event.len &&
			      (header.frame.len || starts_chain(line, head));
		if (header.anchored) {
			/* "Worker 1 cycles:" may be only a name and an event. */
			struct fg_perf_header strict;
			fg_perf_header_parse(line, true, &strict);
			headers += !header.record.len;
			anchored += strict.has || strict.has_period;
			no_tid |= !(header.has & FG_HAS_TID) && !header.record.len;
		} else if (starts_chain(line, head) &&
			   (!header.frame.len || head.data[0] == '\t')) {
			bare++;
		} else if (header.frame.len) {
			one_line++;
			frames += is_indented_frame(line) && !header.comm.len && !header.has;
		}
	}
	struct fg_perf_layout layout = { FG_PERF_ANCHORED, no_tid, tabbed > 0,
					 with_module && without_module <= 1 };
	/* One thread with a name such as "pool 12345" must not decide for all the others. */
	if ((anchored && anchored >= only_event) || !(bare + one_line + (headers ? 0 : tabbed)))
		return layout;
	bool only_chains = tabbed || (frames == one_line && empty > 1);
	layout.starts = bare ? FG_PERF_BARE : only_chains ? FG_PERF_HEADLESS : FG_PERF_ONE_LINE;
	layout.no_tid = true; /* only perf itself writes these, and it pads its ids */
	return layout;
}

size_t fg_perf_whole_samples(const struct fg_perf_layout *layout, struct fg_str text)
{
	for (const char *newline = fg_str_find_last(text, '\n'); newline;) {
		const char *before = fg_str_find_last(fg_span(text.data, newline), '\n');
		const char *start = before ? before + 1 : text.data;
		struct fg_str after = fg_span(start, fg_str_end(text)), line;
		struct fg_perf_header header;
		fg_str_next_line(&after, &line);
		if (!line.len)
			return newline + 1 - text.data;
		if (line.data[0] != '\t' && !fg_perf_is_comment(line) &&
		    fg_perf_starts_sample(layout, line, after, &header))
			return start - text.data;
		newline = before;
	}
	return 0;
}
