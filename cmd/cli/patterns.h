/* The flags of every command that takes a PATTERN. */
#ifndef CLI_PATTERNS_H
#define CLI_PATTERNS_H

#include "base/pattern.h"
#include "cli/options.h"

/* Rows of an option table that fill `opts`, a struct fg_pattern_opts. */
/* clang-format off */
#define CLI_PATTERN_OPTIONS(opts) \
	{ "ignore-case", 'i', NULL, "patterns ignore case", cli_flag, &(opts).ignore_case }, \
	{ "fixed-strings", 'F', NULL, "patterns are literal text", cli_flag, &(opts).literal }, \
	{ "line-regexp", 'x', NULL, "patterns must match a whole name", cli_flag, &(opts).whole }
/* clang-format on */

#endif
