#include "format/chrome/profiles.h"

#include <inttypes.h>

#include "format/chrome/overlap.h"

void fg_trace_profiles_release(struct fg_trace_profiles *profiles)
{
	free(profiles->list.items);
	fg_intern_release(&profiles->keys);
	free(profiles->by_key.items);
	fg_buf_release(&profiles->key);
	free(profiles->chunks.items);
	free(profiles->waiting.items);
	free(profiles->has_leader.items);
}

struct fg_error *fg_trace_profile_new(struct fg_trace_profiles *profiles, uint32_t thread,
				      uint32_t *profile)
{
	*profile = profiles->list.count;
	return FG_PUSH(&profiles->list, (struct fg_trace_profile){ .thread = thread })
		       ? NULL
		       : fg_error_no_memory();
}

struct fg_error *fg_trace_profile_find(struct fg_trace_profiles *profiles, struct fg_str pid,
				       struct fg_str id, bool starts, uint32_t thread,
				       uint32_t *profile)
{
	struct fg_buf *key = &profiles->key;
	key->len = 0;
	fg_buf_add(key, pid);
	fg_buf_putc(key, '\0');
	fg_buf_add(key, id);
	size_t place = key->failed ? FG_NONE : fg_intern(&profiles->keys, fg_buf_str(key));
	if (place == FG_NONE || !FG_EXTEND(&profiles->by_key, place + 1))
		return fg_error_no_memory();
	*profile = profiles->by_key.items[place] - 1;
	if (*profile != FG_NONE && !(starts && profiles->list.items[*profile].started))
		return NULL;
	profiles->by_key.items[place] = profiles->list.count + 1;
	return fg_trace_profile_new(profiles, thread, profile);
}

struct fg_error *fg_trace_profile_start(struct fg_trace_profiles *profiles, uint32_t profile,
					uint32_t thread, fg_json_decimal start)
{
	if (!FG_EXTEND(&profiles->has_leader, (size_t)thread + 1))
		return fg_error_no_memory();
	struct fg_trace_profile *started = &profiles->list.items[profile];
	started->thread = thread;
	started->started = true;
	started->start = started->clock = start;
	started->leads = !started->chunked && !profiles->has_leader.items[thread];
	profiles->has_leader.items[thread] |= started->leads;
	return NULL;
}

/* Sends the piece's samples where those of the profile go, and says how many are there. */
static size_t route(struct fg_trace_profiles *profiles, uint32_t profile, struct fg_v8_piece *piece)
{
	piece->waiting = profiles->list.items[profile].leads ? NULL : &profiles->waiting;
	return piece->waiting ? piece->waiting->count : piece->backlog->samples.count;
}

static void mark_waiting(const struct fg_v8_piece *piece, size_t first, uint32_t profile)
{
	for (size_t i = first; piece->waiting && i < piece->waiting->count; i++)
		piece->waiting->items[i].order = profile;
}

struct fg_error *fg_trace_profile_add_chunk(struct fg_trace_profiles *profiles, uint32_t profile,
					    fg_json_decimal written, struct fg_v8_piece *piece,
					    uint32_t origin)
{
	struct fg_trace_chunk chunk = {
		.written = written,
		.first = route(profiles, profile, piece),
		.profile = profile,
	};
	profiles->list.items[profile].chunked = true;
	uint32_t scope = fg_trace_profile_scope(profile);
	struct fg_error *err = fg_v8_commit_nodes(piece, scope);
	if (!err)
		err = fg_v8_commit_samples(piece, scope, origin, &chunk.span);
	chunk.end = route(profiles, profile, piece);
	mark_waiting(piece, chunk.first, profile);
	if (!piece->waiting && !piece->backlog->keeps_each)
		profiles->list.items[profile].clock += chunk.span;
	else if (!err && !FG_PUSH(&profiles->chunks, chunk))
		err = fg_error_no_memory();
	return err;
}

struct fg_error *fg_trace_profile_add_whole(struct fg_trace_profiles *profiles, uint32_t profile,
					    struct fg_v8_piece *piece, uint32_t origin)
{
	struct fg_trace_profile *whole = &profiles->list.items[profile];
	/* The old form has its start in seconds. */
	fg_json_decimal start =
		piece->absolute_times && piece->times.count ? piece->times.items[0] : piece->start;
	struct fg_error *err = fg_trace_profile_start(profiles, profile, whole->thread, start);
	size_t first = route(profiles, profile, piece);
	if (!err)
		err = fg_v8_commit_whole(piece, fg_trace_profile_scope(profile), origin,
					 &whole->clock);
	mark_waiting(piece, first, profile);
	return err;
}

static int as_written(const void *left, const void *right)
{
	const struct fg_trace_chunk *a = left, *b = right;
	return a->written != b->written ? FG_COMPARE(a->written, b->written)
					: FG_COMPARE(a->first, b->first);
}

static void set_times(struct fg_trace_profiles *profiles, struct fg_backlog *backlog)
{
	if (profiles->chunks.count)
		qsort(profiles->chunks.items, profiles->chunks.count,
		      sizeof(*profiles->chunks.items), as_written);
	for (size_t i = 0; i < profiles->chunks.count; i++) {
		const struct fg_trace_chunk *chunk = &profiles->chunks.items[i];
		struct fg_trace_profile *profile = &profiles->list.items[chunk->profile];
		struct fg_held_sample *samples =
			profile->leads ? backlog->samples.items : profiles->waiting.items;
		for (size_t j = chunk->first; j < chunk->end; j++) {
			int64_t *time = &samples[j].time;
			fg_json_decimal offset =
				(fg_json_decimal)*time * (FG_SECOND / FG_MICROSECOND);
			*time = profile->started && *time != FG_NO_TIME
					? fg_backlog_time(profile->clock + offset, FG_MICROSECOND)
					: FG_NO_TIME;
		}
		profile->clock += chunk->span;
	}
}

static struct fg_error *add_waiting(const struct fg_trace_profiles *profiles,
				    struct fg_backlog *backlog)
{
	size_t count = profiles->list.count;
	struct fg_v8_period *periods = fg_calloc(count, sizeof(*periods));
	if (!periods)
		return fg_error_no_memory();
	for (uint32_t i = 0; i < count; i++) {
		const struct fg_trace_profile *profile = &profiles->list.items[i];
		periods[i] = (struct fg_v8_period){
			.profile = i,
			.thread = profile->started ? profile->thread : FG_NONE,
			.leads = profile->leads,
			.own = { fg_backlog_time(profile->start, FG_MICROSECOND),
				 fg_backlog_time(profile->clock, FG_MICROSECOND) },
		};
	}
	struct fg_error *err =
		fg_v8_add_without_overlap(backlog, &profiles->waiting, periods, count);
	free(periods);
	return err;
}

struct fg_error *fg_trace_profiles_finish(struct fg_trace_profiles *profiles,
					  struct fg_backlog *backlog)
{
	set_times(profiles, backlog);
	struct fg_symbol lost = { .function = fg_str("[truncated]") };
	struct fg_error *err = add_waiting(profiles, backlog);
	if (!err)
		err = fg_emitter_site(backlog->emitter, &lost, 1, &profiles->lost_site);
	for (size_t i = 0; !err && i < backlog->tree.nodes.count; i++) {
		struct fg_call_node *node = &backlog->tree.nodes.items[i];
		if (node->site == FG_NONE && node->scope &&
		    profiles->list.items[node->scope - 1].chunked) {
			node->site = profiles->lost_site;
			profiles->lost_nodes = true;
		}
	}
	return err;
}

void fg_trace_profiles_warn(const struct fg_trace_profiles *profiles,
			    const struct fg_backlog *backlog)
{
	const struct fg_call_node *nodes = backlog->tree.nodes.items;
	uint64_t touched = 0, total = 0;
	for (size_t i = 0; profiles->lost_nodes && i < backlog->samples.count; i++) {
		const struct fg_held_sample *sample = &backlog->samples.items[i];
		uint32_t node = sample->node;
		while (node != FG_NONE && nodes[node].site != profiles->lost_site)
			node = nodes[node].parent;
		touched += node == FG_NONE ? 0 : sample->count;
		total += sample->count;
	}
	if (touched)
		fg_warn(fg_source_log(backlog->source),
			"%s: ProfileChunk events are missing, so [truncated] stands for frames of "
			"%" PRIu64 " sample%s (%.1f%%): record for less time, or fewer categories",
			fg_source_name(backlog->source), touched, fg_plural(touched),
			100 * (double)touched / (double)total);
}
