/* An entry of a bpftrace map, whose key is printed alike in text and in JSON. */
#ifndef FG_FORMAT_BPFTRACE_ENTRY_H
#define FG_FORMAT_BPFTRACE_ENTRY_H

#include "format/bpftrace/key.h"
#include "format/shared/text-reader.h"

/* Set `text`, and zero the rest. */
struct fg_bpftrace {
	struct fg_text_reader text;
	struct fg_intern maps_left_out;
	struct fg_bpftrace_key key;
	struct fg_intern frames[2]; /* lines of user and of kernel stacks */
	struct fg_ids frame_sites[2];
	struct fg_buf name;
	bool in_json, has_guessed;
};

/* `map` has its '@'. */
struct fg_error *fg_bpftrace_entry(struct fg_bpftrace *reading, struct fg_str map,
				   struct fg_str key, struct fg_str value);

/* Says once that a map is left out, and what it has. */
struct fg_error *fg_bpftrace_leave_out(struct fg_bpftrace *reading, struct fg_str map,
				       const char *fault);

struct fg_error *fg_bpftrace_read_json(struct fg_bpftrace *maps);

/* As fg_text_reader_finish. */
struct fg_error *fg_bpftrace_finish(struct fg_bpftrace *reading, struct fg_error *err);

#endif
