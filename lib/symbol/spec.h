/* What the parts of this folder share: the binary to look for, how that went, and the frames. */
#ifndef FG_SYMBOL_SPEC_H
#define FG_SYMBOL_SPEC_H

#include "base/os.h"
#include "symbol/options.h"

enum fg_binary_kind {
	FG_BINARY_FILE, /* also "[vdso]" */
	FG_BINARY_KERNEL,
	FG_BINARY_MODULE,
	FG_BINARY_JIT, /* all of a process's anonymous code */
};

/* What a recording says of a binary. Leave empty what it does not say. */
struct fg_binary_spec {
	enum fg_binary_kind kind;
	struct fg_str path;	/* a module's may be "[name]"; a JIT's is that of its jitdump */
	struct fg_str build_id; /* raw bytes; zeros may pad it to 20 */
	int64_t pid;		/* a process that maps it, or 0 */
	struct fg_str release;	/* uname -r, to judge a kernel or vdso that has no build id by */
	bool foreign; /* of a device: our own file at its path will do only if a build id says so */
	struct fg_file_id file; /* it counts only without a build id */
	bool displaced;		/* its path leads to another of the recording's files */
	uint64_t sequence;	/* where its mapping is in a live recording */

	/* For the kernel: a symbol such as "_text" and where it was, as each boot moves it. */
	struct fg_str anchor;
	uint64_t anchor_address;
	struct fg_binary *kernel; /* for a module: whose kallsyms to fall back on */

	/* For the JIT of a forked process: the parent's, whose code it has as that was then. */
	struct fg_binary *parent;
	uint64_t forked_at;
};

/* A process, and where and when it mapped a binary. */
struct fg_mapper {
	int32_t pid;
	int32_t ancestors[4]; /* which may see the same files, and live longer; 0 after the last */
	uint64_t start, end;
	int64_t date; /* in nanoseconds since 1970, or 0 */
};

enum fg_binary_state {
	FG_BINARY_UNREAD,
	FG_BINARY_FOUND,
	FG_BINARY_STRIPPED, /* found, but with only the symbols that it exports */
	FG_BINARY_MISSING,
	FG_BINARY_STALE,      /* what was found is not what was recorded, and is not used */
	FG_BINARY_RESTRICTED, /* no permission, or kallsyms without addresses */
	FG_BINARY_DAMAGED,
};

/* How the search for a binary's symbols went, and what to tell the user. */
struct fg_trouble {
	enum fg_binary_state state;
	struct fg_buf text;
};

/* Replaces what was said before. */
#define FG_TROUBLE(trouble, new_state, ...)                                                        \
	((trouble)->state = (new_state), (trouble)->text.len = 0,                                  \
	 fg_buf_printf(&(trouble)->text, __VA_ARGS__))

static inline void fg_trouble_clear(struct fg_trouble *trouble)
{
	trouble->state = FG_BINARY_FOUND;
	trouble->text.len = 0;
}

/* Texts last as long as the store, and are empty if unknown. */
struct fg_location {
	struct fg_str function, file;
	const char *md5; /* 16 bytes: of the file as it was compiled; or NULL */
	int64_t built;	 /* fg_os_written of the file that has its DWARF, or 0 */
	uint64_t line;
	uint64_t symbol_address; /* as the file has it; 0 for an inlined function */
	bool inlined;
	bool guessed; /* a JIT map has other names for this address too */
};

struct fg_locations {
	struct fg_location *items;
	size_t count, capacity;
};

#endif
