#include "format/perf-data/items.h"

void fg_perf_batch_let_go(struct fg_perf_batch *batch)
{
	for (size_t i = 0; i < batch->count; i++) {
		struct fg_perf_item *item = &batch->items[i];
		fg_perf_chunk_drop(item->chunk);
		fg_perf_maps_drop(item->context.user);
		fg_perf_maps_drop(item->context.kernel);
		free(item->joined_chain);
		item->joined_chain = NULL;
		item->chunk = NULL;
		item->context.user = item->context.kernel = NULL;
	}
}

void fg_perf_batch_release(struct fg_perf_batch *batch)
{
	fg_perf_batch_let_go(batch);
	free(batch->items);
	fg_buf_release(&batch->arch);
}
