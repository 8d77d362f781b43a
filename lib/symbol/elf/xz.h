/* Kernel modules and .gnu_debugdata come in xz. libdw could undo it, but not up to a limit. */
#ifndef FG_SYMBOL_ELF_XZ_H
#define FG_SYMBOL_ELF_XZ_H

#include "io/codec.h"

/* As fg_codec_for, which lacks xz. */
const struct fg_codec *fg_codec_or_xz_for(struct fg_str head);

#endif
