/* A unit's line table (DWARF 5, section 6.2). It is for one thread at a time. */
#ifndef FG_SYMBOL_DWARF_LINES_H
#define FG_SYMBOL_DWARF_LINES_H

#include "symbol/dwarf/unit.h"
#include "symbol/spec.h"

struct fg_dwarf_row {
	uint64_t address;
	uint32_t file, line;
};

struct fg_dwarf_files {
	struct fg_dwarf_file *items;
	size_t count, capacity;
};

/* Ready for use when zeroed. */
struct fg_dwarf_lines {
	bool damaged;
	struct fg_str compiled_in;
	struct fg_dwarf_files folders, files;
	FG_ARRAY(struct fg_dwarf_row) rows;
	struct fg_ranges sequences; /* a value is the first row, above the count in 32 bits */
	struct fg_arena paths;
};

bool fg_dwarf_lines_read(struct fg_dwarf_lines *lines, const struct fg_dwarf_unit *unit);
void fg_dwarf_lines_release(struct fg_dwarf_lines *lines);

/* Its line is 0 if the address has none. */
struct fg_dwarf_row fg_dwarf_lines_find(const struct fg_dwarf_lines *lines, uint64_t address);

/* Gives `frame` this position, with the file's whole path, if both parts are known. */
bool fg_dwarf_lines_place(struct fg_dwarf_lines *lines, uint32_t file, uint32_t line,
			  struct fg_location *frame);

#endif
