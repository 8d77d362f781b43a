/* The gate's two rates, on seeded profiles with the noise of real ones: each run has a speed of its
 * own, each stack varies beside that, and the rare stacks have only a few samples. */
#include "transform/diff/gate.h"
#include "read/read.h"

#include <math.h>
#include <sys/mman.h>
#include <unistd.h>

#include "check.h"

enum {
	RUNS = 5,
	GROUPS = 6,
	LEAVES = 60,
	CULPRIT = 29, /* it has about 0.5% of the samples */
	SAMPLES = 100000,
};

struct trial {
	uint64_t seed;
	double run_noise, stack_noise; /* standard deviations, as shares */
	double planted;		       /* as a share of the profile */
	const char *percent;
	bool normalize;
};

struct outcome {
	bool failed, named_culprit, named_caller;
};

static double uniform(uint64_t *seed)
{
	return ldexp((double)(check_random(seed) >> 11) + 0.5, -53);
}

static double normal(uint64_t *seed)
{
	double radius = sqrt(-2 * log(uniform(seed)));
	return radius * cos(2 * M_PI * uniform(seed));
}

static void write_run(int fd, struct trial *trial, double planted)
{
	struct fg_buf text = { 0 };
	double speed = 1 + trial->run_noise * normal(&trial->seed);
	for (int leaf = 0; leaf < LEAVES; leaf++) {
		double share = 0.1 * pow(0.9, leaf) * (leaf % 7 == 6 ? 0.01 : 1) * 1.125;
		double mean = SAMPLES * speed * (share + (leaf == CULPRIT ? planted : 0));
		mean *= 1 + trial->stack_noise * normal(&trial->seed);
		long samples = lround(mean + sqrt(mean) * normal(&trial->seed));
		if (samples > 0)
			fg_buf_printf(&text, "main;group%d;leaf%d %ld\n", leaf % GROUPS, leaf,
				      samples);
	}
	CHECK(write(fd, text.data, text.len) == (ssize_t)text.len);
	fg_buf_release(&text);
}

static void add_run(struct fg_diff *diff, enum fg_when when, struct trial *trial)
{
	char path[32], *paths[] = { path };
	int fd = memfd_create("run", 0);
	write_run(fd, trial, when == FG_AFTER ? trial->planted : 0);
	snprintf(path, sizeof(path), "/dev/fd/%d", fd);
	CHECK_OK(fg_diff_read(diff, when, &(struct fg_input){ paths, 1, 1, 1, .reader = fg_read }));
	close(fd);
}

static struct outcome try_once(struct trial *trial)
{
	struct fg_intern names = { 0 };
	struct fg_diff diff = { .names = &names,
				.normalize = trial->normalize,
				.keeps_runs = true };
	struct fg_gate gate = { .diff = &diff };
	CHECK(fg_weight_parse(fg_str(trial->percent), &gate.percent));
	for (int run = 0; run < 2 * RUNS; run++)
		add_run(&diff, run % 2 ? FG_AFTER : FG_BEFORE, trial);
	CHECK_OK(fg_gate_run(&gate));

	struct outcome outcome = { .failed = !fg_gate_passes(&gate) };
	for (size_t i = 0; i < gate.findings.count; i++) {
		if (gate.findings.items[i].standing != FG_REGRESSED)
			continue;
		struct fg_str name = gate.functions.names.items[gate.findings.items[i].function];
		outcome.named_culprit |= fg_str_is(name, "leaf29");
		outcome.named_caller |= fg_str_is(name, "group5") || fg_str_is(name, "main");
	}
	fg_gate_release(&gate);
	fg_diff_release(&diff);
	fg_intern_release(&names);
	return outcome;
}

TEST(without_a_change_at_most_one_gate_in_twenty_fails)
{
	const int tries = 400;
	struct trial trials[] = {
		{ 1, 0, 0, 0, "0", false },	   { 2, 0, 0.05, 0, "0", false },
		{ 3, 0.05, 0.02, 0, "0", false },  { 4, 0.05, 0.02, 0, "0", true },
		{ 5, 0.02, 0.1, 0, "0.5", false },
	};
	for (size_t i = 0; i < FG_COUNT(trials); i++) {
		int failures = 0;
		for (int n = 0; n < tries; n++)
			failures += try_once(&trials[i]).failed;
		printf("# trial %zu: %d false alarms of %d\n", i, failures, tries);
		CHECK(failures <= tries / 20);
	}
}

TEST(one_percent_more_in_a_function_is_found_there_and_not_in_its_callers)
{
	const int tries = 200;
	struct trial trials[] = {
		{ 6, 0, 0, 0.01, "0.5", false },
		{ 7, 0.01, 0.02, 0.01, "0.5", false },
		{ 8, 0.1, 0.02, 0.01, "0.5", true },
	};
	for (size_t i = 0; i < FG_COUNT(trials); i++) {
		int found = 0, callers = 0;
		for (int n = 0; n < tries; n++) {
			struct outcome outcome = try_once(&trials[i]);
			found += outcome.named_culprit;
			callers += outcome.named_caller;
		}
		printf("# trial %zu: found %d times of %d, a caller %d\n", i, found, tries,
		       callers);
		CHECK(found == tries);
		CHECK(callers <= tries / 100);
	}
}
