#include "base/workers.h"

#include <pthread.h>
#include <sched.h>

#include "base/memory.h"

/* A turn usually comes within microseconds, which is sooner than a sleeping thread wakes. */
enum {
	YIELDS_BEFORE_SLEEP = 400,
};

/* Lets numbered workers through one at a time, in order. */
struct turnstile {
	atomic_uint_fast64_t turn;
	pthread_mutex_t lock;
	pthread_cond_t turned;
};

struct crew {
	const struct fg_stages *stages;
	atomic_uint_fast64_t tickets;
	atomic_bool stop;
	cpu_set_t cores; /* the usable ones; empty if unknown */

	struct turnstile taking; /* guards the next four */
	bool exhausted;
	unsigned helpers_wanted, helper_count;
	pthread_t helpers[FG_MAX_THREADS];

	struct turnstile committing; /* guards the error */
	struct fg_error *error;
};

static void enter(struct turnstile *turnstile, uint64_t ticket)
{
	for (int i = 0; i < YIELDS_BEFORE_SLEEP; i++) {
		if (turnstile->turn == ticket)
			return;
		sched_yield();
	}
	pthread_mutex_lock(&turnstile->lock);
	while (turnstile->turn != ticket)
		pthread_cond_wait(&turnstile->turned, &turnstile->lock);
	pthread_mutex_unlock(&turnstile->lock);
}

static void leave(struct turnstile *turnstile)
{
	pthread_mutex_lock(&turnstile->lock);
	turnstile->turn++;
	pthread_cond_broadcast(&turnstile->turned);
	pthread_mutex_unlock(&turnstile->lock);
}

static void *run_worker(void *argument);

/* Linux often starts a thread on its maker's core, where two that yield to each other then stay. So
 * a helper starts on any other. One that cannot be made leaves its share to the rest. */
static void add_helper(struct crew *crew)
{
	pthread_attr_t attributes;
	if (crew->helper_count == crew->helpers_wanted || pthread_attr_init(&attributes) != 0)
		return;
	cpu_set_t others = crew->cores;
	CPU_CLR(sched_getcpu(), &others);
	if (CPU_COUNT(&others))
		pthread_attr_setaffinity_np(&attributes, sizeof(others), &others);
	if (pthread_create(&crew->helpers[crew->helper_count], &attributes, run_worker, crew) == 0)
		crew->helper_count++;
	pthread_attr_destroy(&attributes);
}

/* False when there was no piece left. */
static bool do_piece(struct crew *crew, void *local)
{
	const struct fg_stages *stages = crew->stages;
	uint64_t ticket = crew->tickets++;
	struct fg_error *err = NULL;

	enter(&crew->taking, ticket);
	bool taken = !crew->exhausted && !crew->stop;
	if (taken)
		err = stages->take(stages->context, local, &crew->stop, &crew->exhausted);
	if (err || !taken)
		crew->exhausted = true;
	if (!crew->exhausted)
		add_helper(crew);
	leave(&crew->taking);

	if (taken && !err && !crew->stop && stages->work)
		err = stages->work(stages->context, local);

	enter(&crew->committing, ticket);
	if (taken && !err && !crew->stop && stages->commit)
		err = stages->commit(stages->context, local);
	if (err && !crew->stop) {
		crew->error = err;
		crew->stop = true;
	} else {
		fg_error_free(err);
	}
	leave(&crew->committing);
	return taken;
}

static void work_through(struct crew *crew, void *local)
{
	while (do_piece(crew, local))
		;
	if (crew->stages->release)
		crew->stages->release(crew->stages->context, local);
	free(local);
}

static void *run_worker(void *argument)
{
	struct crew *crew = argument;
	sched_setaffinity(0, sizeof(crew->cores), &crew->cores);
	void *local = fg_calloc(1, crew->stages->local_size);
	if (local)
		work_through(crew, local);
	return NULL;
}

unsigned fg_workers_count(unsigned threads)
{
	cpu_set_t cores;
	if (!threads)
		threads = sched_getaffinity(0, sizeof(cores), &cores) == 0 ? CPU_COUNT(&cores) : 1;
	return FG_MIN(threads, FG_MAX_THREADS);
}

struct fg_error *fg_workers_run(const struct fg_stages *stages, unsigned threads)
{
	struct crew crew = {
		.stages = stages,
		.taking = { 0, PTHREAD_MUTEX_INITIALIZER, PTHREAD_COND_INITIALIZER },
		.committing = { 0, PTHREAD_MUTEX_INITIALIZER, PTHREAD_COND_INITIALIZER },
	};
	sched_getaffinity(0, sizeof(crew.cores), &crew.cores);
	crew.helpers_wanted = fg_workers_count(threads) - 1;
	void *local = fg_calloc(1, stages->local_size);
	if (!local)
		return fg_error_no_memory();
	work_through(&crew, local);
	for (unsigned i = 0; i < crew.helper_count; i++)
		pthread_join(crew.helpers[i], NULL);
	return crew.error;
}
