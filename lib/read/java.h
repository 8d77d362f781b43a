/* Java frames, mostly of Android's runtime, ART. A frame's module tells what it is, so this serves
 * every format that keeps modules: simpleperf's recordings, its text and its pprof. */
#ifndef FG_READ_JAVA_H
#define FG_READ_JAVA_H

#include "read/options.h"
#include "read/site.h"

/* Ready for use when zeroed. */
struct fg_java {
	struct fg_intern methods;	   /* as recorded, without a signature */
	FG_ARRAY(struct fg_str) originals; /* by id in `methods`; empty if the same */
	struct fg_arena arena;
	struct fg_buf text;
	size_t restored, ambiguous;

	bool on_art; /* some site is of an interpreted or JIT method */
	struct fg_ids shown;
};

/* Sets the site's `java` and `method` by its outermost frame. */
struct fg_error *fg_java_classify(struct fg_java *java, const struct fg_symbol *symbol,
				  const struct fg_naming_opts *opts, struct fg_site *site);

/* Marks JIT code, and gives an obfuscated method its name back. */
struct fg_error *fg_java_rename(struct fg_java *java, struct fg_symbol *symbol,
				const struct fg_naming_opts *opts);

/* Takes out of a sample the sites that only carry a Java call out. Those that are left last until
 * the next call. */
struct fg_error *fg_java_tidy(struct fg_java *java, const struct fg_intern *sites,
			      const struct fg_naming_opts *opts, struct fg_sample *sample);

/* Says what --proguard did. */
void fg_java_report(const struct fg_java *java, const struct fg_log *log);

void fg_java_release(struct fg_java *java);

#endif
