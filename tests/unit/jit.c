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
	uint64_t rest[] = { time, 0 };
	fg_buf_add(dump, FG_KEY(head));
	fg_buf_add(dump, FG_KEY(rest));
	fg_buf_add(dump, words);
	fg_buf_puts(dump, name);
	for (size_t i = 0; name && i <= code_size; i++)
		fg_buf_putc(dump, '\0');
}

static struct fg_buf make_dump(void)
{
	uint32_t header[10] = { 0x4a695444, 1, sizeof(header) };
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
