#include "format/perf-data/waits.h"

#include <inttypes.h>

struct fg_perf_wait {
	bool pending;
	struct fg_sample sample;
	struct fg_ids sites;
};

struct fg_error *fg_perf_waits_begin(struct fg_perf_waits *waits, const struct fg_sample *sample)
{
	uint32_t id = fg_intern(&waits->tids, FG_KEY(sample->tid));
	if (id == FG_NONE || !FG_EXTEND(&waits->by_tid, (size_t)id + 1))
		return fg_error_no_memory();
	struct fg_perf_wait *wait = &waits->by_tid.items[id];
	if (!FG_RESERVE(&wait->sites, sample->site_count + 1))
		return fg_error_no_memory();
	for (size_t i = 0; i < sample->site_count; i++)
		wait->sites.items[i] = sample->sites[i];
	waits->unmatched += wait->pending;
	waits->latest = FG_MAX(waits->latest, sample->time);
	wait->pending = true;
	wait->sample = *sample;
	wait->sample.metric = waits->metric;
	wait->sample.unit_duration = 1;
	wait->sample.sites = wait->sites.items;
	return NULL;
}

struct fg_error *fg_perf_waits_end(struct fg_perf_waits *waits, int64_t tid, int64_t time)
{
	waits->latest = FG_MAX(waits->latest, time);
	uint32_t id = fg_intern_find(&waits->tids, FG_KEY(tid));
	struct fg_perf_wait *wait = id == FG_NONE ? NULL : &waits->by_tid.items[id];
	if (!wait || !wait->pending || time < wait->sample.time)
		return NULL;
	wait->pending = false;
	wait->sample.weight = fg_weight_of(time - wait->sample.time);
	waits->ended++;
	waits->total += time - wait->sample.time;
	return fg_emitter_add(waits->emitter, &wait->sample);
}

void fg_perf_waits_report(const struct fg_perf_waits *waits, const char *file)
{
	const struct fg_log *log = waits->emitter->log;
	uint64_t open = 0;
	double open_time = 0;
	for (size_t i = 0; i < waits->by_tid.count; i++) {
		const struct fg_perf_wait *wait = &waits->by_tid.items[i];
		open += wait->pending;
		open_time += wait->pending ? (double)(waits->latest - wait->sample.time) : 0;
	}
	double share = open_time ? 100 * open_time / (open_time + (double)waits->total) : 0;
	if (share >= 1 || (open && !waits->ended))
		fg_warn(log,
			"%s: left out %" PRIu64 " wait%s that outlasted the recording (at least "
			"%.0f%% of the off-CPU time): record for longer",
			file, open, fg_plural(open), waits->ended ? share : 100);
	if (waits->unmatched)
		fg_warn(log,
			"%s: left out %" PRIu64 " of %" PRIu64 " waits, as the record of their end "
			"was lost: record with a larger buffer (perf record -m)",
			file, waits->unmatched, waits->unmatched + waits->ended + open);
}

void fg_perf_waits_release(struct fg_perf_waits *waits)
{
	for (size_t i = 0; i < waits->by_tid.count; i++)
		free(waits->by_tid.items[i].sites.items);
	free(waits->by_tid.items);
	fg_intern_release(&waits->tids);
}
