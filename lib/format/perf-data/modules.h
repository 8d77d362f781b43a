/* What a mapping is of: a file, the kernel, a JIT's code or plain memory. */
#ifndef FG_FORMAT_PERF_DATA_MODULES_H
#define FG_FORMAT_PERF_DATA_MODULES_H

#include "format/perf-data/identities.h"
#include "format/perf-data/maps.h"
#include "format/perf-data/mmap.h"
#include "format/perf-data/recording.h"
#include "format/perf-data/runtimes.h"
#include "symbol/binaries.h"

enum fg_perf_module_kind {
	FG_PERF_MODULE_DATA, /* an address in it is no frame, but what a stray pointer found */
	FG_PERF_MODULE_FILE,
	FG_PERF_MODULE_JIT,
	FG_PERF_MODULE_KERNEL,	       /* or one of its modules */
	FG_PERF_MODULE_KERNEL_PROGRAM, /* BPF and the like: one function, of the module's name */
};

/* It never moves, and only the last group changes. */
struct fg_perf_module {
	enum fg_perf_module_kind kind;
	struct fg_str name;	  /* as perf writes it; empty if unknown */
	struct fg_binary *binary; /* NULL if nothing can name its code */
	uint64_t base;		  /* added to an offset, it gives the address that `binary` wants */
	const struct fg_simpleperf_file *embedded; /* the recording's own symbols, or NULL */
	int32_t pid;				   /* of a JIT */
	bool has_build_id;
	bool timed;	  /* a process's JIT, whose binary names an address by the time */
	bool has_jitdump; /* or its parent has */

	/* How many stacks have a frame here without a symbol, and the number of the last. */
	uint64_t nameless_stacks, last_stack;
	uint64_t guessed_stacks, last_guess; /* the same for names that are guesses */
	uint64_t leaves, nameless_leaves;
	uint64_t followed_since, version; /* see fg_binary_follow */
	uint64_t nameless_version;	  /* as it was for the last stack that lacked a name */
	enum fg_perf_runtime runtime;	  /* of a JIT */
};

/* Set the first three, and zero the rest. */
struct fg_perf_modules {
	const struct fg_perf_recording *recording;
	const struct fg_symbol_opts *opts;
	struct fg_binaries *binaries;

	struct fg_perf_module **items;
	size_t count, capacity;
	struct fg_intern keys;
	struct fg_arena arena;
	struct fg_buf key, name;
	struct fg_binary *kernel;
	struct fg_perf_identities identities;
};

/* Whether it maps code from a program's or a library's file. */
bool fg_perf_mmap_is_binary(const struct fg_perf_mmap *mmap);

/* fg_binaries_pin for such a mapping. */
struct fg_error *fg_perf_modules_pin(struct fg_perf_modules *modules,
				     const struct fg_perf_mmap *mmap,
				     const struct fg_mapper *mapper);

/* Finds the module like `wanted`, whose binary is that of `spec` if that is not NULL. */
struct fg_error *fg_perf_modules_get(struct fg_perf_modules *modules, struct fg_perf_module wanted,
				     struct fg_binary_spec *spec, struct fg_perf_module **module);

bool fg_perf_is_anonymous(struct fg_str path);

/* The same, but for a memfd that holds a program or a library. */
bool fg_perf_mmap_is_anonymous(const struct fg_perf_mmap *mmap);

/* Sets the module of `mapping`, and its bias, which starts as 0. */
struct fg_error *fg_perf_modules_map(struct fg_perf_modules *modules,
				     const struct fg_perf_mmap *mmap,
				     struct fg_perf_mapping *mapping);

/* The JIT that a process was forked with, or NULL, and when. */
struct fg_perf_fork {
	const struct fg_perf_module *jit;
	uint64_t time;
};

/* The anonymous code of a process; `jitdump` is a path, or empty. `fork` may be NULL. */
struct fg_error *fg_perf_modules_jit(struct fg_perf_modules *modules, int32_t pid,
				     struct fg_str jitdump, const struct fg_perf_fork *fork,
				     struct fg_perf_module **module);

struct fg_error *fg_perf_modules_kernel_program(struct fg_perf_modules *modules, struct fg_str name,
						struct fg_perf_module **module);

/* The kernel of a recording that does not say where it was. */
struct fg_error *fg_perf_modules_hidden_kernel(struct fg_perf_modules *modules,
					       struct fg_perf_module **module);

void fg_perf_modules_release(struct fg_perf_modules *modules);

#endif
