#include "record/attach.h"

#include <dirent.h>
#include <errno.h>
#include <stdio.h>

#include "base/os.h"
#include "record/maps.h"
#include "record/records.h"
#include "record/refusal.h"

enum {
	/* A thread is missed only if each of so many generations started the next before we came
	 * to it. Without a limit, a process that always has a new thread would keep us here. */
	MOST_PASSES = 8,
};

struct fg_error *fg_attach_find(int32_t id, int32_t *pid)
{
	struct fg_buf status = { 0 };
	struct fg_error *err = fg_kernel_read(&status, 0, FG_OS_PROCESS "/status", (long long)id);
	*pid = (int32_t)fg_kernel_status_number(fg_buf_str(&status), "Tgid:");
	fg_buf_release(&status);
	if (!err || fg_error_is_shortage(err))
		return err;
	int number = fg_error_number(err);
	fg_error_free(err);
	return fg_refusal_of_process(number, id, 0);
}

/* Replaces `tids`. A process that has ended has none. */
static struct fg_error *list_threads(int32_t pid, struct fg_ids *tids)
{
	char path[sizeof(FG_OS_PROCESS "/task") + 20];
	snprintf(path, sizeof(path), FG_OS_PROCESS "/task", (long long)pid);
	tids->count = 0;
	DIR *folder = opendir(path);
	if (!folder)
		return errno == ENOENT ? NULL : fg_refusal_of_process(errno, pid, 0);
	bool listed = true;
	uint64_t tid;
	for (const struct dirent *entry; listed && (entry = readdir(folder));)
		if (fg_str_to_u64(fg_str(entry->d_name), 10, &tid))
			listed = FG_PUSH(tids, tid);
	closedir(folder);
	return listed ? NULL : fg_error_no_memory();
}

/* Opens the counters of those of `tids` that have not been `seen`. */
static struct fg_error *open_threads(struct fg_counters *counters, int32_t pid,
				     const struct fg_ids *tids, struct fg_intern *seen)
{
	size_t wanted = counters->open.count +
			tids->count * counters->events->count * counters->rings->count;
	for (size_t i = 0; i < tids->count; i++) {
		size_t known = seen->count;
		if (fg_intern(seen, FG_KEY(tids->items[i])) == FG_NONE)
			return fg_error_no_memory();
		int number = seen->count > known
				     ? fg_counters_open(counters, (int32_t)tids->items[i])
				     : 0;
		if (number && number != ESRCH)
			return fg_refusal_of_process(number, pid, wanted + counters->rings->count);
	}
	return NULL;
}

/* A thread that starts meanwhile inherits nothing unless we have reached its maker, so look again
 * until there is no new one. */
static struct fg_error *open_process(struct fg_counters *counters, int32_t pid, struct fg_ids *tids)
{
	struct fg_intern seen = { 0 };
	struct fg_error *err = NULL;
	size_t before = counters->open.count;
	for (int pass = 0; !err && pass < MOST_PASSES; pass++) {
		size_t known = seen.count;
		err = list_threads(pid, tids);
		if (!err)
			err = open_threads(counters, pid, tids, &seen);
		if (seen.count == known)
			break;
		counters->may_overlap |= pass > 0;
	}
	fg_intern_release(&seen);
	return err || counters->open.count > before ? err : fg_refusal_of_process(ESRCH, pid, 0);
}

/* "1234 (name) S 1 ...". False for a zombie, or no text. */
static bool parse_living(struct fg_str stat, struct fg_str *name)
{
	const char *open = fg_str_find(stat, '('), *close = fg_str_find_last(stat, ')');
	if (!open || !close || fg_str_end(stat) - close < 3)
		return false;
	*name = fg_span(open + 1, close);
	return close[2] != 'Z' && close[2] != 'X';
}

static struct fg_error *describe_process(struct fg_buf *out, int32_t pid, struct fg_ids *tids,
					 uint64_t start)
{
	struct fg_buf stat = { 0 };
	bool mapped = false;
	struct fg_error *err = list_threads(pid, tids);
	for (size_t i = 0; !err && i < tids->count; i++) {
		int32_t tid = (int32_t)tids->items[i];
		err = fg_error_forgive(fg_kernel_read(&stat, 0, FG_OS_PROCESS "/task/%d/stat",
						      (long long)pid, tid));
		struct fg_str name;
		if (err || !parse_living(fg_buf_str(&stat), &name))
			continue;
		size_t record = fg_record_begin(out, PERF_RECORD_COMM, 0);
		fg_put_u32(out, pid);
		fg_put_u32(out, tid);
		fg_put_text(out, name);
		fg_record_end_at(out, record, pid, tid, start);

		/* The first thread has no mappings once it has exited, though others live on. */
		size_t len = out->len;
		err = mapped ? NULL : fg_maps_of_process(out, pid, tid);
		mapped |= out->len > len;
	}
	fg_buf_release(&stat);
	return err;
}

struct fg_error *fg_attach(struct fg_counters *counters, const struct fg_ids *pids,
			   struct fg_buf *out, uint64_t *start)
{
	struct fg_ids tids = { 0 };
	struct fg_error *err = NULL;
	for (size_t i = 0; !err && i < pids->count; i++)
		err = open_process(counters, (int32_t)pids->items[i], &tids);
	*start = fg_kernel_now();
	if (!err)
		err = fg_counters_connect(counters);
	/* Only now, so that the kernel reports whatever changes after we have looked. */
	for (size_t i = 0; !err && i < pids->count; i++)
		err = describe_process(out, (int32_t)pids->items[i], &tids, *start);
	free(tids.items);
	return err;
}
