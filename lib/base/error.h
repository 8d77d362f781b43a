/* Failure as a returned object. None of these returns NULL. */
#ifndef FG_BASE_ERROR_H
#define FG_BASE_ERROR_H

#include <stdbool.h>

#include "fg.h"

#define FG_PRINTF(string, first) __attribute__((format(printf, string, first)))
#define FG_FAILS __attribute__((returns_nonnull, warn_unused_result, cold))

FG_FAILS FG_PRINTF(1, 2) struct fg_error *fg_error_new(const char *format, ...);

/* "MESSAGE: " and the text of `number`, an errno value. */
FG_FAILS FG_PRINTF(2, 3) struct fg_error *fg_error_system(int number, const char *format, ...);

/* Puts "PLACE: " before the message of `cause`, which it takes over. */
FG_FAILS FG_PRINTF(2, 3) struct fg_error *fg_error_at(struct fg_error *cause, const char *format,
						      ...);

/* Makes fg_error_at leave `error` as it is: a failed write is no fault of the line being read. */
FG_FAILS struct fg_error *fg_error_placed(struct fg_error *error);

FG_FAILS struct fg_error *fg_error_copy(const struct fg_error *error);

FG_FAILS struct fg_error *fg_error_no_memory(void);

/* No failure: a consumer returns it to end the reading early. Compare by address. */
FG_FAILS struct fg_error *fg_error_stop(void);

/* The errno value behind an error, or 0. */
int fg_error_number(const struct fg_error *error);

/* Whether memory or descriptors ran out, which says nothing of the input and must never be taken
 * for a file that is missing or bad. False for NULL. */
bool fg_error_is_shortage(const struct fg_error *error);

/* For a step that may fail: gives `error` if it is a shortage, and else frees it and gives NULL. */
struct fg_error *fg_error_forgive(struct fg_error *error);

#endif
