#include "format/detect.h"
#include "format/shared/probe.h"
#include "stack/folded/reader.h"

static struct fg_error *read_file(struct fg_source *source, struct fg_emitter *emitter)
{
	struct fg_head head;
	struct fg_error *err = fg_detect_head(source, emitter->wants.live, &head);
	return err ? err
		   : fg_folded_read(source, emitter->wants.threads, emitter->wants.counts,
				    emitter->names, &emitter->stacks);
}

/* Much text has a line that ends in a number, so most must, or one must hold a stack. */
static bool probe(const struct fg_head *head)
{
	size_t good = 0, bad = 0;
	for (struct fg_str rest = head->lines, line; fg_str_next_line(&rest, &line);) {
		if (fg_probe_is_comment(fg_str_trim(line)))
			continue;
		if (!fg_probe_ends_in_number(line))
			bad++;
		else if (fg_str_find(line, ';') && !fg_str_find(line, '\0'))
			return true;
		else
			good++;
	}
	return good >= bad;
}

const struct fg_format fg_format_folded = { "folded", probe, read_file, NULL };
