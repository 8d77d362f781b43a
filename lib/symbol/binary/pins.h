/* While a recording is live, each binary's file is held open from its first mapping until its first
 * sample, by when it may have been deleted or rebuilt, or have gone with its container. */
#ifndef FG_SYMBOL_BINARY_PINS_H
#define FG_SYMBOL_BINARY_PINS_H

#include <pthread.h>

#include "symbol/search/origin.h"

/* One binary's. Ready for use when zeroed. */
struct fg_pin {
	struct fg_mapper mapper; /* the last that was seen */
	struct fg_origin origin; /* while it is held */
	size_t copied;		 /* bytes, if what is held is a copy */
	struct stat status;	 /* of the file when it was first found */
	bool found, taken;
};

/* Set the lock, and zero the rest. Calls may come from any thread. */
struct fg_pins {
	pthread_mutex_t lock;		/* guards the pins too */
	FG_ARRAY(struct fg_pin *) held; /* oldest first */
	size_t copied;
};

/* Holds the file of a new mapping, if that is needed. `*superseded` says that it did not, as the
 * pin stands for what the file held before. */
struct fg_error *fg_pins_hold(struct fg_pins *pins, struct fg_pin *pin,
			      const struct fg_binary_spec *spec, const struct fg_mapper *mapper,
			      bool *superseded);

/* Hands the file over, for the caller to close. If it had to be let go of, it is looked for again.
 * Call it under fg_watch. */
struct fg_origin fg_pins_take(struct fg_pins *pins, struct fg_pin *pin,
			      const struct fg_binary_spec *spec, int64_t *pid);

/* Before the pins are freed. */
void fg_pins_release(struct fg_pins *pins);

#endif
