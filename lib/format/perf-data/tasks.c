#include "format/perf-data/tasks.h"

#include <inttypes.h>
#include <stdio.h>

#include "format/perf-data/moved-text.h"
#include "format/simpleperf/names.h"

enum {
	EXITED_KEPT = 1024,		/* a process is still sampled for a moment after its EXIT */
	EXITED_NAMED = 4 * EXITED_KEPT, /* so many threads keep their names after it */
};

struct fg_perf_task {
	struct fg_str comm;
	bool comm_known, alive, exited;
	uint64_t exit_number;

	/* The rest is of the process, and is kept by the thread whose id is its pid. */
	uint32_t threads_alive;
	struct fg_perf_maps *maps;
	struct fg_perf_module *program, *jit, *symbol_map;
	struct fg_perf_fork fork;
	enum fg_perf_runtime runtime;
	/* Samples taken inside exec still have callers in the old program, so its maps stay until
	 * the new one runs. Meanwhile the new one's alone gather here. */
	bool in_exec;
	struct fg_perf_maps *maps_after_exec;
};

static struct fg_error *too_short(void)
{
	return fg_error_new("a damaged record: it is too short for its type");
}

static bool set_comm(struct fg_perf_tasks *tasks, struct fg_perf_task *task, struct fg_str comm)
{
	uint32_t id = fg_intern(&tasks->comms, comm);
	if (id != FG_NONE)
		task->comm = tasks->comms.items[id];
	return id != FG_NONE;
}

/* Gives a thread that no record has named the name that perf does. */
static bool ensure_comm(struct fg_perf_tasks *tasks, struct fg_perf_task *task, int32_t tid)
{
	if (task->comm.data)
		return true;
	char name[16];
	snprintf(name, sizeof(name), ":%" PRId32, tid);
	return set_comm(tasks, task, fg_str(name));
}

/* NULL when memory runs out. */
static struct fg_perf_task *get(struct fg_perf_tasks *tasks, int32_t tid)
{
	uint32_t id = fg_intern(&tasks->tids, FG_KEY(tid));
	if (id < tasks->count)
		return tasks->items[id];
	struct fg_perf_task *task = tasks->unused.count
					    ? tasks->unused.items[--tasks->unused.count]
					    : fg_arena_alloc(&tasks->arena, sizeof(*task));
	if (id == FG_NONE || !task || !FG_PUSH(tasks, task))
		return NULL;
	*task = tid ? (struct fg_perf_task){ 0 }
		    : (struct fg_perf_task){ .comm = fg_str("swapper"), .comm_known = true };
	return task;
}

static bool is_long_gone(const struct fg_perf_tasks *tasks, const struct fg_perf_task *task)
{
	return task->exited && !task->threads_alive && !task->maps &&
	       tasks->thread_exits - task->exit_number > EXITED_NAMED;
}

/* Makes the table anew without the threads that are long gone, each time that it has doubled. */
static struct fg_error *sweep(struct fg_perf_tasks *tasks)
{
	if (tasks->keep_exited || tasks->count < 2 * FG_MAX(tasks->count_after_sweep, EXITED_NAMED))
		return NULL;
	struct fg_intern tids = { 0 };
	bool ok = FG_RESERVE(&tasks->unused, tasks->unused.count + tasks->count);
	for (size_t i = 0; ok && i < tasks->count; i++)
		ok = is_long_gone(tasks, tasks->items[i]) ||
		     fg_intern(&tids, tasks->tids.items[i]) != FG_NONE;
	if (!ok) {
		fg_intern_release(&tids);
		return fg_error_no_memory();
	}
	size_t kept = 0;
	for (size_t i = 0; i < tasks->count; i++)
		if (is_long_gone(tasks, tasks->items[i]))
			tasks->unused.items[tasks->unused.count++] = tasks->items[i];
		else
			tasks->items[kept++] = tasks->items[i];
	fg_intern_release(&tasks->tids);
	tasks->tids = tids;
	tasks->count = tasks->count_after_sweep = kept;
	return NULL;
}

static void set_alive(struct fg_perf_task *thread, struct fg_perf_task *process, bool alive)
{
	if (alive && !thread->alive)
		process->threads_alive++;
	else if (!alive && thread->alive && process->threads_alive)
		process->threads_alive--;
	thread->alive = alive;
	thread->exited = !alive;
}

static void finish_exec(struct fg_perf_task *process)
{
	fg_perf_maps_drop(process->maps);
	process->maps = process->maps_after_exec;
	process->maps_after_exec = NULL;
	process->in_exec = false;
}

static void forget_program(struct fg_perf_task *process)
{
	process->program = process->jit = NULL;
	process->fork = (struct fg_perf_fork){ 0 };
	process->runtime = FG_PERF_OTHER_RUNTIME;
}

static void forget_maps(struct fg_perf_task *process)
{
	fg_perf_maps_drop(process->maps);
	fg_perf_maps_drop(process->maps_after_exec);
	process->maps = process->maps_after_exec = NULL;
	forget_program(process);
	process->in_exec = false;
}

static struct fg_error *apply_comm(struct fg_perf_tasks *tasks, const struct fg_perf_record *record)
{
	struct fg_cursor body = { .rest = record->body };
	struct fg_perf_task *process = get(tasks, (int32_t)fg_take_u32(&body));
	struct fg_perf_task *thread = get(tasks, (int32_t)fg_take_u32(&body));
	if (!process || !thread || !set_comm(tasks, thread, fg_take_text(&body)))
		return fg_error_no_memory();
	thread->comm_known = true;
	set_alive(thread, process, true);
	if (record->misc & PERF_RECORD_MISC_COMM_EXEC) {
		/* With nothing mapped since, it is the same exec as another event saw it. */
		if (process->maps_after_exec)
			finish_exec(process);
		process->in_exec = true;
		forget_program(process);
	}
	return body.overran ? too_short() : NULL;
}

static struct fg_error *note_exit(struct fg_perf_tasks *tasks, struct fg_perf_task *process)
{
	if (process->threads_alive || tasks->keep_exited)
		return NULL;
	if (!FG_EXTEND(&tasks->exited, EXITED_KEPT))
		return fg_error_no_memory();
	struct fg_perf_task **oldest = &tasks->exited.items[tasks->exit_count++ % EXITED_KEPT];
	if (*oldest && (*oldest)->exited && !(*oldest)->threads_alive)
		forget_maps(*oldest);
	*oldest = process;
	return NULL;
}

/* Parent and child may go on to put different code at one address, each in its own map. */
static struct fg_error *inherit_jit(struct fg_perf_tasks *tasks, struct fg_perf_task *process,
				    const struct fg_perf_task *parent, int32_t pid, uint64_t time)
{
	process->runtime = parent->runtime;
	process->fork = (struct fg_perf_fork){ parent->jit, time };
	return parent->jit ? fg_perf_modules_jit(tasks->modules, pid, fg_str(""), &process->fork,
						 &process->jit)
			   : NULL;
}

static struct fg_error *apply_fork_or_exit(struct fg_perf_tasks *tasks,
					   const struct fg_perf_record *record)
{
	struct fg_cursor body = { .rest = record->body };
	struct fg_perf_task *process = get(tasks, (int32_t)fg_take_u32(&body));
	struct fg_perf_task *parent_process = get(tasks, (int32_t)fg_take_u32(&body));
	int32_t tid = (int32_t)fg_take_u32(&body);
	struct fg_perf_task *thread = get(tasks, tid);
	struct fg_perf_task *parent = get(tasks, (int32_t)fg_take_u32(&body));
	if (!process || !parent_process || !thread || !parent)
		return fg_error_no_memory();
	if (body.overran)
		return too_short();
	if (record->type == PERF_RECORD_EXIT) {
		set_alive(thread, process, false);
		thread->exit_number = ++tasks->thread_exits;
		struct fg_error *err = note_exit(tasks, process);
		return err ? err : sweep(tasks);
	}

	if (thread == process && process != parent_process) {
		forget_maps(process);
		process->threads_alive = process->alive = 0;
		/* The flag marks what perf made up for a process that was running already. */
		if (!(record->misc & PERF_RECORD_MISC_FORK_EXEC)) {
			if (parent_process->in_exec)
				finish_exec(parent_process);
			process->maps = fg_perf_maps_hold(parent_process->maps);
			process->program = parent_process->program;
			struct fg_error *err = inherit_jit(tasks, process, parent_process, tid,
							   fg_take_u64(&body));
			if (err)
				return err;
		}
	}
	set_alive(thread, process, true);
	thread->comm = parent->comm_known ? parent->comm : (struct fg_str){ 0 };
	thread->comm_known = parent->comm_known;
	return NULL;
}

/* A JIT maps its jitdump only to have the path recorded. */
static bool is_jitdump(const struct fg_perf_mmap *mmap)
{
	struct fg_str name = fg_str_base_name(mmap->path);
	return fg_str_starts(name, "jit-") && fg_str_ends(name, ".dump");
}

/* `process` is NULL for the kernel. */
static struct fg_error *find_module(struct fg_perf_tasks *tasks, const struct fg_perf_task *process,
				    const struct fg_perf_mmap *mmap,
				    struct fg_perf_mapping *mapping)
{
	if (tasks->modules->recording->simpleperf.recorded)
		return fg_simpleperf_map(tasks->modules, mmap, mapping);
	if (process &&
	    fg_perf_find_moved_text(process->in_exec ? process->maps_after_exec : process->maps,
				    process->program, mmap, mapping))
		return NULL;
	return fg_perf_modules_map(tasks->modules, mmap, mapping);
}

static struct fg_error *apply_mmap(struct fg_perf_tasks *tasks, const struct fg_perf_record *record)
{
	struct fg_perf_mmap mmap;
	if (!fg_perf_mmap_parse(record, &mmap))
		return too_short();
	struct fg_perf_mapping mapping = { .start = mmap.start };
	bool hidden = mmap.in_kernel && !mmap.start && !mmap.len;
	if (hidden || __builtin_add_overflow(mmap.start, mmap.len, &mapping.end))
		mapping.end = UINT64_MAX;
	if (mapping.start == mapping.end || mmap.mode > PERF_RECORD_MISC_USER)
		return NULL;
	struct fg_perf_task *process = mmap.in_kernel ? NULL : get(tasks, mmap.pid);
	if (!process && !mmap.in_kernel)
		return fg_error_no_memory();
	struct fg_error *err = find_module(tasks, process, &mmap, &mapping);
	if (err || !process)
		return err ? err : fg_perf_maps_add(&tasks->kernel, &mapping, &tasks->generations);

	if (!process->program && mapping.module->kind == FG_PERF_MODULE_FILE)
		process->program = mapping.module;
	if (is_jitdump(&mmap))
		err = fg_perf_modules_jit(tasks->modules, mmap.pid, mmap.path, &process->fork,
					  &process->jit);
	else if (!process->jit && mapping.module->timed)
		process->jit = mapping.module;
	if (!process->runtime)
		process->runtime = fg_perf_runtime_of(mmap.path);
	if (process->jit)
		process->jit->runtime = process->runtime;
	if (!err && process->in_exec)
		err = fg_perf_maps_add(&process->maps_after_exec, &mapping, &tasks->generations);
	return err ? err : fg_perf_maps_add(&process->maps, &mapping, &tasks->generations);
}

static struct fg_error *apply_ksymbol(struct fg_perf_tasks *tasks,
				      const struct fg_perf_record *record)
{
	struct fg_cursor body = { .rest = record->body };
	struct fg_perf_mapping mapping = { .start = fg_take_u64(&body) };
	mapping.end = mapping.start + fg_take_u32(&body);
	mapping.bias = -mapping.start;
	uint32_t flags = fg_take_u32(&body) >> 16;
	struct fg_str name = fg_take_text(&body);
	if (body.overran)
		return too_short();
	if ((flags & PERF_RECORD_KSYMBOL_FLAGS_UNREGISTER) || mapping.end <= mapping.start)
		return NULL;
	struct fg_error *err =
		fg_perf_modules_kernel_program(tasks->modules, name, &mapping.module);
	return err ? err : fg_perf_maps_add(&tasks->kernel, &mapping, &tasks->generations);
}

struct fg_error *fg_perf_tasks_apply(struct fg_perf_tasks *tasks,
				     const struct fg_perf_record *record)
{
	switch (record->type) {
	case PERF_RECORD_MMAP:
	case PERF_RECORD_MMAP2:
		return apply_mmap(tasks, record);
	case PERF_RECORD_KSYMBOL:
		return apply_ksymbol(tasks, record);
	case PERF_RECORD_COMM:
		return apply_comm(tasks, record);
	case PERF_RECORD_FORK:
	case PERF_RECORD_EXIT:
		return apply_fork_or_exit(tasks, record);
	default:
		return NULL;
	}
}

/* perf writes no map of the kernel if it may not see where that is. */
static struct fg_error *map_hidden_kernel(struct fg_perf_tasks *tasks)
{
	struct fg_perf_mapping mapping = { .end = UINT64_MAX };
	struct fg_perf_mmap mmap = { .in_kernel = true, .path = fg_str(FG_PERF_KERNEL) };
	struct fg_error *err =
		tasks->modules->recording->simpleperf.recorded
			? fg_simpleperf_map(tasks->modules, &mmap, &mapping)
			: fg_perf_modules_hidden_kernel(tasks->modules, &mapping.module);
	return err ? err : fg_perf_maps_add(&tasks->kernel, &mapping, &tasks->generations);
}

struct fg_error *fg_perf_tasks_context(struct fg_perf_tasks *tasks,
				       const struct fg_perf_fields *sample,
				       struct fg_perf_context *context)
{
	struct fg_perf_task *thread = get(tasks, sample->tid);
	struct fg_perf_task *process =
		sample->pid == sample->tid ? thread : get(tasks, sample->pid);
	if (!thread || !process || !ensure_comm(tasks, thread, sample->tid))
		return fg_error_no_memory();
	struct fg_error *err = tasks->kernel ? NULL : map_hidden_kernel(tasks);
	if (!err)
		err = fg_simpleperf_symbol_map(tasks->modules, sample->pid, &process->symbol_map);
	if (err)
		return err;
	if (process->in_exec && sample->mode == PERF_RECORD_MISC_USER)
		finish_exec(process);
	*context = (struct fg_perf_context){
		.comm = thread->comm,
		.user = fg_perf_maps_hold(process->maps),
		.kernel = fg_perf_maps_hold(tasks->kernel),
		.jit = process->jit,
		.symbol_map = process->symbol_map,
		.runtime = process->runtime,
		.exited = thread->exited,
	};
	return NULL;
}

static bool has_maps(const struct fg_perf_tasks *tasks, int32_t tid)
{
	uint32_t id = fg_intern_find(&tasks->tids, FG_KEY(tid));
	return id < tasks->count && tasks->items[id]->maps;
}

void fg_perf_tasks_order_ids(const struct fg_perf_tasks *tasks, struct fg_perf_fields *wait)
{
	int32_t first = wait->pid;
	if (has_maps(tasks, first) || !has_maps(tasks, wait->tid))
		return;
	wait->pid = wait->tid;
	wait->tid = first;
}

struct fg_error *fg_perf_tasks_comm(struct fg_perf_tasks *tasks, int32_t tid, struct fg_str *comm)
{
	struct fg_perf_task *thread = get(tasks, tid);
	if (!thread || !ensure_comm(tasks, thread, tid))
		return fg_error_no_memory();
	*comm = thread->comm;
	return NULL;
}

void fg_perf_tasks_release(struct fg_perf_tasks *tasks)
{
	for (size_t i = 0; i < tasks->count; i++)
		forget_maps(tasks->items[i]);
	fg_perf_maps_drop(tasks->kernel);
	free(tasks->items);
	free(tasks->exited.items);
	free(tasks->unused.items);
	fg_intern_release(&tasks->tids);
	fg_intern_release(&tasks->comms);
	fg_arena_release(&tasks->arena);
}
