#include "tui/scene/feed.h"

#include <errno.h>
#include <pthread.h>
#include <stdatomic.h>
#include <unistd.h>

#include "base/os.h"

enum {
	/* While input arrives, scenes come this often, and take at most a quarter of the time. */
	REFRESH_MS = 200,
	REST_PER_WORK = 3,
};

struct fg_feed {
	struct fg_input input;
	struct fg_intern names; /* the reader's */
	pthread_t reader, builder;
	int wake_caller;

	pthread_mutex_t store_lock;
	struct fg_store store;
	atomic_bool store_changed;

	pthread_mutex_t lock; /* guards the rest */
	pthread_cond_t wake_builder;
	struct fg_query query;
	uint64_t version;
	bool urgent, ended, building, stopping;
	struct fg_news news;
	struct fg_scene *discarded;
};

static struct fg_error *add(void *context, const struct fg_stack *stack)
{
	struct fg_feed *feed = context;
	pthread_mutex_lock(&feed->store_lock);
	struct fg_error *err = fg_store_add(&feed->store, stack, &feed->names);
	pthread_mutex_unlock(&feed->store_lock);
	atomic_store_explicit(&feed->store_changed, true, memory_order_relaxed);
	return err;
}

static void *read_input(void *context)
{
	struct fg_feed *feed = context;
	struct fg_error *err =
		fg_input_read(&feed->input, &feed->names, &(struct fg_consumer){ add, NULL, feed });
	pthread_mutex_lock(&feed->lock);
	feed->news.input_error = err;
	feed->ended = true;
	feed->urgent = !err;
	fg_os_event_set(feed->wake_caller);
	pthread_cond_signal(&feed->wake_builder);
	pthread_mutex_unlock(&feed->lock);
	return NULL;
}

/* Called with the lock, which it lets go of while it works. */
static void build(struct fg_feed *feed)
{
	struct fg_query query = feed->query;
	uint64_t version = feed->version;
	bool final = feed->ended;
	struct fg_scene *scene, *discarded = feed->discarded;
	feed->discarded = NULL;
	feed->urgent = false;
	feed->store_changed = false;
	feed->building = true;
	pthread_mutex_unlock(&feed->lock);

	fg_scene_free(discarded);
	pthread_mutex_lock(&feed->store_lock);
	struct fg_error *err = fg_scene_start(&feed->store, &query, &scene);
	pthread_mutex_unlock(&feed->store_lock);
	if (!err)
		err = fg_scene_finish(scene, feed->input.threads);

	pthread_mutex_lock(&feed->lock);
	feed->building = false;
	if (err) {
		fg_scene_free(scene);
		fg_error_free(feed->news.query_error);
		feed->news.query_error = err;
		feed->news.error_version = version;
	} else if (version != feed->version) {
		fg_scene_free(scene);
	} else {
		scene->version = version;
		scene->final = final;
		fg_scene_free(feed->news.scene);
		feed->news.scene = scene;
	}
	fg_os_event_set(feed->wake_caller);
}

static void *build_scenes(void *context)
{
	struct fg_feed *feed = context;
	int64_t due = fg_clock_ms() + REFRESH_MS;
	pthread_mutex_lock(&feed->lock);
	while (!feed->stopping) {
		int64_t now = fg_clock_ms();
		if (feed->urgent || (now >= due && feed->store_changed)) {
			build(feed);
			int64_t done = fg_clock_ms();
			due = done + FG_MAX(REFRESH_MS, (done - now) * REST_PER_WORK);
		} else if (feed->ended) {
			pthread_cond_wait(&feed->wake_builder, &feed->lock);
		} else {
			int64_t until = due > now ? due : now + REFRESH_MS;
			pthread_cond_clockwait(
				&feed->wake_builder, &feed->lock, CLOCK_MONOTONIC,
				&(struct timespec){ until / 1000, until % 1000 * 1000000 });
		}
	}
	pthread_mutex_unlock(&feed->lock);
	return NULL;
}

static void free_feed(struct fg_feed *feed)
{
	struct fg_news news = feed->news;
	fg_scene_free(news.scene);
	fg_error_free(news.query_error);
	fg_error_free(news.input_error);
	fg_scene_free(feed->discarded);
	fg_store_release(&feed->store);
	fg_intern_release(&feed->names);
	close(feed->wake_caller);
	free(feed);
}

/* Says whether both threads are free to end at once. */
static bool ask_to_stop(struct fg_feed *feed)
{
	pthread_mutex_lock(&feed->lock);
	feed->stopping = true;
	bool idle = feed->ended && !feed->building;
	pthread_cond_signal(&feed->wake_builder);
	pthread_mutex_unlock(&feed->lock);
	return idle;
}

struct fg_error *fg_feed_start(const struct fg_input *input, int64_t window,
			       const struct fg_query *query, struct fg_feed **feed)
{
	struct fg_feed *made = malloc(sizeof(*made));
	if (!made)
		return fg_error_no_memory();
	*made = (struct fg_feed){
		.input = *input,
		.wake_caller = fg_os_event_descriptor(),
		.store_lock = PTHREAD_MUTEX_INITIALIZER,
		.store = { .window = window, .facts = input->facts },
		.lock = PTHREAD_MUTEX_INITIALIZER,
		.wake_builder = PTHREAD_COND_INITIALIZER,
		.query = *query,
	};
	int failure = made->wake_caller < 0
			      ? errno
			      : pthread_create(&made->builder, NULL, build_scenes, made);
	if (!failure && (failure = pthread_create(&made->reader, NULL, read_input, made)) != 0) {
		ask_to_stop(made);
		pthread_join(made->builder, NULL);
	}
	if (failure) {
		free_feed(made);
		return fg_error_system(failure, "cannot start a thread");
	}
	*feed = made;
	return NULL;
}

bool fg_feed_stop(struct fg_feed *feed)
{
	if (!feed)
		return true;
	if (!ask_to_stop(feed)) {
		pthread_detach(feed->reader);
		pthread_detach(feed->builder);
		return false;
	}
	pthread_join(feed->reader, NULL);
	pthread_join(feed->builder, NULL);
	free_feed(feed);
	return true;
}

int fg_feed_descriptor(const struct fg_feed *feed)
{
	return feed->wake_caller;
}

struct fg_news fg_feed_take(struct fg_feed *feed)
{
	fg_os_event_clear(feed->wake_caller);
	pthread_mutex_lock(&feed->lock);
	struct fg_news news = feed->news;
	feed->news = (struct fg_news){ 0 };
	pthread_mutex_unlock(&feed->lock);
	return news;
}

void fg_feed_ask(struct fg_feed *feed, const struct fg_query *query, uint64_t version)
{
	pthread_mutex_lock(&feed->lock);
	if (version != feed->version) {
		feed->query = *query;
		feed->version = version;
		feed->urgent = true;
		pthread_cond_signal(&feed->wake_builder);
	}
	pthread_mutex_unlock(&feed->lock);
}

void fg_feed_discard(struct fg_feed *feed, struct fg_scene *scene)
{
	pthread_mutex_lock(&feed->lock);
	struct fg_scene *older = feed->discarded;
	feed->discarded = scene;
	pthread_mutex_unlock(&feed->lock);
	fg_scene_free(older);
}
