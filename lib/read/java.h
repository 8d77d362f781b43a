/* Java frames, mostly of Android's runtime, ART. A frame's module tells what it is, so this serves
 * every format that keeps modules: simpleperf's recordings, its text and its pprof. */
#ifndef FG_READ_JAVA_H
#define FG_READ_JAVA_H

#include "format/sample.h"

/* As simpleperf's reports name the modules of JIT code. */
#define FG_JIT_APP_CACHE "[JIT app cache]"
#define FG_JIT_ZYGOTE_CACHE "[JIT zygote cache]"
#define FG_JIT_CACHE "[JIT cache]"

/* The one of those three that `path` stands for, or `path` itself. */
struct fg_str fg_java_module(struct fg_str path);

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

struct fg_site;
struct fg_sites;

/* Sets the site's `java` and `method` by its outermost frame. */
struct fg_error *fg_java_classify(struct fg_java *java, const struct fg_symbol *symbol,
				  const struct fg_naming_opts *opts, struct fg_site *site);

/* Marks JIT code, and gives an obfuscated method its name back. */
struct fg_error *fg_java_rename(struct fg_java *java, struct fg_symbol *symbol,
				const struct fg_naming_opts *opts);

/* Takes out of a sample the sites that only carry a Java call out. Those that are left last until
 * the next call. */
struct fg_error *fg_java_tidy(struct fg_sites *sites, struct fg_sample *sample);

/* Says what --proguard did. */
void fg_java_report(const struct fg_java *java, const struct fg_log *log);

void fg_java_release(struct fg_java *java);

#endif
