#include "format/perf-data/report.h"

#include <inttypes.h>
#include <sys/stat.h>
#include <time.h>

#include "format/shared/perf-names.h"
#include "format/simpleperf/names.h"

enum {
	FAULTS_NAMED = 3,
};

/* Only a recording made with a chosen clock holds its date. perf too falls back on the file's. */
static void state_date(const struct fg_perf_recording *recording, struct fg_source *source,
		       struct fg_emitter *emitter)
{
	uint64_t size;
	struct stat status;
	struct fg_buf *date = &emitter->notes.facts[FG_FACT_DATE];
	fg_emitter_date(emitter, (int64_t)recording->wall_clock);
	if (date->len || fstat(fg_source_file(source, &size), &status) != 0)
		return;
	fg_emitter_date(emitter, FG_MIN(status.st_mtime, FG_LATEST_TIME / FG_SECOND) * FG_SECOND);
	fg_buf_puts(date, date->len ? " (when the file was written)" : "");
}

static bool is_frequent(uint64_t count, uint64_t stacks)
{
	return count && count * 100 >= stacks * FG_PERCENT_WORTH_A_WARNING;
}

/* The runtime whose ways explain why a JIT's names are missing, if any does. */
static enum fg_perf_runtime runtime_to_blame(const struct fg_perf_module *jit)
{
	bool blameless = jit->runtime == FG_PERF_PYTHON
				 ? !jit->has_jitdump
				 : jit->runtime != FG_PERF_JVM &&
					   fg_binary_state(jit->binary) == FG_BINARY_FOUND;
	return blameless ? FG_PERF_OTHER_RUNTIME : jit->runtime;
}

/* Whether a JIT that was running had not named its code yet, or has to be asked to. */
static bool is_late(const struct fg_perf_module *module, const struct fg_perf_output *output)
{
	if (!module->timed || !output->places->modules->opts->ongoing)
		return false;
	enum fg_binary_state state = fg_binary_state(module->binary);
	return (state == FG_BINARY_MISSING || state == FG_BINARY_FOUND) &&
	       (runtime_to_blame(module) || module->version != module->nameless_version);
}

/* Reads the last of each JIT whose samples could not wait for it. */
static struct fg_error *find_late_names(const struct fg_perf_modules *modules)
{
	struct fg_error *err = NULL;
	for (size_t i = 0; !err && i < modules->count; i++) {
		struct fg_perf_module *module = modules->items[i];
		if (module->timed && module->nameless_stacks)
			err = fg_binary_follow(module->binary, UINT64_MAX, &module->version);
	}
	return err;
}

/* A stripped library is normal, and its nameless callers are in most stacks, so it matters only
 * where the time is. A file that is not there matters anywhere, and a stale one however rarely. */
static bool is_worth_explaining(const struct fg_perf_module *module,
				const struct fg_perf_output *output)
{
	uint64_t stacks = output->stacks;
	if (!module->binary)
		return (module->kind == FG_PERF_MODULE_KERNEL ||
			module->kind == FG_PERF_MODULE_JIT) &&
		       is_frequent(module->nameless_stacks, stacks);
	if (!module->nameless_stacks)
		return false;
	switch (fg_binary_state(module->binary)) {
	case FG_BINARY_STALE:
		return true;
	case FG_BINARY_FOUND:
		return is_late(module, output) && is_frequent(module->nameless_stacks, stacks);
	case FG_BINARY_STRIPPED:
		return is_frequent(module->nameless_leaves, stacks);
	default:
		if (module->embedded &&
		    module->kind != FG_PERF_MODULE_KERNEL) /* stripped on the device */
			return is_frequent(module->nameless_leaves, stacks);
		return is_frequent(module->nameless_stacks, stacks);
	}
}

/* A binary that gave names may still have fallen short, as of inlined frames. */
static struct fg_error *warn_of_shortfalls(const struct fg_perf_modules *modules,
					   const struct fg_perf_output *output)
{
	const struct fg_log *log = output->emitter->log;
	struct fg_buf text = { 0 };
	for (size_t i = 0; i < modules->count; i++) {
		const struct fg_perf_module *module = modules->items[i];
		text.len = 0;
		if (module->binary && is_frequent(module->leaves, output->stacks) &&
		    fg_binary_state(module->binary) == FG_BINARY_FOUND &&
		    fg_binary_explain(module->binary, &text))
			fg_warn(log, "%s: %.0f%% of samples lack detail: %s", output->name,
				100 * (double)module->leaves / (double)output->stacks,
				fg_buf_cstr(&text));
		if (is_frequent(module->guessed_stacks, output->stacks))
			fg_warn(log,
				"%s: %.0f%% of stacks may have a wrong name, as %.*s has several "
				"for one address: have the JIT write a jitdump%s",
				output->name,
				100 * (double)module->guessed_stacks / (double)output->stacks,
				FG_SHOW(module->name),
				modules->recording->by_fg_record ? ""
								 : ", and record with -k mono");
	}
	struct fg_error *err = fg_buf_error(&text);
	fg_buf_release(&text);
	return err;
}

static bool is_later(struct timespec a, struct timespec b)
{
	return a.tv_sec == b.tv_sec ? a.tv_nsec > b.tv_nsec : a.tv_sec > b.tv_sec;
}

#define NO_ID                                                                                      \
	", which has no build id for it: give the recorded file with --symfs, or record with "     \
	"--buildid-mmap"

/* Why the file that named a module may be another than was recorded, and the remedy; or NULL. */
static const char *doubt_about(const struct fg_perf_modules *modules,
			       const struct fg_perf_module *module, const struct stat *recorded)
{
	if (module->has_build_id)
		return fg_perf_identities_are_mixed(&modules->identities, module->name)
			       ? "was several files while it was recorded, with one build id for "
				 "them all: record with --buildid-mmap"
			       : NULL;
	if (modules->opts->symfs.count)
		return NULL;
	struct stat status;
	if (recorded && stat(module->name.data, &status) == 0 &&
	    is_later(status.st_mtim, recorded->st_mtim))
		return "is newer than the recording" NO_ID;
	return fg_binary_is_unverified(module->binary)
		       ? "has another inode than in the recording" NO_ID
		       : NULL;
}

static void warn_of_doubts(const struct fg_perf_modules *modules,
			   const struct fg_perf_output *output, struct fg_source *source)
{
	uint64_t size;
	struct stat recorded;
	bool dated = fstat(fg_source_file(source, &size), &recorded) == 0;
	for (size_t i = 0; !modules->recording->simpleperf.recorded && i < modules->count; i++) {
		const struct fg_perf_module *module = modules->items[i];
		if (module->kind != FG_PERF_MODULE_FILE ||
		    module->leaves == module->nameless_leaves)
			continue;
		const char *doubt = doubt_about(modules, module, dated ? &recorded : NULL);
		if (doubt)
			fg_warn(output->emitter->log,
				"%s: %.0f%% of samples may have a wrong name, as %.*s %s",
				output->name, 100 * (double)module->leaves / (double)output->stacks,
				FG_SHOW(module->name), doubt);
	}
}

static int by_weight(const void *a, const void *b)
{
	const struct fg_perf_module *one = *(struct fg_perf_module *const *)a;
	const struct fg_perf_module *other = *(struct fg_perf_module *const *)b;
	int order = FG_COMPARE(other->nameless_stacks, one->nameless_stacks);
	return order ? order : fg_str_compare(one->name, other->name);
}

static void explain(const struct fg_perf_modules *modules, const struct fg_perf_module *module,
		    const struct fg_perf_output *output, struct fg_buf *text)
{
	double share = 100 * (double)module->nameless_stacks / (double)output->stacks;
	fg_buf_printf(text, "%.*f%% of stacks lack names: ", share < 1, FG_MAX(share, 0.1));
	if (modules->recording->simpleperf.recorded && fg_simpleperf_explain(modules, module, text))
		return;
	if (is_late(module, output))
		fg_perf_runtime_explain(runtime_to_blame(module), module->pid,
					output->emitter->wants.watched, text);
	else if (module->binary)
		fg_binary_explain(module->binary, text);
	else
		fg_buf_puts(text,
			    "the kernel's addresses were restricted while recording: record "
			    "with sysctl kernel.kptr_restrict=0, or give that boot's --kallsyms");
}

static struct fg_error *explain_modules(const struct fg_perf_modules *modules,
					const struct fg_perf_output *output)
{
	FG_ARRAY(struct fg_perf_module *) faulty = { 0 };
	struct fg_buf text = { 0 };
	for (size_t i = 0; i < modules->count; i++)
		if (is_worth_explaining(modules->items[i], output))
			text.failed |= !FG_PUSH(&faulty, modules->items[i]);
	if (faulty.count)
		qsort(faulty.items, faulty.count, sizeof(struct fg_perf_module *), by_weight);

	size_t stale = 0;
	for (size_t i = FAULTS_NAMED; i < faulty.count; i++)
		stale += faulty.items[i]->binary &&
			 fg_binary_state(faulty.items[i]->binary) == FG_BINARY_STALE;
	for (size_t i = 0; i < FG_MIN(faulty.count, FAULTS_NAMED); i++) {
		text.len = 0;
		explain(modules, faulty.items[i], output, &text);
		if (i + 1 == FAULTS_NAMED && faulty.count > FAULTS_NAMED)
			fg_buf_printf(&text, " (and %zu more like it, %zu of them stale)",
				      faulty.count - FAULTS_NAMED, stale);
		fg_emitter_explain(output->emitter, faulty.items[i]->name, fg_buf_str(&text));
	}
	struct fg_error *err = fg_buf_error(&text);
	free(faulty.items);
	fg_buf_release(&text);
	return err;
}

#define LESS_STACK "less of each stack (--call-graph dwarf,4096 or fp)"

static const char *remedy_for_late(const struct fg_perf_order *order)
{
	if (order->recording->by_fg_record)
		return "with " LESS_STACK;
	if (order->recording->simpleperf.recorded)
		return "with a smaller buffer (simpleperf record -m)";
	return order->overflowed ? "with a smaller buffer (perf record -m)"
				 : "without --no-buffering";
}

static void warn_of_unread(const struct fg_perf_order *order, const char *name,
			   const struct fg_log *log)
{
	const struct fg_perf_recording *recording = order->recording;
	if (recording->ownerless_samples)
		fg_warn(log, "%s: left out %" PRIu64 " sample%s of an event that is not declared",
			name, recording->ownerless_samples,
			fg_plural(recording->ownerless_samples));
	if (order->late)
		fg_warn(log,
			"%s: %" PRIu64 " record%s came too late to be put in order, so some frames "
			"may be wrong: record %s",
			name, order->late, fg_plural(order->late), remedy_for_late(order));
	if (recording->has_hardware_trace)
		fg_warn(log, "%s: its hardware trace is not decoded: %s", name,
			recording->simpleperf.recorded
				? "simpleperf inject reads it"
				: "turn that into samples with perf inject --itrace");
}

static const char *const truncation_advice[FG_TRUNCATION_COUNT] = {
	[FG_TRUNCATED_NOT_RECORDED] = "no callers were recorded; record with -g",
	[FG_TRUNCATED_FRAME_POINTERS] =
		"record with --call-graph dwarf, or build with -fno-omit-frame-pointer",
	[FG_TRUNCATED_MAX_STACK] =
		"they are deeper than the kernel follows; raise sysctl kernel.perf_event_max_stack",
	[FG_TRUNCATED_BRANCH_RECORDS] =
		"the CPU keeps only the last few calls; record with --call-graph fp or dwarf",
	[FG_TRUNCATED_STACK_COPY] = "too little of the stack was copied; record with more, up to "
				    "--call-graph dwarf,65528",
	[FG_TRUNCATED_STACK_ABSENT] =
		"the kernel could not copy the stack; build with frame pointers, and record with "
		"--call-graph fp",
	[FG_TRUNCATED_UNWIND_RULES] =
		"unwinding needs the very binary that was recorded (--symfs), "
		"built with -fasynchronous-unwind-tables or frame pointers",
	[FG_TRUNCATED_JIT] =
		"the JIT's code must keep frame pointers, or have unwinding rules in a jitdump",
	[FG_TRUNCATED_JVM] = "start the JVM with -XX:+PreserveFramePointer",
	[FG_TRUNCATED_GO_STACKS] = "Go runs C and parts of its runtime on a second stack, and only "
				   "one is copied; record with --call-graph fp",
	[FG_TRUNCATED_MACHINE] =
		"only x86-64 and arm64 programs are unwound; give the text of perf script instead",
	[FG_TRUNCATED_LEFT_TO_HOST] =
		"only x86-64 and arm64 programs are unwound; record without --no-unwind",
	[FG_TRUNCATED_ON_DEVICE] = "simpleperf could not unwind further; record with unstripped "
				   "libraries (app_profiler.py -lib), or with --call-graph fp",
};

#define NO_LINES "build with -g, or install debug files"

const struct fg_advice fg_perf_advice = {
	.lost = "a larger buffer (perf record -m)",
	.no_lines = NO_LINES,
	.truncated = truncation_advice,
	.has_waits = true,
};

/* It has no flag for its buffer. */
static const struct fg_advice fg_record_advice = {
	.lost = LESS_STACK,
	.no_lines = NO_LINES,
	.truncated = truncation_advice,
	.has_waits = true,
};

static const struct fg_advice simpleperf_advice = {
	.lost = "a larger buffer (simpleperf record -m and --user-buffer-size)",
	.no_symbols =
		"give unstripped binaries with --symfs, as binary_cache_builder.py gathers them",
	.no_lines = NO_LINES,
	.truncated = truncation_advice,
	.has_waits = true,
};

struct fg_error *fg_perf_report(const struct fg_perf_batcher *batcher,
				const struct fg_perf_output *output, struct fg_source *source)
{
	const struct fg_perf_recording *recording = batcher->order.recording;
	struct fg_emitter *emitter = output->emitter;
	fg_emitter_fact(emitter, FG_FACT_HOST, fg_buf_str(&recording->host));
	fg_emitter_fact(emitter, FG_FACT_COMMAND, fg_buf_str(&recording->command));
	state_date(recording, source, emitter);
	if (recording->simpleperf.recorded)
		emitter->notes.advice = &simpleperf_advice;
	else if (recording->by_fg_record)
		emitter->notes.advice = &fg_record_advice;

	/* perf ends a file with each event's total of the losses that it reported along the way. */
	emitter->notes.lost = FG_MAX(recording->lost_records, recording->lost_samples);
	warn_of_unread(&batcher->order, output->name, emitter->log);
	fg_perf_warn_of_unjoined(emitter->log, output->name, batcher->deferred.unjoined);
	fg_perf_switches_report(&output->switches, output->name);
	struct fg_error *err = find_late_names(batcher->tasks.modules);
	if (!err)
		err = warn_of_shortfalls(batcher->tasks.modules, output);
	warn_of_doubts(batcher->tasks.modules, output, source);
	return err ? err : explain_modules(batcher->tasks.modules, output);
}
