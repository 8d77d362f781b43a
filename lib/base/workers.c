#include "base/workers.h"

#include <pthread.h>
#include <sched.h>

#include "base/memory.h"
#include "base/os.h"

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

struct pool {
	const struct fg_stages *stages;
	atomic_uint_fast64_t tickets;
	atomic_bool stop;

	struct turnstile taking; /* guards the next four; the caller is not among the threads */
	bool exhausted;
	unsigned threads_wanted, thread_count;
	pthread_t threads[FG_MAX_THREADS];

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

/* A thread that cannot be started leaves its share to the rest. */
static void add_thread(struct pool *pool)
{
	if (pool->thread_count < pool->threads_wanted &&
	    fg_os_start_thread(&pool->threads[pool->thread_count], run_worker, pool))
		pool->thread_count++;
}

/* False when there was no piece left. */
static bool do_piece(struct pool *pool, void *local)
{
	const struct fg_stages *stages = pool->stages;
	uint64_t ticket = pool->tickets++;
	struct fg_error *err = NULL;

	enter(&pool->taking, ticket);
	bool taken = !pool->exhausted && !pool->stop;
	if (taken)
		err = stages->take(stages->context, local, &pool->stop, &pool->exhausted);
	if (err || !taken)
		pool->exhausted = true;
	if (!pool->exhausted)
		add_thread(pool);
	leave(&pool->taking);

	if (taken && !err && !pool->stop && stages->work)
		err = stages->work(stages->context, local);

	enter(&pool->committing, ticket);
	if (taken && !err && !pool->stop && stages->commit)
		err = stages->commit(stages->context, local);
	if (err && !pool->stop) {
		pool->error = err;
		pool->stop = true;
	} else {
		fg_error_free(err);
	}
	leave(&pool->committing);
	return taken;
}

static void work_through(struct pool *pool, void *local)
{
	while (do_piece(pool, local))
		;
	if (pool->stages->release)
		pool->stages->release(pool->stages->context, local);
	free(local);
}

static void *run_worker(void *argument)
{
	struct pool *pool = argument;
	void *local = fg_calloc(1, pool->stages->local_size);
	if (local)
		work_through(pool, local);
	return NULL;
}

unsigned fg_workers_count(unsigned threads)
{
	threads = threads ? threads : fg_os_cores();
	return FG_MIN(threads, FG_MAX_THREADS);
}

struct fg_error *fg_workers_run(const struct fg_stages *stages, unsigned threads)
{
	struct pool pool = {
		.stages = stages,
		.threads_wanted = fg_workers_count(threads) - 1,
		.taking = { 0, PTHREAD_MUTEX_INITIALIZER, PTHREAD_COND_INITIALIZER },
		.committing = { 0, PTHREAD_MUTEX_INITIALIZER, PTHREAD_COND_INITIALIZER },
	};
	void *local = fg_calloc(1, stages->local_size);
	if (!local)
		return fg_error_no_memory();
	work_through(&pool, local);
	for (unsigned i = 0; i < pool.thread_count; i++)
		pthread_join(pool.threads[i], NULL);
	return pool.error;
}

/* Each worker takes one piece, and draws numbers in it, so that a slow job holds up no other. */
struct each {
	struct fg_error *(*job)(void *context, size_t number);
	void *context;
	size_t count, pieces_left;
	atomic_size_t next;
};

static struct fg_error *take_part(void *context, void *local, const atomic_bool *stop, bool *last)
{
	(void)local, (void)stop;
	*last = !--((struct each *)context)->pieces_left;
	return NULL;
}

static struct fg_error *draw_numbers(void *context, void *local)
{
	(void)local;
	struct each *each = context;
	struct fg_error *err = NULL;
	for (size_t number; !err && (number = each->next++) < each->count;)
		err = each->job(each->context, number);
	each->next = each->count;
	return err;
}

struct fg_error *fg_workers_each(size_t count,
				 struct fg_error *(*job)(void *context, size_t number),
				 void *context, unsigned threads)
{
	threads = fg_workers_count(threads);
	threads = FG_MIN(threads, count);
	struct each each = { job, context, count, threads, 0 };
	struct fg_stages stages = { .context = &each, .take = take_part, .work = draw_numbers };
	return count ? fg_workers_run(&stages, threads) : NULL;
}
