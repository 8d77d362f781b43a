#include "format/perf-data/waits.h"

#include "stack/state.h"

#define CUT_INTERVAL (FG_SECOND / 4)

enum {
	MOST_RUNS = 1 << 16, /* that wait for a thread's next sample */
};

enum phase {
	UNSEEN,	 /* it was there when the recording began; its first record tells what it did */
	NEWBORN, /* it waits for its first CPU, unless the recording does not follow it */
	RUNNING,
	LEAVING, /* sampled on its way out; the switch that tells why is still to come */
	BLOCKED,
	PREEMPTED,
	UNKNOWN, /* records were lost */
	GONE,
};

struct kept_stack {
	bool known;
	struct fg_sample sample;
	struct fg_ids sites;
};

struct fg_perf_thread {
	enum phase phase;
	int64_t since; /* all before is emitted or in `runs`; 0 is the start of the recording */
	int64_t pid, tid, cpu; /* the last is -1 if unknown */
	struct fg_str comm;
	struct kept_stack wait, last_sample;
	struct fg_perf_runs runs;
	/* Its wait for a first CPU is held until its next line, by when it has its own name. */
	struct fg_perf_run birth;
};

static struct fg_error *keep(struct kept_stack *kept, const struct fg_sample *sample)
{
	if (!FG_RESERVE(&kept->sites, sample->site_count + 1))
		return fg_error_no_memory();
	for (size_t i = 0; i < sample->site_count; i++)
		kept->sites.items[i] = sample->sites[i];
	kept->known = true;
	kept->sample = *sample;
	kept->sample.sites = kept->sites.items;
	return NULL;
}

static void release_thread(struct fg_perf_thread *thread)
{
	free(thread->wait.sites.items);
	free(thread->last_sample.sites.items);
	free(thread->runs.items);
	*thread = (struct fg_perf_thread){ .phase = GONE, .tid = thread->tid };
}

/* Emits a span with `stack`, or if that is NULL with the frame for `kind`. */
static struct fg_error *emit_line(struct fg_perf_waits *waits, const struct fg_perf_thread *thread,
				  struct fg_perf_run span, enum fg_perf_stackless kind,
				  const struct fg_sample *stack)
{
	static const struct {
		const char *frame;
		enum fg_thread_state state;
	} kinds[] = {
		[FG_PERF_STACKLESS_BLOCKED] = { "[blocked]", FG_STATE_BLOCKED },
		[FG_PERF_STACKLESS_PREEMPTED] = { "[preempted]", FG_STATE_PREEMPTED },
		[FG_PERF_STACKLESS_RUNNING] = { "[not sampled]", FG_STATE_RUNNING },
		[FG_PERF_STACKLESS_LOST] = { "[lost]", FG_STATE_NONE },
	};
	uint32_t site;
	struct fg_sample line = { .sites = &site, .site_count = 1, .comm_is_root = true };
	if (stack) {
		line = *stack;
	} else {
		struct fg_symbol symbol = { .function = fg_str(kinds[kind].frame) };
		struct fg_error *err = fg_emitter_site(waits->emitter, &symbol, 1, &site);
		if (err)
			return err;
		line.comm = thread->comm;
		waits->stackless[kind] += (double)span.length;
	}
	line.metric = waits->metric;
	line.state = waits->wall ? kinds[kind].state : FG_STATE_NONE;
	line.weight = fg_weight_of(span.length);
	line.count = 1;
	line.unit_duration = 1;
	line.has = FG_HAS_PID | FG_HAS_TID | FG_HAS_TIME | (span.cpu < 0 ? 0 : FG_HAS_CPU);
	line.pid = thread->pid;
	line.tid = thread->tid;
	line.cpu = span.cpu;
	line.time = span.start;
	waits->total += (double)span.length;
	return fg_emitter_add(waits->emitter, &line);
}

static struct fg_error *emit_birth(struct fg_perf_waits *waits, struct fg_perf_thread *thread)
{
	struct fg_perf_run birth = thread->birth;
	thread->birth.length = 0;
	return birth.length ? emit_line(waits, thread, birth, FG_PERF_STACKLESS_BLOCKED, NULL)
			    : NULL;
}

static struct fg_error *emit(struct fg_perf_waits *waits, struct fg_perf_thread *thread,
			     struct fg_perf_run span, enum fg_perf_stackless kind,
			     const struct fg_sample *stack)
{
	if (waits->wall && !span.length)
		return NULL;
	struct fg_error *err = emit_birth(waits, thread);
	return err ? err : emit_line(waits, thread, span, kind, stack);
}

/* Emits the runs that were kept. With NULL, no sample stands for them. */
static struct fg_error *emit_runs(struct fg_perf_waits *waits, struct fg_perf_thread *thread,
				  const struct fg_sample *stack)
{
	struct fg_perf_runs *runs = &thread->runs;
	int64_t unsampled = stack ? fg_perf_runs_unsampled(runs, waits->reach) : runs->total;
	unsampled = fg_time_floor(unsampled, FG_MICROSECOND);
	struct fg_error *err = NULL;
	for (size_t i = 0; !err && i < runs->count; i++) {
		struct fg_perf_run head = runs->items[i], tail = head;
		head.length = FG_MIN(head.length, unsampled);
		tail.start += head.length;
		tail.length -= head.length;
		unsampled -= head.length;
		err = emit(waits, thread, head, FG_PERF_STACKLESS_RUNNING, NULL);
		if (!err)
			err = emit(waits, thread, tail, FG_PERF_STACKLESS_RUNNING, stack);
	}
	runs->count = runs->total = 0;
	return err;
}

/* Accounts for the thread's time up to `time`, as spent in its present phase. */
static struct fg_error *spend(struct fg_perf_waits *waits, struct fg_perf_thread *thread,
			      int64_t time)
{
	int64_t start = thread->since ? thread->since : waits->first;
	if (time < start)
		return NULL;
	struct fg_perf_run span = { start, time - start, thread->cpu };
	thread->since = time;
	if (thread->phase == NEWBORN) {
		thread->birth = span;
		return NULL;
	}
	if (thread->phase == UNKNOWN)
		return emit(waits, thread, span, FG_PERF_STACKLESS_LOST, NULL);
	if (thread->phase != RUNNING)
		return emit(waits, thread, span,
			    thread->phase == PREEMPTED ? FG_PERF_STACKLESS_PREEMPTED
						       : FG_PERF_STACKLESS_BLOCKED,
			    thread->wait.known ? &thread->wait.sample : NULL);
	if (span.length && !FG_PUSH(&thread->runs, span))
		return fg_error_no_memory();
	thread->runs.total += span.length;
	return waits->has_cpu_event && thread->runs.count < MOST_RUNS
		       ? NULL
		       : emit_runs(waits, thread, NULL);
}

static void enter(struct fg_perf_thread *thread, enum phase phase)
{
	thread->phase = phase;
	thread->wait.known = false;
}

/* The thread is found on a CPU. If it was last known to wait, its switch in was lost. */
static struct fg_error *catch_running(struct fg_perf_waits *waits, struct fg_perf_thread *thread,
				      int64_t time)
{
	if (thread->phase == UNSEEN)
		enter(thread, RUNNING);
	else if (thread->phase != RUNNING && !waits->infers_ends)
		enter(thread, UNKNOWN);
	struct fg_error *err = spend(waits, thread, time);
	enter(thread, RUNNING);
	return err;
}

static struct fg_error *end_life(struct fg_perf_waits *waits, struct fg_perf_thread *thread)
{
	const struct kept_stack *last = &thread->last_sample;
	struct fg_error *err = emit_runs(waits, thread, last->known ? &last->sample : NULL);
	if (!err)
		err = emit_birth(waits, thread);
	release_thread(thread);
	return err;
}

static struct fg_error *apply_to_wall(struct fg_perf_waits *waits, struct fg_perf_thread *thread,
				      enum fg_perf_change change, const struct fg_sample *sample,
				      int64_t time)
{
	struct fg_error *err = NULL;
	bool waiting = thread->phase >= LEAVING && thread->phase <= PREEMPTED;
	switch (change) {
	case FG_PERF_SWITCHED_IN:
		if (thread->phase == RUNNING)
			enter(thread, UNKNOWN);
		err = spend(waits, thread, time);
		enter(thread, RUNNING);
		return err;
	case FG_PERF_LEAVING:
		err = catch_running(waits, thread, time);
		thread->phase = LEAVING;
		return err ? err : keep(&thread->wait, sample);
	case FG_PERF_BLOCKED:
	case FG_PERF_PREEMPTED:
		waits->saw_switch_out = true;
		err = thread->phase == LEAVING ? NULL : catch_running(waits, thread, time);
		thread->phase = change == FG_PERF_BLOCKED ? BLOCKED : PREEMPTED;
		return err;
	case FG_PERF_SAMPLED:
		/* A counter runs until just after the switch out, and from just before that in. */
		if ((waiting || thread->phase == NEWBORN) && !waits->infers_ends)
			return NULL;
		err = catch_running(waits, thread, time);
		if (!err)
			err = emit_runs(waits, thread, sample);
		return err ? err : keep(&thread->last_sample, sample);
	case FG_PERF_EXECUTED:
		/* Where exec starts the recording of a thread, nothing before it counts. */
		thread->since = thread->phase == UNSEEN ? time : thread->since;
		return catch_running(waits, thread, time);
	case FG_PERF_EXITED:
		err = catch_running(waits, thread, time);
		return err ? err : end_life(waits, thread);
	default:
		return NULL;
	}
}

static struct fg_error *apply_to_off_cpu(struct fg_perf_waits *waits, struct fg_perf_thread *thread,
					 enum fg_perf_change change, const struct fg_sample *sample)
{
	struct fg_error *err = NULL;
	if (thread->wait.known && sample->time >= thread->since &&
	    (change == FG_PERF_SWITCHED_IN || waits->infers_ends)) {
		waits->ended++;
		err = spend(waits, thread, sample->time);
		enter(thread, RUNNING);
	}
	if (err || change != FG_PERF_LEAVING)
		return err;
	waits->unmatched += thread->wait.known;
	thread->phase = LEAVING;
	thread->since = sample->time;
	return keep(&thread->wait, sample);
}

static bool is_followed(const struct fg_perf_thread *thread)
{
	return thread->phase != GONE && thread->phase != NEWBORN;
}

/* Any thread may have woken, or gone to wait elsewhere, on the CPU whose buffer was full. So from
 * that CPU's last record until a thread's own next one, nothing is known of it. */
static struct fg_error *lose_track(struct fg_perf_waits *waits, int64_t cpu, int64_t last_record)
{
	struct fg_error *err = NULL;
	for (size_t i = 0; !err && i < waits->threads.count; i++) {
		struct fg_perf_thread *thread = &waits->threads.items[i];
		bool elsewhere = thread->phase == RUNNING && cpu >= 0 && thread->cpu != cpu;
		if (thread->phase == GONE || elsewhere)
			continue;
		err = spend(waits, thread, last_record);
		enter(thread, UNKNOWN);
	}
	return err;
}

/* Emits what has lasted a while, so that a live view need not wait for its end. */
static struct fg_error *cut(struct fg_perf_waits *waits)
{
	struct fg_error *err = NULL;
	for (size_t i = 0; !err && i < waits->threads.count; i++) {
		struct fg_perf_thread *thread = &waits->threads.items[i];
		if (!is_followed(thread) || thread->since > waits->last_cut)
			continue;
		err = spend(waits, thread, waits->latest);
		if (!err && thread->runs.total > FG_MAX(CUT_INTERVAL, 2 * waits->reach.period))
			err = emit_runs(waits, thread, NULL);
	}
	waits->last_cut = waits->latest;
	return err;
}

/* A thread that calls exec takes the id of the main thread, and its own gets no record of exit. */
static struct fg_error *end_other_threads(struct fg_perf_waits *waits, int64_t pid, int64_t time)
{
	struct fg_error *err = NULL;
	for (size_t i = 0; !err && i < waits->threads.count; i++) {
		struct fg_perf_thread *thread = &waits->threads.items[i];
		if (thread->pid == pid && is_followed(thread))
			err = apply_to_wall(waits, thread, FG_PERF_EXITED, NULL, time);
	}
	return err;
}

static struct fg_error *apply_to_thread(struct fg_perf_waits *waits, enum fg_perf_change change,
					const struct fg_sample *sample, int64_t time)
{
	uint32_t id = fg_intern(&waits->tids, FG_KEY(sample->tid));
	bool is_new = id == waits->threads.count;
	if (id == FG_NONE || !FG_EXTEND(&waits->threads, (size_t)id + 1))
		return fg_error_no_memory();
	struct fg_perf_thread *thread = &waits->threads.items[id];
	struct fg_error *err = NULL;
	if (change == FG_PERF_FORKED && !is_new && thread->phase != NEWBORN)
		err = end_life(waits, thread); /* its id is in use again, so its exit was lost */
	else if (change == FG_PERF_EXECUTED && thread->phase == GONE)
		err = end_other_threads(waits, sample->pid, time);
	else if (thread->phase == GONE)
		return NULL;
	if (is_new || thread->phase == GONE) {
		thread->phase = change == FG_PERF_FORKED ? NEWBORN : UNSEEN;
		thread->since = change == FG_PERF_FORKED || change == FG_PERF_NAMED ? time : 0;
		thread->cpu = -1;
	}
	thread->pid = sample->pid;
	thread->tid = sample->tid;
	thread->comm = sample->comm;
	if (!err)
		err = waits->wall ? apply_to_wall(waits, thread, change, sample, time)
				  : apply_to_off_cpu(waits, thread, change, sample);
	/* Another thread may have named it, or forked it. */
	if (change != FG_PERF_NAMED && change != FG_PERF_FORKED)
		thread->cpu = sample->has & FG_HAS_CPU ? sample->cpu : -1;
	return err;
}

struct fg_error *fg_perf_waits_apply(struct fg_perf_waits *waits, enum fg_perf_change change,
				     const struct fg_sample *sample)
{
	/* Times are written in microseconds, and finer spans would then overlap. */
	int64_t time = waits->wall ? fg_time_floor(sample->time, FG_MICROSECOND) : sample->time;
	waits->latest = FG_MAX(waits->latest, time);
	if (waits->wall && time && !waits->first) {
		waits->first = waits->last_cut = time;
		fg_emitter_start_time(waits->emitter, time);
	}

	int64_t cpu = sample->has & FG_HAS_CPU ? sample->cpu : -1, last_record = 0;
	/* A recorder's own records, which only tell the time, say nothing of a CPU's buffer. */
	bool from_kernel = change == FG_PERF_RECORDS_LOST ||
			   (change != FG_PERF_TIME_PASSED && sample->tid >= 0);
	if (waits->wall && cpu >= 0 && from_kernel) {
		uint32_t id = fg_intern(&waits->cpus, FG_KEY(cpu));
		if (id == FG_NONE || !FG_EXTEND(&waits->latest_on_cpu, (size_t)id + 1))
			return fg_error_no_memory();
		last_record = waits->latest_on_cpu.items[id];
		waits->latest_on_cpu.items[id] = time;
	}

	struct fg_error *err = NULL;
	if (change == FG_PERF_RECORDS_LOST)
		err = lose_track(waits, cpu, last_record);
	else if (change != FG_PERF_TIME_PASSED && sample->tid > 0) /* 0 is an idle CPU */
		err = apply_to_thread(waits, change, sample, time);
	bool due = waits->live && waits->latest - waits->last_cut >= CUT_INTERVAL;
	return err || !due ? err : cut(waits);
}

struct fg_error *fg_perf_waits_finish(struct fg_perf_waits *waits)
{
	struct fg_error *err = NULL;
	for (size_t i = 0; !err && waits->wall && i < waits->threads.count; i++) {
		struct fg_perf_thread *thread = &waits->threads.items[i];
		err = is_followed(thread) ? spend(waits, thread, waits->latest) : NULL;
		if (!err)
			err = end_life(waits, thread);
	}
	return err;
}

uint64_t fg_perf_waits_open(const struct fg_perf_waits *waits, double *time)
{
	uint64_t count = 0;
	*time = 0;
	for (size_t i = 0; i < waits->threads.count; i++) {
		const struct fg_perf_thread *thread = &waits->threads.items[i];
		count += thread->wait.known;
		*time += thread->wait.known ? (double)(waits->latest - thread->since) : 0;
	}
	return count;
}

void fg_perf_waits_release(struct fg_perf_waits *waits)
{
	for (size_t i = 0; i < waits->threads.count; i++)
		release_thread(&waits->threads.items[i]);
	free(waits->threads.items);
	free(waits->latest_on_cpu.items);
	fg_intern_release(&waits->tids);
	fg_intern_release(&waits->cpus);
}
