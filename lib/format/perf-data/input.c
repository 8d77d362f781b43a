#include "format/perf-data/input.h"

#include <errno.h>
#include <inttypes.h>

#include "format/perf-data/file-header.h"
#include "format/simpleperf/simpleperf.h"

enum {
	PIPE_HEADER_SIZE = 16,
	FEATURE_COUNT = 256,
};

static struct fg_error *check_magic(struct fg_str start)
{
	uint64_t magic = fg_take_u64(&(struct fg_cursor){ .rest = start });
	if (magic == __builtin_bswap64(FG_PERF_MAGIC))
		return fg_error_new("recorded on a %s-endian machine, a byte order that cannot be "
				    "read here; give the text of perf script instead",
				    fg_str_starts(start, "PERFILE2") ? "little" : "big");
	if (fg_str_starts(start, "PERFFILE") || fg_str_starts(start, "ELIFFREP"))
		return fg_error_new("version 1 of perf.data cannot be read; give the text of perf "
				    "script instead");
	if (magic != FG_PERF_MAGIC)
		return fg_error_new("not a perf.data file");
	return start.len < PIPE_HEADER_SIZE ? fg_error_new("cut short within its header") : NULL;
}

/* False if some of it lies outside the file. Then `*bytes` is the part that is there. */
static bool find_section(struct fg_str file, struct fg_perf_section section, struct fg_str *bytes)
{
	*bytes = fg_str_from(file, FG_MIN(section.offset, file.len));
	bytes->len = FG_MIN(bytes->len, section.size);
	return bytes->len == section.size;
}

static struct fg_perf_section take_section(struct fg_cursor *cursor)
{
	uint64_t offset = fg_take_u64(cursor);
	return (struct fg_perf_section){ offset, fg_take_u64(cursor) };
}

static struct fg_error *read_events(struct fg_str file, const struct fg_perf_file_header *header,
				    struct fg_perf_events *events)
{
	struct fg_cursor table = { 0 };
	if (!find_section(file, header->events, &table.rest))
		return fg_error_new("cut short or damaged: its events lie past its end");
	struct fg_error *err = table.rest.len ? NULL : fg_error_new("it declares no event");
	while (!err && table.rest.len) {
		size_t offset = table.rest.data - file.data;
		struct fg_str ids,
			attr = fg_take(&table, header->event_size - sizeof(struct fg_perf_section));
		err = find_section(file, take_section(&table), &ids) && !table.overran
			      ? fg_perf_events_add(events, attr, ids)
			      : fg_error_new("an event's description is damaged");
		if (err)
			err = fg_error_at(err, "byte %zu", offset);
	}
	return err;
}

static struct fg_error *read_features(struct fg_perf_input *input, struct fg_str file,
				      const struct fg_perf_file_header *header, struct fg_str data,
				      struct fg_perf_recording *recording)
{
	struct fg_cursor table = { .rest = fg_span(fg_str_end(data), fg_str_end(file)) };
	for (unsigned feature = 0; feature < FEATURE_COUNT; feature++) {
		if (!(header->features[feature / 64] >> feature % 64 & 1))
			continue;
		recording->simpleperf.recorded |= feature >= FG_SIMPLEPERF_FIRST_FEATURE;
		struct fg_perf_section section = take_section(&table);
		struct fg_str content;
		if (table.overran || !find_section(file, section, &content)) {
			input->lacks_features = true;
			continue;
		}
		struct fg_error *err = fg_perf_recording_add_feature(recording, feature, content);
		if (err)
			return fg_error_at(err, "byte %" PRIu64, section.offset);
		err = fg_simpleperf_add_feature(recording, feature, content, section.offset);
		if (err)
			return err;
	}
	return NULL;
}

static struct fg_error *read_header(struct fg_perf_input *input, struct fg_perf_stream *stream,
				    struct fg_perf_recording *recording)
{
	struct fg_str file = stream->plain.rest;
	struct fg_perf_file_header header = { 0 };
	if (file.len < sizeof(header))
		return fg_error_new("cut short within its header");
	memcpy(&header, file.data, sizeof(header));
	if (header.size < sizeof(header))
		memset(header.features, 0, sizeof(header.features));
	struct fg_error *err = read_events(file, &header, &recording->events);
	if (err)
		return err;

	input->unfinished = !header.data.size;
	if (input->unfinished)
		header.data.size = UINT64_MAX;
	stream->cut = !find_section(file, header.data, &stream->plain.rest);
	stream->offset = FG_MIN(header.data.offset, file.len);
	err = read_features(input, file, &header, stream->plain.rest, recording);
	/* The flag is there from the start, unlike the feature. */
	recording->in_folder |=
		input->unfinished && (header.features[0] >> FG_PERF_FEATURE_FOLDER & 1);
	return err;
}

/* `own` is `source` if that is ours to close. */
static struct fg_error *add_file(struct fg_perf_input *input, struct fg_source *source,
				 struct fg_source *own, bool streamed)
{
	struct fg_perf_stream stream = {
		.name = fg_source_name(source),
		.log = fg_source_log(source),
		.pipe = streamed ? source : NULL,
		.file = input->files.count,
	};
	if (!FG_PUSH(&input->files, (struct fg_perf_file){ stream, NULL, own })) {
		fg_source_close(own);
		return fg_error_no_memory();
	}
	if (streamed)
		return NULL;
	struct fg_perf_file *file = &input->files.items[stream.file];
	struct fg_error *err = fg_mapped_open(source, &file->mapped);
	if (!err)
		file->stream.plain.rest = fg_mapped_bytes(file->mapped);
	return err;
}

/* perf record --threads writes data.0, data.1 and so on beside data: records, and nothing else. */
static struct fg_error *add_siblings(struct fg_perf_input *input, struct fg_source *first)
{
	struct fg_buf name = { 0 };
	struct fg_error *err = NULL;
	while (!err && input->files.count <= UINT16_MAX) {
		name.len = 0;
		fg_buf_printf(&name, "%s.%zu", fg_source_name(first), input->files.count - 1);
		const char *path =
			name.failed ? NULL : fg_arena_copy(&input->paths, fg_buf_str(&name));
		struct fg_source *source = NULL;
		err = path ? fg_source_open(path, fg_source_log(first), &source)
			   : fg_error_no_memory();
		if (!err)
			err = add_file(input, source, source, false);
	}
	fg_buf_release(&name);
	if (!err || fg_error_number(err) != ENOENT)
		return err;
	fg_error_free(err);
	return input->files.count > 1
		       ? NULL
		       : fg_error_new("%s: its samples are in the files that perf record --threads "
				      "wrote beside it; give their folder",
				      fg_source_name(first));
}

struct fg_error *fg_perf_input_open(struct fg_perf_input *input, struct fg_source *source,
				    struct fg_perf_recording *recording)
{
	struct fg_str start;
	struct fg_error *err = fg_source_peek(source, PIPE_HEADER_SIZE, &start);
	if (err)
		return err;
	err = check_magic(start);
	if (err)
		return fg_error_at(err, "%s", fg_source_name(source));
	uint64_t size;
	bool pipe_mode = fg_load_u64(start.data + sizeof(uint64_t)) == PIPE_HEADER_SIZE;
	err = add_file(input, source, NULL, pipe_mode && fg_source_file(source, &size) < 0);
	if (err)
		return err;

	struct fg_perf_stream *stream = &input->files.items[0].stream;
	stream->pipe_mode = pipe_mode;
	stream->to_skip = pipe_mode ? PIPE_HEADER_SIZE : 0;
	err = pipe_mode ? NULL : read_header(input, stream, recording);
	if (err)
		return fg_error_at(err, "%s", stream->name);
	/* The header of a file that perf did not finish says too little to tell its recorder by. */
	err = pipe_mode || input->unfinished ? NULL : fg_simpleperf_open(recording, stream);
	input->by_simpleperf = recording->simpleperf.recorded;
	return !err && recording->in_folder ? add_siblings(input, source) : err;
}

struct fg_error *fg_perf_input_blame(const struct fg_perf_input *input,
				     const struct fg_perf_record *record, struct fg_error *cause)
{
	return fg_error_at(cause, "%s: byte %" PRIu64, input->files.items[record->file].stream.name,
			   record->offset);
}

static struct fg_error *report_cut(const struct fg_perf_input *input,
				   const struct fg_perf_stream *stream)
{
	bool first = !stream->file, bare = first && input->lacks_features;
	if (!stream->cut && !bare)
		return NULL;
	const char *cause = first && input->unfinished ? "perf record did not finish it"
						       : "the file is cut short";
	if (stream->log && stream->log->strict)
		return fg_error_new("%s: byte %" PRIu64 ": %s", stream->name, stream->offset,
				    cause);
	fg_warn(stream->log, "%s: byte %" PRIu64 ": %s; read the records before that%s",
		stream->name, stream->offset, cause,
		!bare ? ""
		: input->by_simpleperf
			? ", but the symbols that simpleperf put at its end may be lost"
			: ", but event names and the build ids that vouch for binaries may be "
			  "lost");
	return NULL;
}

struct fg_error *fg_perf_input_finish(const struct fg_perf_input *input, struct fg_error *outcome)
{
	for (size_t i = 0; i < input->files.count; i++) {
		const struct fg_mapped *mapped = input->files.items[i].mapped;
		struct fg_error *shrank = mapped ? fg_mapped_check(mapped) : NULL;
		if (shrank) {
			fg_error_free(outcome);
			return shrank;
		}
	}
	for (size_t i = 0; !outcome && i < input->files.count; i++)
		outcome = report_cut(input, &input->files.items[i].stream);
	return outcome;
}

void fg_perf_input_release(struct fg_perf_input *input)
{
	for (size_t i = 0; i < input->files.count; i++) {
		fg_perf_stream_release(&input->files.items[i].stream);
		fg_mapped_close(input->files.items[i].mapped);
		fg_source_close(input->files.items[i].source);
	}
	free(input->files.items);
	fg_arena_release(&input->paths);
}
