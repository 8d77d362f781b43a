#ifndef FG_FORMAT_PPROF_PROBE_H
#define FG_FORMAT_PPROF_PROBE_H

#include "format/format.h"

bool fg_pprof_probe(const struct fg_head *head);

#endif
