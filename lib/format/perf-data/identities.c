#include "format/perf-data/identities.h"

#include "symbol/search/origin.h"

#define ANY_GENERATION UINT64_MAX

/* Whether some ids are all of one file. */
struct tally {
	struct fg_file_id first;
	bool several;
};

struct fg_perf_path {
	struct tally noted, trusted;
	struct fg_file_id present; /* the file that is there now, once `looked` */
	bool looked;
};

static void count(struct tally *tally, const struct fg_file_id *id)
{
	if (tally->first.inode && !fg_file_id_matches(&tally->first, id))
		tally->several = true;
	else if (!tally->first.generation) /* a map that perf read from /proc has none */
		tally->first = *id;
}

static struct fg_error *note(struct fg_perf_identities *identities, struct fg_str path,
			     const struct fg_file_id *id, uint32_t *number)
{
	*number = fg_intern(&identities->paths, path);
	uint64_t exact[] = { *number, id->inode, id->generation };
	uint64_t loose[] = { *number, id->inode, ANY_GENERATION };
	if (*number == FG_NONE || !FG_EXTEND(&identities->by_path, (size_t)*number + 1) ||
	    fg_intern(&identities->files, FG_KEY(exact)) == FG_NONE ||
	    fg_intern(&identities->files, FG_KEY(loose)) == FG_NONE)
		return fg_error_no_memory();
	count(&identities->by_path.items[*number].noted, id);
	return NULL;
}

struct fg_error *fg_perf_identities_add(struct fg_perf_identities *identities, struct fg_str path,
					const struct fg_file_id *id)
{
	uint32_t number;
	return note(identities, path, id, &number);
}

static bool was_noted(const struct fg_perf_identities *identities, uint32_t path,
		      const struct fg_file_id *id)
{
	uint64_t exact[] = { path, id->inode, id->generation ? id->generation : ANY_GENERATION };
	uint64_t from_proc[] = { path, id->inode, 0 };
	return fg_intern_find(&identities->files, FG_KEY(exact)) != FG_NONE ||
	       fg_intern_find(&identities->files, FG_KEY(from_proc)) != FG_NONE;
}

struct fg_error *fg_perf_identities_judge(struct fg_perf_identities *identities, struct fg_str path,
					  const struct fg_file_id *id, bool *displaced)
{
	uint32_t number;
	struct fg_error *err = note(identities, path, id, &number);
	if (err)
		return err;
	struct fg_perf_path *known = &identities->by_path.items[number];
	if (known->noted.several && !known->looked) {
		known->looked = true;
		err = fg_file_id_at(identities->paths.items[number].data, &known->present);
	}
	*displaced = known->looked && was_noted(identities, number, &known->present) &&
		     !fg_file_id_matches(&known->present, id);
	if (!*displaced)
		count(&known->trusted, id);
	return err;
}

bool fg_perf_identities_are_mixed(const struct fg_perf_identities *identities, struct fg_str path)
{
	uint32_t number = fg_intern_find(&identities->paths, path);
	return number < identities->by_path.count &&
	       identities->by_path.items[number].trusted.several;
}

void fg_perf_identities_release(struct fg_perf_identities *identities)
{
	fg_intern_release(&identities->paths);
	fg_intern_release(&identities->files);
	free(identities->by_path.items);
}
