#include "check.h"

#include <sched.h>

#include "base/workers.h"

enum {
	PIECES = 500,
};

struct job {
	int taken, committed;
	int fails_from;
};

static struct fg_error *take(void *context, void *local, const atomic_bool *stop, bool *last)
{
	(void)stop;
	struct job *job = context;
	*(int *)local = job->taken++;
	*last = job->taken == PIECES;
	return NULL;
}

static struct fg_error *work(void *context, void *local)
{
	int piece = *(int *)local;
	for (int i = 0; i < piece % 5; i++)
		sched_yield();
	return piece >= ((struct job *)context)->fails_from ? fg_error_new("piece %d", piece)
							    : NULL;
}

static struct fg_error *commit(void *context, void *local)
{
	CHECK(*(int *)local == ((struct job *)context)->committed++);
	return NULL;
}

TEST(pieces_are_committed_in_order)
{
	struct job job = { .fails_from = PIECES };
	CHECK_OK(fg_workers_run(&(struct fg_stages){ &job, sizeof(int), take, work, commit, NULL },
				8));
	CHECK(job.committed == PIECES);
}

TEST(the_earliest_error_wins_and_nothing_after_it_is_committed)
{
	struct job job = { .fails_from = 104 };
	CHECK_FAILS(fg_workers_run(
			    &(struct fg_stages){ &job, sizeof(int), take, work, commit, NULL }, 8),
		    "piece 104");
	CHECK(job.committed == 104);
}
