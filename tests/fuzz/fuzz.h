/* What the targets share. A target reads one input, and aborts if that shows a fault. */
#ifndef FUZZ_H
#define FUZZ_H

#include "base/log.h"
#include "base/memory.h"

/* The path at which a target finds its input as a file. */
#define FUZZ_INPUT "input"

typedef void fuzz_target(struct fg_str input);

fuzz_target fuzz_sniff, fuzz_unpack, fuzz_kallsyms, fuzz_jit, fuzz_proguard, fuzz_unwind, fuzz_go,
	fuzz_dwarf, fuzz_tarball, fuzz_option_files;

/* Imports the input as `format`. */
void fuzz_import(struct fg_str input, const char *format);

/* Reads every warning, and drops it. */
extern const struct fg_log fuzz_log;

/* Reads every byte, so that ASan sees a text that lies where it may not. */
void fuzz_touch(struct fg_str text);

FG_PRINTF(2, 3) void fuzz_require(bool condition, const char *format, ...);

/* For a call that no input may fail. */
void fuzz_succeed(struct fg_error *err);

/* Frees an error, which must name the input. Says whether there was none. */
bool fuzz_accepted(struct fg_error *err);

/* files.c: while a target runs, the only files are those that it has made. */
void fuzz_confine(bool confined);

/* From now on files seem to be pipes, which pause after every so many bytes; 0 ends that. */
void fuzz_trickle(size_t piece_size);

/* Makes or replaces a file, and lends its descriptor. `path` must last. */
int fuzz_file(const char *path, struct fg_str bytes);

#endif
