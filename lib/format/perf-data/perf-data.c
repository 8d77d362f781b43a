/* What perf record writes. Samples pass three stages, of which the second runs on all cores:
 *
 *   batch   follows the records in time order (input, stream, order, tasks, maps, modules);
 *   walk    turns call chains and copies of stacks into places;
 *   emit    names each new place, and hands the samples on. */
#include "base/os.h"
#include "base/workers.h"
#include "format/format.h"
#include "format/perf-data/backlog.h"
#include "format/perf-data/report.h"
#include "format/simpleperf/simpleperf.h"

struct reading {
	const struct fg_format_wants *wants;
	struct fg_perf_batcher batcher;
	struct fg_perf_backlog backlog;
	struct fg_perf_output output;
};

struct worker {
	struct fg_perf_batch batch;
	struct fg_perf_walker walker;
};

static struct fg_error *take(void *context, void *local, const atomic_bool *stop, bool *last)
{
	return fg_perf_batch_fill(&((struct reading *)context)->batcher,
				  &((struct worker *)local)->batch, stop, last);
}

static struct fg_error *work(void *context, void *local)
{
	const struct reading *reading = context;
	struct fg_perf_batch *batch = &((struct worker *)local)->batch;
	struct fg_perf_walker *walker = &((struct worker *)local)->walker;
	walker->places = reading->output.places;
	walker->keeps_addresses = reading->wants->addresses;
	walker->since = walker->places->modules->opts->ongoing ? fg_clock_ns() : 0;
	walker->frames.count = 0;

	struct fg_error *err = NULL;
	for (size_t i = 0; !err && !reading->wants->totals_only && i < batch->count; i++) {
		struct fg_perf_item *item = &batch->items[i];
		if (item->kind != FG_PERF_ITEM_SAMPLE && item->kind != FG_PERF_ITEM_LEADER)
			continue;
		item->first_frame = walker->frames.count;
		err = fg_perf_walk(walker, &item->fields, &item->context, fg_buf_str(&batch->arch),
				   &item->limit);
		item->depth = walker->frames.count - item->first_frame;
	}
	fg_perf_batch_let_go(batch);
	return err ? fg_error_at(err, "%s", reading->output.name) : NULL;
}

static struct fg_error *commit(void *context, void *local)
{
	struct reading *reading = context;
	struct worker *worker = local;
	return fg_perf_backlog_pass(&reading->backlog, &reading->output, &worker->batch,
				    &worker->walker);
}

static void release(void *context, void *local)
{
	(void)context;
	struct worker *worker = local;
	fg_perf_batch_release(&worker->batch);
	fg_perf_walker_release(&worker->walker);
}

static struct fg_error *run(struct reading *reading)
{
	struct fg_stages stages = { reading, sizeof(struct worker), take, work, commit, release };
	struct fg_error *err = fg_workers_run(&stages, reading->wants->threads);
	/* What waited came before any error, and so do its own. */
	struct fg_error *earlier = fg_perf_backlog_drain(&reading->backlog, &reading->output);
	if (earlier)
		fg_error_free(err);
	if (earlier || err || (err = fg_perf_emit_held(&reading->output)))
		return earlier ? earlier : err;
	err = fg_perf_waits_finish(&reading->output.switches.waits);
	return err ? fg_error_at(err, "%s", reading->output.name) : NULL;
}

static struct fg_error *read_file(struct fg_source *source, struct fg_emitter *emitter)
{
	const struct fg_format_wants *wants = &emitter->wants;
	struct fg_perf_recording recording = { 0 };
	struct fg_perf_input input = { 0 };
	struct fg_symbol_opts symbols = wants->symbols;
	struct fg_perf_modules modules = { .recording = &recording, .opts = &symbols };
	struct fg_perf_places places = { .modules = &modules, .lock = PTHREAD_MUTEX_INITIALIZER };
	struct reading reading = {
		.wants = wants,
		.batcher = { .order = { .input = &input,
					.recording = &recording,
					.preview.modules = &modules },
			     .tasks = { .modules = &modules },
			     .wants = wants },
		.output = { .name = fg_source_name(source), .emitter = emitter, .places = &places },
	};

	struct fg_error *err = fg_perf_input_open(&input, source, &recording);
	uint64_t size;
	reading.output.streamed = !err && input.files.items[0].stream.pipe_mode;
	symbols.ongoing = reading.output.streamed && fg_source_file(source, &size) < 0;
	if (!err)
		err = fg_binaries_new(&symbols, &modules.binaries);
	if (!err)
		err = fg_simpleperf_start(&recording.simpleperf, &reading.batcher.tasks);
	if (!err)
		err = run(&reading);
	if (!err)
		err = fg_binaries_check(modules.binaries);
	err = fg_perf_input_finish(&input, err);
	if (!err)
		err = fg_perf_report(&reading.batcher, &reading.output, source);

	fg_perf_output_release(&reading.output);
	fg_perf_batcher_release(&reading.batcher);
	fg_perf_places_release(&places);
	fg_perf_modules_release(&modules);
	if (symbols.code && !err)
		emitter->notes.binaries = modules.binaries;
	else
		fg_binaries_free(modules.binaries);
	fg_perf_input_release(&input);
	fg_perf_recording_release(&recording);
	return err;
}

/* read_file refuses the last three by name: another byte order, and the first version. */
static bool probe(const struct fg_head *head)
{
	static const char *const magics[] = { "PERFILE2", "2ELIFREP", "PERFFILE", "ELIFFREP" };
	/* The header's size follows, so text that starts with such a word has no NUL there. */
	struct fg_str start = { head->bytes.data, FG_MIN(head->bytes.len, 16) };
	for (size_t i = 0; i < FG_COUNT(magics); i++)
		if (fg_str_starts(start, magics[i]) && fg_str_find(start, '\0'))
			return true;
	return false;
}

const struct fg_format fg_format_perf_data = { "perf-data", probe, read_file, &fg_perf_advice };
