#include "record/runtime-files.h"

#include <fcntl.h>
#include <stdio.h>
#include <unistd.h>

#include "base/os.h"
#include "symbol/search/host.h"

#define MAP FG_MAP_FOLDER "/perf-%lld.map"
#define DUMP FG_MAP_FOLDER "/jit-%lld.dump"

enum {
	PATH_BYTES = 96,
	HEAD_BYTES = 1024,
};

bool fg_runtime_has_names(int32_t pid)
{
	long long outer = pid, inner = fg_host_inner_pid(pid);
	char paths[4][PATH_BYTES];
	snprintf(paths[0], PATH_BYTES, MAP, outer);
	snprintf(paths[1], PATH_BYTES, DUMP, outer);
	snprintf(paths[2], PATH_BYTES, FG_OS_PROCESS "/root" MAP, outer, inner);
	snprintf(paths[3], PATH_BYTES, FG_OS_PROCESS "/root" DUMP, outer, inner);
	for (size_t i = 0; i < FG_COUNT(paths); i++)
		if (access(paths[i], F_OK) == 0)
			return true;
	return false;
}

/* NULL unless it is a regular file that has changed since then. Anyone may put a link or a FIFO in
 * /tmp. */
static FILE *open_fresh(int folder, const char *path, time_t since)
{
	int fd = openat(folder, path, O_RDONLY | O_CLOEXEC | O_NOFOLLOW | O_NONBLOCK);
	if (fd < 0)
		return NULL;
	struct stat status;
	bool fresh = fstat(fd, &status) == 0 && S_ISREG(status.st_mode) && status.st_mtime >= since;
	FILE *file = fresh ? fdopen(fd, "r") : NULL;
	if (!file)
		close(fd);
	return file;
}

/* isolate-0xADDRESS[-PID]-v8.log */
bool fg_is_node_log(struct fg_str name, int32_t *pid)
{
	struct fg_str address;
	uint64_t number = 0;
	if (!fg_str_drop_prefix(&name, "isolate-0x") || !fg_str_drop_suffix(&name, "-v8.log") ||
	    !fg_str_next(&name, '-', &address) || (name.len && !fg_str_to_u64(name, 10, &number)))
		return false;
	*pid = (int32_t)number;
	return number <= INT32_MAX;
}

/* V8 writes these to any log that it has open. */
static bool is_routine_event(struct fg_str line)
{
	static const char *const events[] = {
		"v8-version,",	  "v8-platform,",    "new,",	  "delete,",
		"heap-capacity,", "heap-available,", "scavenge,", "markcompact,",
	};
	for (size_t i = 0; i < FG_COUNT(events); i++)
		if (fg_str_starts(line, events[i]))
			return true;
	return false;
}

bool fg_node_log_remove(int folder, const char *name, time_t since)
{
	FILE *file = open_fresh(folder, name, since);
	if (!file)
		return false;
	char line[HEAD_BYTES];
	bool routine = true;
	/* The last line is cut if Node was killed or still runs. */
	while (routine && fgets(line, sizeof(line), file) && !feof(file))
		routine = is_routine_event(fg_str(line));
	fclose(file);
	return routine && unlinkat(folder, name, 0) == 0;
}

/* HotSpot pads the address and the size to 16 digits. */
static bool is_pythons_or_jvms(struct fg_str head)
{
	return fg_str_search(head, " py::") ||
	       (fg_str_starts(head, "0x") && fg_str_search(head, " 0x00000000"));
}

void fg_runtime_map_remove(int32_t pid, bool node, time_t since)
{
	char path[PATH_BYTES], head[HEAD_BYTES];
	snprintf(path, sizeof(path), MAP, (long long)pid);
	FILE *file = open_fresh(AT_FDCWD, path, since);
	if (!file)
		return;
	size_t len = fread(head, 1, sizeof(head), file);
	fclose(file);
	if (node || is_pythons_or_jvms((struct fg_str){ head, len }))
		unlink(path);
}
