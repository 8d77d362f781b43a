/* The emitter's state, for the files that drive it and report on it. Importers see only sample.h.
 */
#ifndef FG_READ_EMITTER_H
#define FG_READ_EMITTER_H

#include "read/labelling.h"
#include "read/sites.h"
#include "read/streaming.h"
#include "stack/folded/writer.h"
#include "stack/profile.h"

/* By id in the sites' modules. */
struct fg_module_weights {
	fg_weight *items;
	size_t count, capacity;
};

/* What was taken of the chosen metric. It starts anew when a better one turns out to have samples.
 */
struct fg_import_tally {
	fg_weight total;
	struct fg_module_weights unresolved, truncated[FG_TRUNCATION_COUNT];
};

/* The labels of the last folded line, and what they say. Most lines have the same again. */
struct fg_last_labels {
	struct fg_buf text;
	uint32_t metric;
	bool timed;
	int64_t time;
	bool rewritten; /* the emitter's labels are what the flags make of these */
};

struct fg_import_file {
	const char *name, *format;
	struct fg_str labels; /* to set on every line */

	struct fg_metrics metrics;
	uint32_t chosen; /* FG_NONE before the first sample */
	bool streamed;	 /* lines are out, so the choice stands */
	bool folded;
	struct fg_last_labels last_labels;
	bool by_simpleperf, on_android, has_lines;
	struct fg_profile profile; /* joins the result once the file has proved sound */
	struct fg_held_lines held;
	struct fg_import_tally tally;
	struct fg_intern explained; /* modules */
	struct fg_buf explanations; /* each ends in a NUL */

	uint64_t samples, lost, timed, outside_window, outside_time;
	bool started;
	int64_t first_time, earliest, latest;
	struct fg_buf facts[FG_FACT_COUNT];
};

struct fg_emitter {
	const struct fg_import_opts *opts;
	bool streams;
	bool folded_only; /* a file of another format is left unread, with fg_error_stop() */
	struct fg_intern *names;
	struct fg_sites sites;
	struct fg_labeller labeller;
	struct fg_import_file file;

	struct fg_profile result;
	struct fg_writer writer;
	uint64_t lines_written;
	bool wrote_differential;
	uint64_t samples_labelled, files_listed;
	struct fg_buf metric_written, metric_file; /* of the first file that chose one */

	struct fg_ids frames;
	struct fg_buf labels, text;
};

/* Whether every metric of the current file is written, each under its label. */
static inline bool fg_emitter_writes_all(const struct fg_emitter *emitter)
{
	const struct fg_import_opts *opts = emitter->opts;
	return !opts->metric &&
	       (emitter->labeller.metric || (emitter->file.folded && !opts->off_cpu));
}

/* Refuses to add the current file's chosen metric to another of an earlier file. */
struct fg_error *fg_emitter_check_metric(struct fg_emitter *emitter);

/* Writes a line now. */
struct fg_error *fg_emitter_write(struct fg_emitter *emitter, const struct fg_stack *stack);

#endif
