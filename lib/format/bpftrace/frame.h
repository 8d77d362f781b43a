/* A line of a bpftrace stack. By the stack's mode it is
 *
 *   bpftrace  [[inlined] ]NAME+OFFSET[@FILE:LINE], or 0xADDRESS
 *   perf      a tab, and ADDRESS NAME+OFFSET (MODULE)
 *   raw       ADDRESS
 *   build_id  BUILD_ID 0xOFFSET, or ADDRESS
 *
 * The last two are not indented. In JSON, newer versions drop every blank. */
#ifndef FG_FORMAT_BPFTRACE_FRAME_H
#define FG_FORMAT_BPFTRACE_FRAME_H

#include "format/sample.h"

struct fg_bpftrace_frame {
	struct fg_symbol symbol;
	bool is_bare_address; /* its function lacks the "0x" */
	bool is_guess;	      /* nothing told where the address ends and the name starts */
};

struct fg_bpftrace_frame fg_bpftrace_frame_parse(struct fg_str line, bool in_json);

/* For a line that is not indented, and so may be the script's own output. */
bool fg_bpftrace_looks_like_frame(struct fg_str line);

/* Whether a stack with this outermost frame is the kernel's. */
bool fg_bpftrace_enters_kernel(struct fg_str line);

#endif
