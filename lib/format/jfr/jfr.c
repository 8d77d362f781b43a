/* Java Flight Recorder: chunks end to end. They are read in turn and decoded side by side. */
#include <inttypes.h>

#include "base/workers.h"
#include "format/format.h"
#include "format/jfr/samples.h"
#include "io/sniff.h"

enum {
	MOST_THREADS = 4, /* each holds a chunk, and more would only wait for the emitter */
};

struct recording {
	struct fg_source *source;
	struct fg_emitter *emitter;
	atomic_uint written; /* the metrics whose stacks the last chunk needed */

	/* Of the chunks that were read. */
	uint64_t offset;
	size_t whole_chunks;
	bool is_cut; /* or the last one is unfinished */

	/* Of those that were emitted. */
	int64_t start, end, pid;
	uint64_t lost_bytes;
};

/* The last piece is no chunk, and counts as cut. */
static struct fg_error *take(void *context, void *local, const atomic_bool *stop, bool *last)
{
	(void)stop;
	struct recording *recording = context;
	struct fg_jfr_chunk *chunk = local;
	fg_jfr_chunk_release(chunk);
	*chunk = (struct fg_jfr_chunk){ .source = recording->source,
					.offset = recording->offset,
					.is_cut = true };
	*last = true;
	struct fg_str start;
	struct fg_error *err = fg_source_peek(recording->source, FG_JFR_HEADER_SIZE, &start);
	if (err || !start.len)
		return err;
	if (FG_HAS_AT(start, 0, FG_JFR_MAGIC))
		err = fg_jfr_chunk_read(chunk, start, &recording->emitter->wants);
	/* The JDK goes on writing past the size that it last put in an unfinished header. */
	else if (!recording->is_cut && start.len >= FG_JFR_HEADER_SIZE)
		err = fg_jfr_place(chunk, 0, fg_error_new("no chunk of JFR starts here"));
	*last = chunk->is_cut;
	recording->is_cut = chunk->is_cut || !chunk->header.is_finished;
	recording->whole_chunks += !chunk->is_cut;
	recording->offset += chunk->is_cut ? 0 : chunk->header.size;
	return err;
}

static struct fg_error *work(void *context, void *local)
{
	struct recording *recording = context;
	struct fg_jfr_chunk *chunk = local;
	return chunk->is_cut ? NULL : fg_jfr_chunk_prepare(chunk, atomic_load(&recording->written));
}

static struct fg_error *commit(void *context, void *local)
{
	struct recording *recording = context;
	struct fg_jfr_chunk *chunk = local;
	struct fg_emitter *emitter = recording->emitter;
	if (chunk->is_cut)
		return NULL;
	recording->start = FG_MIN(recording->start, chunk->header.start);
	recording->end = FG_MAX(recording->end, chunk->header.start + chunk->header.duration);
	recording->pid = chunk->events.pid ? chunk->events.pid : recording->pid;
	recording->lost_bytes += chunk->events.lost_bytes;
	emitter->notes.lost += chunk->events.lost_samples;
	if (chunk->events.command.len)
		fg_emitter_fact(emitter, FG_FACT_COMMAND, fg_buf_str(&chunk->events.command));
	unsigned written = 0;
	struct fg_error *err =
		fg_jfr_place(chunk, 0, fg_jfr_emit(chunk, recording->pid, emitter, &written));
	atomic_store(&recording->written, written);
	return err ? err : fg_emitter_idle(emitter);
}

static void release(void *context, void *chunk)
{
	(void)context;
	fg_jfr_chunk_release(chunk);
}

/* Events are of no use without the constants at the end of their chunk. */
static struct fg_error *report_cut(const struct recording *recording)
{
	const struct fg_log *log = recording->emitter->log;
	const char *file = fg_source_name(recording->source);
	if (!recording->whole_chunks)
		return fg_error_new("%s: the recording is cut short, and has no whole chunk", file);
	struct fg_error *cut =
		fg_error_new("%s: byte %" PRIu64 ": the recording is cut short, as by a crash",
			     file, recording->offset);
	if (log && log->strict)
		return cut;
	fg_warn(log, "%s; read the %zu chunk%s before that, of %.1f s", fg_error_message(cut),
		recording->whole_chunks, fg_plural(recording->whole_chunks),
		(double)(recording->end - recording->start) / FG_SECOND);
	return fg_error_forgive(cut);
}

static struct fg_error *read_file(struct fg_source *source, struct fg_emitter *emitter)
{
	struct recording recording = { .source = source, .emitter = emitter, .start = INT64_MAX };
	struct fg_stages stages = { &recording, sizeof(struct fg_jfr_chunk), take, work, commit,
				    release };
	/* A worker that waits for a pipe could not be stopped. */
	uint64_t size;
	bool may_wait = fg_source_file(source, &size) < 0 && emitter->wants.live;
	struct fg_error *err = fg_workers_run(
		&stages,
		may_wait ? 1 : FG_MIN(fg_workers_count(emitter->wants.threads), MOST_THREADS));
	if (!err && (recording.is_cut || !recording.whole_chunks))
		err = report_cut(&recording);
	if (err)
		return err;
	fg_emitter_date(emitter, recording.start);
	fg_emitter_duration(emitter, recording.end - recording.start);
	if (recording.lost_bytes)
		fg_warn(emitter->log,
			"%s: the JVM lost %" PRIu64 " bytes of events: record fewer, or with a "
			"larger -XX:FlightRecorderOptions:memorysize",
			fg_source_name(source), recording.lost_bytes);
	return NULL;
}

static bool probe(const struct fg_head *head)
{
	return FG_HAS_AT(head->bytes, 0, FG_JFR_MAGIC);
}

static const struct fg_advice advice = {
	.lost = "a longer jdk.CPUTimeSample#throttle",
	.no_symbols = "install its debug symbols, and record again",
	.truncated =
		(const char *const[FG_TRUNCATION_COUNT]){
			[FG_TRUNCATED_MAX_STACK] = "the JVM truncated them; record with "
						   "-XX:FlightRecorderOptions:stackdepth=2048, or "
						   "async-profiler's -j" },
	.knows_truncation = true,
};

const struct fg_format fg_format_jfr = { "jfr", probe, read_file, &advice };
