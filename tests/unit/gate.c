/* The gate's rates on seeded profiles. Each run has a speed of its own, and each function varies
 * beside that. The stacks are read once, and each trial gives them new weights. */
#include "transform/diff/gate.h"
#include "read/read.h"

#include <math.h>
#include <sys/mman.h>
#include <unistd.h>

#include "check.h"

enum {
	RUNS = 5, /* a side */
	MOST_LEAVES = 257,
};

struct program {
	size_t leaves, groups; /* main calls each group, and those the leaves; or main the leaves */
	double shares[MOST_LEAVES];
	double run_noise, leaf_noise; /* standard deviations, as shares */
	double samples;		      /* in a run, which adds the noise of counting; or 0 */
	double machine;		      /* how much longer all takes after, as a share */
	uint64_t seed;

	struct fg_intern names;
	struct fg_diff diff;
};

/* After it, the leaves from `first` to `last` take `factor` times as long. */
struct commit {
	size_t first, last;
	double factor;
};

static const struct commit no_change = { .factor = 1 };

/* Counts of trials. The culprit is the first leaf of the commit. */
struct rates {
	int failed, inconclusive, blamed_culprit, blamed_caller, praised_culprit;
};

static double uniform(uint64_t *seed)
{
	return ((double)(check_random(seed) >> 11) + 0.5) * 0x1p-53;
}

static double normal(uint64_t *seed)
{
	double radius = sqrt(-2 * log(uniform(seed)));
	return radius * cos(2 * M_PI * uniform(seed));
}

static void read_stacks(struct program *program)
{
	struct fg_buf text = { 0 };
	for (size_t leaf = 0; leaf < program->leaves; leaf++) {
		fg_buf_puts(&text, "main;");
		if (program->groups)
			fg_buf_printf(&text, "group%zu;", leaf % program->groups);
		fg_buf_printf(&text, "leaf%zu 1\n", leaf);
	}
	char path[32], *paths[] = { path };
	int fd = memfd_create("run", 0);
	CHECK(write(fd, text.data, text.len) == (ssize_t)text.len);
	snprintf(path, sizeof(path), "/dev/fd/%d", fd);
	struct fg_input input = { paths, 1, 1, 1, .reader = fg_read };
	program->diff = (struct fg_diff){ .names = &program->names, .keeps_runs = true };
	for (int run = 0; run < 2 * RUNS; run++)
		CHECK_OK(fg_diff_read(&program->diff, run % 2 ? FG_AFTER : FG_BEFORE, &input));
	close(fd);
	fg_buf_release(&text);
}

static void draw_run(struct program *program, struct commit commit, size_t run)
{
	bool after = program->diff.runs.items[run].when == FG_AFTER;
	double speed = (1 + program->run_noise * normal(&program->seed)) *
		       (after ? 1 + program->machine : 1);
	struct fg_run_lines lines = fg_diff_run_lines(&program->diff, run, 0);
	for (size_t leaf = 0; leaf < program->leaves; leaf++) {
		double weight = program->shares[leaf] * speed *
				(1 + program->leaf_noise * normal(&program->seed));
		if (after && leaf >= commit.first && leaf <= commit.last)
			weight *= commit.factor;
		weight *= program->samples > 0 ? program->samples : 1e9;
		if (program->samples > 0)
			weight += sqrt(weight) * normal(&program->seed);
		lines.items[leaf].weight = fg_weight_of((uint64_t)(fmax(weight, 0) + 0.5));
	}
}

static void run_gate(const struct fg_diff *diff, const char *percent, const char *culprit,
		     struct rates *rates)
{
	struct fg_gate gate = { .diff = diff };
	CHECK(fg_weight_parse(fg_str(percent), &gate.percent));
	CHECK_OK(fg_gate_run(&gate));
	rates->failed += !fg_gate_passes(&gate);
	rates->inconclusive += fg_gate_passes(&gate) && gate.named[FG_INCONCLUSIVE];
	bool caller = false;
	for (size_t i = 0; i < gate.findings.count; i++) {
		const struct fg_finding *finding = &gate.findings.items[i];
		struct fg_str name = gate.functions.names.items[finding->function];
		bool blamed = finding->named && finding->standing == FG_REGRESSED;
		bool praised = finding->named && finding->standing == FG_IMPROVED;
		rates->blamed_culprit += blamed && fg_str_is(name, culprit);
		rates->praised_culprit += praised && fg_str_is(name, culprit);
		caller |= blamed && !fg_str_starts(name, "leaf");
	}
	rates->blamed_caller += caller;
	fg_gate_release(&gate);
}

static struct rates simulate(struct program program, struct commit commit, bool normalize,
			     const char *percent, int trials)
{
	char culprit[32];
	snprintf(culprit, sizeof(culprit), "leaf%zu", commit.first);
	struct rates rates = { 0 };
	read_stacks(&program);
	program.diff.normalize = normalize;
	for (int trial = 0; trial < trials; trial++) {
		for (size_t run = 0; run < program.diff.runs.count; run++)
			draw_run(&program, commit, run);
		run_gate(&program.diff, percent, culprit, &rates);
	}
	printf("# %s x %g%s, of %d: %d failed, %d inconclusive; it was blamed in %d and praised in "
	       "%d, a caller blamed in %d\n",
	       culprit, commit.factor, normalize ? " with -n" : "", trials, rates.failed,
	       rates.inconclusive, rates.blamed_culprit, rates.praised_culprit,
	       rates.blamed_caller);
	fg_diff_release(&program.diff);
	fg_intern_release(&program.names);
	return rates;
}

/* The program of the rates in fg-diff(1): seven large functions, and 250 that share a tenth. */
static struct program large_and_tiny(uint64_t seed)
{
	struct program program = { .leaves = 257,
				   .shares = { 0.26, 0.18, 0.14, 0.11, 0.09, 0.07, 0.05 },
				   .run_noise = 0.05,
				   .leaf_noise = 0.03,
				   .seed = seed };
	for (size_t leaf = 7; leaf < program.leaves; leaf++)
		program.shares[leaf] = 0.1 / 250;
	return program;
}

TEST(a_function_of_26_percent_that_grows_by_a_fifth_is_found)
{
	struct commit slower = { .factor = 1.2 };
	CHECK(simulate(large_and_tiny(1), slower, false, "2", 1000).blamed_culprit >= 800);
	CHECK(simulate(large_and_tiny(1), slower, true, "2", 1000).blamed_culprit >= 950);
}

TEST(an_unchanged_program_fails_at_most_one_time_in_twenty)
{
	CHECK(simulate(large_and_tiny(2), no_change, false, "2", 1000).failed <= 50);
	struct rates scaled = simulate(large_and_tiny(2), no_change, true, "2", 1000);
	CHECK(scaled.failed <= 50);
	CHECK(scaled.inconclusive <= 50);
}

TEST(a_function_that_gets_twice_as_fast_is_praised_and_fails_no_other)
{
	struct commit faster = { .factor = 0.5 };
	for (int normalize = 0; normalize <= 1; normalize++) {
		struct rates rates = simulate(large_and_tiny(3), faster, normalize, "2", 1000);
		CHECK(rates.failed <= 50);
		CHECK(rates.praised_culprit >= 950);
	}
}

/* Sixty functions of falling weight, the rare ones with only a few samples. Leaf 29 has 0.5%. */
static struct program sampled(uint64_t seed, double run_noise, double leaf_noise)
{
	struct program program = { .leaves = 60,
				   .groups = 6,
				   .run_noise = run_noise,
				   .leaf_noise = leaf_noise,
				   .samples = 100000,
				   .seed = seed };
	for (size_t leaf = 0; leaf < program.leaves; leaf++)
		program.shares[leaf] = 0.1125 * pow(0.9, (double)leaf) * (leaf % 7 == 6 ? 0.01 : 1);
	return program;
}

TEST(the_rate_of_false_alarms_holds_with_little_or_no_limit_to_help)
{
	CHECK(simulate(sampled(1, 0, 0), no_change, false, "0", 400).failed <= 20);
	CHECK(simulate(sampled(2, 0, 0.05), no_change, false, "0", 400).failed <= 20);
	CHECK(simulate(sampled(3, 0.05, 0.02), no_change, false, "0", 400).failed <= 20);
	CHECK(simulate(sampled(4, 0.05, 0.02), no_change, true, "0", 400).failed <= 20);
	CHECK(simulate(sampled(5, 0.02, 0.1), no_change, false, "0.5", 400).failed <= 20);
}

TEST(one_percent_more_in_a_function_is_found_there_and_not_in_its_callers)
{
	struct commit tripled = { 29, 29, 3 };
	struct rates rates[] = {
		simulate(sampled(6, 0, 0), tripled, false, "0.5", 200),
		simulate(sampled(7, 0.01, 0.02), tripled, false, "0.5", 200),
		simulate(sampled(8, 0.1, 0.02), tripled, true, "0.5", 200),
	};
	for (size_t i = 0; i < FG_COUNT(rates); i++)
		CHECK(rates[i].blamed_culprit == 200 && rates[i].blamed_caller <= 2);
}

TEST(n_holds_when_many_functions_change_together_or_the_machine_is_another)
{
	struct program program = sampled(9, 0.05, 0.03);
	/* The heaviest 12 have 76% of the weight, and most of the votes. */
	CHECK(simulate(program, (struct commit){ 0, 11, 0.5 }, true, "2", 200).failed <= 10);
	CHECK(simulate(program, (struct commit){ 0, 11, 1.5 }, true, "2", 200).blamed_culprit >=
	      180);
	program.machine = 0.3;
	CHECK(simulate(program, no_change, true, "2", 200).failed <= 10);
	CHECK(simulate(program, (struct commit){ 0, 4, 0.5 }, true, "2", 200).failed <= 10);
}

TEST(n_does_not_take_a_function_that_is_most_of_the_program_for_the_machine)
{
	struct program program = { .leaves = 5,
				   .shares = { 0.8, 0.05, 0.05, 0.05, 0.05 },
				   .run_noise = 0.05,
				   .leaf_noise = 0.03,
				   .seed = 10 };
	CHECK(simulate(program, (struct commit){ .factor = 1.2 }, true, "2", 400).blamed_culprit >=
	      380);
	CHECK(simulate(program, (struct commit){ .factor = 0.5 }, true, "2", 400).failed <= 20);
	CHECK(simulate(program, no_change, true, "2", 1000).failed <= 50);
}
