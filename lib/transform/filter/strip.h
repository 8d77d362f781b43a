/* Taking from a frame what keeps it apart from others of the same function. */
#ifndef FG_TRANSFORM_FILTER_STRIP_H
#define FG_TRANSFORM_FILTER_STRIP_H

#include "transform/filter/rename.h"

/* In the order of their bits. */
#define FG_STRIP_WORDS "modules|lines|marks|templates|hex|generated|labels"

enum {
	FG_STRIP_MODULES = 1 << 0,
	FG_STRIP_LINES = 1 << 1,
	FG_STRIP_MARKS = 1 << 2,
	FG_STRIP_TEMPLATES = 1 << 3,
	FG_STRIP_HEX = 1 << 4,
	FG_STRIP_GENERATED = 1 << 5,
	FG_STRIP_LABELS = 1 << 6, /* no part of a frame: see label-filter.h */
};

/* Takes the numbers from the modules that are named for a process, perf-N.map, jit-N.dump and
 * jitted-N-M.so: before a function, as [MODULE] in place of one, or alone. */
#define FG_JIT_MODULE_RULE                                                                         \
	"s/"                                                                                       \
	"^\\[?(?|perf\\K-\\d+(\\.map)|jit\\K-\\d+(\\.dump)|jitted\\K-\\d+-\\d+(\\.so))(?=[]`]|$)/" \
	"\\1/"

/* What V8 puts before a function's name in a perf map, and the mark of its tier that follows. */
#define FG_V8_PREFIX "(?:JS|LazyCompile|Function|InterpretedFunction|Script|Eval):"
#define FG_V8_TIER "[~^+*]'?"

/* Set `parts`, and zero the rest. */
struct fg_strip {
	unsigned parts;

	struct fg_rename hex, generated, jit_module;
	struct fg_buf function, scratch;
};

/* Rewrites `name`, and never leaves nothing of it. */
struct fg_error *fg_strip_apply(struct fg_strip *strip, struct fg_buf *name);
void fg_strip_release(struct fg_strip *strip);

#endif
