/* From what a profiler knew of a sample to the labels that we write. */
#ifndef FG_READ_LABELLING_H
#define FG_READ_LABELLING_H

#include "format/sample.h"
#include "read/metrics.h"

struct fg_labeller {
	const struct fg_import_opts *opts;
	bool metric, comm, pid, tid, cpu, time; /* which are wanted */
	bool *found;				/* by id in opts->labels: some sample had it */
	unsigned had;				/* FG_HAS_ bits of any sample */
	bool had_comm;
	struct fg_buf key;
};

struct fg_error *fg_labeller_init(struct fg_labeller *labeller, const struct fg_import_opts *opts);
void fg_labeller_release(struct fg_labeller *labeller);

/* Writes the wanted labels of `sample` into `labels`, which is empty. */
void fg_labeller_write(struct fg_labeller *labeller, const struct fg_sample *sample,
		       const struct fg_metric *metric, struct fg_buf *labels);

/* Warns of each label that was asked for by name and that no sample had. */
void fg_labeller_report(const struct fg_labeller *labeller);

#endif
