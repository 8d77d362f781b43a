#include "transform/filter/steps.h"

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

TEST(extra_strings_match)
{
	struct fg_matching matching = { .describe = describe };
	struct fg_steps steps = { .matching = &matching };
	uint32_t frames[] = { 0, 1, 2, 0 };
	struct fg_path path = { frames, 4 };
	CHECK_OK(fg_steps_add(&steps, FG_HIDE_FRAME, fg_str("^extra$")));
	CHECK_OK(fg_steps_add(&steps, FG_SHOW_FROM, fg_str("b")));
	CHECK_OK(fg_steps_apply(&steps, &path));
	CHECK(path.depth == 2 && path.frames[0] == 1 && path.frames[1] == 0);
	fg_steps_release(&steps);
}

TEST(rewinding_forgets_only_the_later_matches)
{
	struct fg_matching matching = { .describe = describe };
	struct fg_steps steps = { .matching = &matching };
	CHECK_OK(fg_steps_add(&steps, FG_SHOW_STACK, fg_str("^a$")));
	CHECK_OK(fg_steps_add(&steps, FG_HIDE_STACK, fg_str("^b$")));
	CHECK(fg_steps_next(&steps, 0) && fg_steps_next(&steps, 1) && !fg_steps_keep(&steps, 1));
	fg_steps_rewind(&steps, 1);
	CHECK(fg_steps_next(&steps, 2) && fg_steps_keep(&steps, 2));
	fg_steps_rewind(&steps, 0);
	CHECK(fg_steps_next(&steps, 2) && !fg_steps_keep(&steps, 2));
	fg_steps_release(&steps);
}
