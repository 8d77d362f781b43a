/* The V8 profiles in a trace: a Profile event and its ProfileChunks, or one CpuProfile event. */
#ifndef FG_FORMAT_CHROME_PROFILES_H
#define FG_FORMAT_CHROME_PROFILES_H

#include "format/chrome/v8.h"

struct fg_trace_profile {
	uint32_t thread; /* that was sampled */
	bool started, chunked;
	bool leads; /* its thread's first, whose samples need not wait to see if they overlap */
	fg_json_decimal start, clock;
};

/* A run of the backlog's samples, or of those that wait, whose times count from the end of the
 * chunk before. */
struct fg_trace_chunk {
	fg_json_decimal written, span;
	size_t first, end;
	uint32_t profile;
};

/* Ready for use when zeroed. */
struct fg_trace_profiles {
	FG_ARRAY(struct fg_trace_profile) list;
	struct fg_intern keys;
	struct fg_ids by_key; /* profile + 1 */
	struct fg_buf key;
	FG_ARRAY(struct fg_trace_chunk) chunks;
	struct fg_v8_samples waiting; /* their `order` is their profile */
	FG_ARRAY(bool) has_leader;    /* by thread */
	bool lost_nodes;
	uint32_t lost_site;
};

void fg_trace_profiles_release(struct fg_trace_profiles *profiles);

/* A profile that no other event can add to. */
struct fg_error *fg_trace_profile_new(struct fg_trace_profiles *profiles, uint32_t thread,
				      uint32_t *profile);

/* The profile of an event; a new one has `thread`. A second event that `starts` reuses the id. */
struct fg_error *fg_trace_profile_find(struct fg_trace_profiles *profiles, struct fg_str pid,
				       struct fg_str id, bool starts, uint32_t thread,
				       uint32_t *profile);

/* A profile's scope in the call tree; 0 is that of stackFrames. */
static inline uint32_t fg_trace_profile_scope(uint32_t profile)
{
	return profile + 1;
}

struct fg_error *fg_trace_profile_add_chunk(struct fg_trace_profiles *profiles, uint32_t profile,
					    fg_json_decimal written, struct fg_v8_piece *piece,
					    uint32_t origin);

/* Gives a profile its thread and its start. */
struct fg_error *fg_trace_profile_start(struct fg_trace_profiles *profiles, uint32_t profile,
					uint32_t thread, fg_json_decimal start);

/* For a new profile that is all in this piece. */
struct fg_error *fg_trace_profile_add_whole(struct fg_trace_profiles *profiles, uint32_t profile,
					    struct fg_v8_piece *piece, uint32_t origin);

/* Once all events are read, gives the chunks' samples their true times, and the backlog those that
 * waited, less the ones of a time that another profile of their thread covers. A full trace buffer
 * drops whole chunks, so a node that none defines is no damage: it becomes the root [truncated]. */
struct fg_error *fg_trace_profiles_finish(struct fg_trace_profiles *profiles,
					  struct fg_backlog *backlog);

/* Says how many samples that touched. The backlog's tree has been checked. */
void fg_trace_profiles_warn(const struct fg_trace_profiles *profiles,
			    const struct fg_backlog *backlog);

#endif
