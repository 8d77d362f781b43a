#include "transform/diff/parts.h"

#include <math.h>

#define HEAVY 0.04 /* of the whole */

enum {
	FEWEST_PARTS = 4,
};

struct means {
	double self, total;
};

/* Each is the lesser of the two sides' means. */
static struct means means_of(const struct fg_diff *diff, const struct fg_tally *tallies,
			     uint32_t function)
{
	struct means sides[2] = { 0 };
	for (size_t run = 0; run < diff->runs.count; run++) {
		enum fg_when when = diff->runs.items[run].when;
		struct fg_cost cost = fg_tally_cost(&tallies[run], function);
		sides[when].self += (double)cost.self / (double)diff->run_count[when];
		sides[when].total += (double)cost.total / (double)diff->run_count[when];
	}
	return (struct means){ fmin(sides[0].self, sides[1].self),
			       fmin(sides[0].total, sides[1].total) };
}

/* It is lower in a profile that would else fall into too few parts. */
static double least_heavy(const struct fg_diff *diff, const struct fg_tally *tallies)
{
	double heaviest[FEWEST_PARTS] = { 0 }, whole = 0;
	for (size_t i = 0; i < tallies->entries.count; i++) {
		double self = means_of(diff, tallies, tallies->entries.items[i].function).self;
		whole += self;
		for (size_t rank = 0; rank < FEWEST_PARTS; rank++) {
			double lighter = fmin(self, heaviest[rank]);
			heaviest[rank] = fmax(self, heaviest[rank]);
			self = lighter;
		}
	}
	return fmin(HEAVY * whole, heaviest[FEWEST_PARTS - 1] / 2);
}

static void weigh_run(struct fg_parts *parts, const struct fg_intern *heavy,
		      const struct fg_diff *diff, struct fg_run_lines lines, size_t run,
		      const struct fg_functions *functions)
{
	for (size_t i = 0; i < lines.count; i++) {
		struct fg_ascent ascent = fg_diff_ascent(diff, lines.items[i].line);
		uint32_t part = FG_NONE;
		for (uint32_t level = 0; part == FG_NONE && level < ascent.depth; level++) {
			uint32_t function =
				fg_function_known(functions, fg_ascent_frame(ascent, level));
			part = fg_intern_find(heavy, FG_KEY(function));
		}
		if (part != FG_NONE)
			parts->weights[part * diff->runs.count + run] += lines.items[i].weight;
	}
}

struct fg_error *fg_parts_cut(struct fg_parts *parts, const struct fg_diff *diff, uint32_t series,
			      const struct fg_tally *tallies)
{
	struct fg_intern heavy = { 0 }; /* a part's function */
	double least = least_heavy(diff, tallies);
	bool fits = true;
	for (size_t i = 0; fits && i < tallies->entries.count; i++) {
		uint32_t function = tallies->entries.items[i].function;
		if (means_of(diff, tallies, function).total > least)
			fits = fg_intern(&heavy, FG_KEY(function)) != FG_NONE;
	}
	parts->count = heavy.count;
	parts->weights = fits ? fg_calloc(heavy.count, diff->runs.count * sizeof(fg_weight)) : NULL;
	for (size_t run = 0; parts->weights && run < diff->runs.count; run++)
		weigh_run(parts, &heavy, diff, fg_diff_run_lines(diff, run, series), run,
			  tallies->functions);
	fg_intern_release(&heavy);
	return parts->weights ? NULL : fg_error_no_memory();
}
