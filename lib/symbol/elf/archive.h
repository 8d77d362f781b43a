/* Android maps libraries straight out of an APK, which is a zip file. */
#ifndef FG_SYMBOL_ELF_ARCHIVE_H
#define FG_SYMBOL_ELF_ARCHIVE_H

#include "base/str.h"

/* As in "base.apk!/lib/arm64-v8a/libgame.so". */
#define FG_IN_ARCHIVE "!/"

/* The bytes of a member; empty if there is none. One that is compressed is not found, as it cannot
 * have been mapped. */
struct fg_str fg_archive_member(struct fg_str zip, const char *wanted);

#endif
