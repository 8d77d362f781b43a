/* The mapping files of ProGuard and R8, which tell what short Java names stand for. */
#ifndef FG_SYMBOL_NAMES_PROGUARD_H
#define FG_SYMBOL_NAMES_PROGUARD_H

#include "base/intern.h"
#include "base/log.h"

/* Ready for use when zeroed. */
struct fg_proguard {
	struct fg_intern names, short_classes;
	struct fg_ids first_classes; /* by number in `short_classes`, a place in `classes` */
	FG_ARRAY(struct fg_proguard_class) classes;
	FG_ARRAY(struct fg_proguard_method) methods;
};

/* Adds a file. Where it disagrees with an earlier one, a name could be either's. */
struct fg_error *fg_proguard_read(struct fg_proguard *mapping, const char *path,
				  const struct fg_log *log);

/* Appends what "a.b.c" was called, as "com.example.Class.foo" or, if it could be several methods,
 * "com.example.Class.foo|bar". Returns how many: 0 if its class is not listed. */
size_t fg_proguard_restore(const struct fg_proguard *mapping, struct fg_str method,
			   struct fg_buf *out);

void fg_proguard_release(struct fg_proguard *mapping);

#endif
