/* In a file of its own, so that a program that reads nothing links no format's libraries. */
#include "read/read.h"

#include "api/profile.h"
#include "base/sized.h"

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
	struct fg_input_facts *facts = &((struct fg_owned_profile *)profile)->facts;
	struct fg_input input = {
		.paths = paths,
		.path_count = 1,
		.threads = known.threads,
		.counts = known.counts,
		.log = &log,
		.facts = facts,
	};
	struct fg_consumer consumer = fg_profile_consumer(profile);
	err = fg_read(&input, profile->names, &consumer);
	profile->default_metric = fg_buf_str(&facts->metric);
	return err;
}
