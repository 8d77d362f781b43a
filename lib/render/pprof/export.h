/* A profile as pprof's gzipped protobuf. */
#ifndef FG_RENDER_PPROF_EXPORT_H
#define FG_RENDER_PPROF_EXPORT_H

#include "base/log.h"
#include "io/sink.h"
#include "stack/profile.h"

/* Writes every metric. `metric`, or if that is NULL the usual one, becomes the default. */
struct fg_error *fg_pprof_export(const struct fg_profile *profile, const char *metric,
				 const struct fg_log *log, struct fg_sink *sink);

#endif
