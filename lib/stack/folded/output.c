#include "stack/folded/output.h"

struct fg_output fg_output_to(struct fg_sink *sink, struct fg_intern *names, bool keep_order)
{
	return (struct fg_output){
		.keep_order = keep_order,
		.profile = { .names = names },
		.writer = { .sink = sink, .names = names },
	};
}

static struct fg_error *add(void *context, const struct fg_stack *stack)
{
	struct fg_output *output = context;
	output->count++;
	return output->keep_order ? fg_writer_add(&output->writer, stack)
				  : fg_profile_add(&output->profile, stack);
}

static struct fg_error *flush(void *output)
{
	return fg_sink_flush(((struct fg_output *)output)->writer.sink);
}

struct fg_consumer fg_output_consumer(struct fg_output *output)
{
	return (struct fg_consumer){ add, flush, output };
}

struct fg_error *fg_output_finish(struct fg_output *output)
{
	struct fg_consumer writer = fg_writer_consumer(&output->writer);
	return output->keep_order
		       ? NULL
		       : fg_profile_each_sorted(&output->profile, &writer, output->writer.sink);
}

void fg_output_release(struct fg_output *output)
{
	fg_profile_release(&output->profile);
	fg_writer_release(&output->writer);
}
