#include "render/source/changed.h"

#include <unistd.h>

#include "base/os.h"

/* Of libiberty, which does not install its md5.h. */
void *md5_buffer(const char *buffer, size_t len, void *digest);

#define CONSEQUENCE                                                                                \
	"so weights may stand at the wrong lines; give the source that was profiled with "         \
	"--source-dir"

static struct fg_error *check_sum(const struct fg_found_source *source,
				  const struct fg_stamp *stamp)
{
	uint32_t md5[FG_MD5_SIZE / sizeof(uint32_t)];
	md5_buffer(source->text.len ? source->text.data : "", source->text.len, md5);
	const char *binary =
		memcmp(md5, stamp->md5, FG_MD5_SIZE) != 0 ? stamp->summed_in : stamp->differs_in;
	return binary ? fg_error_new("%s has changed since %s was built (its checksum "
				     "differs), " CONSEQUENCE,
				     source->path, binary)
		      : NULL;
}

static struct fg_error *newer(const struct fg_found_source *source, const char *than)
{
	return fg_error_new("%s is newer than %s, " CONSEQUENCE, source->path, than);
}

static struct fg_error *check_profiles(const struct fg_found_source *source,
				       const struct fg_input *input)
{
	for (size_t i = 0; i < input->path_count; i++) {
		const char *path = input->paths[i];
		bool is_stdin = strcmp(path, "-") == 0;
		struct stat status;
		if ((is_stdin ? fstat(STDIN_FILENO, &status) : stat(path, &status)) != 0 ||
		    !S_ISREG(status.st_mode))
			continue;
		int64_t written = fg_os_written(&status);
		if (written && source->written > written)
			return newer(source, is_stdin ? "the profile" : path);
	}
	return NULL;
}

struct fg_error *fg_source_check(const struct fg_found_source *source, const struct fg_input *input)
{
	struct fg_stamp stamp = { 0 };
	if (input->facts)
		stamp = fg_stamps_get(&input->facts->stamps, source->file);
	if (!stamp.summed_in && !stamp.oldest)
		return check_profiles(source, input);
	struct fg_error *change = stamp.summed_in ? check_sum(source, &stamp) : NULL;
	if (!change && stamp.oldest && source->written > stamp.built)
		change = newer(source, stamp.oldest);
	return change;
}
