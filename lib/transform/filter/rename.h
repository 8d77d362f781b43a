/* A rewriting of names in the manner of sed: s/PATTERN/TEXT/FLAGS. */
#ifndef FG_TRANSFORM_FILTER_RENAME_H
#define FG_TRANSFORM_FILTER_RENAME_H

#include "base/pattern.h"

struct fg_rename {
	struct fg_pattern *pattern;
	struct fg_buf replacement; /* as fg_pattern_replace takes it */
	bool all;
};

/* `rename` is zeroed. Release it after an error too. */
struct fg_error *fg_rename_parse(struct fg_rename *rename, struct fg_str command);
void fg_rename_release(struct fg_rename *rename);

/* Rewrites `name`, and uses `scratch` for it. */
struct fg_error *fg_rename_apply(struct fg_rename *rename, struct fg_buf *name,
				 struct fg_buf *scratch);

#endif
