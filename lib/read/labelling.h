/* From what a profiler knew of a sample to the labels that we write. */
#ifndef FG_READ_LABELLING_H
#define FG_READ_LABELLING_H

#include "read/metrics.h"

struct fg_labeller {
	const struct fg_collapse_opts *opts;
	bool metric, comm, pid, tid, cpu, time; /* which are wanted */
	bool *found;				/* by id in opts->labels: some sample had it */
	unsigned had;				/* FG_HAS_ bits of any sample */
	bool had_comm, had_state;
	bool used;
	struct fg_buf key;
	struct fg_buf labels; /* of the last line */
};

struct fg_error *fg_labeller_init(struct fg_labeller *labeller,
				  const struct fg_collapse_opts *opts);
void fg_labeller_release(struct fg_labeller *labeller);

/* Sets `labels` to the wanted ones of `sample`, and those in `extra`. */
struct fg_error *fg_labeller_write(struct fg_labeller *labeller, const struct fg_sample *sample,
				   const struct fg_metric *metric, struct fg_str extra);

/* The same for a folded line, which keeps its `own`. `time` is its new one, or NULL. */
struct fg_error *fg_labeller_rewrite(struct fg_labeller *labeller, struct fg_str own,
				     const int64_t *time, struct fg_str extra);

/* Warns of each label that was asked for by name and that no sample had. */
void fg_labeller_report(const struct fg_labeller *labeller);

#endif
