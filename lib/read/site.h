/* A site: the named frames that one place in the code stands for. */
#ifndef FG_READ_SITE_H
#define FG_READ_SITE_H

#include "format/sample.h"

struct fg_site {
	uint32_t unresolved; /* in fg_sites.modules if the innermost frame has no symbol; else
				FG_NONE */
	enum fg_java_kind java;
	uint32_t method; /* in fg_java.methods, if it is interpreted or JIT code; else FG_NONE */
	uint32_t count;
	uint32_t frames[];
};

/* `sites` has each as a key. */
static inline const struct fg_site *fg_site_at(const struct fg_intern *sites, uint32_t site)
{
	return (const void *)sites->items[site].data;
}

#endif
