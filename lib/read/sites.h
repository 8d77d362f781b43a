/* Naming: each distinct site once, and then a sample's sites as the frames of a stack. */
#ifndef FG_READ_SITES_H
#define FG_READ_SITES_H

#include "read/java.h"

/* Set the first two, and zero the rest. */
struct fg_sites {
	struct fg_intern *names;
	const struct fg_collapse_opts *opts;

	struct fg_intern runs;	   /* each a struct fg_site */
	struct fg_ids lone_frames; /* by site: its frame if it has just one, else FG_NONE */
	struct fg_intern modules;  /* those that the summary may name */
	struct fg_ids scratch;
	struct fg_ids frames; /* of the last stack */
	struct fg_buf text, demangled;
	struct fg_java java;
};

struct fg_error *fg_sites_add(struct fg_sites *sites, const struct fg_symbol *symbols, size_t count,
			      uint32_t *site);
void fg_sites_release(struct fg_sites *sites);

/* Sets `frames`, from the root. With `comm_is_label`, the command's name is no frame. */
struct fg_error *fg_sites_name_stack(struct fg_sites *sites, const struct fg_sample *sample,
				     bool comm_is_label);

#endif
