#ifndef FG_SYMBOL_TROUBLE_H
#define FG_SYMBOL_TROUBLE_H

#include "symbol/binaries.h"

/* How the search for a binary's symbols went, and what to tell the user. */
struct fg_trouble {
	enum fg_binary_state state;
	struct fg_buf text;
};

/* Replaces what was said before. */
#define FG_TROUBLE(trouble, new_state, ...)                                                        \
	((trouble)->state = (new_state), (trouble)->text.len = 0,                                  \
	 fg_buf_printf(&(trouble)->text, __VA_ARGS__))

static inline void fg_trouble_clear(struct fg_trouble *trouble)
{
	trouble->state = FG_BINARY_FOUND;
	trouble->text.len = 0;
}

#endif
