#include "stack/stamps.h"

static bool add(struct fg_stamps *stamps, struct fg_str file, struct fg_str binary,
		struct fg_build_stamp build)
{
	uint32_t id = fg_intern(&stamps->files, file), by = fg_intern(&stamps->binaries, binary);
	if (id == FG_NONE || by == FG_NONE || !FG_EXTEND(&stamps->by_file, (size_t)id + 1))
		return false;
	struct fg_stamp *stamp = &stamps->by_file.items[id];
	const char *name = stamps->binaries.items[by].data;
	if (build.md5 && !stamp->summed_in) {
		stamp->summed_in = name;
		memcpy(stamp->md5, build.md5, FG_MD5_SIZE);
	} else if (build.md5 && memcmp(stamp->md5, build.md5, FG_MD5_SIZE) != 0) {
		stamp->differs_in = name;
	} else if (!build.md5 && (!stamp->oldest || build.built < stamp->built)) {
		stamp->oldest = name;
		stamp->built = build.built;
	}
	return true;
}

struct fg_error *fg_stamps_add(struct fg_stamps *stamps, struct fg_str file, struct fg_str binary,
			       struct fg_build_stamp build)
{
	if (!build.md5 && !build.built)
		return NULL;
	pthread_mutex_lock(&stamps->lock);
	bool added = add(stamps, file, binary, build);
	pthread_mutex_unlock(&stamps->lock);
	return added ? NULL : fg_error_no_memory();
}

struct fg_stamp fg_stamps_get(struct fg_stamps *stamps, struct fg_str file)
{
	pthread_mutex_lock(&stamps->lock);
	uint32_t id = fg_intern_find(&stamps->files, file);
	struct fg_stamp stamp =
		id < stamps->by_file.count ? stamps->by_file.items[id] : (struct fg_stamp){ 0 };
	pthread_mutex_unlock(&stamps->lock);
	return stamp;
}

void fg_stamps_release(struct fg_stamps *stamps)
{
	fg_intern_release(&stamps->files);
	fg_intern_release(&stamps->binaries);
	free(stamps->by_file.items);
	*stamps = (struct fg_stamps){ 0 };
}
