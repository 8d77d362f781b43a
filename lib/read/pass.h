/* One file's samples on their way to being stacks. Each goes forward once, through its metric, its
 * time, its names and its labels, to the delivery. */
#ifndef FG_READ_PASS_H
#define FG_READ_PASS_H

#include "read/caveats.h"
#include "read/delivery.h"
#include "read/labelling.h"
#include "read/timing.h"

/* The steps that outlast a file. */
struct fg_collapse {
	const struct fg_collapse_opts *opts;
	struct fg_sites sites;
	struct fg_labeller labeller;
	struct fg_delivery delivery;
	uint64_t files_listed;
};

/* The labels of the last folded line, and what they say. Most lines have the same again. */
struct fg_last_labels {
	struct fg_buf text;
	struct fg_sample sample; /* its metric and time */
	bool kept;		 /* the labeller has what the flags make of these */
};

struct fg_pass {
	struct fg_emitter emitter; /* first, so that its functions can find the rest */
	struct fg_collapse *collapse;
	struct fg_str labels;	       /* to set on every line */
	struct fg_buf *default_metric; /* gets the name of the chosen one; may be NULL */
	struct fg_stamps *stamps;      /* of the input, if it wants them */

	struct fg_delivery_file file;
	struct fg_timing timing;
	struct fg_caveats caveats;
	struct fg_last_labels last;
	bool on_android, has_lines, has_signatures;
};

/* A format can then read into `pass->emitter`. */
void fg_pass_start(struct fg_pass *pass, struct fg_collapse *collapse,
		   const struct fg_format *format, const char *name, struct fg_str labels);
void fg_pass_release(struct fg_pass *pass);

#endif
