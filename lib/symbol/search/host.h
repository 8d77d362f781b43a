/* What the machine that we run on can tell about a recording that may have been made on it. */
#ifndef FG_SYMBOL_SEARCH_HOST_H
#define FG_SYMBOL_SEARCH_HOST_H

#include "base/memory.h"

/* perf pads a short build id with zeros, and cuts a long one at 20 bytes. */
bool fg_build_id_matches(struct fg_str recorded, struct fg_str actual);

/* Ends a message about a file that is wanted with its build id, if it has one. */
void fg_build_id_mention(struct fg_buf *text, struct fg_str build_id);

/* The build id in these ELF notes; empty if there is none. */
struct fg_str fg_build_id_among(struct fg_str notes);

/* Whether the running kernel has this `uname -r`; true if `release` is empty. */
bool fg_host_has_release(struct fg_str release);

/* Whether it is the recorded kernel: by build id where both have one, or else by release. */
bool fg_host_has_kernel(struct fg_str build_id, struct fg_str release);

/* The pid that a running process has in its own container; else `pid`. */
int64_t fg_host_inner_pid(int64_t pid);

#endif
