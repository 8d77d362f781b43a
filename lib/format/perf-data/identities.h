/* Which files each path stood for. perf's header has one build id for a path, that of the file
 * which it found there at the end, though a rebuild or a container may have put others there too.
 */
#ifndef FG_FORMAT_PERF_DATA_IDENTITIES_H
#define FG_FORMAT_PERF_DATA_IDENTITIES_H

#include "base/intern.h"
#include "base/os.h"

/* Ready for use when zeroed. */
struct fg_perf_identities {
	struct fg_intern paths, files;
	FG_ARRAY(struct fg_perf_path) by_path;
};

/* Notes that the file `id` was mapped as `path`. */
struct fg_error *fg_perf_identities_add(struct fg_perf_identities *identities, struct fg_str path,
					const struct fg_file_id *id);

/* The same, and tells whether what is at the path now is another of the files noted for it. */
struct fg_error *fg_perf_identities_judge(struct fg_perf_identities *identities, struct fg_str path,
					  const struct fg_file_id *id, bool *displaced);

/* Whether several files were judged, and not found displaced. */
bool fg_perf_identities_are_mixed(const struct fg_perf_identities *identities, struct fg_str path);

void fg_perf_identities_release(struct fg_perf_identities *identities);

#endif
