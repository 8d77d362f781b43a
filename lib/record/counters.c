#include "record/counters.h"

#include <errno.h>
#include <unistd.h>

struct place {
	int32_t tid;
	uint32_t event, ring;
};

static int open_counter(struct fg_counters *counters, struct place place)
{
	const struct fg_event *event = &counters->events->items[place.event];
	const struct fg_ring *ring = &counters->rings->items[place.ring];
	if (ring->use == FG_RING_TRACKING && place.event)
		return 0;
	if (!FG_RESERVE(&counters->open, counters->open.count + 1))
		return ENOMEM;
	struct perf_event_attr attr = ring->use == FG_RING_ALL	     ? event->attr
				      : ring->use == FG_RING_SAMPLES ? fg_event_sampling(event)
								     : fg_event_tracking(event);
	int fd = fg_kernel_open_counter(&attr, place.tid, ring->cpu);
	if (fd < 0)
		return errno;
	counters->open.items[counters->open.count++] =
		(struct fg_counter){ fd, place.event, place.ring };
	uint64_t id;
	if (!fg_kernel_counter_id(fd, &id))
		return errno;
	return fg_intern(&counters->ids, FG_KEY(id)) == FG_NONE ? ENOMEM : 0;
}

int fg_counters_open(struct fg_counters *counters, int32_t tid)
{
	int number = 0;
	for (uint32_t event = 0; !number && event < counters->events->count; event++)
		for (uint32_t ring = 0; !number && ring < counters->rings->count; ring++)
			number = open_counter(counters, (struct place){ tid, event, ring });
	return number;
}

struct fg_error *fg_counters_connect(const struct fg_counters *counters)
{
	for (size_t i = 0; i < counters->open.count; i++) {
		const struct fg_counter *counter = &counters->open.items[i];
		if (!fg_kernel_redirect_counter(counter->fd,
						counters->rings->items[counter->ring].fd))
			return fg_error_system(errno, "%s: cannot be given a buffer",
					       counters->events->items[counter->event].name);
	}
	return NULL;
}

bool fg_counters_identify(struct fg_counters *counters, uint64_t id, int32_t tid, uint32_t *event)
{
	uint32_t number = fg_intern_find(&counters->ids, FG_KEY(id));
	*event = number == FG_NONE ? FG_NONE : counters->open.items[number].event;
	if (number == FG_NONE || !counters->may_overlap)
		return true;
	struct place key = { tid, *event, counters->open.items[number].ring };
	uint32_t place = fg_intern(&counters->places, FG_KEY(key));
	if (place == FG_NONE || !FG_EXTEND(&counters->heard, (size_t)place + 1))
		return false;
	uint32_t *heard = &counters->heard.items[place];
	if (!*heard)
		*heard = number + 1;
	else if (*heard != number + 1)
		*event = FG_NONE;
	return true;
}

void fg_counters_forget_thread(struct fg_counters *counters, int32_t tid)
{
	for (uint32_t event = 0; counters->heard.count && event < counters->events->count;
	     event++) {
		for (uint32_t ring = 0; ring < counters->rings->count; ring++) {
			struct place key = { tid, event, ring };
			uint32_t place = fg_intern_find(&counters->places, FG_KEY(key));
			if (place < counters->heard.count)
				counters->heard.items[place] = 0;
		}
	}
}

void fg_counters_disable(const struct fg_counters *counters)
{
	for (size_t i = 0; i < counters->open.count; i++)
		fg_kernel_disable_counter(counters->open.items[i].fd);
}

uint64_t fg_counters_lost(const struct fg_counters *counters, size_t ring)
{
	uint64_t total = 0;
	for (size_t i = 0; i < counters->open.count; i++) {
		struct {
			uint64_t value, lost;
		} counts;
		if (counters->open.items[i].ring == ring &&
		    read(counters->open.items[i].fd, &counts, sizeof(counts)) == sizeof(counts))
			total += counts.lost;
	}
	return total;
}

void fg_counters_release(struct fg_counters *counters)
{
	for (size_t i = 0; i < counters->open.count; i++)
		close(counters->open.items[i].fd);
	free(counters->open.items);
	fg_intern_release(&counters->ids);
	fg_intern_release(&counters->places);
	free(counters->heard.items);
	*counters = (struct fg_counters){ 0 };
}
