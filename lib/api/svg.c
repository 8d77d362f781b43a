/* SVG as fg.h offers it. */
#include "fg.h"

#include "base/sized.h"
#include "render/svg/svg.h"

struct fg_error *fg_profile_write_svg(const struct fg_profile *profile, int fd,
				      const struct fg_render_opts *opts)
{
	struct fg_render_opts known;
	struct fg_error *err = fg_sized_copy(&known, sizeof(known), opts, "fg_render_opts");
	if (err)
		return err;
	struct fg_log log = { .warn = known.warn, .context = known.warn_context };
	struct fg_svg_opts svg = {
		.metric = known.metric,
		.title = known.title,
		.count_name = known.count_name,
		.width = known.width,
		.log = &log,
	};
	struct fg_sink sink = fg_sink_on(fd, "the flame graph");
	err = fg_svg_write(profile, &svg, &sink);
	if (!err)
		err = fg_sink_flush(&sink);
	fg_sink_release(&sink);
	return err;
}
