/* Opens a recording: a file, a pipe, or the files of a folder. */
#ifndef FG_FORMAT_PERF_DATA_INPUT_H
#define FG_FORMAT_PERF_DATA_INPUT_H

#include "format/perf-data/recording.h"
#include "format/perf-data/stream.h"
#include "io/mapped.h"

struct fg_perf_file {
	struct fg_perf_stream stream;
	struct fg_mapped *mapped; /* NULL for a pipe */
	struct fg_source *source; /* NULL for the first, which is the caller's */
};

/* Ready for use when zeroed. */
struct fg_perf_input {
	FG_ARRAY(struct fg_perf_file) files;
	struct fg_arena paths;
	bool unfinished; /* perf did not get to write the header and features */
	bool lacks_features;
	bool by_simpleperf;
};

/* Reads a file's header and features into `recording`. Those of a pipe come as records. */
struct fg_error *fg_perf_input_open(struct fg_perf_input *input, struct fg_source *source,
				    struct fg_perf_recording *recording);

/* Puts a record's file and place before the message of `cause`. */
FG_FAILS struct fg_error *fg_perf_input_blame(const struct fg_perf_input *input,
					      const struct fg_perf_record *record,
					      struct fg_error *cause);

/* Takes the outcome of the reading, and returns it unless a file that shrank is to blame. Warns of
 * files that were cut. */
struct fg_error *fg_perf_input_finish(const struct fg_perf_input *input, struct fg_error *outcome);

/* After the last chunk has been dropped. */
void fg_perf_input_release(struct fg_perf_input *input);

#endif
