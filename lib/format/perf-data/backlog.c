#include "format/perf-data/backlog.h"

#include "base/workers.h"

enum {
	BACKLOG_SIZE = 24 << 20,
};

struct fg_perf_walked {
	struct fg_perf_batch batch;
	struct fg_perf_place **frames;
	size_t frame_count;
};

struct look_ahead {
	const struct fg_perf_backlog *backlog;
	const struct fg_perf_places *places;
};

static struct fg_error *prepare_batch(void *context, size_t number)
{
	const struct look_ahead *job = context;
	const struct fg_perf_walked *walked = &job->backlog->batches.items[number];
	fg_perf_places_prepare(job->places, walked->frames, walked->frame_count);
	return NULL;
}

struct fg_error *fg_perf_backlog_drain(struct fg_perf_backlog *backlog,
				       struct fg_perf_output *output)
{
	struct fg_error *err = NULL;
	if (backlog->batches.count > 1 && fg_wants_dwarf(output->places->modules->opts))
		err = fg_workers_each(backlog->batches.count, prepare_batch,
				      &(struct look_ahead){ backlog, output->places },
				      output->emitter->wants.threads);
	for (size_t i = 0; i < backlog->batches.count; i++) {
		struct fg_perf_walked *walked = &backlog->batches.items[i];
		if (!err)
			err = fg_perf_emit(output, &walked->batch, walked->frames);
		fg_perf_batch_release(&walked->batch);
		free(walked->frames);
	}
	free(backlog->batches.items);
	*backlog = (struct fg_perf_backlog){ 0 };
	return err;
}

struct fg_error *fg_perf_backlog_pass(struct fg_perf_backlog *backlog,
				      struct fg_perf_output *output, struct fg_perf_batch *batch,
				      struct fg_perf_walker *walker)
{
	bool waits = fg_binaries_are_loading(output->places->modules->binaries) && !batch->idle &&
		     backlog->bytes < BACKLOG_SIZE && output->emitter->wants.threads != 1;
	if (waits && FG_RESERVE(&backlog->batches, backlog->batches.count + 1)) {
		FG_SHRINK(batch);
		FG_SHRINK(&walker->frames);
		backlog->batches.items[backlog->batches.count++] =
			(struct fg_perf_walked){ *batch, walker->frames.items,
						 walker->frames.count };
		backlog->bytes += batch->capacity * sizeof(*batch->items) +
				  walker->frames.capacity * sizeof(struct fg_perf_place *);
		*batch = (struct fg_perf_batch){ 0 };
		memset(&walker->frames, 0, sizeof(walker->frames));
		return NULL;
	}
	struct fg_error *err = fg_perf_backlog_drain(backlog, output);
	return err ? err : fg_perf_emit(output, batch, walker->frames.items);
}
