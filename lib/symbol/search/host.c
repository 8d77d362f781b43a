#include "symbol/search/host.h"

#include <elf.h>
#include <stdio.h>
#include <sys/utsname.h>

#include "base/os.h"
#include "io/source.h"
#include "symbol/elf/watch.h"

enum {
	LONGEST_RECORDED_ID = 20,
};

/* Empty if it cannot be read. The text lasts until `*source` is closed. */
static struct fg_str read_quietly(const char *path, struct fg_source **source)
{
	struct fg_str text = { 0 };
	struct fg_error *err = fg_source_open(path, NULL, source);
	fg_watch_fail(fg_error_forgive(err ? err : fg_source_read_all(*source, &text)));
	return text;
}

bool fg_build_id_matches(struct fg_str recorded, struct fg_str actual)
{
	actual.len = FG_MIN(actual.len, FG_MAX(recorded.len, LONGEST_RECORDED_ID));
	while (recorded.len > actual.len && !recorded.data[recorded.len - 1])
		recorded.len--;
	return actual.len && fg_str_equal(recorded, actual);
}

void fg_build_id_mention(struct fg_buf *text, struct fg_str build_id)
{
	if (!build_id.len)
		return;
	/* Ids come in whole words, so a word of zeros is perf's padding. */
	while (build_id.len > 4 && memcmp(fg_str_end(build_id) - 4, "\0\0\0", 4) == 0)
		build_id.len -= 4;
	fg_buf_puts(text, " (build id ");
	for (size_t i = 0; i < build_id.len; i++)
		fg_buf_number(text, (unsigned char)build_id.data[i], 16, 2);
	fg_buf_putc(text, ')');
}

bool fg_host_has_release(struct fg_str release)
{
	struct utsname host;
	return !release.len || (uname(&host) == 0 && fg_str_is(release, host.release));
}

struct fg_str fg_build_id_among(struct fg_str notes)
{
	for (Elf32_Nhdr note; notes.len >= sizeof(note);) {
		memcpy(&note, notes.data, sizeof(note));
		uint64_t content = sizeof(note) + ((note.n_namesz + 3ull) & ~3ull);
		uint64_t end = content + ((note.n_descsz + 3ull) & ~3ull);
		if (end > notes.len)
			break;
		if (note.n_type == NT_GNU_BUILD_ID &&
		    fg_str_starts(fg_str_from(notes, sizeof(note)), ELF_NOTE_GNU))
			return (struct fg_str){ notes.data + content, note.n_descsz };
		notes = fg_str_from(notes, end);
	}
	return (struct fg_str){ 0 };
}

bool fg_host_has_kernel(struct fg_str build_id, struct fg_str release)
{
	struct fg_source *notes;
	struct fg_str running = fg_build_id_among(read_quietly(FG_OS_KERNEL_NOTES, &notes));
	bool same = build_id.len && running.len ? fg_build_id_matches(build_id, running)
						: fg_host_has_release(release);
	fg_source_close(notes);
	return same;
}

int64_t fg_host_inner_pid(int64_t pid)
{
	char path[sizeof(FG_OS_PROCESS "/status") + 20];
	snprintf(path, sizeof(path), FG_OS_PROCESS "/status", (long long)pid);
	struct fg_source *status;
	uint64_t inner;
	for (struct fg_str rest = read_quietly(path, &status), line;
	     fg_str_next_line(&rest, &line);)
		if (fg_str_starts(line, "NSpid:") &&
		    fg_str_to_u64(fg_str_last_word(line), 10, &inner))
			pid = (int64_t)inner;
	fg_source_close(status);
	return pid;
}
