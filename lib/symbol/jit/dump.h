/* The records of a jitdump, as perf's jitdump-specification.txt has them. */
#ifndef FG_SYMBOL_JIT_DUMP_H
#define FG_SYMBOL_JIT_DUMP_H

#include "symbol/jit/jit.h"

/* So much of a record is read. Its name comes first, and the code after that is skipped. */
#define FG_JITDUMP_LONGEST_READ (64 << 10)

/* Ready for use when zeroed. */
struct fg_jitdump {
	bool started, timed;
	bool lost;    /* after damage, until a record is recognised */
	bool regular; /* its last load was one that can be recognised */
	uint32_t pid;
	uint64_t to_skip, last_time;
	char *copy;		  /* where the last code goes as it is skipped; may be NULL */
	uint64_t before_code;	  /* how much of its record is yet to come first */
	struct fg_str eh_frame;	  /* for the next code */
	struct fg_intern indexes; /* the JIT's own numbers for its code, which moves refer to */
	struct fg_ids codes;	  /* by id in `indexes` */
};

/* Whether a file that begins so is one, or may become one. */
bool fg_jitdump_begins(struct fg_str head);

/* Takes the whole records off `bytes`. What it leaves is less than FG_JITDUMP_LONGEST_READ, and is
 * to be given again with what follows. False when memory runs out. */
bool fg_jitdump_take(struct fg_jitdump *dump, struct fg_jit *jit, struct fg_str *bytes);

/* Leaves it ready for another file. */
void fg_jitdump_release(struct fg_jitdump *dump);

#endif
