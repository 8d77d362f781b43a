/* The extensions of x86-64 are regular enough to be measured without being known, so that decoding
 * can step over an instruction that is newer than the decoder. */
#ifndef FG_SYMBOL_CODE_X86_LENGTH_H
#define FG_SYMBOL_CODE_X86_LENGTH_H

#include "base/str.h"

/* The length of the instruction that `code` starts with; 0 if it is of no such extension, or cut.
 */
size_t fg_x86_length(struct fg_str code);

#endif
