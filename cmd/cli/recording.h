/* A running recorder's samples, written as one of fg-record's outputs. */
#ifndef CLI_RECORDING_H
#define CLI_RECORDING_H

#include "cli/picture.h"
#include "record/recorder.h"

/* Zero all but what the flags give. */
struct cli_recording {
	struct fg_record_opts opts;
	struct cli_picture picture; /* CLI_NO_PICTURE for folded text or perf.data */
	bool keeps_old;		    /* the file that the output replaces, as NAME.old */

	struct fg_recorder *recorder;
	struct fg_record_outcome outcome;
	struct fg_consumer observer; /* gets each stack too, if it has an `add` */
};

/* Settles how samples are to be read, and opens the output. Exits on failure. */
void cli_recording_prepare(struct cli *cli, struct cli_recording *recording);

/* Reads the recorder's stream to its end, finishes the recorder, and puts the output in place. */
struct fg_error *cli_recording_write(struct cli *cli, struct cli_recording *recording);

#endif
