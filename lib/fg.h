/* libfg: stack profiles. This is the one public header; see libfg(3).
 *
 * A call that can fail returns NULL, or an error that the caller frees. Nothing here prints or
 * exits. Every function that frees accepts NULL. */
#ifndef FG_H
#define FG_H

#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

#define FG_VERSION "0.1.0"

#define FG_API __attribute__((visibility("default")))

struct fg_error;
struct fg_profile;

/* The version of the library that is running, which may be newer than FG_VERSION. */
FG_API const char *fg_version(void);

/* One line that names the file, the place and the cause. It lives as long as `error`. */
FG_API const char *fg_error_message(const struct fg_error *error);
FG_API void fg_error_free(struct fg_error *error);

/* Makes an empty set of weighted stacks. A profile is for one thread at a time. */
FG_API struct fg_error *fg_profile_new(struct fg_profile **profile);
FG_API void fg_profile_free(struct fg_profile *profile);

struct fg_read_opts {
	size_t size;	  /* sizeof this struct; new fields go last, and zero is their default */
	unsigned threads; /* 0 is one for each usable core */
	/* Hears of malformed lines, which are then skipped. Without it, one is an error. It may be
	 * called from any thread, but from one at a time. */
	void (*warn)(void *context, const char *message);
	void *warn_context;
};

/* Adds the folded stacks of `path` ("-" is stdin) to `profile`, which keeps what came before an
 * error. `opts` may be NULL and is not kept. */
FG_API struct fg_error *fg_profile_read(struct fg_profile *profile, const char *path,
					const struct fg_read_opts *opts);

/* Writes the profile as merged and sorted folded text to `fd`, which stays open. */
FG_API struct fg_error *fg_profile_write(const struct fg_profile *profile, int fd);

#ifdef __cplusplus
}
#endif

#endif
