/* Links, tooltips and attributes for chosen frames: flamegraph.pl's --nameattr file, whose lines
 * are a name and KEY=VALUE fields with tabs between them. */
#ifndef FG_RENDER_SVG_NAMEATTR_H
#define FG_RENDER_SVG_NAMEATTR_H

#include "base/intern.h"
#include "base/log.h"

struct fg_nameattr {
	struct fg_str title;  /* replaces the tooltip, unless it is empty */
	struct fg_str markup; /* well-formed attributes, each after a blank */
	bool link;
};

/* Ready for use when zeroed. */
struct fg_nameattrs {
	struct fg_intern names;
	FG_ARRAY(struct fg_nameattr) of_name;
	struct fg_arena texts;
};

struct fg_error *fg_nameattrs_read(struct fg_nameattrs *attrs, const char *path,
				   const struct fg_log *log);

/* NULL if the name has none. */
const struct fg_nameattr *fg_nameattrs_find(const struct fg_nameattrs *attrs, struct fg_str name);
void fg_nameattrs_release(struct fg_nameattrs *attrs);

#endif
