/* libdw makes room for every register up to the highest that a rule names, for each address anew.
 * One damaged number would so cost gigabytes, and a table is checked before libdw runs it. */
#ifndef FG_SYMBOL_UNWIND_CFI_CHECK_H
#define FG_SYMBOL_UNWIND_CFI_CHECK_H

#include "symbol/elf/file.h"

/* `section` is ".eh_frame" or ".debug_frame", and is not compressed. A missing one is sound. */
bool fg_cfi_is_sound(Elf *elf, const char *section);

#endif
