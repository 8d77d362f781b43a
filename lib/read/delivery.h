/* The last step of a sample: its line goes on to the consumer at once, or is merged with its like,
 * to go on in order when all files are read. */
#ifndef FG_READ_DELIVERY_H
#define FG_READ_DELIVERY_H

#include "read/metrics.h"
#include "stack/profile.h"

/* Set the first three and the names of the profiles, and zero the rest. */
struct fg_delivery {
	const struct fg_collapse_opts *opts;
	struct fg_consumer consumer;
	bool streams;		   /* lines that have a time are not merged */
	struct fg_profile merged;  /* of the files that have been read */
	struct fg_profile pending; /* joins those once its file has proved sound */

	/* No line can be taken back, so a file's first ones wait a while for samples of a metric
	 * that would be chosen over theirs. */
	FG_ARRAY(struct fg_stack) held;
	struct fg_arena held_parts;

	uint64_t count; /* of the lines that went on */
	bool differential, consumer_failed, scaled_spans;
	struct fg_buf metric, metric_file; /* of the first file that chose one */
};

/* The file that lines come from. */
struct fg_delivery_file {
	const char *name;
	bool folded; /* so its lines say themselves what metric they have */
	struct fg_metrics metrics;
};

struct fg_error *fg_delivery_add(struct fg_delivery *delivery, struct fg_delivery_file *file,
				 const struct fg_stack *line, bool timed);
struct fg_error *fg_delivery_idle(struct fg_delivery *delivery);

/* Takes in the lines of a file that has proved sound, or else drops them. */
struct fg_error *fg_delivery_commit(struct fg_delivery *delivery, struct fg_delivery_file *file);
void fg_delivery_discard(struct fg_delivery *delivery);

/* Passes on what was merged. `sink` is the one that the consumer writes to, or NULL. */
struct fg_error *fg_delivery_flush(struct fg_delivery *delivery, struct fg_sink *sink);
void fg_delivery_release(struct fg_delivery *delivery);

#endif
