/* From a path to a handle of libelf, over bytes that are mapped here so that a file which shrinks
 * raises no SIGBUS. A handle is for one thread at a time, so each reader of a file opens its own;
 * none holds a descriptor. Open them under fg_watch, which hears of shortages and limits. */
#ifndef FG_SYMBOL_ELF_OPEN_H
#define FG_SYMBOL_ELF_OPEN_H

#include "symbol/elf/file.h"

/* As a path, the vdso of this process. */
#define FG_VDSO "[vdso]"

/* Undoes gzip, zstd and xz. NULL with errno set on failure: ENOEXEC if it is not whole ELF, and
 * ENOENT for anything but a regular file, since a recording may name a device. */
Elf *fg_elf_open(const char *path);

/* The file of symbols that .gnu_debugdata holds, or NULL. */
Elf *fg_elf_open_debugdata(Elf *elf);

/* An error if the file was written to since it was opened. `elf` may be NULL here and below. */
struct fg_error *fg_elf_check(Elf *elf);

/* fg_os_written of its file; 0 if that is not known. */
int64_t fg_elf_written(Elf *elf);

void fg_elf_close(Elf *elf);

#endif
