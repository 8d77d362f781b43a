/* The store of binaries, and the threads that load them in the background. */
#include "symbol/binaries.h"

#include <errno.h>
#include <sys/stat.h>

#include "base/os.h"
#include "symbol/binary/internal.h"
#include "symbol/search/debuginfod.h"
#include "symbol/search/tarball.h"

enum {
	MOST_LOADERS = 4,
};

struct fg_binaries {
	struct fg_symbol_opts opts;
	struct fg_unpacked unpacked;
	struct fg_pins pins;

	pthread_mutex_t lock; /* guards all that follows */
	struct fg_intern texts, keys;
	FG_ARRAY(struct fg_binary *) all; /* by id in `keys` */

	struct fg_binary *queue, **queue_end;
	pthread_cond_t queued;
	pthread_t loaders[MOST_LOADERS];
	unsigned loader_count;
	bool closing;
	atomic_uint loading; /* binaries that are queued, or that a loader has */
};

/* A mistyped path would else show only as missing names, or not at all. */
static struct fg_error *check_file(const char *flag, const char *path)
{
	struct stat status;
	if (!path)
		return NULL;
	if (stat(path, &status) != 0)
		return fg_error_system(errno, "%s %s", flag, path);
	return S_ISDIR(status.st_mode) ? fg_error_system(EISDIR, "%s %s", flag, path) : NULL;
}

static struct fg_error *open_symfs(struct fg_binaries *binaries, size_t index)
{
	const char *path = binaries->opts.symfs.items[index];
	struct stat status;
	if (stat(path, &status) != 0)
		return fg_error_system(errno, "--symfs %s", path);
	if (S_ISREG(status.st_mode))
		return fg_tarball_unpack(path, index, &binaries->unpacked);
	return S_ISDIR(status.st_mode) ? NULL : fg_error_system(ENOTDIR, "--symfs %s", path);
}

static struct fg_error *check_opts(const struct fg_symbol_opts *opts)
{
	struct fg_error *err = check_file("--kallsyms", opts->kallsyms);
	if (!err)
		err = check_file("--vmlinux", opts->vmlinux);
	for (size_t i = 0; !err && i < opts->perf_maps.count; i++)
		err = check_file("--perf-map", opts->perf_maps.items[i].path);
	if (!err && opts->debuginfod)
		err = fg_debuginfod_check();
	return err ? fg_error_placed(err) : NULL;
}

struct fg_error *fg_binaries_new(const struct fg_symbol_opts *opts, struct fg_binaries **binaries)
{
	*binaries = NULL;
	struct fg_error *err = check_opts(opts);
	if (err)
		return err;
	struct fg_binaries *store = malloc(sizeof(*store));
	if (!store)
		return fg_error_no_memory();
	*store = (struct fg_binaries){
		.opts = *opts,
		.pins.lock = PTHREAD_MUTEX_INITIALIZER,
		.lock = PTHREAD_MUTEX_INITIALIZER,
		.queue_end = &store->queue,
		.queued = PTHREAD_COND_INITIALIZER,
	};
	store->opts.unpacked = &store->unpacked;
	for (size_t i = 0; !err && i < opts->symfs.count; i++)
		err = open_symfs(store, i);
	if (err) {
		fg_binaries_free(store);
		return fg_error_placed(err);
	}
	*binaries = store;
	return NULL;
}

void fg_binaries_free(struct fg_binaries *binaries)
{
	if (!binaries)
		return;
	pthread_mutex_lock(&binaries->lock);
	binaries->closing = true;
	pthread_cond_broadcast(&binaries->queued);
	pthread_mutex_unlock(&binaries->lock);
	for (unsigned i = 0; i < binaries->loader_count; i++)
		pthread_join(binaries->loaders[i], NULL);
	fg_pins_release(&binaries->pins);
	for (size_t i = 0; i < binaries->all.count; i++)
		fg_binary_free(binaries->all.items[i]);
	free(binaries->all.items);
	fg_unpacked_release(&binaries->unpacked);
	fg_intern_release(&binaries->keys);
	fg_intern_release(&binaries->texts);
	free(binaries);
}

struct fg_error *fg_binaries_check(struct fg_binaries *binaries)
{
	struct fg_error *err = NULL;
	for (size_t i = 0; !err && i < binaries->all.count; i++)
		err = fg_binary_check(binaries->all.items[i]);
	return err;
}

static bool keep_text(struct fg_binaries *binaries, struct fg_str *text)
{
	uint32_t id = fg_intern(&binaries->texts, text->len ? *text : fg_str(""));
	if (id != FG_NONE)
		*text = binaries->texts.items[id];
	return id != FG_NONE;
}

static bool is_all_zeros(struct fg_str bytes)
{
	while (bytes.len && !bytes.data[bytes.len - 1])
		bytes.len--;
	return !bytes.len;
}

/* Without a build id to say otherwise, one path is a different file in each container. */
static uint64_t owner_of(const struct fg_binaries *binaries, const struct fg_binary_spec *spec)
{
	if (spec->kind == FG_BINARY_JIT)
		return spec->pid;
	bool known = spec->build_id.len || (spec->file.inode && binaries->opts.live);
	return known ? 0 : fg_os_container(spec->pid);
}

static struct fg_binary *find_or_add(struct fg_binaries *binaries, struct fg_binary_spec spec,
				     const struct fg_binary *predecessor)
{
	if (is_all_zeros(spec.build_id))
		spec.build_id.len = 0;
	if (spec.build_id.len)
		spec.file = (struct fg_file_id){ 0 };
	if (!keep_text(binaries, &spec.path) || !keep_text(binaries, &spec.build_id) ||
	    !keep_text(binaries, &spec.release) || !keep_text(binaries, &spec.anchor))
		return NULL;
	uint64_t key[] = {
		spec.kind,
		(uintptr_t)spec.path.data,
		(uintptr_t)spec.build_id.data,
		owner_of(binaries, &spec),
		(uintptr_t)spec.release.data,
		spec.anchor_address,
		(uintptr_t)spec.kernel,
		spec.file.device,
		spec.file.inode,
		spec.file.generation,
		spec.displaced,
		(uintptr_t)predecessor,
		(uintptr_t)spec.parent,
		spec.forked_at,
	};
	uint32_t id = fg_intern_find(&binaries->keys, FG_KEY(key));
	if (id != FG_NONE)
		return binaries->all.items[id];

	struct fg_binary *binary = malloc(sizeof(*binary));
	if (!binary || !FG_RESERVE(&binaries->all, binaries->all.count + 1) ||
	    fg_intern(&binaries->keys, FG_KEY(key)) == FG_NONE) {
		free(binary);
		return NULL;
	}
	*binary = (struct fg_binary){
		.store = binaries,
		.pins = &binaries->pins,
		.opts = &binaries->opts,
		.spec = spec,
		.load_lock = PTHREAD_MUTEX_INITIALIZER,
		.debug_lock = PTHREAD_MUTEX_INITIALIZER,
		.resolve_lock = PTHREAD_MUTEX_INITIALIZER,
		.rules_lock = PTHREAD_MUTEX_INITIALIZER,
	};
	return binaries->all.items[binaries->all.count++] = binary;
}

struct fg_error *fg_binaries_get(struct fg_binaries *binaries, const struct fg_binary_spec *spec,
				 struct fg_binary **binary)
{
	pthread_mutex_lock(&binaries->lock);
	struct fg_binary *found = find_or_add(binaries, *spec, NULL);
	while (found && found->successor && found->successor->spec.sequence <= spec->sequence)
		found = found->successor;
	pthread_mutex_unlock(&binaries->lock);
	*binary = found;
	return found ? NULL : fg_error_no_memory();
}

struct fg_error *fg_binaries_pin(struct fg_binaries *binaries, const struct fg_binary_spec *spec,
				 const struct fg_mapper *mapper)
{
	struct fg_binary *binary;
	bool superseded = false;
	struct fg_error *err = fg_binaries_get(binaries, spec, &binary);
	if (!err)
		err = fg_pins_hold(binary->pins, &binary->pin, &binary->spec, mapper, &superseded);
	if (err || !superseded)
		return err;
	pthread_mutex_lock(&binaries->lock);
	binary = binary->successor = find_or_add(binaries, *spec, binary);
	pthread_mutex_unlock(&binaries->lock);
	return binary ? fg_pins_hold(binary->pins, &binary->pin, &binary->spec, mapper, &superseded)
		      : fg_error_no_memory();
}

/* Waits for one; NULL when the store closes. */
static struct fg_binary *dequeue(struct fg_binaries *binaries)
{
	pthread_mutex_lock(&binaries->lock);
	while (!binaries->queue && !binaries->closing)
		pthread_cond_wait(&binaries->queued, &binaries->lock);
	struct fg_binary *binary = binaries->closing ? NULL : binaries->queue;
	if (binary && !(binaries->queue = binary->next_queued))
		binaries->queue_end = &binaries->queue;
	pthread_mutex_unlock(&binaries->lock);
	return binary;
}

static void *run_loader(void *context)
{
	struct fg_binaries *binaries = context;
	for (struct fg_binary *binary; (binary = dequeue(binaries)); binaries->loading--)
		fg_binary_warm(binary);
	return NULL;
}

/* Without a loader, the binary is loaded by whoever needs it first. */
static void enqueue(struct fg_binary *binary)
{
	if (!binary || binary->prefetched || atomic_exchange(&binary->prefetched, true))
		return;
	struct fg_binaries *binaries = binary->store;
	unsigned threads = binaries->opts.threads;
	unsigned wanted = threads ? FG_MIN(threads - 1, MOST_LOADERS) : MOST_LOADERS;
	pthread_mutex_lock(&binaries->lock);
	binaries->loading++;
	*binaries->queue_end = binary;
	binaries->queue_end = &binary->next_queued;
	if (binaries->loader_count < wanted &&
	    pthread_create(&binaries->loaders[binaries->loader_count], NULL, run_loader,
			   binaries) == 0)
		binaries->loader_count++;
	pthread_cond_signal(&binaries->queued);
	pthread_mutex_unlock(&binaries->lock);
}

/* kallsyms names a module, whose own file adds only what DWARF knows. */
void fg_binary_prefetch(struct fg_binary *binary)
{
	enqueue(binary->spec.kernel);
	if (binary->spec.kind != FG_BINARY_MODULE || fg_wants_dwarf(binary->opts))
		enqueue(binary);
}

bool fg_binaries_are_loading(const struct fg_binaries *binaries)
{
	return binaries->loading;
}
