#ifndef FG_FORMAT_GDB_FRAME_H
#define FG_FORMAT_GDB_FRAME_H

#include "format/sample.h"

struct fg_gdb_frame {
	struct fg_symbol symbol;
	bool from_eu_stack, has_address;
};

/* `text` is what follows "#N", with the lines that continue it joined on. */
struct fg_gdb_frame fg_gdb_frame_parse(struct fg_str text);

bool fg_gdb_frame_is_inlined(const struct fg_gdb_frame *frame, const struct fg_gdb_frame *caller);

#endif
