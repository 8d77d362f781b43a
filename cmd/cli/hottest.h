/* What fg-record says at its end, on a terminal: the hottest functions and what it wrote. */
#ifndef CLI_HOTTEST_H
#define CLI_HOTTEST_H

#include "record/recorder.h"
#include "render/report/report.h"
#include "stack/state.h"

/* Set the report's `names`, zero the rest, and do not move it. */
struct cli_hottest {
	struct fg_report report; /* without the waits, which all end in the scheduler */
	struct fg_consumer to_report;
	fg_weight by_state[FG_STATE_COUNT];
};

struct fg_consumer cli_hottest_consumer(struct cli_hottest *hottest);

/* `path` is NULL for stdout. */
struct fg_error *cli_hottest_print(struct cli_hottest *hottest,
				   const struct fg_record_outcome *outcome, const char *path);
void cli_hottest_release(struct cli_hottest *hottest);

#endif
