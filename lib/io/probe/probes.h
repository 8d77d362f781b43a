/* A probe says whether an input's first bytes are of its format. */
#ifndef FG_IO_PROBE_PROBES_H
#define FG_IO_PROBE_PROBES_H

#include "io/sniff.h"

typedef bool fg_probe(const struct fg_head *head);

fg_probe fg_probe_chrome_trace;
fg_probe fg_probe_cpuprofile;
fg_probe fg_probe_speedscope;
fg_probe fg_probe_folded;
fg_probe fg_probe_html;
fg_probe fg_probe_perf_data;
fg_probe fg_probe_perf_script;
fg_probe fg_probe_pprof;
fg_probe fg_probe_xctrace;
fg_probe fg_probe_bpftrace;
fg_probe fg_probe_dtrace;
fg_probe fg_probe_gdb;
fg_probe fg_probe_jstack;
fg_probe fg_probe_macos_sample;
fg_probe fg_probe_vsprof;
fg_probe fg_probe_vtune;

/* Any format that is one JSON document. */
fg_probe fg_probe_json;

static inline bool fg_probe_is_comment(struct fg_str line)
{
	return !line.len || fg_str_is(line, "#") || fg_str_starts(line, "# ");
}

/* As a folded line does. */
bool fg_probe_ends_in_number(struct fg_str line);

/* Whether the line has several frames and a weight. */
bool fg_probe_is_stack(struct fg_str line);

/* Whether the text is nothing but whole lines of frames and a weight, whatever those frames are. */
bool fg_probe_is_all_stacks(const struct fg_head *head);

#endif
