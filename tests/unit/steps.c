#include "transform/steps.h"

#include "check.h"

static const struct fg_str *describe(const void *context, uint32_t id, size_t *count)
{
	static const struct fg_str texts[][2] = {
		{ { "a", 1 }, { "", 0 } },
		{ { "b", 1 }, { "", 0 } },
		{ { "c", 1 }, { "extra", 5 } },
	};
	(void)context;
	*count = 2;
	return texts[id];
}

TEST(origins_follow_frames_and_extra_strings_match)
{
	struct fg_matching matching = { .describe = describe };
	struct fg_steps steps = { .matching = &matching };
	uint32_t frames[] = { 0, 1, 2, 0 }, origins[] = { 10, 11, 12, 13 };
	struct fg_path path = { frames, origins, 4 };
	CHECK_OK(fg_steps_add(&steps, FG_HIDE_FRAME, fg_str("^extra$")));
	CHECK_OK(fg_steps_add(&steps, FG_SHOW_FROM, fg_str("b")));
	CHECK_OK(fg_steps_apply(&steps, &path));
	CHECK(path.depth == 2 && path.origins[0] == 11 && path.origins[1] == 13);
	fg_steps_release(&steps);
}
