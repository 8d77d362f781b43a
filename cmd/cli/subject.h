/* Words for what is recorded. They last until the exit. */
#ifndef CLI_SUBJECT_H
#define CLI_SUBJECT_H

#include "record/recorder.h"

/* For messages: "app", or "process 42". */
const char *cli_subject_name(const struct fg_record_opts *opts);

/* For a heading: the command line, or the start of a long one. */
const char *cli_subject_title(const struct fg_record_opts *opts);

#endif
