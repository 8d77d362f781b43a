#include "symbol/jit/read.h"

#include <sys/mman.h>
#include <unistd.h>

#include "check.h"

static struct fg_jit read_bytes(struct fg_str bytes)
{
	struct fg_jit jit = { 0 };
	struct fg_source *source = NULL;
	char path[32];
	int fd = memfd_create("jit", 0);
	snprintf(path, sizeof(path), "/proc/self/fd/%d", fd);
	CHECK(write(fd, bytes.data, bytes.len) == (ssize_t)bytes.len);
	CHECK_OK(fg_source_open(path, NULL, &source));
	CHECK_OK(fg_jit_read(&jit, source));
	fg_source_close(source);
	close(fd);
	return jit;
}

static bool guessed;

static struct fg_str name_at(const struct fg_jit *jit, uint64_t address, uint64_t time)
{
	struct fg_jit_match match = fg_jit_find(jit, address, time);
	guessed = match.guessed;
	return match.code ? match.code->name : fg_str("none");
}

TEST(a_map_is_read_as_runtimes_write_it)
{
	struct fg_jit jit = read_bytes(fg_str("0x00000200 0x10 int Shop.total(int)\r\n"
					      "100 10 RegExp:a\nb c\n"
					      "300 0 empty\n"
					      "400 1"));
	CHECK_STR(name_at(&jit, 0x20f, 0), "int Shop.total(int)");
	CHECK_STR(name_at(&jit, 0x100, 0), "RegExp:a");
	CHECK(!guessed);
	CHECK_STR(name_at(&jit, 0x110, 0), "none");
	CHECK_STR(name_at(&jit, 0x400, 0), "none");
	fg_jit_release(&jit);
}

/* Three ranges in rising order leave the middle one at the root of a red-black tree. */
TEST(an_address_with_several_names_is_a_guess)
{
	struct fg_jit jit = read_bytes(fg_str("100 80 old\n110 80 middle\n120 80 new\n"
					      "400 10 same\n400 10 same\n"));
	CHECK_STR(name_at(&jit, 0x130, 0), "middle");
	CHECK(guessed);
	CHECK_STR(name_at(&jit, 0x400, 0), "same");
	CHECK(!guessed);
	fg_jit_release(&jit);
}

/* Adds a record with the words that follow its pid and tid, and some code after a name. */
static void add_record(struct fg_buf *dump, uint32_t type, uint64_t time, struct fg_str words,
		       const char *name, size_t code_size)
{
	uint32_t head[] = { type, 24 + words.len + (name ? strlen(name) + 1 + code_size : 0) };
	uint64_t rest[] = { time, 77 };
	fg_buf_add(dump, FG_KEY(head));
	fg_buf_add(dump, FG_KEY(rest));
	fg_buf_add(dump, words);
	fg_buf_puts(dump, name);
	for (size_t i = 0; name && i <= code_size; i++)
		fg_buf_putc(dump, '\0');
}

static struct fg_buf make_dump(void)
{
	uint32_t header[10] = { 0x4a695444, 1, sizeof(header), 0, 0, 77 };
	uint64_t first[] = { 0, 0x100, 0x20, 7 }, large[] = { 0, 0x1000, 200000, 8 };
	uint64_t move[] = { 0, 0x100, 0x500, 0x20, 7 }, second[] = { 0, 0x110, 0x20, 9 };
	struct fg_buf dump = { 0 };
	fg_buf_add(&dump, FG_KEY(header));
	add_record(&dump, 0, 10, FG_KEY(first), "first", 0x20);
	add_record(&dump, 2, 15, FG_KEY(second), "source lines", 0);
	add_record(&dump, 0, 20, FG_KEY(large), "large", 200000);
	add_record(&dump, 1, 30, FG_KEY(move), NULL, 0);
	add_record(&dump, 0, 40, FG_KEY(second), "second", 0x20);
	return dump;
}

TEST(a_jitdump_names_an_address_by_the_time)
{
	struct fg_buf dump = make_dump();
	struct fg_jit jit = read_bytes(fg_buf_str(&dump));
	CHECK_STR(name_at(&jit, 0x118, 39), "first");
	CHECK_STR(name_at(&jit, 0x118, 40), "second");
	CHECK(!guessed);
	CHECK_STR(name_at(&jit, 0x510, 35), "first");
	CHECK_STR(name_at(&jit, 0x2000, 25), "large");
	fg_jit_release(&jit);
	fg_buf_release(&dump);
}

TEST(a_cut_jitdump_gives_its_whole_records)
{
	struct fg_buf dump = make_dump();
	for (size_t cut = 1; cut < 150; cut++) {
		struct fg_jit jit = read_bytes((struct fg_str){ dump.data, dump.len - cut });
		CHECK_STR(name_at(&jit, 0x118, 40), "first");
		fg_jit_release(&jit);
	}
	fg_buf_release(&dump);
}

static void add_rules(struct fg_buf *dump, uint64_t size, uint64_t header_size)
{
	uint32_t head[] = { 4, 56 };
	uint64_t rest[] = { 50, size, header_size, 0 };
	fg_buf_add(dump, FG_KEY(head));
	fg_buf_add(dump, FG_KEY(rest));
	fg_buf_puts(dump, "the frames; head");
}

static void add_load(struct fg_buf *dump, uint64_t start, const char *name)
{
	uint64_t words[] = { start, start, 0x10, start };
	add_record(dump, 0, 50, FG_KEY(words), name, 0x10);
}

TEST(rules_go_with_the_next_code_alone_and_only_if_their_sizes_are_sound)
{
	struct fg_buf dump = make_dump();
	uint64_t move[] = { 0, 0x100000, 0x500000, 0x10, 0x100000 };
	add_rules(&dump, 16, 6);
	add_load(&dump, 0x100000, "has rules");
	add_load(&dump, 0x200000, "has none");
	add_rules(&dump, 17, 6);
	add_load(&dump, 0x300000, "past the record");
	add_rules(&dump, 16, UINT64_MAX);
	add_load(&dump, 0x400000, "all header");
	add_record(&dump, 1, 60, FG_KEY(move), NULL, 0);
	struct fg_jit jit = read_bytes(fg_buf_str(&dump));
	for (uint64_t i = 1; i <= 5; i++)
		CHECK_STR(fg_jit_find(&jit, i << 20, 60).code->eh_frame,
			  i == 1 || i == 5 ? "the frames" : "");
	fg_jit_release(&jit);
	fg_buf_release(&dump);
}

/* As when a forked child flushes its copy of the parent's buffer. */
TEST(a_jitdump_is_read_on_after_the_end_of_a_record_comes_twice)
{
	struct fg_buf record = { 0 };
	add_load(&record, 0x100000, "torn");
	for (size_t cut = 1; cut < record.len; cut++) {
		struct fg_buf dump = make_dump();
		fg_buf_add(&dump, fg_buf_str(&record));
		fg_buf_add(&dump, fg_str_from(fg_buf_str(&record), cut));
		add_load(&dump, 0x200000, "after");
		struct fg_jit jit = read_bytes(fg_buf_str(&dump));
		CHECK_STR(name_at(&jit, 0x200000, 60), "after");
		fg_jit_release(&jit);
		fg_buf_release(&dump);
	}
	fg_buf_release(&record);
}

struct followed {
	struct fg_jit jit;
	struct fg_jit_progress progress;
	int fd;
};

static void append(struct followed *file, struct fg_str bytes, uint64_t time)
{
	char path[32];
	snprintf(path, sizeof(path), "/proc/self/fd/%d", file->fd);
	CHECK(write(file->fd, bytes.data, bytes.len) == (ssize_t)bytes.len);
	CHECK_OK(fg_jit_read_on(&file->jit, &file->progress, path, time, false));
}

static void stop_following(struct followed *file)
{
	fg_jit_release(&file->jit);
	fg_jit_progress_release(&file->progress);
	close(file->fd);
}

TEST(a_growing_map_names_an_address_by_when_its_line_came)
{
	struct followed file = { .fd = memfd_create("jit", 0) };
	append(&file, fg_str("100 10 old\n100 10 ne"), 10);
	CHECK_STR(name_at(&file.jit, 0x100, 25), "old");
	append(&file, fg_str("w\n200 10 late\n"), 20);
	CHECK_STR(name_at(&file.jit, 0x200, 15), "late");
	CHECK_STR(name_at(&file.jit, 0x100, 19), "old");
	CHECK_STR(name_at(&file.jit, 0x100, 20), "new");
	CHECK(!guessed);
	CHECK(lseek(file.fd, 0, SEEK_SET) == 0);
	append(&file, fg_str("100 10 rewritten\n300 10 and longer than before\n"), 30);
	CHECK_STR(name_at(&file.jit, 0x100, 29), "new");
	CHECK_STR(name_at(&file.jit, 0x100, 30), "rewritten");

	struct fg_buf many = { 0 };
	for (unsigned i = 0; i < 30000; i++)
		fg_buf_printf(&many, "%x 1 f%u\n", 0x1000 + i, i);
	append(&file, fg_buf_str(&many), 40);
	append(&file, fg_str("1000 1 last\n"), 50);
	CHECK(file.jit.codes.count == 30006);
	CHECK_STR(name_at(&file.jit, 0x1000, 49), "f0");
	CHECK_STR(name_at(&file.jit, 0x1000, 50), "last");
	fg_buf_release(&many);
	stop_following(&file);
}

TEST(a_growing_jitdump_may_pause_anywhere)
{
	struct fg_buf dump = make_dump();
	struct followed file = { .fd = memfd_create("jit", 0) };
	for (size_t at = 0, len; at < dump.len; at += len) {
		len = at < 400 || dump.len - at < 5000 ? 1 : 4096;
		append(&file, (struct fg_str){ dump.data + at, len }, 0);
	}
	CHECK(file.jit.codes.count == 4);
	CHECK_STR(name_at(&file.jit, 0x510, 35), "first");
	CHECK_STR(name_at(&file.jit, 0x118, 40), "second");
	stop_following(&file);
	fg_buf_release(&dump);
}
