/* pprof's profile.proto. Its tables may follow the samples that use them, so it is held whole. */

#include "format/pprof/probe.h"
#include "format/pprof/stacks.h"
#include "format/pprof/tags.h"

struct sample_type {
	struct fg_str name, unit;
	uint32_t metric;
	bool weighs;   /* some sample has a value other than 0 */
	int64_t value; /* of the sample being read */
};

struct reader {
	struct fg_emitter *emitter;
	struct fg_pprof pprof;
	struct fg_pprof_stacks stacks;
	struct fg_pprof_tags tags;
	struct sample_type *types;
	size_t type_count, default_type;
	bool differential;
};

/* The default type comes first, which makes it the emitter's choice. */
static struct sample_type *type_by_rank(const struct reader *reader, size_t rank)
{
	return &reader->types[!rank ? reader->default_type : rank - (rank <= reader->default_type)];
}

static struct fg_error *read_type(const struct fg_pprof *pprof, struct fg_str message,
				  struct sample_type *type)
{
	uint64_t fields[FG_PPROF_TYPE_FIELDS];
	struct fg_error *err = fg_pprof_integers(pprof, message, fields, FG_COUNT(fields));
	if (!err)
		err = fg_pprof_string(pprof, message, fields[FG_PPROF_TYPE_NAME], &type->name);
	return err ? err : fg_pprof_string(pprof, message, fields[FG_PPROF_TYPE_UNIT], &type->unit);
}

static struct fg_error *read_types(struct reader *reader)
{
	const struct fg_pprof *pprof = &reader->pprof;
	reader->type_count = pprof->types.count;
	reader->types = fg_calloc(reader->type_count, sizeof(*reader->types));
	if (!reader->types)
		return fg_error_no_memory();
	if (!reader->type_count && pprof->samples.count)
		return fg_pprof_damage(pprof, pprof->samples.items[0], "there is no sample type");
	struct fg_str wanted = { 0 };
	struct fg_error *err = fg_pprof_setting(pprof, FG_PPROF_DEFAULT_TYPE, &wanted);
	reader->default_type = reader->type_count - 1;
	for (size_t i = reader->type_count; !err && i--;) {
		err = read_type(pprof, pprof->types.items[i], &reader->types[i]);
		if (wanted.len && fg_str_equal(reader->types[i].name, wanted))
			reader->default_type = i;
	}
	return err;
}

/* Two types of one name and unit must not be added, so the second gets its position as a suffix. */
static struct fg_error *add_metrics(struct reader *reader)
{
	struct fg_buf name = { 0 };
	struct fg_error *err = NULL;
	for (size_t rank = 0; !err && rank < reader->type_count; rank++) {
		struct sample_type *type = type_by_rank(reader, rank);
		name.len = 0;
		fg_buf_add(&name, type->name);
		do {
			err = name.failed ? fg_error_no_memory()
					  : fg_emitter_metric(reader->emitter, fg_buf_str(&name),
							      type->unit, &type->metric);
			fg_buf_printf(&name, ".%td", type - reader->types);
		} while (!err && type->metric < rank);
	}
	fg_buf_release(&name);
	return err;
}

static struct fg_error *read_values(struct reader *reader, struct fg_str message)
{
	struct fg_str rest = message;
	size_t count = 0;
	for (struct fg_pb_field field; fg_pb_next(&rest, &field);) {
		if (field.number != FG_PPROF_SAMPLE_VALUES)
			continue;
		for (uint64_t value; fg_pb_varint(&field.bytes, &value); count++)
			if (count < reader->type_count)
				reader->types[count].value = (int64_t)value;
		if (field.bytes.len)
			return fg_pprof_damage(&reader->pprof, field.bytes, "a value is no number");
	}
	if (!rest.len && count != reader->type_count)
		return fg_pprof_damage(
			&reader->pprof, message, "a sample has %zu value%s for %zu sample type%s",
			count, fg_plural(count), reader->type_count, fg_plural(reader->type_count));
	return fg_pprof_check_end(&reader->pprof, rest);
}

/* One negative value anywhere changes how every line is written. */
static struct fg_error *survey_values(struct reader *reader)
{
	for (size_t i = 0; i < reader->pprof.samples.count; i++) {
		struct fg_error *err = read_values(reader, reader->pprof.samples.items[i]);
		if (err)
			return err;
		for (size_t j = 0; j < reader->type_count; j++) {
			reader->types[j].weighs |= reader->types[j].value != 0;
			reader->differential |= reader->types[j].value < 0;
		}
	}
	return NULL;
}

static struct fg_error *emit_values(struct reader *reader, struct fg_sample *sample)
{
	const struct fg_format_wants *wants = &reader->emitter->wants;
	struct fg_error *err = NULL;
	for (size_t rank = 0; !err && rank < reader->type_count; rank++) {
		const struct sample_type *type = type_by_rank(reader, rank);
		/* A 0 only fills its column. But a type with nothing else must still be there to
		 * choose, or another would silently stand in for it. */
		if (!type->value && type->weighs && !wants->totals_only && !wants->sample_counts)
			continue;
		sample->metric = type->metric;
		sample->weight = type->value > 0 ? fg_weight_of(type->value) : 0;
		sample->before = type->value < 0 ? fg_weight_of(-(uint64_t)type->value) : 0;
		err = fg_emitter_add(reader->emitter, sample);
	}
	return err;
}

static struct fg_error *read_sample(struct reader *reader, struct fg_str message)
{
	const struct fg_format_wants *wants = &reader->emitter->wants;
	bool wants_tags = reader->tags.own || wants->tags;
	struct fg_error *err = read_values(reader, message);
	struct fg_str rest = message;
	for (struct fg_pb_field field; !err && fg_pb_next(&rest, &field);) {
		if (field.number == FG_PPROF_SAMPLE_LOCATIONS)
			err = fg_pprof_stacks_add(&reader->stacks, field.bytes);
		else if (field.number == FG_PPROF_SAMPLE_LABEL && wants_tags)
			err = fg_pprof_tags_add(&reader->tags, field.bytes);
	}
	struct fg_sample sample = { .count = 1,
				    .differential = reader->differential,
				    .tidied = reader->tags.own };
	if (!err)
		err = fg_pprof_tags_finish(&reader->tags, &sample);
	if (err)
		return err;
	fg_pprof_stacks_finish(&reader->stacks, &sample);
	err = emit_values(reader, &sample);
	return err ? fg_error_at(err, "byte %td", message.data - reader->pprof.bytes.data) : NULL;
}

static bool is_own(const struct fg_pprof *pprof)
{
	for (size_t i = 0; i < pprof->comments.count; i++) {
		struct fg_str indexes = pprof->comments.items[i];
		for (uint64_t index; fg_pb_varint(&indexes, &index);)
			if (index < pprof->strings.count &&
			    fg_str_is(pprof->strings.items[index], FG_PPROF_OWN_COMMENT))
				return true;
	}
	return false;
}

static struct fg_error *give_facts(const struct reader *reader)
{
	const struct fg_pprof *pprof = &reader->pprof;
	fg_emitter_date(reader->emitter, (int64_t)pprof->numbers[FG_PPROF_TIME_NANOS].value);
	fg_emitter_duration(reader->emitter,
			    (int64_t)pprof->numbers[FG_PPROF_DURATION_NANOS].value);

	/* The first mapping is the program's. */
	struct fg_str program = { 0 };
	struct fg_error *err = NULL;
	if (pprof->mappings.count && !reader->tags.own)
		err = fg_pprof_mapping_file(pprof, 0, &program);
	fg_emitter_fact(reader->emitter, FG_FACT_COMMAND, program);
	return err;
}

static void warn(const struct reader *reader, const char *file)
{
	const struct fg_format_wants *wants = &reader->emitter->wants;
	if (wants->totals_only || !reader->pprof.samples.count)
		return;
	const struct sample_type *type = type_by_rank(reader, 0);
	if (wants->sample_counts)
		fg_warn(reader->emitter->log,
			"%s: --weight samples counts pprof's records, each of which may sum many "
			"samples; --list shows whether a metric has the true count",
			file);
	else if (!type->weighs && !wants->metric)
		fg_warn(reader->emitter->log,
			"%s: its default metric, %.*s, is 0 throughout; --list shows each total",
			file, FG_SHOW(type->name));
	if (reader->differential)
		fg_warn(reader->emitter->log,
			"%s: it has negative values, so the lines are differential: decreases "
			"before, increases after",
			file);
}

static struct fg_error *read_profile(struct reader *reader, struct fg_str bytes)
{
	struct fg_error *err = fg_pprof_index(&reader->pprof, bytes);
	if (err)
		return err;
	reader->tags.own = is_own(&reader->pprof);
	err = read_types(reader);
	if (!err)
		err = add_metrics(reader);
	if (!err)
		err = give_facts(reader);
	if (!err)
		err = survey_values(reader);
	if (!err)
		err = fg_pprof_stacks_start(&reader->stacks);
	for (size_t i = 0; !err && i < reader->pprof.samples.count; i++)
		err = read_sample(reader, reader->pprof.samples.items[i]);
	return err;
}

static struct fg_error *read_file(struct fg_source *source, struct fg_emitter *emitter)
{
	struct fg_str bytes;
	struct fg_error *err = fg_source_read_all(source, &bytes);
	if (err || !bytes.len)
		return err;
	struct reader reader = {
		.emitter = emitter,
		.stacks = { .pprof = &reader.pprof, .emitter = emitter },
		.tags = { .pprof = &reader.pprof },
	};
	err = read_profile(&reader, bytes);
	if (!err)
		warn(&reader, fg_source_name(source));
	free(reader.types);
	fg_pprof_tags_release(&reader.tags);
	fg_pprof_stacks_release(&reader.stacks);
	fg_pprof_release(&reader.pprof);
	return err ? fg_error_at(err, "%s", fg_source_name(source)) : NULL;
}

const struct fg_format fg_format_pprof = { "pprof", fg_pprof_probe, read_file, NULL };
