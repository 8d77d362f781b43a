/* Giving a frame its place in the code and in the source. */
#ifndef FG_FORMAT_SHARED_LOCATED_H
#define FG_FORMAT_SHARED_LOCATED_H

#include "format/sample.h"
#include "symbol/spec.h"

/* Takes a final "+0xOFFSET" off `text`; false if it has none. */
bool fg_offset_take(struct fg_str *text, uint64_t *offset);

/* Moves a final " (in MODULE)" or " (FILE:LINE[:COLUMN])" out of the symbol's function, as Valgrind
 * and Firefox write them. */
void fg_symbol_take_place(struct fg_symbol *symbol);

/* `symbol`, with the name and place that its binary gave. */
struct fg_symbol fg_symbol_at(struct fg_symbol symbol, const struct fg_location *location);

#endif
