/* A file that is one profile of V8's. */
#ifndef FG_FORMAT_CHROME_V8_FILE_H
#define FG_FORMAT_CHROME_V8_FILE_H

#include "format/chrome/v8.h"

struct fg_v8_file {
	const struct fg_json_rule *rules; /* of the document's object */
	const char *lack;		  /* follows "this JSON is no " */
	const char *metric, *unit;	  /* with a unit, weights are no counts of samples */
};

struct fg_error *fg_v8_read_file(const struct fg_v8_file *file, struct fg_source *source,
				 struct fg_emitter *emitter);

#endif
