/* A thread of a Java thread dump, whose frames and dates are written alike in text and in JSON. */
#ifndef FG_FORMAT_JSTACK_THREAD_H
#define FG_FORMAT_JSTACK_THREAD_H

#include "format/shared/text-reader.h"

struct fg_jstack {
	struct fg_text_reader text; /* has the thread's frames, leaf first */
	struct fg_sample thread;
	struct fg_buf name;
	const char *state; /* or NULL */
	bool dated;
};

/* The first word that is one of Thread.State, or else what a JVM's own words come to, or NULL. */
const char *fg_jstack_state(struct fg_str text);

/* METHOD(FILE:LINE), with a module before either part. False for other text. */
bool fg_jstack_frame_parse(struct fg_str frame, struct fg_symbol *symbol);

/* If `text` is a date, it is that of the threads to come. */
void fg_jstack_date(struct fg_jstack *dump, struct fg_str text);

/* Emits the thread if it has frames, and forgets those. */
struct fg_error *fg_jstack_emit(struct fg_jstack *dump);

struct fg_error *fg_jstack_read_json(struct fg_jstack *dump);

#endif
