/* The V8 profiles in a trace: a Profile event and its ProfileChunks, or one CpuProfile event. */
#ifndef FG_FORMAT_CHROME_PROFILES_H
#define FG_FORMAT_CHROME_PROFILES_H

#include "format/chrome/v8.h"

struct fg_trace_profile {
	uint32_t thread; /* that was sampled */
	bool started, chunked;
	fg_json_decimal clock;
};

/* A run of the backlog's samples, whose times count from the end of the chunk before. */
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

/* Once all events are read, gives the chunks' samples their true times. A full trace buffer drops
 * whole chunks, so a node that none defines is no damage: it becomes the root [truncated]. */
struct fg_error *fg_trace_profiles_finish(struct fg_trace_profiles *profiles,
					  struct fg_backlog *backlog);

/* Says how many samples that touched. The backlog's tree has been checked. */
void fg_trace_profiles_warn(const struct fg_trace_profiles *profiles,
			    const struct fg_backlog *backlog);

#endif
