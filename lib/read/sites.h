/* The sites of an import: each a run of named frames, numbered once. */
#ifndef FG_READ_SITES_H
#define FG_READ_SITES_H

#include "read/java.h"

/* Set the first two, and zero the rest. */
struct fg_sites {
	struct fg_intern *names;
	const struct fg_naming_opts *opts;

	struct fg_intern runs;	  /* each a struct fg_site */
	struct fg_intern modules; /* those that the summary may name */
	struct fg_ids scratch;
	struct fg_buf text;
	struct fg_java java;
};

struct fg_site {
	uint32_t unresolved; /* in `modules` if the innermost frame has no symbol; else FG_NONE */
	enum fg_java_kind java;
	uint32_t method; /* in `java.methods`, if it is interpreted or JIT code; else FG_NONE */
	uint32_t count;
	uint32_t frames[];
};

struct fg_error *fg_sites_add(struct fg_sites *sites, const struct fg_symbol *symbols, size_t count,
			      uint32_t *site);
void fg_sites_release(struct fg_sites *sites);

static inline const struct fg_site *fg_sites_get(const struct fg_sites *sites, uint32_t site)
{
	return (const void *)sites->runs.items[site].data;
}

#endif
