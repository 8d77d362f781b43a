#include "record/header.h"

#include <sys/utsname.h>
#include <time.h>

#include "base/os.h"
#include "fg.h"
#include "format/perf-data/file-header.h"
#include "record/records.h"
#include "symbol/search/host.h"

enum {
	LONGEST_COMMAND = 32 << 10, /* in a pipe it must fit a record */
	CLOCK_VERSION = 1,
};

static void put_string(struct fg_buf *out, struct fg_str text)
{
	fg_put_u32(out, (text.len + 8) & ~7U);
	fg_put_text(out, text);
}

static void put_command(struct fg_buf *out, const struct fg_record_opts *opts)
{
	struct fg_buf words = { 0 };
	uint32_t count = 0;
	for (; opts->command && opts->command[count]; count++) {
		struct fg_str word = fg_str(opts->command[count]);
		if (words.len + word.len > LONGEST_COMMAND)
			break;
		put_string(&words, word);
	}
	if (count) {
		fg_put_u32(out, count);
		fg_buf_add(out, fg_buf_str(&words));
	}
	out->failed |= words.failed;
	fg_buf_release(&words);
}

static void put_event_names(struct fg_buf *out, const struct fg_events *events)
{
	fg_put_u32(out, events->count);
	fg_put_u32(out, sizeof(struct perf_event_attr));
	for (size_t i = 0; i < events->count; i++) {
		fg_buf_add(out, FG_KEY(events->items[i].attr));
		fg_put_u32(out, 1);
		put_string(out, fg_str(events->items[i].name));
		fg_put_u64(out, fg_event_id(i));
	}
}

static void put_clock(struct fg_buf *out)
{
	fg_put_u32(out, CLOCK_VERSION);
	fg_put_u32(out, CLOCK_MONOTONIC);
	fg_put_u64(out, fg_kernel_date());
	fg_put_u64(out, fg_kernel_now());
}

static void put_name(struct fg_buf *out, struct fg_str name)
{
	fg_buf_add(out, name);
	fg_buf_putc(out, '\0');
}

static void put_sized(struct fg_buf *out, struct fg_str bytes)
{
	fg_put_u64(out, bytes.len);
	fg_buf_add(out, bytes);
}

/* perf refuses a file with tracepoints that lacks their formats, as trace-cmd.dat(5) has them. */
static struct fg_error *put_tracing_data(struct fg_buf *out, const struct fg_events *events)
{
	static const char *const headers[] = { "header_page", "header_event" };
	put_name(out, fg_str("\027\010\104tracing0.5"));
	fg_buf_putc(out, __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__);
	fg_buf_putc(out, sizeof(long));
	fg_put_u32(out, fg_kernel_page_size());
	struct fg_buf text = { 0 };
	struct fg_error *err = NULL;
	for (size_t i = 0; !err && i < FG_COUNT(headers); i++) {
		err = fg_kernel_read(&text, 0, "%s/events/%s", events->tracefs, headers[i]);
		put_name(out, fg_str(headers[i]));
		put_sized(out, fg_buf_str(&text));
	}
	fg_buf_release(&text);

	uint32_t systems = 0;
	for (size_t i = 0; i < events->count; i++)
		systems += events->items[i].format.len > 0;
	fg_put_u32(out, 0); /* ftrace's own events */
	fg_put_u32(out, systems);
	for (size_t i = 0; i < events->count; i++) {
		if (!events->items[i].format.len)
			continue;
		put_name(out, events->items[i].system);
		fg_put_u32(out, 1);
		put_sized(out, events->items[i].format);
	}
	fg_put_u32(out, 0); /* kallsyms */
	fg_put_u32(out, 0); /* printk formats */
	return err;
}

struct fg_error *fg_header_add_build_id(struct fg_header *header, unsigned mode, struct fg_str path,
					struct fg_str id)
{
	size_t known = header->built_paths.count;
	if (fg_intern(&header->built_paths, path) == FG_NONE)
		return fg_error_no_memory();
	if (header->built_paths.count == known)
		return NULL;
	struct {
		struct fg_perf_build_id id;
		char padding[3];
	} padded = { .id.len = FG_MIN(id.len, sizeof(padded.id.bytes)) };
	memcpy(padded.id.bytes, id.data, padded.id.len);

	struct fg_buf *out = &header->features[FG_PERF_FEATURE_BUILD_IDS];
	size_t record =
		fg_record_begin(out, FG_PERF_RECORD_BUILD_ID, mode | FG_PERF_MISC_BUILD_ID_SIZE);
	fg_put_u32(out, -1); /* the host, and no guest */
	fg_buf_add(out, FG_KEY(padded));
	fg_put_text(out, path);
	fg_record_end(out, record);
	return fg_buf_error(out);
}

static struct fg_error *add_kernel_build_id(struct fg_header *header)
{
	struct fg_buf notes = { 0 };
	struct fg_error *err = fg_error_forgive(fg_kernel_read(&notes, 0, FG_OS_KERNEL_NOTES));
	struct fg_str id = fg_build_id_among(fg_buf_str(&notes));
	if (!err && id.len)
		err = fg_header_add_build_id(header, PERF_RECORD_MISC_KERNEL,
					     fg_str(FG_PERF_KERNEL), id);
	fg_buf_release(&notes);
	return err;
}

struct fg_error *fg_header_describe(struct fg_header *header, const struct fg_events *events,
				    const struct fg_record_opts *opts)
{
	struct fg_buf *features = header->features;
	struct utsname host = { 0 };
	uname(&host);
	put_string(&features[FG_PERF_FEATURE_HOST], fg_str(host.nodename));
	put_string(&features[FG_PERF_FEATURE_RELEASE], fg_str(host.release));
	put_string(&features[FG_PERF_FEATURE_VERSION], fg_str(FG_PERF_OWN_VERSION FG_VERSION));
	put_string(&features[FG_PERF_FEATURE_ARCH], fg_str(host.machine));
	put_command(&features[FG_PERF_FEATURE_COMMAND], opts);
	put_event_names(&features[FG_PERF_FEATURE_EVENT_NAMES], events);
	put_clock(&features[FG_PERF_FEATURE_CLOCK]);
	struct fg_error *err = add_kernel_build_id(header);
	if (!err && events->tracefs)
		err = put_tracing_data(&features[FG_PERF_FEATURE_TRACING_DATA], events);
	for (size_t i = 0; !err && i < FG_HEADER_FEATURES; i++)
		err = fg_buf_error(&features[i]);
	return err;
}

static void put_event(struct fg_buf *out, const struct fg_event *event, uint64_t id)
{
	size_t record = fg_record_begin(out, FG_PERF_RECORD_ATTR, 0);
	fg_buf_add(out, FG_KEY(event->attr));
	fg_put_u64(out, id);
	fg_record_end(out, record);

	record = fg_record_begin(out, FG_PERF_RECORD_EVENT_UPDATE, 0);
	fg_put_u64(out, FG_PERF_UPDATE_NAME);
	fg_put_u64(out, id);
	fg_put_text(out, fg_str(event->name));
	fg_record_end(out, record);
}

void fg_header_put_stream(const struct fg_header *header, const struct fg_events *events,
			  struct fg_buf *out)
{
	static const unsigned streamed[] = {
		FG_PERF_FEATURE_HOST, FG_PERF_FEATURE_RELEASE, FG_PERF_FEATURE_VERSION,
		FG_PERF_FEATURE_ARCH, FG_PERF_FEATURE_COMMAND, FG_PERF_FEATURE_CLOCK,
	};
	fg_put_u64(out, FG_PERF_MAGIC);
	fg_put_u64(out, 2 * sizeof(uint64_t));
	for (size_t i = 0; i < events->count; i++)
		put_event(out, &events->items[i], fg_event_id(i));
	for (size_t i = 0; i < FG_COUNT(streamed); i++) {
		size_t record = fg_record_begin(out, FG_PERF_RECORD_FEATURE, 0);
		fg_put_u64(out, streamed[i]);
		fg_buf_add(out, fg_buf_str(&header->features[streamed[i]]));
		fg_record_end(out, record);
	}
	fg_buf_add(out, fg_buf_str(&header->features[FG_PERF_FEATURE_BUILD_IDS]));
}

void fg_header_release(struct fg_header *header)
{
	for (size_t i = 0; i < FG_HEADER_FEATURES; i++)
		fg_buf_release(&header->features[i]);
	fg_intern_release(&header->built_paths);
}
