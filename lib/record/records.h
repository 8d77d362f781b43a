/* Writes the records that we make up. */
#ifndef FG_RECORD_RECORDS_H
#define FG_RECORD_RECORDS_H

#include "base/intern.h"
#include "format/perf-data/record.h"
#include "record/events.h"

/* FG_TRAILER_FIELDS, as they end each of the kernel's records that is no sample. */
struct fg_trailer {
	int32_t pid, tid;
	uint64_t time;
	uint32_t cpu, reserved;
	uint64_t id;
};

/* The start of a PERF_RECORD_MMAP2, which the path follows. */
struct fg_mmap2 {
	int32_t pid, tid;
	uint64_t start, len, offset;
	union {
		struct {
			uint32_t major, minor;
			uint64_t inode, generation;
		};
		struct {
			uint8_t build_id_len, reserved[3];
			char build_id[20];
		};
	};
	uint32_t protection, flags;
};

static inline void fg_put_u32(struct fg_buf *out, uint32_t value)
{
	fg_buf_add(out, FG_KEY(value));
}

static inline void fg_put_u64(struct fg_buf *out, uint64_t value)
{
	fg_buf_add(out, FG_KEY(value));
}

/* With NULs, at least one, up to a multiple of 8 bytes. */
void fg_put_text(struct fg_buf *out, struct fg_str text);

/* Gives the record's place, for ending it. That pads it to 8 bytes and fills in its size. */
size_t fg_record_begin(struct fg_buf *out, uint32_t type, uint16_t misc);
void fg_record_end(struct fg_buf *out, size_t start);

/* Ends a record of the kernel's kind, as one of the first event. */
void fg_record_end_at(struct fg_buf *out, size_t start, int32_t pid, int32_t tid, uint64_t time);

#endif
