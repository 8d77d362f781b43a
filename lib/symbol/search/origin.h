/* The very file that a process mapped, which its path may no longer lead to, or never did for us.
 * It is known by its build id, or else by its inode. */
#ifndef FG_SYMBOL_SEARCH_ORIGIN_H
#define FG_SYMBOL_SEARCH_ORIGIN_H

#include "symbol/spec.h"

struct fg_origin {
	char *path; /* where it was found; if NULL, the next two are not set */
	int fd;
	struct stat status;
	bool overwritten; /* its inode was found, but has been written to since the mapping */
};

/* Looks wherever the process shows its files. Call it under fg_watch. */
struct fg_origin fg_origin_open(const struct fg_binary_spec *spec, const struct fg_mapper *mapper);

/* Leaves it zeroed. */
void fg_origin_close(struct fg_origin *origin);

/* Whether nothing that both of them know tells two files apart. */
bool fg_file_id_matches(const struct fg_file_id *one, const struct fg_file_id *other);

/* That of the file now at `path`, or zeros. Errors are shortages. */
struct fg_error *fg_file_id_at(const char *path, struct fg_file_id *id);

#endif
