#include "format/perf-script/deferred.h"

#include "format/shared/perf-names.h"

struct waiting {
	uint64_t cookie;
	struct fg_sample sample;
	struct fg_ids sites;
};

struct fg_perf_cookie_thread {
	struct waiting *items;
	size_t count, capacity;
};

static bool add_sites(struct fg_ids *sites, const struct fg_sample *sample)
{
	if (!FG_RESERVE(sites, sites->count + sample->site_count))
		return false;
	for (size_t i = 0; i < sample->site_count; i++)
		sites->items[sites->count++] = sample->sites[i];
	return true;
}

struct fg_error *fg_perf_cookies_hold(struct fg_perf_cookies *cookies, uint64_t cookie,
				      const struct fg_sample *sample)
{
	uint32_t id = fg_intern(&cookies->tids, FG_KEY(sample->tid));
	uint32_t comm = fg_intern(&cookies->comms, sample->comm);
	if (id == FG_NONE || comm == FG_NONE || !FG_EXTEND(&cookies->threads, (size_t)id + 1))
		return fg_error_no_memory();
	struct fg_perf_cookie_thread *thread = &cookies->threads.items[id];
	if (!FG_PUSH(thread, (struct waiting){ .cookie = cookie, .sample = *sample }))
		return fg_error_no_memory();
	struct waiting *waiting = &thread->items[thread->count - 1];
	waiting->sample.comm = cookies->comms.items[comm];
	return add_sites(&waiting->sites, sample) ? NULL : fg_error_no_memory();
}

static struct fg_error *emit(struct fg_emitter *emitter, struct waiting *waiting)
{
	waiting->sample.sites = waiting->sites.items;
	waiting->sample.site_count = waiting->sites.count;
	return fg_emitter_add(emitter, &waiting->sample);
}

static void drop_from(struct fg_perf_cookie_thread *thread, size_t first)
{
	while (thread->count > first)
		free(thread->items[--thread->count].sites.items);
}

struct fg_error *fg_perf_cookies_join(struct fg_perf_cookies *cookies, struct fg_emitter *emitter,
				      uint64_t cookie, const struct fg_sample *callers)
{
	uint32_t id = fg_intern_find(&cookies->tids, FG_KEY(callers->tid));
	if (id >= cookies->threads.count)
		return NULL;
	/* A thread is in the kernel once at a time, so those with this cookie are its last. */
	struct fg_perf_cookie_thread *thread = &cookies->threads.items[id];
	size_t first = thread->count;
	while (first && thread->items[first - 1].cookie == cookie)
		first--;
	struct fg_error *err = NULL;
	for (size_t i = first; !err && i < thread->count; i++)
		err = add_sites(&thread->items[i].sites, callers) ? emit(emitter, &thread->items[i])
								  : fg_error_no_memory();
	drop_from(thread, first);
	return err;
}

struct fg_error *fg_perf_cookies_finish(struct fg_perf_cookies *cookies, struct fg_emitter *emitter,
					const char *file)
{
	uint64_t unjoined = 0;
	for (size_t id = 0; id < cookies->threads.count; id++) {
		struct fg_perf_cookie_thread *thread = &cookies->threads.items[id];
		for (size_t i = 0; i < thread->count; i++, unjoined++) {
			struct fg_error *err = emit(emitter, &thread->items[i]);
			if (err)
				return fg_error_at(err, "%s", file);
		}
	}
	fg_perf_warn_of_unjoined(emitter->log, file, unjoined);
	return NULL;
}

void fg_perf_cookies_release(struct fg_perf_cookies *cookies)
{
	for (size_t id = 0; id < cookies->threads.count; id++) {
		drop_from(&cookies->threads.items[id], 0);
		free(cookies->threads.items[id].items);
	}
	free(cookies->threads.items);
	fg_intern_release(&cookies->tids);
	fg_intern_release(&cookies->comms);
}
