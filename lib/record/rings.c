#include "record/rings.h"

#include <errno.h>
#include <time.h>
#include <unistd.h>

#include "record/refusal.h"

enum {
	SMALLEST_RING = 128 << 10, /* two of the largest record */
	TRACKING_SHARE = 4,
	USUAL_RING = 512 << 10, /* what kernel.perf_event_mlock_kb grants anyone */
	LARGEST_RING = 8 << 20,
	ALL_RINGS = 128 << 20,
	SAMPLE_BUT_STACK = 384,
	UNPACED_RATE = 10000, /* a guess, for events that are sampled each time */
	FILLS_A_SECOND = 4,   /* so our thread may be kept off the CPU for a fifth of one */
	WAKES_A_FILL = 8,
};

static int open_owner(int cpu, size_t size)
{
	struct perf_event_attr attr = {
		.type = PERF_TYPE_SOFTWARE,
		.size = sizeof(attr),
		.config = PERF_COUNT_SW_DUMMY,
		.disabled = 1,
		.exclude_kernel = 1,
		.exclude_hv = 1,
		.watermark = 1,
		.wakeup_watermark = size / WAKES_A_FILL,
		.use_clockid = 1, /* all that share a ring must have one clock */
		.clockid = CLOCK_MONOTONIC,
	};
	return fg_kernel_open_counter(&attr, 0, cpu);
}

struct fg_error *fg_rings_prepare(struct fg_rings *rings)
{
	int fd = open_owner(-1, 0);
	if (fd < 0)
		return fg_refusal_of_all(errno);
	close(fd);
	struct fg_ids cpus = { 0 };
	struct fg_error *err = fg_kernel_cpus(&cpus);
	for (size_t i = 0; !err && i < cpus.count; i++)
		if (!FG_PUSH(rings, (struct fg_ring){ .cpu = (int)cpus.items[i], .fd = -1 }))
			err = fg_error_no_memory();
	rings->cpus = cpus.count;
	free(cpus.items);
	if (!err && !fg_buf_reserve(&rings->joined, UINT16_MAX))
		err = fg_error_no_memory();
	return err;
}

static size_t choose_size(const struct fg_events *events, size_t cpus)
{
	uint64_t rate = 0;
	for (size_t i = 0; i < events->count; i++) {
		const struct perf_event_attr *attr = &events->items[i].attr;
		rate += (attr->freq ? attr->sample_freq : UNPACED_RATE) *
			(SAMPLE_BUT_STACK + attr->sample_stack_user);
	}
	size_t size = USUAL_RING;
	while (size < rate / FILLS_A_SECOND && size < LARGEST_RING && size * 2 * cpus <= ALL_RINGS)
		size *= 2;
	return size;
}

static void unmap_all(struct fg_rings *rings)
{
	for (struct fg_ring *ring = rings->items; ring < rings->items + rings->count; ring++) {
		if (ring->control)
			fg_kernel_unmap_ring(ring->control, ring->size);
		if (ring->fd >= 0)
			close(ring->fd);
		*ring = (struct fg_ring){ .cpu = ring->cpu, .fd = -1, .use = ring->use };
	}
}

static size_t size_for(const struct fg_ring *ring, size_t size)
{
	return ring->use == FG_RING_TRACKING ? FG_MAX(size / TRACKING_SHARE, fg_kernel_page_size())
					     : size;
}

static size_t locked_bytes(const struct fg_rings *rings, size_t size)
{
	size_t bytes = 0;
	for (size_t i = 0; i < rings->count; i++)
		bytes += fg_kernel_page_size() + size_for(&rings->items[i], size);
	return bytes;
}

/* `*refused` is the errno if the kernel would not give the memory. */
static struct fg_error *map_all(struct fg_rings *rings, size_t size, int *refused)
{
	*refused = 0;
	for (size_t i = 0; i < rings->count && !*refused; i++) {
		struct fg_ring *ring = &rings->items[i];
		ring->size = size_for(ring, size);
		ring->fd = open_owner(ring->cpu, ring->size);
		if (ring->fd < 0)
			return fg_refusal_of_all(errno);
		ring->control = fg_kernel_map_ring(ring->fd, ring->size);
		*refused = ring->control ? 0 : errno;
	}
	return NULL;
}

static bool set_tracking_apart(struct fg_rings *rings)
{
	for (size_t i = 0; i < rings->cpus; i++) {
		struct fg_ring ring = { rings->items[i].cpu, -1, .use = FG_RING_TRACKING };
		rings->items[i].use = FG_RING_SAMPLES;
		if (!FG_PUSH(rings, ring))
			return false;
	}
	return true;
}

struct fg_error *fg_rings_map(struct fg_rings *rings, const struct fg_events *events)
{
	if (events->items[0].attr.context_switch && events->count > 1 && !set_tracking_apart(rings))
		return fg_error_no_memory();
	size_t wanted = choose_size(events, rings->cpus);
	for (size_t size = wanted;; size /= 2) {
		int refused;
		struct fg_error *err = map_all(rings, size, &refused);
		if (err || !refused)
			return err;
		unmap_all(rings);
		if (size <= SMALLEST_RING)
			return fg_refusal_of_rings(refused, locked_bytes(rings, size));
		if (refused == EPERM)
			rings->bytes_wanted = locked_bytes(rings, wanted);
	}
}

void fg_ring_look(struct fg_ring *ring)
{
	ring->head = __atomic_load_n(&ring->control->data_head, __ATOMIC_ACQUIRE);
	if (ring->head != ring->tail)
		ring->was_full = ring->head - ring->tail + UINT16_MAX > ring->size;
}

struct fg_str fg_rings_next(struct fg_rings *rings, struct fg_ring *ring)
{
	__atomic_store_n(&ring->control->data_tail, ring->tail, __ATOMIC_RELEASE);
	if (ring->tail == ring->head)
		return (struct fg_str){ 0 };
	const char *data = (const char *)ring->control + ring->control->data_offset;
	size_t at = ring->tail & (ring->size - 1), to_end = ring->size - at;
	/* Sizes are multiples of 8, so no header is split. */
	struct perf_event_header header;
	memcpy(&header, data + at, sizeof(header));
	ring->tail += header.size;
	if (header.size <= to_end)
		return (struct fg_str){ data + at, header.size };
	memcpy(rings->joined.data, data + at, to_end);
	memcpy(rings->joined.data + to_end, data, header.size - to_end);
	return (struct fg_str){ rings->joined.data, header.size };
}

void fg_rings_release(struct fg_rings *rings)
{
	if (rings->count)
		unmap_all(rings);
	free(rings->items);
	fg_buf_release(&rings->joined);
	*rings = (struct fg_rings){ .bytes_wanted = rings->bytes_wanted };
}
