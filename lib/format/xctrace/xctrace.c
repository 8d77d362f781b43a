/* The tables that Instruments' xctrace export writes: a schema, then a row for each sample. */
#include <inttypes.h>

#include "format/shared/probe.h"
#include "format/xctrace/values.h"

struct reader {
	struct fg_xc_values values;
	uint32_t table;				       /* its name, in the values' texts */
	bool lacks_stacks;			       /* its schema has no column of backtraces */
	struct fg_xc_value cells[FG_XC_BACKTRACE + 1]; /* of the open row, by kind */

	uint64_t rows, unnamed_rows, skipped_rows;
	uint32_t skipped_table;
};

static const struct {
	enum fg_xc_kind kind;
	const char *metric, *unit;
} weights[] = {
	{ FG_XC_NANOSECONDS, "cpu", "nanoseconds" },
	{ FG_XC_CYCLES, "cycles", "cycles" },
	{ FG_XC_EVENTS, "events", "" },
};

static struct fg_error *add_metric(struct reader *reader, size_t weight, uint32_t *metric)
{
	return fg_emitter_metric(reader->values.emitter, fg_str(weights[weight].metric),
				 fg_str(weights[weight].unit), metric);
}

/* Declaring a weight here makes it the default even if the first row lacks it. */
static struct fg_error *add_column(struct reader *reader, struct fg_str type)
{
	enum fg_xc_kind kind = fg_xc_kind_of(fg_str_trim(type));
	reader->lacks_stacks &= kind != FG_XC_BACKTRACE;
	uint32_t metric;
	for (size_t i = 0; i < FG_COUNT(weights); i++)
		if (weights[i].kind == kind)
			return add_metric(reader, i, &metric);
	return NULL;
}

/* A row with no weight, as of a system call, counts as 1 of a metric named after its table. */
static struct fg_error *weigh(struct reader *reader, struct fg_sample *sample)
{
	for (size_t i = 0; i < FG_COUNT(weights); i++) {
		const struct fg_xc_value *cell = &reader->cells[weights[i].kind];
		if (cell->has_number) {
			sample->weight = fg_weight_of(cell->number);
			return add_metric(reader, i, &sample->metric);
		}
	}
	sample->weight = FG_WEIGHT_ONE;
	return fg_emitter_metric(reader->values.emitter, reader->values.texts.items[reader->table],
				 fg_str(""), &sample->metric);
}

static struct fg_error *add_row(struct reader *reader)
{
	if (reader->lacks_stacks) {
		reader->skipped_rows++;
		reader->skipped_table = reader->table;
		return NULL;
	}
	const struct fg_xc_value *cells = reader->cells;
	const struct fg_str *texts = reader->values.texts.items;
	struct fg_str sites = reader->values.runs.items[cells[FG_XC_BACKTRACE].sites];
	struct fg_label tags[2];
	struct fg_sample sample = {
		.count = 1,
		.sites = (const void *)sites.data,
		.site_count = sites.len / sizeof(*sample.sites),
		.leaf_first = true,
		.comm = texts[cells[FG_XC_THREAD].name ? cells[FG_XC_THREAD].name
						       : cells[FG_XC_PROCESS].name],
		.has = (cells[FG_XC_PROCESS].has_number ? FG_HAS_PID : 0) |
		       (cells[FG_XC_THREAD].has_number ? FG_HAS_TID : 0) |
		       (cells[FG_XC_CORE].has_number ? FG_HAS_CPU : 0) |
		       (cells[FG_XC_TIME].has_number ? FG_HAS_TIME : 0),
		.pid = (int64_t)cells[FG_XC_PROCESS].number,
		.tid = (int64_t)cells[FG_XC_THREAD].number,
		.cpu = (int64_t)cells[FG_XC_CORE].number,
		.time = (int64_t)cells[FG_XC_TIME].number,
		.tags = tags,
	};
	if (cells[FG_XC_PROCESS].name)
		tags[sample.tag_count++] = (struct fg_label){ fg_str("process_name"),
							      texts[cells[FG_XC_PROCESS].name] };
	if (cells[FG_XC_STATE].name)
		tags[sample.tag_count++] =
			(struct fg_label){ fg_str("state"), texts[cells[FG_XC_STATE].name] };
	reader->rows++;
	reader->unnamed_rows += cells[FG_XC_BACKTRACE].unnamed;
	struct fg_error *err = weigh(reader, &sample);
	return err ? err : fg_emitter_add(reader->values.emitter, &sample);
}

static struct fg_error *start(void *context, const char *name, const char **attributes)
{
	struct reader *reader = context;
	if (!reader->values.depth && strcmp(name, "trace-query-result") != 0)
		return fg_error_new("not an xctrace export: the root element is '%.*s'",
				    FG_SHOW(fg_str(name)));
	enum fg_xc_kind kind = fg_xc_kind_of(fg_str(name));
	if (kind == FG_XC_SCHEMA)
		reader->lacks_stacks = true;
	if (kind == FG_XC_ROW)
		memset(reader->cells, 0, sizeof(reader->cells));
	return fg_xc_open(&reader->values, kind, attributes);
}

static struct fg_error *end(void *context, struct fg_str text)
{
	struct reader *reader = context;
	struct fg_xc_values *values = &reader->values;
	struct fg_xc_value value;
	struct fg_error *err = fg_xc_close(values, text, &value);
	if (err || !values->depth)
		return err;
	if (value.kind == FG_XC_ROW)
		return add_row(reader);
	if (value.kind == FG_XC_COLUMN_TYPE)
		return add_column(reader, text);
	if (value.kind == FG_XC_SCHEMA)
		reader->table = value.name;
	if (values->open[values->depth - 1].value.kind == FG_XC_ROW &&
	    value.kind < FG_COUNT(reader->cells))
		reader->cells[value.kind] = value;
	return NULL;
}

static struct fg_error *sum_up(const struct reader *reader, const struct fg_source *source)
{
	const char *file = fg_source_name(source);
	struct fg_str skipped = reader->values.texts.items[reader->skipped_table];
	if (reader->skipped_rows && !reader->rows)
		return fg_error_new("%s: the table '%.*s' has no backtraces; export time-profile "
				    "or cpu-profile",
				    file, FG_SHOW(skipped));
	if (reader->skipped_rows)
		fg_warn(fg_source_log(source),
			"%s: left out %" PRIu64
			" row%s of tables with no backtraces, such as '%.*s'",
			file, reader->skipped_rows, fg_plural(reader->skipped_rows),
			FG_SHOW(skipped));
	double unnamed = fg_weight_percent(reader->unnamed_rows, reader->rows);
	if (unnamed >= FG_PERCENT_WORTH_A_WARNING)
		fg_warn(fg_source_log(source),
			"%s: %.0f%% of the samples have bare addresses for names: run xctrace "
			"symbolicate, and export with Xcode 14.3 or later",
			file, unnamed);
	return NULL;
}

static struct fg_error *read_file(struct fg_source *source, struct fg_emitter *emitter)
{
	struct reader reader = { .values.emitter = emitter };
	struct fg_error *err = fg_xc_start(&reader.values);
	if (!err)
		err = fg_xml_read(source, &(struct fg_xml_handler){ start, end, &reader,
								    .takes_doctype = false });
	if (!err)
		err = sum_up(&reader, source);
	fg_xc_release(&reader.values);
	return err;
}

static bool probe(const struct fg_head *head)
{
	struct fg_str line = fg_probe_next_text(head->bytes);
	return fg_str_starts(line, "<trace-query-result>") ||
	       (fg_str_starts(line, "<?xml") && fg_str_search(head->bytes, "<trace-query-result"));
}

const struct fg_format fg_format_xctrace = { "xctrace", probe, read_file, NULL };
