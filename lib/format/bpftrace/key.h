/* The key of an entry, as its stacks and its other parts. Tuples, "(A, B)", and records,
 * "{ .a = A, .b = B }", only group parts. A stack is a newline and then a line for each frame. */
#ifndef FG_FORMAT_BPFTRACE_KEY_H
#define FG_FORMAT_BPFTRACE_KEY_H

#include "base/memory.h"

/* Ready for use when zeroed. It borrows the text. */
struct fg_bpftrace_key {
	FG_ARRAY(struct fg_str) stacks, scalars;
};

/* False when memory runs out. */
bool fg_bpftrace_key_split(struct fg_bpftrace_key *key, struct fg_str text);
void fg_bpftrace_key_release(struct fg_bpftrace_key *key);

/* Whether `text` starts with what follows the last frame of a stack. */
bool fg_bpftrace_ends_stack(struct fg_str text);

/* Takes the name of a map or a field off `text`. */
struct fg_str fg_bpftrace_take_name(struct fg_str *text);

#endif
