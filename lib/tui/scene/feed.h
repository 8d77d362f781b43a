/* Two threads behind the viewer: one reads the input, and one makes a new scene whenever the input
 * or the query has changed. Neither ever keeps the caller waiting. */
#ifndef FG_TUI_SCENE_FEED_H
#define FG_TUI_SCENE_FEED_H

#include "stack/input.h"
#include "tui/scene/scene.h"

struct fg_feed;

struct fg_news {
	struct fg_scene *scene;	      /* the caller's now; or NULL */
	struct fg_error *query_error; /* why the query of this version has no answer */
	uint64_t error_version;
	struct fg_error *input_error;
};

/* The input's paths and log must last until fg_feed_stop returns true. */
struct fg_error *fg_feed_start(const struct fg_input *input, int64_t window,
			       const struct fg_query *query, struct fg_feed **feed);

/* Frees the feed and returns true; or, if a thread is still busy or waits for input, leaves it all,
 * and what the queries point to, for the exit. Free the scenes first. */
bool fg_feed_stop(struct fg_feed *feed);

/* Readable when there is news. */
int fg_feed_descriptor(const struct fg_feed *feed);
struct fg_news fg_feed_take(struct fg_feed *feed);

void fg_feed_ask(struct fg_feed *feed, const struct fg_query *query, uint64_t version);

/* Frees a scene in the background. */
void fg_feed_discard(struct fg_feed *feed, struct fg_scene *scene);

#endif
