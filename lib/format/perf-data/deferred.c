#include "format/perf-data/deferred.h"

enum {
	WORD = sizeof(uint64_t),
	DEFER_CALLCHAIN = 38, /* among the flags of an event, and newer than our kernel headers */
};

struct fg_perf_deferring_thread {
	struct fg_perf_batch waiting;
	uint64_t cookie; /* of the visit to the kernel that those are from */
};

static bool defers(const struct fg_perf_event *event)
{
	const char *flags = (const char *)&event->attr.read_format + WORD;
	return fg_load_u64(flags) >> DEFER_CALLCHAIN & 1;
}

/* 0 if the item has none. The end of a chain is far off in memory, so ask the event first. */
static uint64_t cookie_of(const struct fg_perf_item *item)
{
	struct fg_str chain = item->fields.chain;
	if (item->kind == FG_PERF_ITEM_MEMBER || chain.len / WORD < 2 ||
	    !defers(item->fields.event))
		return 0;
	const char *cookie = fg_str_end(chain) - WORD;
	return fg_load_u64(cookie - WORD) == FG_PERF_CONTEXT_USER_DEFERRED ? fg_load_u64(cookie)
									   : 0;
}

/* Moves the items from `first` on to the end of another batch. */
static bool move_items(struct fg_perf_batch *from, size_t first, struct fg_perf_batch *to)
{
	if (!FG_RESERVE(to, to->count + from->count - first))
		return false;
	for (size_t i = first; i < from->count; i++)
		to->items[to->count++] = from->items[i];
	from->count = first;
	return true;
}

static struct fg_error *give_out(struct fg_perf_deferred *deferred, struct fg_perf_batch *waiting,
				 struct fg_perf_batch *batch)
{
	for (size_t i = 0; i < waiting->count; i++)
		deferred->unjoined += cookie_of(&waiting->items[i]) != 0;
	if (!move_items(waiting, 0, batch))
		return fg_error_no_memory();
	free(waiting->items); /* a long recording meets ever more threads */
	*waiting = (struct fg_perf_batch){ 0 };
	return NULL;
}

static struct fg_perf_deferring_thread *find_thread(struct fg_perf_deferred *deferred, int32_t tid)
{
	uint32_t id = fg_intern_find(&deferred->tids, FG_KEY(tid));
	return id < deferred->threads.count ? &deferred->threads.items[id] : NULL;
}

struct fg_error *fg_perf_deferred_hold(struct fg_perf_deferred *deferred,
				       struct fg_perf_batch *batch, size_t first)
{
	uint64_t cookie = first < batch->count ? cookie_of(&batch->items[first]) : 0;
	if (!cookie && (!deferred->threads.count || first == batch->count))
		return NULL;
	const struct fg_perf_fields *fields = &batch->items[first].fields;
	uint32_t id = cookie ? fg_intern(&deferred->tids, FG_KEY(fields->tid)) : 0;
	if (id == FG_NONE || !FG_EXTEND(&deferred->threads, (size_t)id + 1))
		return fg_error_no_memory();
	struct fg_perf_deferring_thread *thread = find_thread(deferred, fields->tid);
	if (!cookie && (!thread || !thread->waiting.count))
		return NULL;

	/* If the thread has left the kernel since, the record that says so was lost. */
	bool has_left = cookie ? cookie != thread->cookie : fields->mode == PERF_RECORD_MISC_USER;
	struct fg_perf_batch *waiting = &thread->waiting;
	size_t earlier = waiting->count;
	if (!move_items(batch, first, waiting))
		return fg_error_no_memory();
	thread->cookie = cookie ? cookie : thread->cookie;
	if (!has_left || !earlier)
		return NULL;
	size_t own = waiting->count - earlier;
	struct fg_error *err = give_out(deferred, waiting, batch);
	if (err || !cookie)
		return err;
	deferred->unjoined--; /* the new sample goes back to wait */
	return move_items(batch, batch->count - own, waiting) ? NULL : fg_error_no_memory();
}

/* Gives the item the chain that it would have had without deferring. */
static bool complete_chain(struct fg_perf_item *item, struct fg_str callers)
{
	const uint64_t marker = PERF_CONTEXT_USER;
	struct fg_str *chain = &item->fields.chain;
	size_t kernel = chain->len - sizeof(marker) - WORD;
	char *joined = malloc(kernel + sizeof(marker) + callers.len);
	if (!joined)
		return false;
	memcpy(joined, chain->data, kernel);
	memcpy(joined + kernel, &marker, sizeof(marker));
	memcpy(joined + kernel + sizeof(marker), callers.data, callers.len);
	*chain = (struct fg_str){ joined, kernel + sizeof(marker) + callers.len };
	item->joined_chain = joined;
	return true;
}

struct fg_error *fg_perf_deferred_join(struct fg_perf_deferred *deferred,
				       struct fg_perf_batch *batch,
				       const struct fg_perf_timed *timed)
{
	struct fg_cursor body = { .rest = timed->record.body };
	uint64_t cookie = fg_take_u64(&body);
	struct fg_str callers = fg_take_array(&body, fg_take_u64(&body), WORD);
	struct fg_perf_fields trailer = { .tid = -1 };
	if (body.overran ||
	    (timed->event && !fg_perf_trailer_parse(timed->event, &timed->record, &trailer)))
		return fg_error_new("a damaged record: it is too short for its call chain");
	struct fg_perf_deferring_thread *thread = find_thread(deferred, trailer.tid);
	if (!thread || thread->cookie != cookie)
		return NULL;
	for (size_t i = 0; i < thread->waiting.count; i++) {
		struct fg_perf_item *item = &thread->waiting.items[i];
		if (cookie_of(item) && !complete_chain(item, callers))
			return fg_error_no_memory();
	}
	return give_out(deferred, &thread->waiting, batch);
}

struct fg_error *fg_perf_deferred_finish(struct fg_perf_deferred *deferred,
					 struct fg_perf_batch *batch)
{
	struct fg_error *err = NULL;
	for (size_t i = 0; !err && i < deferred->threads.count; i++)
		err = give_out(deferred, &deferred->threads.items[i].waiting, batch);
	return err;
}

void fg_perf_deferred_release(struct fg_perf_deferred *deferred)
{
	for (size_t i = 0; i < deferred->threads.count; i++)
		fg_perf_batch_release(&deferred->threads.items[i].waiting);
	free(deferred->threads.items);
	fg_intern_release(&deferred->tids);
}
