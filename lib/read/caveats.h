/* Where the weight of a file's chosen metric may mislead: in code with no symbol, in stacks that
 * stop early, and in several programs. */
#ifndef FG_READ_CAVEATS_H
#define FG_READ_CAVEATS_H

#include "read/sites.h"

/* By id in a table of names. */
struct fg_named_weights {
	fg_weight *items;
	size_t count, capacity;
};

struct fg_process_weight {
	uint32_t program; /* in `programs` */
	fg_weight weight;
};

/* Ready for use when zeroed. */
struct fg_caveats {
	fg_weight total;
	/* By id in fg_sites.modules. */
	struct fg_named_weights unresolved, truncated[FG_TRUNCATION_COUNT];

	struct fg_intern programs, process_keys;
	FG_ARRAY(struct fg_process_weight) processes;
};

struct fg_error *fg_caveats_add(struct fg_caveats *caveats, struct fg_sites *sites,
				const struct fg_sample *sample);

/* Warns of each share that is worth it. `no_symbols` is the remedy where `notes` has none. */
struct fg_error *fg_caveats_report(const struct fg_caveats *caveats, const struct fg_sites *sites,
				   const char *file, const struct fg_format_notes *notes,
				   const char *no_symbols);

/* Leaves it empty and usable. */
void fg_caveats_release(struct fg_caveats *caveats);

#endif
