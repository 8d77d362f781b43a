/* The strings, mappings, functions and locations of a profile that is being exported. */
#ifndef FG_RENDER_PPROF_TABLES_H
#define FG_RENDER_PPROF_TABLES_H

#include "io/pprof-schema.h"
#include "stack/stack.h"

/* Set `names`, and zero the rest. Running out of memory is remembered in `messages`. */
struct fg_pprof_tables {
	const struct fg_intern *names;
	struct fg_buf messages; /* fields of the profile, to follow its samples */

	struct fg_intern strings, mappings, functions, locations;
	FG_ARRAY(struct fg_pprof_frame) frames; /* by id in `names` */
	struct fg_ids stack;
	struct fg_buf scratch;
};

/* The index of a string. */
uint32_t fg_pprof_tables_string(struct fg_pprof_tables *tables, struct fg_str text);

/* Appends the field that holds a sample's locations. */
void fg_pprof_tables_stack(struct fg_pprof_tables *tables, const struct fg_stack *stack,
			   bool leaf_first, struct fg_buf *sample);

void fg_pprof_tables_release(struct fg_pprof_tables *tables);

#endif
