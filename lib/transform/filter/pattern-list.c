#include "transform/filter/pattern-list.h"

#include "io/sniff.h"

struct fg_error *fg_matcher_add_lines(struct fg_matcher *matcher, struct fg_str lines)
{
	struct fg_error *err = lines.len ? NULL : fg_matcher_add(matcher, lines);
	for (struct fg_str line; !err && fg_str_next(&lines, '\n', &line);)
		err = fg_matcher_add(matcher, line);
	return err;
}

struct fg_error *fg_matcher_add_file(struct fg_matcher *matcher, const char *path)
{
	struct fg_source *source = NULL;
	struct fg_str rest = { 0 }, line;
	struct fg_error *err = fg_source_open_lines(path, NULL, &source);
	if (!err)
		err = fg_source_read_all(source, &rest);
	fg_str_drop_prefix(&rest, FG_BYTE_ORDER_MARK);
	/* Not fg_source_line: a blank at the end of a pattern counts. */
	for (size_t number = 1; !err && fg_str_next(&rest, '\n', &line); number++) {
		fg_str_drop_suffix(&line, "\r");
		/* A stray empty line would match every stack. */
		err = line.len ? fg_matcher_add(matcher, line) : NULL;
		if (err)
			err = fg_error_at(err, "%s:%zu", fg_source_name(source), number);
	}
	fg_source_close(source);
	return err;
}
