/* The places that only Android's tools put binaries in: an APK, and a binary_cache. */
#ifndef FG_SYMBOL_SEARCH_ANDROID_H
#define FG_SYMBOL_SEARCH_ANDROID_H

#include "symbol/search/paths.h"

/* As in "base.apk!/lib/arm64-v8a/libgame.so". */
#define FG_IN_ARCHIVE "!/"

/* A descriptor of a copy of such a member, or -1 with errno set. Only one that is not compressed is
 * found, as no other can have been mapped. */
int fg_archive_open(const char *path);

/* What the build_id_list of the folder `root` gives for the id, and the member of an archive that
 * lies directly in `root`. */
void fg_paths_add_binary_cache(struct fg_paths *paths, const char *root, struct fg_str path,
			       struct fg_str build_id);

#endif
