/* --inline: adds inlined frames and lines to perf script's, from the binaries on disk. */
#ifndef FG_FORMAT_PERF_SCRIPT_INLINER_H
#define FG_FORMAT_PERF_SCRIPT_INLINER_H

#include "format/perf-script/parser.h"

struct fg_perf_inliner;

struct fg_error *fg_perf_inliner_new(struct fg_emitter *emitter, struct fg_perf_inliner **result);
void fg_perf_inliner_free(struct fg_perf_inliner *inliner);

/* Replaces one sample's keys with their sites, of which there may be fewer. */
struct fg_error *fg_perf_inliner_resolve(struct fg_perf_inliner *inliner,
					 struct fg_perf_parser *parser, uint32_t *frames,
					 size_t *count);

/* Warns of the binaries that could not be used. */
struct fg_error *fg_perf_inliner_report(const struct fg_perf_inliner *inliner, const char *file);

#endif
