/* The lines of a call chain: "ADDRESS SYMBOL+0xOFFSET (MODULE)", of which -F may leave out all but
 * the address, and under each with -F +srcline "  FILE:LINE". */
#ifndef FG_FORMAT_PERF_SCRIPT_FRAME_H
#define FG_FORMAT_PERF_SCRIPT_FRAME_H

#include "format/sample.h"

#define FG_PERF_ADDRESS_WIDTH 16

/* False if the line is no frame. */
bool fg_perf_frame_parse(struct fg_str line, struct fg_symbol *symbol);

/* Adds a source line's facts to `symbol`. False if it is no such line. */
bool fg_perf_source_line_parse(struct fg_str line, struct fg_symbol *symbol);

#endif
