#include "check.h"

#include <sys/mman.h>
#include <unistd.h>

static struct fg_error *read_text(struct fg_profile *profile, const char *text,
				  const struct fg_read_opts *opts)
{
	char path[32];
	int fd = memfd_create("input", 0);
	dprintf(fd, "%s", text);
	snprintf(path, sizeof(path), "/dev/fd/%d", fd);
	struct fg_error *err = fg_profile_read(profile, path, opts);
	close(fd);
	return err;
}

static void check_written(const struct fg_profile *profile, const char *expected)
{
	char text[256] = "";
	int fd = memfd_create("output", 0);
	CHECK_OK(fg_profile_write(profile, fd));
	CHECK(pread(fd, text, sizeof(text) - 1, 0) >= 0);
	CHECK_STR(fg_str(text), expected);
	close(fd);
}

static void count_warning(void *count, const char *message)
{
	(void)message;
	++*(int *)count;
}

TEST(files_merge_into_a_profile)
{
	struct fg_profile *profile;
	CHECK_OK(fg_profile_new(&profile));
	CHECK_OK(read_text(profile, "b 1\na;c 2\n", NULL));
	CHECK_OK(read_text(profile, "b 0.5\n", NULL));
	check_written(profile, "a;c 2\nb 1.5\n");
	fg_profile_free(profile);
}

TEST(counts_tells_a_number_in_a_name_from_a_weight)
{
	struct fg_read_opts opts = { sizeof(opts), .counts = 1 };
	struct fg_profile *profile;
	CHECK_OK(fg_profile_new(&profile));
	CHECK_OK(read_text(profile, "a;Thread 1 5\nb;Thread 2 7\n", &opts));
	check_written(profile, "a;Thread 1; 5\nb;Thread 2; 7\n");
	opts.counts = 3;
	CHECK_FAILS(read_text(profile, "a 1\n", &opts), "must be 0, 1 or 2");
	fg_profile_free(profile);
}

TEST(a_malformed_line_is_an_error_unless_the_caller_listens)
{
	int warnings = 0;
	struct fg_read_opts opts = { sizeof(opts), .warn = count_warning,
				     .warn_context = &warnings };
	struct fg_profile *profile;
	CHECK_OK(fg_profile_new(&profile));
	CHECK_OK(read_text(profile, "bad\nb 1\n", &opts));
	CHECK(warnings > 0);

	/* A caller from before the field existed. */
	opts.size = offsetof(struct fg_read_opts, warn);
	CHECK_FAILS(read_text(profile, "a 1\nbad\nc 1\n", &opts), ":2: no weight");
	check_written(profile, "a 1\nb 1\n");
	fg_profile_free(profile);
}
