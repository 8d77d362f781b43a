/* perf archive writes bzip2. */
#ifndef FG_SYMBOL_SEARCH_BZIP2_H
#define FG_SYMBOL_SEARCH_BZIP2_H

#include "io/codec.h"

#define FG_BZIP2_MAGIC "BZh"

extern const struct fg_codec fg_codec_bzip2;

#endif
