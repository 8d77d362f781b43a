#include "io/sniff.h"

#include "io/foreign.h"
#include "io/probe/probes.h"

enum {
	HEAD_SIZE = 64 << 10,
	SILENCE_MS = 30,
	MOST_BANNER_LINES = 100,
};

/* The first to agree wins, so magic numbers go first and loose likenesses last. */
static const struct {
	const char *format;
	fg_probe *agrees;
} probes[] = {
	{ "html", fg_probe_html },
	{ "perf-data", fg_probe_perf_data },
	{ "pprof", fg_probe_pprof },
	{ "xctrace", fg_probe_xctrace },
	{ "chrome-trace", fg_probe_chrome_trace },
	{ "cpuprofile", fg_probe_cpuprofile },
	{ "speedscope", fg_probe_speedscope },
	{ "bpftrace", fg_probe_bpftrace },
	{ "macos-sample", fg_probe_macos_sample },
	{ "jstack", fg_probe_jstack },
	{ "gdb", fg_probe_gdb },
	{ "dtrace", fg_probe_dtrace },
	{ "vtune", fg_probe_vtune },
	{ "vsprof", fg_probe_vsprof },
	{ "perf-script", fg_probe_perf_script },
	{ "folded", fg_probe_folded },
};

static const char *judge(const struct fg_head *head)
{
	/* A frame may look like the start of any format. Only perf's lines also end as these do. */
	if (fg_probe_is_all_stacks(head))
		return fg_probe_perf_script(head) ? "perf-script" : "folded";
	for (size_t i = 0; i < FG_COUNT(probes); i++)
		if (probes[i].agrees(head))
			return probes[i].format;
	return NULL;
}

/* Sets the whole lines, and says whether one of them is more than a comment. */
static bool find_telling_lines(struct fg_head *head)
{
	const char *newline = fg_str_find_last(head->bytes, '\n');
	head->lines =
		(struct fg_str){ head->bytes.data, newline ? newline + 1 - head->bytes.data : 0 };
	for (struct fg_str rest = head->lines, line; fg_str_next_line(&rest, &line);)
		if (!fg_probe_is_comment(line))
			return true;
	return false;
}

/* Without a telling line, the head may be the start of comments or of one long stack. */
static bool is_certain(const struct fg_head *head)
{
	const char *format = judge(head);
	return (format && strcmp(format, "folded") != 0) || fg_foreign_by_content(head->bytes);
}

static struct fg_error *peek_head(struct fg_source *source, bool live, struct fg_head *head)
{
	*head = (struct fg_head){ 0 };
	for (size_t size = HEAD_SIZE;; size = FG_MIN(size * 2, FG_MAX_LINE + 1)) {
		struct fg_error *err = fg_source_peek(source, 0, &head->bytes);
		while (!err && head->bytes.len < size) {
			if (live && !fg_source_wait(source, SILENCE_MS) &&
			    (find_telling_lines(head) ? judge(head) != NULL : is_certain(head)))
				return NULL;
			size_t before = head->bytes.len;
			err = fg_source_peek(source, before + 1, &head->bytes);
			if (head->bytes.len == before) {
				head->lines = head->bytes;
				head->complete = true;
				return err;
			}
		}
		if (err)
			return err;
		/* How much a pipe happened to deliver must not sway the verdict. */
		head->bytes.len = size;
		if (find_telling_lines(head) || is_certain(head))
			return NULL;
		if (size > FG_MAX_LINE)
			return head->lines.len ? NULL : fg_source_line_too_long(source, 1);
	}
}

/* Text whose lines end in CR alone would pass for one long sample. JSON and XML do not mind. */
static bool has_bare_returns(struct fg_str bytes)
{
	bytes = fg_str_trim(fg_str_trim_line(bytes));
	return fg_str_find(bytes, '\r') && !fg_str_find(bytes, '\n') && !fg_str_find(bytes, '\0') &&
	       !fg_str_starts(bytes, "{") && !fg_str_starts(bytes, "[{") &&
	       !fg_str_starts(bytes, "[\r") && !fg_str_starts(bytes, "<?");
}

struct fg_error *fg_sniff_head(struct fg_source *source, bool live, struct fg_head *head)
{
	struct fg_error *err = peek_head(source, live, head);
	if (!err && has_bare_returns(head->bytes))
		err = fg_error_new("%s: lines end in a carriage return alone; convert them with tr "
				   "'\\r' '\\n'",
				   fg_source_name(source));
	return err;
}

struct fg_error *fg_source_open_lines(const char *path, const struct fg_log *log,
				      struct fg_source **source)
{
	struct fg_head head;
	struct fg_error *err = fg_source_open(path, log, source);
	if (!err)
		err = fg_sniff_head(*source, false, &head);
	const struct fg_foreign *kind =
		!err && fg_str_find(head.bytes, '\0') ? fg_foreign_by_content(head.bytes) : NULL;
	if (kind)
		err = fg_foreign_error(kind, fg_source_name(*source));
	if (err) {
		fg_source_close(*source);
		*source = NULL;
	}
	return err;
}

/* JSON and XML allow no banner, but one should not make them unknown. */
static struct fg_error *check_for_banner(const struct fg_head *head, const char *name)
{
	struct fg_str rest = head->bytes, line;
	for (int skipped = 1; skipped <= MOST_BANNER_LINES && fg_str_next_line(&rest, &line) &&
			      !fg_probe_is_stack(line);
	     skipped++) {
		struct fg_head below = { rest, rest, true };
		if (rest.len && strchr("{[<", rest.data[0]) &&
		    (fg_probe_json(&below) || fg_probe_xctrace(&below)))
			return fg_error_new("%s:%d: the profile starts here, below other text; "
					    "remove that with tail -n +%d",
					    name, skipped + 1, skipped + 1);
	}
	return NULL;
}

struct fg_error *fg_sniff(struct fg_source *source, bool live, const char **format)
{
	struct fg_head head;
	struct fg_error *err = fg_sniff_head(source, live, &head);
	*format = err ? NULL : judge(&head);
	if (err || fg_probe_is_all_stacks(&head))
		return err;
	const struct fg_foreign *kind = fg_foreign_by_content(head.bytes);
	if (!kind && (!*format || strcmp(*format, "folded") == 0)) {
		kind = fg_foreign_by_looks(head.bytes);
		err = kind ? NULL : check_for_banner(&head, fg_source_name(source));
		if (err)
			return err;
	}
	if (!kind && !*format)
		kind = fg_foreign_by_name(fg_source_name(source));
	return kind ? fg_foreign_error(kind, fg_source_name(source)) : NULL;
}
