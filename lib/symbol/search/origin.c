#include "symbol/search/origin.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdio.h>
#include <unistd.h>

#include "symbol/elf/open.h"
#include "symbol/elf/watch.h"
#include "symbol/search/host.h"
#include "symbol/search/paths.h"

#define MEMFD "/memfd:"

bool fg_file_id_matches(const struct fg_file_id *one, const struct fg_file_id *other)
{
	/* An overlay may put the number of its layer in the high bits of the inode. */
	if (!one->device || !other->device ? (uint32_t)one->inode != (uint32_t)other->inode
					   : one->inode != other->inode)
		return false;
	if (one->generation && other->generation)
		return one->generation == other->generation;
	return !one->device || !other->device || one->device == other->device;
}

/* `*fd` is -1 if there is no such regular file, or it may not be read. */
static struct fg_error *open_regular(const char *path, int *fd)
{
	errno = ENOENT;
	*fd = fg_is_regular_file(path) ? open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK) : -1;
	return *fd >= 0 || errno == ENOENT ? NULL
					   : fg_error_forgive(fg_error_system(errno, "%s", path));
}

struct fg_error *fg_file_id_at(const char *path, struct fg_file_id *id)
{
	int fd;
	struct fg_error *err = open_regular(path, &fd);
	*id = fd < 0 ? (struct fg_file_id){ 0 } : fg_os_file_id(fd);
	if (fd >= 0)
		close(fd);
	return err;
}

static bool has_build_id(int fd, struct fg_str build_id)
{
	char path[FG_OS_PATH_SIZE];
	snprintf(path, sizeof(path), FG_OS_DESCRIPTOR, fd);
	Elf *elf = fg_elf_open(path);
	bool same = elf && fg_build_id_matches(build_id, fg_elf_build_id(elf));
	fg_watch_look();
	fg_elf_close(elf);
	return same;
}

static bool is_after(struct timespec time, int64_t date)
{
	const int64_t second = 1000000000;
	return time.tv_sec == date / second ? time.tv_nsec > date % second
					    : time.tv_sec > date / second;
}

static bool is_origin(struct fg_origin *found, const struct fg_binary_spec *spec, int64_t date)
{
	if (fstat(found->fd, &found->status) < 0)
		return false;
	if (spec->build_id.len)
		return has_build_id(found->fd, spec->build_id);
	struct fg_file_id id = fg_os_file_id(found->fd);
	if (!fg_file_id_matches(&spec->file, &id))
		return false;
	/* A write moves both dates. touch -d or a new link moves only one past the mapping. */
	found->overwritten = date && is_after(found->status.st_mtim, date) &&
			     is_after(found->status.st_ctim, date);
	return !found->overwritten;
}

/* A memfd has no path, but whoever loads a library from one seldom closes it. */
static void add_memfds(struct fg_paths *paths, int32_t pid)
{
	char folder[FG_OS_PATH_SIZE], target[sizeof(MEMFD) - 1];
	snprintf(folder, sizeof(folder), FG_OS_PROCESS "/fd", (long long)pid);
	DIR *entries = opendir(folder);
	if (!entries) {
		fg_watch_fail(fg_error_forgive(fg_error_system(errno, "%s", folder)));
		return;
	}
	for (const struct dirent *entry; (entry = readdir(entries));)
		if (readlinkat(dirfd(entries), entry->d_name, target, sizeof(target)) ==
			    sizeof(target) &&
		    memcmp(target, MEMFD, sizeof(target)) == 0)
			fg_paths_add(paths, "%s/%s", folder, entry->d_name);
	closedir(entries);
}

/* Any user may follow `exe`, but map_files takes a privilege. */
static void add_places(struct fg_paths *paths, struct fg_str path, const struct fg_mapper *mapper)
{
	fg_str_drop_suffix(&path, " (deleted)");
	fg_paths_add_own(paths, path);
	fg_paths_add(paths, FG_OS_PROCESS "/exe", (long long)mapper->pid);
	fg_paths_add(paths, FG_OS_PROCESS "/map_files/%" PRIx64 "-%" PRIx64, (long long)mapper->pid,
		     mapper->start, mapper->end);
	if (fg_str_starts(path, MEMFD))
		add_memfds(paths, mapper->pid);
	for (size_t i = 0; i < FG_COUNT(mapper->ancestors) && mapper->ancestors[i]; i++) {
		paths->pid = mapper->ancestors[i];
		fg_paths_add_own(paths, path);
	}
}

struct fg_origin fg_origin_open(const struct fg_binary_spec *spec, const struct fg_mapper *mapper)
{
	struct fg_origin found = { 0 };
	struct fg_paths paths = { .pid = mapper->pid };
	add_places(&paths, spec->path, mapper);
	for (const char *path; !found.path && (path = fg_paths_next(&paths));) {
		fg_watch_look();
		fg_watch_fail(open_regular(path, &found.fd));
		if (found.fd < 0)
			continue;
		if (is_origin(&found, spec, mapper->date) && !(found.path = strdup(path)))
			paths.failed = true;
		if (!found.path)
			close(found.fd);
	}
	fg_watch_fail(fg_paths_release(&paths, NULL));
	return found;
}

void fg_origin_close(struct fg_origin *origin)
{
	if (origin->path)
		close(origin->fd);
	free(origin->path);
	*origin = (struct fg_origin){ 0 };
}
