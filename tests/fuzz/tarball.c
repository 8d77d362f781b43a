/* The tarball of perf archive. */
#include "symbol/search/tarball.h"
#include "fuzz.h"

void fuzz_tarball(struct fg_str input)
{
	(void)input;
	struct fg_unpacked unpacked = { 0 };
	if (fuzz_accepted(fg_tarball_unpack(FUZZ_INPUT, 0, &unpacked)))
		fuzz_require(unpacked.count, "a tarball with no file is taken");
	for (size_t i = 0; i < unpacked.count; i++)
		fuzz_touch(fg_str(unpacked.items[i].build_id));
	fg_unpacked_release(&unpacked);
}
