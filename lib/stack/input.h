/* Where stacks come from: files, what is wanted of them, and the reader that knows their formats.
 */
#ifndef FG_STACK_INPUT_H
#define FG_STACK_INPUT_H

#include "base/log.h"
#include "stack/stack.h"
#include "stack/stamps.h"

/* What a profiler's own format is to give beyond the lines of `fg-collapse --full`. Folded text
 * always gives all that it holds. */
struct fg_input_wants {
	const struct fg_intern *labels; /* keys; may be NULL */
	const char *metric; /* one that the user named, which may have to be asked for; or NULL */
	bool lines;	    /* source positions in frames */
	/* If not empty, those are needed only at an address where a function, module or file has
	 * this in its name. With `focus_is_whole`, it is all of such a name, and so never a file's.
	 */
	struct fg_str focus;
	bool focus_is_whole;
	bool keep_order; /* a stack for each sample, unmerged */
	/* The consumer merges threads and processes into one view. So stacks may come unmerged and
	 * in any order, and it is worth a warning if they are of several programs. */
	bool one_program;
	bool at_end;	      /* it shows nothing before the last stack */
	struct fg_code *code; /* to fill (stack/code.h), which only a perf.data can; may be NULL */
};

/* What the reader learnt of a profiler's own format. It is set before the stacks that it is about
 * reach the consumer, and on the consumer's thread. Folded text leaves it as it is. */
struct fg_input_facts {
	bool collapsed;		 /* some file was not folded text */
	struct fg_buf metric;	 /* that a bare fg-collapse would write, which views start on */
	struct fg_stamps stamps; /* if lines are wanted; any thread may ask these at any time */
};

void fg_input_facts_release(struct fg_input_facts *facts);

struct fg_input {
	char *const *paths; /* "-" is stdin */
	size_t path_count;
	unsigned threads; /* 0 is one for each usable core */
	unsigned counts;  /* weights on a line, 1 or 2; with 0, each file shows it */
	const struct fg_log *log;
	struct fg_input_wants wants;
	struct fg_input_facts *facts; /* may be NULL */
	struct fg_error *(*reader)(const struct fg_input *input, struct fg_intern *names,
				   const struct fg_consumer *consumer);
};

/* Gives `consumer` the stacks of all the input's files, and adds their frames to `names`. Refuses a
 * mix of plain and differential files. A consumer's fg_error_stop() ends the reading and is no
 * error. */
static inline struct fg_error *fg_input_read(const struct fg_input *input, struct fg_intern *names,
					     const struct fg_consumer *consumer)
{
	return input->reader(input, names, consumer);
}

bool fg_input_has_pipe(const struct fg_input *input);

#endif
