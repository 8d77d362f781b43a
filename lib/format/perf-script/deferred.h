/* The text of perf script --no-merge-callchains, where a sample's frames may end in a cookie, and
 * its callers in user code follow later under "DEFERRED CALLCHAIN". */
#ifndef FG_FORMAT_PERF_SCRIPT_DEFERRED_H
#define FG_FORMAT_PERF_SCRIPT_DEFERRED_H

#include "format/emitter.h"

/* Ready for use when zeroed. */
struct fg_perf_cookies {
	struct fg_intern tids, comms;
	FG_ARRAY(struct fg_perf_cookie_thread) threads; /* by number in `tids` */
};

/* Keeps a copy of a sample until its callers come. */
struct fg_error *fg_perf_cookies_hold(struct fg_perf_cookies *cookies, uint64_t cookie,
				      const struct fg_sample *sample);

/* Emits the samples that wait for the sites of `callers`. */
struct fg_error *fg_perf_cookies_join(struct fg_perf_cookies *cookies, struct fg_emitter *emitter,
				      uint64_t cookie, const struct fg_sample *callers);

/* Emits the rest as they are, with a warning. */
struct fg_error *fg_perf_cookies_finish(struct fg_perf_cookies *cookies, struct fg_emitter *emitter,
					const char *file);

void fg_perf_cookies_release(struct fg_perf_cookies *cookies);

#endif
