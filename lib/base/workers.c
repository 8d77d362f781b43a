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

/* A thread that cannot be made leaves its share to the others. */
static void add_helper(struct crew *crew)
{
	if (crew->helper_count < crew->helpers_wanted &&
	    pthread_create(&crew->helpers[crew->helper_count], NULL, run_worker, crew) == 0)
		crew->helper_count++;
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

	if (taken && !err && !crew->stop)
		err = stages->work(stages->context, local);

	enter(&crew->committing, ticket);
	if (taken && !err && !crew->stop)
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
	void *local = fg_calloc(1, crew->stages->local_size);
	if (local)
		work_through(crew, local);
	return NULL;
}

static unsigned usable_cores(void)
{
	cpu_set_t cores;
	return sched_getaffinity(0, sizeof(cores), &cores) == 0 ? CPU_COUNT(&cores) : 1;
}

struct fg_error *fg_workers_run(const struct fg_stages *stages, unsigned threads)
{
	if (!threads)
		threads = usable_cores();
	struct crew crew = {
		.stages = stages,
		.helpers_wanted = FG_MIN(threads, FG_MAX_THREADS) - 1,
		.taking = { 0, PTHREAD_MUTEX_INITIALIZER, PTHREAD_COND_INITIALIZER },
		.committing = { 0, PTHREAD_MUTEX_INITIALIZER, PTHREAD_COND_INITIALIZER },
	};
	void *local = fg_calloc(1, stages->local_size);
	if (!local)
		return fg_error_no_memory();
	work_through(&crew, local);
	for (unsigned i = 0; i < crew.helper_count; i++)
		pthread_join(crew.helpers[i], NULL);
	return crew.error;
}
