/* Where a command that rewrites stacks puts them: merged and sorted at the end, or streamed. */
#ifndef FG_STACK_FOLDED_OUTPUT_H
#define FG_STACK_FOLDED_OUTPUT_H

#include "stack/folded/writer.h"
#include "stack/profile.h"

struct fg_output {
	bool keep_order;
	struct fg_profile profile; /* empty when streaming */
	struct fg_writer writer;
	uint64_t count; /* of the stacks added */
};

struct fg_output fg_output_to(struct fg_sink *sink, struct fg_intern *names, bool keep_order);
struct fg_consumer fg_output_consumer(struct fg_output *output);

/* Writes what was held back for merging. */
struct fg_error *fg_output_finish(struct fg_output *output);
void fg_output_release(struct fg_output *output);

#endif
