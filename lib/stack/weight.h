/* Exact weights: whole billionths in 128 bits, so that sums do not depend on their order. */
#ifndef FG_STACK_WEIGHT_H
#define FG_STACK_WEIGHT_H

#include "base/memory.h"

__extension__ typedef unsigned __int128 fg_weight;

#define FG_WEIGHT_PLACES 9
#define FG_WEIGHT_ONE ((fg_weight)1000000000)
/* 10^29. Every weight is less, so the sum of two still fits. */
#define FG_WEIGHT_LIMIT ((fg_weight)10000000000000000000u * 10000000000000000000u)

/* Whether all of `text` is [0-9]+(\.[0-9]*)?([eE][+-]?[0-9]+)?. */
bool fg_weight_is_number(struct fg_str text);

/* Such a number times 10^places, rounded half-even; FG_WEIGHT_LIMIT if it is that or more. False
 * for other text. */
bool fg_decimal_parse(struct fg_str text, int places, fg_weight *value);

/* False for other text and for a weight past the limit. */
static inline bool fg_weight_parse(struct fg_str text, fg_weight *weight)
{
	return fg_decimal_parse(text, FG_WEIGHT_PLACES, weight) && *weight < FG_WEIGHT_LIMIT;
}

static inline fg_weight fg_weight_of(uint64_t whole)
{
	return whole * FG_WEIGHT_ONE;
}

/* For shares and geometry, never for sums. A whole number that a double can hold is exact. */
static inline double fg_weight_to_double(fg_weight weight)
{
	if (!(weight >> 53))
		return (double)(int64_t)weight / 1e9;
	fg_weight whole = weight / FG_WEIGHT_ONE;
	return (double)whole + (double)(int64_t)(weight - whole * FG_WEIGHT_ONE) / 1e9;
}

/* Rounds half-even, as reading does. False if it is negative, not a number or past the limit. */
bool fg_weight_from_double(double value, fg_weight *weight);

/* 0 of nothing. */
static inline double fg_weight_percent(fg_weight part, fg_weight whole)
{
	return whole ? 100 * (double)part / (double)whole : 0;
}

/* `percent`, which is at most 100, of `whole`. To compare exactly, round up what must be reached
 * and down what must not be passed. */
static inline fg_weight fg_weight_share(fg_weight percent, fg_weight whole, bool round_up)
{
	const fg_weight all = 100 * FG_WEIGHT_ONE;
	return whole / all * percent + (whole % all * percent + (round_up ? all - 1 : 0)) / all;
}

/* A limit as users give it: a weight, or a share of some whole. */
struct fg_amount {
	fg_weight value;
	bool is_percent;
};

FG_FAILS struct fg_error *fg_weight_too_large(void);

static inline struct fg_error *fg_weight_add(fg_weight *sum, fg_weight more)
{
	if (*sum + more >= FG_WEIGHT_LIMIT)
		return fg_weight_too_large();
	*sum += more;
	return NULL;
}

struct fg_ratio {
	fg_weight numerator, denominator; /* the second is from 1 to FG_WEIGHT_LIMIT */
};

/* A factor as users write it, exact to 18 places; false for other text and from 10^20. */
bool fg_ratio_parse(struct fg_str text, struct fg_ratio *ratio);

/* Multiplies exactly and rounds once, half-even. */
struct fg_error *fg_weight_scale(fg_weight *weight, struct fg_ratio ratio);
/* The same, but rounds down. */
struct fg_error *fg_weight_scale_down(fg_weight *weight, struct fg_ratio ratio);

/* With no exponent and no trailing zeros. */
void fg_weight_format(struct fg_buf *buf, fg_weight weight);

static inline fg_weight fg_weight_distance(fg_weight a, fg_weight b)
{
	return a > b ? a - b : b - a;
}

static inline double fg_weight_change(fg_weight before, fg_weight after)
{
	return after >= before ? fg_weight_to_double(after - before)
			       : -fg_weight_to_double(before - after);
}

/* What a function or a node weighs. The last two are 0 unless the stacks are differential. */
struct fg_cost {
	fg_weight self, total;
	fg_weight self_before, total_before;
};

#endif
