/* A format is one of these, in a file or folder of its own, and a row in table.c. */
#ifndef FG_FORMAT_FORMAT_H
#define FG_FORMAT_FORMAT_H

#include "format/emitter.h"
#include "io/source.h"

/* The first bytes of an input, which probes judge by. */
struct fg_head {
	struct fg_str bytes; /* 64 KiB, or more if those settle nothing */
	struct fg_str lines; /* the whole lines among them */
	bool complete;	     /* this is all of the input */
};

struct fg_format {
	const char *name;
	bool (*probe)(const struct fg_head *head);
	struct fg_error *(*read)(struct fg_source *source, struct fg_emitter *emitter);
	const struct fg_advice *advice; /* may be NULL */
};

#endif
