#include "symbol/search/debuginfod.h"

#include <dlfcn.h>
#include <errno.h>
#include <pthread.h>
#include <unistd.h>

#define LIBRARY "libdebuginfod.so.1"

typedef int finder(void *client, const unsigned char *build_id, int len, char **path);

/* Linking it would load libcurl and its thirty dependencies into every run. */
static struct {
	void *(*begin)(void);
	finder *find_debuginfo, *find_executable;
	void (*end)(void *client);
} library;

static void load_library(void)
{
	void *handle = dlopen(LIBRARY, RTLD_NOW);
	if (!handle)
		return;
	library.begin = dlsym(handle, "debuginfod_begin");
	library.find_debuginfo = dlsym(handle, "debuginfod_find_debuginfo");
	library.find_executable = dlsym(handle, "debuginfod_find_executable");
	library.end = dlsym(handle, "debuginfod_end");
}

struct fg_error *fg_debuginfod_check(void)
{
	static pthread_once_t loaded = PTHREAD_ONCE_INIT;
	if (!fg_str_trim(fg_str(getenv("DEBUGINFOD_URLS"))).len)
		return fg_error_new("--debuginfod needs a server: set DEBUGINFOD_URLS");
	pthread_once(&loaded, load_library);
	if (!library.begin || !library.find_debuginfo || !library.find_executable || !library.end)
		return fg_error_new("--debuginfod needs " LIBRARY ": install libdebuginfod1");
	return NULL;
}

int fg_debuginfod_fetch(struct fg_paths *paths, const char *what, struct fg_str build_id)
{
	if (!paths->opts->debuginfod || !build_id.len)
		return 0;
	void *client = library.begin();
	if (!client)
		return ENOMEM;
	finder *find =
		strcmp(what, "executable") ? library.find_debuginfo : library.find_executable;
	char *path = NULL;
	int fd = find(client, (const unsigned char *)build_id.data, (int)build_id.len, &path);
	library.end(client);
	if (fd < 0)
		return fd == -ENOENT ? 0 : -fd;
	fg_paths_add(paths, "%s", path);
	free(path);
	close(fd);
	return 0;
}
