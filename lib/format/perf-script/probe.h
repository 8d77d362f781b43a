#ifndef FG_FORMAT_PERF_SCRIPT_PROBE_H
#define FG_FORMAT_PERF_SCRIPT_PROBE_H

#include "format/format.h"

bool fg_perf_script_probe(const struct fg_head *head);

#endif
