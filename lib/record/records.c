#include "record/records.h"

static void pad(struct fg_buf *out, size_t len)
{
	static const char zeros[sizeof(uint64_t)];
	fg_buf_add(out, (struct fg_str){ zeros, -len % sizeof(zeros) });
}

void fg_put_text(struct fg_buf *out, struct fg_str text)
{
	fg_buf_add(out, text);
	fg_buf_putc(out, '\0');
	pad(out, text.len + 1);
}

size_t fg_record_begin(struct fg_buf *out, uint32_t type, uint16_t misc)
{
	size_t start = out->len;
	struct perf_event_header header = { .type = type, .misc = misc };
	fg_buf_add(out, FG_KEY(header));
	return start;
}

void fg_record_end(struct fg_buf *out, size_t start)
{
	pad(out, out->len - start);
	uint16_t size = out->len - start;
	if (!out->failed)
		memcpy(out->data + start + offsetof(struct perf_event_header, size), &size,
		       sizeof(size));
}

void fg_record_end_at(struct fg_buf *out, size_t start, int32_t pid, int32_t tid, uint64_t time)
{
	struct fg_trailer trailer = { .pid = pid, .tid = tid, .time = time, .id = fg_event_id(0) };
	fg_buf_add(out, FG_KEY(trailer));
	fg_record_end(out, start);
}
