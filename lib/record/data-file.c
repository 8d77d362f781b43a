#include "record/data-file.h"

#include <errno.h>
#include <unistd.h>

#include "format/perf-data/file-header.h"
#include "record/records.h"

static struct fg_error *write_at(const struct fg_data_file *file, uint64_t offset,
				 struct fg_str bytes)
{
	while (bytes.len) {
		ssize_t written = pwrite(file->fd, bytes.data, bytes.len, (off_t)offset);
		if (written < 0 && errno != EINTR)
			return fg_error_system(errno, "%s", file->name);
		offset += FG_MAX(written, 0);
		bytes = fg_str_from(bytes, FG_MAX(written, 0));
	}
	return NULL;
}

/* Writes `bytes`, and releases them. */
static struct fg_error *write_buffer(const struct fg_data_file *file, uint64_t offset,
				     struct fg_buf *bytes)
{
	struct fg_error *err =
		bytes->failed ? fg_error_no_memory() : write_at(file, offset, fg_buf_str(bytes));
	fg_buf_release(bytes);
	return err;
}

/* After the header come the events' ids, the events, the records and the features. */
static struct fg_perf_file_header lay_out(const struct fg_data_file *file)
{
	struct fg_perf_file_header header = {
		.magic = FG_PERF_MAGIC,
		.size = sizeof(header),
		.event_size = sizeof(struct perf_event_attr) + sizeof(struct fg_perf_section),
	};
	header.events.offset = sizeof(header) + file->events->count * sizeof(uint64_t);
	header.events.size = file->events->count * header.event_size;
	header.data.offset = header.events.offset + header.events.size;
	return header;
}

struct fg_error *fg_data_file_begin(struct fg_data_file *file)
{
	if (!file->name)
		return NULL;
	struct fg_perf_file_header header = lay_out(file);
	struct fg_buf bytes = { 0 };
	fg_buf_add(&bytes, FG_KEY(header));
	for (size_t i = 0; i < file->events->count; i++)
		fg_put_u64(&bytes, fg_event_id(i));
	for (size_t i = 0; i < file->events->count; i++) {
		struct fg_perf_section id = { sizeof(header) + i * sizeof(uint64_t),
					      sizeof(uint64_t) };
		fg_buf_add(&bytes, FG_KEY(file->events->items[i].attr));
		fg_buf_add(&bytes, FG_KEY(id));
	}
	file->start = file->end = header.data.offset;
	return write_buffer(file, 0, &bytes);
}

static struct fg_error *note_build_ids(struct fg_header *header, struct fg_str records)
{
	struct fg_error *err = NULL;
	for (struct perf_event_header record; !err && records.len;
	     records = fg_str_from(records, record.size)) {
		memcpy(&record, records.data, sizeof(record));
		if (record.type != PERF_RECORD_MMAP2 || !(record.misc & FG_PERF_MISC_MMAP_BUILD_ID))
			continue;
		struct fg_mmap2 map;
		memcpy(&map, records.data + sizeof(record), sizeof(map));
		err = fg_header_add_build_id(header, PERF_RECORD_MISC_USER,
					     fg_str(records.data + sizeof(record) + sizeof(map)),
					     (struct fg_str){ map.build_id, map.build_id_len });
	}
	return err;
}

struct fg_error *fg_data_file_add(struct fg_data_file *file, struct fg_str records)
{
	if (!file->name)
		return NULL;
	struct fg_error *err = write_at(file, file->end, records);
	if (err)
		return err;
	file->end += records.len;
	return note_build_ids(file->header, records);
}

struct fg_error *fg_data_file_finish(const struct fg_data_file *file)
{
	if (!file->name)
		return NULL;
	const struct fg_buf *features = file->header->features;
	struct fg_perf_file_header header = lay_out(file);
	header.data.size = file->end - file->start;
	struct fg_perf_section section = { file->end, 0 };
	for (size_t i = 0; i < FG_HEADER_FEATURES; i++)
		section.offset += features[i].len ? sizeof(section) : 0;

	struct fg_buf bytes = { 0 };
	for (size_t i = 0; i < FG_HEADER_FEATURES; i++) {
		if (!features[i].len)
			continue;
		header.features[0] |= (uint64_t)1 << i;
		section =
			(struct fg_perf_section){ section.offset + section.size, features[i].len };
		fg_buf_add(&bytes, FG_KEY(section));
	}
	for (size_t i = 0; i < FG_HEADER_FEATURES; i++)
		fg_buf_add(&bytes, fg_buf_str(&features[i]));
	struct fg_error *err = write_buffer(file, file->end, &bytes);
	return err ? err : write_at(file, 0, FG_KEY(header));
}
