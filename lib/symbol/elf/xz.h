/* Kernel modules and .gnu_debugdata come in xz. libdw could undo it, but not up to a limit. */
#ifndef FG_SYMBOL_ELF_XZ_H
#define FG_SYMBOL_ELF_XZ_H

#include "io/codec.h"

#define FG_XZ_MAGIC "\3757zXZ"

extern const struct fg_codec fg_codec_xz;

#endif
