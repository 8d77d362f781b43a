/* The profile as fg.h offers it. */
#include "fg.h"

#include "base/sized.h"
#include "stack/folded/reader.h"
#include "stack/folded/writer.h"
#include "stack/profile.h"

struct profile_with_names {
	struct fg_profile profile;
	struct fg_intern names;
};

struct fg_error *fg_profile_new(struct fg_profile **profile)
{
	struct profile_with_names *both = calloc(1, sizeof(*both));
	*profile = (struct fg_profile *)both;
	if (!both)
		return fg_error_no_memory();
	both->profile.names = &both->names;
	return NULL;
}

void fg_profile_free(struct fg_profile *profile)
{
	if (!profile)
		return;
	fg_profile_release(profile);
	fg_intern_release(profile->names);
	free(profile);
}

struct fg_error *fg_profile_read(struct fg_profile *profile, const char *path,
				 const struct fg_read_opts *opts)
{
	struct fg_read_opts known;
	struct fg_error *err = fg_sized_copy(&known, sizeof(known), opts, "fg_read_opts");
	if (err)
		return err;
	if (known.counts > 2)
		return fg_error_new("fg_read_opts: counts is %u, and must be 0, 1 or 2",
				    known.counts);
	struct fg_log log = {
		.warn = known.warn,
		.context = known.warn_context,
		.strict = !known.warn,
	};
	char *paths[] = { (char *)path };
	struct fg_input input = { paths, 1, known.threads, known.counts, &log, .reader = NULL };
	struct fg_consumer consumer = fg_profile_consumer(profile);
	return fg_folded_read(&input, profile->names, &consumer);
}

struct fg_error *fg_profile_write(const struct fg_profile *profile, int fd)
{
	struct fg_sink sink = fg_sink_on(fd, "the profile");
	struct fg_writer writer = { .sink = &sink, .names = profile->names };
	struct fg_consumer consumer = fg_writer_consumer(&writer);
	struct fg_error *err = fg_profile_each_sorted(profile, &consumer, &sink);
	if (!err)
		err = fg_sink_flush(&sink);
	fg_writer_release(&writer);
	fg_sink_release(&sink);
	return err;
}
