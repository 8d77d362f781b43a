/* The line that starts a sample. perf script prints the fields that -F chose, in this order:
 *
 *   comm pid/tid [cpu] misc date clock time: period event: details address symbol (module)
 *
 * A command's name may look like any of the others, so the line is read outward from its time or
 * its event, and lone numbers are told apart by the widths that perf pads them to. */
#ifndef FG_FORMAT_PERF_SCRIPT_HEADER_H
#define FG_FORMAT_PERF_SCRIPT_HEADER_H

#include "format/sample.h"

struct fg_perf_header {
	struct fg_str comm, event;
	unsigned has; /* FG_HAS_ bits */
	int64_t pid, tid, cpu, time;
	uint64_t period;
	bool has_period;
	bool summed;	      /* it stands for many waits, and so has no time and no CPU */
	bool anchored;	      /* it has a time, or a number and an event, as other text does not */
	uint64_t cookie;      /* if it is no sample, but the callers of those with this cookie */
	struct fg_str record; /* "PERF_RECORD_...", on a line that is no sample */
	struct fg_str frame;  /* from the address on, if the line holds the sample's one frame */
};

/* With `no_tid`, a number narrower than perf's thread ids ends the command's name. */
void fg_perf_header_parse(struct fg_str line, bool no_tid, struct fg_perf_header *header);

#endif
