/* The symbols that simpleperf puts into a recording, so that it can be read without the device. */
#ifndef FG_FORMAT_SIMPLEPERF_FILES_H
#define FG_FORMAT_SIMPLEPERF_FILES_H

#include "base/intern.h"
#include "symbol/tables/symtab.h"

enum fg_simpleperf_type {
	FG_SIMPLEPERF_KERNEL,
	FG_SIMPLEPERF_KERNEL_MODULE,
	FG_SIMPLEPERF_ELF,
	FG_SIMPLEPERF_DEX,
	FG_SIMPLEPERF_SYMBOL_MAP,
};

#define FG_SIMPLEPERF_NO_OFFSET UINT64_MAX

struct fg_simpleperf_file {
	uint64_t type;
	uint64_t min_address; /* of its code, as its symbols count */
	uint64_t offset;      /* where that is: in the file, or for a kernel module in memory */
	struct fg_symtab symbols;
};

/* Ready for use when zeroed. Add to it, finish, then search from any thread. */
struct fg_simpleperf_files {
	struct fg_simpleperf_file *items; /* by id in `paths` */
	size_t count, capacity;
	struct fg_intern paths;
	struct fg_arena names;
	struct fg_symtab kallsyms;
	bool has_symbol_maps;

	struct fg_intern numbers; /* by which the obsolete records know a file */
	struct fg_ids numbered;
};

/* A file section in its first form, or as protobuf messages. On failure `*rest` starts at the
 * entry that is to blame. */
struct fg_error *fg_simpleperf_files_read(struct fg_simpleperf_files *files, struct fg_str *rest,
					  bool protobuf);

/* The bodies of the records DSO, SYMBOL and KERNEL_SYMBOL. */
struct fg_error *fg_simpleperf_files_add_file(struct fg_simpleperf_files *files,
					      struct fg_str body);
struct fg_error *fg_simpleperf_files_add_symbol(struct fg_simpleperf_files *files,
						struct fg_str body);
struct fg_error *fg_simpleperf_files_add_kallsyms(struct fg_simpleperf_files *files,
						  struct fg_str body);

struct fg_error *fg_simpleperf_files_finish(struct fg_simpleperf_files *files);

/* NULL if the recording has nothing on `path`. */
const struct fg_simpleperf_file *fg_simpleperf_files_find(const struct fg_simpleperf_files *files,
							  struct fg_str path);

void fg_simpleperf_files_release(struct fg_simpleperf_files *files);

#endif
