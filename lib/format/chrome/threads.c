#include "format/chrome/threads.h"

void fg_trace_threads_release(struct fg_trace_threads *threads)
{
	fg_intern_release(&threads->texts);
	fg_intern_release(&threads->threads);
	free(threads->thread_names.items);
	free(threads->process_names.items);
	free(threads->owners.items);
}

static bool set(struct fg_ids *table, size_t place, uint32_t value)
{
	return place != FG_NONE && FG_EXTEND(table, place + 1) && (table->items[place] = value);
}

static uint32_t get(const struct fg_ids *table, size_t place)
{
	return place < table->count ? table->items[place] : 0;
}

struct fg_error *fg_trace_thread(struct fg_trace_threads *threads, struct fg_str pid,
				 struct fg_str tid, uint32_t *thread)
{
	struct fg_trace_thread ids = {
		fg_intern(&threads->texts, pid),
		fg_intern(&threads->texts, tid),
	};
	size_t known = threads->threads.count;
	*thread = fg_intern(&threads->threads, FG_KEY(ids));
	bool ok = ids.pid != FG_NONE && ids.tid != FG_NONE && *thread != FG_NONE;
	if (ok && *thread == known && pid.len && tid.len)
		ok = set(&threads->owners, ids.tid,
			 get(&threads->owners, ids.tid) ? FG_NONE : *thread + 1);
	return ok ? NULL : fg_error_no_memory();
}

struct fg_error *fg_trace_name_thread(struct fg_trace_threads *threads, uint32_t thread,
				      struct fg_str name)
{
	return set(&threads->thread_names, thread, fg_intern(&threads->texts, name) + 1)
		       ? NULL
		       : fg_error_no_memory();
}

struct fg_error *fg_trace_name_process(struct fg_trace_threads *threads, struct fg_str pid,
				       struct fg_str name)
{
	uint32_t process = fg_intern(&threads->texts, pid);
	return set(&threads->process_names, process, fg_intern(&threads->texts, name) + 1)
		       ? NULL
		       : fg_error_no_memory();
}

static const struct fg_trace_thread *ids_of(const struct fg_trace_threads *threads, uint32_t thread)
{
	return (const void *)threads->threads.items[thread].data;
}

/* False if the id is no number, and then it is the name unless there is a better one. */
static bool read_id(const struct fg_trace_threads *threads, uint32_t id, uint32_t given_name,
		    int64_t *number, struct fg_str *name)
{
	struct fg_str text = threads->texts.items[id];
	bool is_number = fg_str_to_i64(text, number);
	*name = given_name ? threads->texts.items[given_name - 1] : is_number ? fg_str("") : text;
	return is_number;
}

void fg_trace_thread_describe(struct fg_trace_threads *threads, uint32_t thread,
			      struct fg_sample *sample)
{
	/* Samples often have only a tid. */
	const struct fg_trace_thread *ids = ids_of(threads, thread);
	uint32_t owner = get(&threads->owners, ids->tid);
	if (!threads->texts.items[ids->pid].len && owner && owner != FG_NONE) {
		thread = owner - 1;
		ids = ids_of(threads, thread);
	}

	struct fg_str process_name, thread_name;
	if (read_id(threads, ids->pid, get(&threads->process_names, ids->pid), &sample->pid,
		    &process_name))
		sample->has |= FG_HAS_PID;
	if (read_id(threads, ids->tid, get(&threads->thread_names, thread), &sample->tid,
		    &thread_name))
		sample->has |= FG_HAS_TID;
	if (!sample->comm.len)
		sample->comm = thread_name.len ? thread_name : process_name;

	struct fg_label *tag = threads->tags;
	if (process_name.len)
		*tag++ = (struct fg_label){ fg_str("process_name"), process_name };
	if (thread_name.len)
		*tag++ = (struct fg_label){ fg_str("thread_name"), thread_name };
	sample->tags = threads->tags;
	sample->tag_count = tag - threads->tags;
}
