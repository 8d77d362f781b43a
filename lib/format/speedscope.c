/* speedscope's own file: profiles of samples, or of frames that open and close, over one list of
 * frames. That list may come last, so until the end a node's site is a place in it. */
#include <inttypes.h>

#include "format/shared/backlog.h"
#include "format/shared/probe.h"

enum tag {
	FRAME = 1,
	FRAME_NAME,
	FRAME_FILE,
	FRAME_LINE,
	FRAME_COLUMN,
	PROFILES,
	PROFILE,
	PROFILE_NAME,
	UNIT,
	START,
	END,
	STACK,
	STACK_FRAME,
	WEIGHTS,
	WEIGHT,
	EVENT,
	EVENT_TYPE,
	EVENT_TIME,
	EVENT_FRAME,
};

static const struct fg_json_rule frame_rules[] = {
	{ "name", FG_JSON_TEXT, FRAME_NAME, NULL },
	{ "file", FG_JSON_STRING, FRAME_FILE, NULL },
	{ "line", FG_JSON_TEXT | FG_JSON_LOOSE, FRAME_LINE, NULL },
	{ "col", FG_JSON_TEXT | FG_JSON_LOOSE, FRAME_COLUMN, NULL },
	{ 0 },
};

static const struct fg_json_rule event_rules[] = {
	{ "type", FG_JSON_STRING, EVENT_TYPE, NULL },
	{ "at", FG_JSON_TEXT, EVENT_TIME, NULL },
	{ "frame", FG_JSON_TEXT, EVENT_FRAME, NULL },
	{ 0 },
};

static const struct fg_json_rule frames[2] = { { NULL, FG_JSON_OBJECT, FRAME, frame_rules } };
static const struct fg_json_rule events[2] = { { NULL, FG_JSON_OBJECT, EVENT, event_rules } };
static const struct fg_json_rule stack_frames[2] = { { NULL, FG_JSON_TEXT, STACK_FRAME, NULL } };
static const struct fg_json_rule stacks[2] = { { NULL, FG_JSON_ARRAY, STACK, stack_frames } };
static const struct fg_json_rule weights[2] = { { NULL, FG_JSON_TEXT, WEIGHT, NULL } };

static const struct fg_json_rule profile_rules[] = {
	{ "name", FG_JSON_TEXT, PROFILE_NAME, NULL },
	{ "unit", FG_JSON_STRING, UNIT, NULL },
	{ "startValue", FG_JSON_TEXT, START, NULL },
	{ "endValue", FG_JSON_TEXT, END, NULL },
	{ "samples", FG_JSON_ARRAY, 0, stacks },
	{ "weights", FG_JSON_ARRAY, WEIGHTS, weights },
	{ "events", FG_JSON_ARRAY, 0, events },
	{ 0 },
};

static const struct fg_json_rule profiles[2] = { { NULL, FG_JSON_OBJECT, PROFILE, profile_rules } };
static const struct fg_json_rule shared_rules[2] = { { "frames", FG_JSON_ARRAY, 0, frames } };

static const struct fg_json_rule file_rules[] = {
	{ "shared", FG_JSON_OBJECT, 0, shared_rules },
	{ "profiles", FG_JSON_ARRAY, PROFILES, profiles },
	{ 0 },
};

static const struct fg_json_rule top[2] = { { NULL, FG_JSON_OBJECT, 0, file_rules } };

struct profile {
	struct fg_str name, unit;
	fg_json_decimal start, end, now;
	size_t first_sample; /* in the backlog */
	bool evented, weighted;
	uint32_t metric;
	int64_t unit_duration; /* 0 if the unit is no time */
};

struct event {
	char type;
	bool timed;
	fg_json_decimal time;
	uint64_t byte;
	uint32_t frame;
};

struct reader {
	struct fg_backlog backlog;
	struct fg_intern texts;
	bool has_profiles;
	struct fg_symbol frame;
	struct fg_ids sites; /* by frame */

	FG_ARRAY(struct profile) profiles;
	struct profile profile; /* and the rest is of this one, which is being read */
	struct event event;
	struct fg_ids path; /* nodes; past `depth`, those of an earlier stack */
	size_t depth;
	struct fg_ids leaves;
	FG_ARRAY(fg_weight) weights;
	FG_ARRAY(fg_json_decimal)
	times; /* of its samples in the backlog, until the unit is known */
};

static struct fg_error *keep_text(struct reader *reader, struct fg_str text, struct fg_str *kept)
{
	uint32_t id = fg_intern(&reader->texts, text);
	if (id == FG_NONE)
		return fg_error_no_memory();
	*kept = reader->texts.items[id];
	return NULL;
}

static struct fg_error *read_position(const struct fg_json_value *value, uint64_t *position)
{
	int64_t number = 0;
	struct fg_error *err = fg_json_to_integer(value, &number);
	*position = FG_MAX(number, 0);
	if (value->type == FG_JSON_NUMBER)
		return err;
	fg_error_free(err); /* such as "" for an unknown line */
	return NULL;
}

static struct fg_error *read_index(const struct fg_json_value *value, uint32_t *frame)
{
	int64_t number = 0;
	struct fg_error *err = fg_json_to_integer(value, &number);
	*frame = number;
	return err || (number >= 0 && number < FG_NONE)
		       ? err
		       : fg_json_unexpected(value, "the index of a frame");
}

static uint32_t leaf(const struct reader *reader)
{
	return reader->depth ? reader->path.items[reader->depth - 1] : FG_NONE;
}

static uint32_t frame_of(const struct reader *reader, uint32_t node)
{
	return reader->backlog.tree.nodes.items[node].site;
}

static struct fg_error *push_frame(struct reader *reader, uint32_t frame, uint64_t byte)
{
	struct fg_ids *path = &reader->path;
	if (reader->depth == FG_MAX_DEPTH)
		return fg_stack_too_deep();
	if (reader->depth == path->count || frame_of(reader, path->items[reader->depth]) != frame) {
		uint32_t node;
		struct fg_error *err = fg_call_tree_descend(&reader->backlog.tree, leaf(reader),
							    frame, byte, &node);
		path->count = reader->depth;
		if (err || !FG_PUSH(path, node))
			return err ? err : fg_error_no_memory();
	}
	reader->depth++;
	return NULL;
}

/* Adds a sample that starts at the profile's `now`. */
static struct fg_error *add_sample(struct reader *reader, uint32_t node, fg_weight weight)
{
	struct fg_held_sample sample = {
		.weight = weight,
		.count = !reader->profile.evented,
		.time = FG_NO_TIME,
		.node = node,
		.origin = reader->profiles.count,
	};
	if (reader->backlog.keeps_each && !FG_PUSH(&reader->times, reader->profile.now))
		return fg_error_no_memory();
	return fg_backlog_add(&reader->backlog, &sample);
}

/* Charges the time until then to the frames that are open. */
static struct fg_error *advance(struct reader *reader, fg_json_decimal until)
{
	struct fg_error *err = NULL;
	if (reader->depth && until > reader->profile.now)
		err = add_sample(reader, leaf(reader), until - reader->profile.now);
	reader->profile.now = until;
	return err;
}

static struct fg_error *end_event(struct reader *reader)
{
	const struct event *event = &reader->event;
	if (!event->type || !event->timed || event->frame == FG_NONE)
		return fg_error_new("the event lacks its 'type', 'at' or 'frame'");
	if (reader->profile.evented && event->time < reader->profile.now)
		return fg_error_new("the event is earlier than the one before it");
	reader->profile.evented = true;
	struct fg_error *err = advance(reader, event->time);
	if (err || event->type == 'O')
		return err ? err : push_frame(reader, event->frame, event->byte);
	if (!reader->depth || frame_of(reader, leaf(reader)) != event->frame)
		return fg_error_new("frame %" PRIu32 " closes, but is not the innermost open one",
				    event->frame);
	reader->depth--;
	return NULL;
}

static struct fg_error *add_sampled(struct reader *reader)
{
	struct profile *profile = &reader->profile;
	size_t count = reader->leaves.count;
	if (profile->weighted && reader->weights.count != count)
		return fg_error_new("the profile has %zu sample%s and %zu weight%s", count,
				    fg_plural(count), reader->weights.count,
				    fg_plural(reader->weights.count));
	struct fg_error *err = NULL;
	fg_weight elapsed = 0;
	for (size_t i = 0; !err && i < count; i++) {
		fg_weight weight = profile->weighted ? reader->weights.items[i] : FG_WEIGHT_ONE;
		profile->now = profile->start + (fg_json_decimal)elapsed;
		err = add_sample(reader, reader->leaves.items[i], weight);
		if (!err)
			err = fg_weight_add(&elapsed, weight);
	}
	return err;
}

static struct fg_error *close_open_frames(struct reader *reader)
{
	const struct fg_source *source = reader->backlog.source;
	fg_warn(fg_source_log(source),
		"%s: %zu frame%s of the profile '%.*s' never closed, and lasted until its endValue",
		fg_source_name(source), reader->depth, fg_plural(reader->depth),
		FG_SHOW(reader->profile.name));
	return advance(reader, reader->profile.end);
}

static struct fg_error *end_profile(struct reader *reader)
{
	struct profile *profile = &reader->profile;
	struct fg_error *err = reader->depth ? close_open_frames(reader) : NULL;
	if (!err)
		err = add_sampled(reader);
	if (err)
		return err;
	profile->unit_duration = fg_time_unit(profile->unit);
	for (size_t i = 0; profile->unit_duration && i < reader->times.count; i++)
		reader->backlog.samples.items[profile->first_sample + i].time =
			fg_backlog_time(reader->times.items[i], profile->unit_duration);

	/* The format has no name for what was measured, but --metric needs one. */
	bool counts = !profile->unit.len || fg_str_is(profile->unit, "none") ||
		      fg_str_is(profile->unit, "samples");
	err = fg_emitter_metric(reader->backlog.emitter, counts ? fg_str("samples") : profile->unit,
				counts ? fg_str("") : profile->unit, &profile->metric);
	return err || FG_PUSH(&reader->profiles, *profile) ? err : fg_error_no_memory();
}

static struct fg_error *read_frame(struct reader *reader, const struct fg_json_value *value)
{
	switch (value->tag) {
	case FRAME_NAME:
		return keep_text(reader, value->text, &reader->frame.function);
	case FRAME_FILE:
		return keep_text(reader, value->text, &reader->frame.file);
	case FRAME_LINE:
		return read_position(value, &reader->frame.line);
	case FRAME_COLUMN:
		return read_position(value, &reader->frame.column);
	default:
		reader->frame = (struct fg_symbol){ 0 };
		return NULL;
	}
}

static struct fg_error *read_event(struct event *event, const struct fg_json_value *value)
{
	switch (value->tag) {
	case EVENT_TYPE:
		if (!fg_str_is(value->text, "O") && !fg_str_is(value->text, "C"))
			return fg_json_unexpected(value, "O or C");
		event->type = value->text.data[0];
		return NULL;
	case EVENT_TIME:
		event->timed = true;
		return fg_backlog_read_time(value, &event->time);
	case EVENT_FRAME:
		return read_index(value, &event->frame);
	default:
		*event = (struct event){ .frame = FG_NONE, .byte = fg_json_byte(value->json) };
		return NULL;
	}
}

static struct fg_error *read_profile(struct reader *reader, const struct fg_json_value *value)
{
	struct profile *profile = &reader->profile;
	struct fg_error *err;
	uint32_t frame;
	fg_weight weight;
	switch (value->tag) {
	case STACK_FRAME:
		err = read_index(value, &frame);
		return err ? err : push_frame(reader, frame, fg_json_byte(value->json));
	case WEIGHT:
		err = fg_json_to_weight(value, &weight);
		return err || FG_PUSH(&reader->weights, weight) ? err : fg_error_no_memory();
	case WEIGHTS:
		profile->weighted = true;
		return NULL;
	case PROFILE_NAME:
		return keep_text(reader, value->text, &profile->name);
	case UNIT:
		return keep_text(reader, value->text, &profile->unit);
	case START:
	case END:
		return fg_backlog_read_time(value,
					    value->tag == START ? &profile->start : &profile->end);
	case PROFILE:
		*profile = (struct profile){ .first_sample = reader->backlog.samples.count };
		reader->leaves.count = reader->weights.count = reader->times.count = 0;
		reader->depth = 0;
		return NULL;
	default:
		return NULL;
	}
}

static struct fg_error *on_value(void *context, const struct fg_json_value *value)
{
	struct reader *reader = context;
	reader->has_profiles |= value->tag == PROFILES;
	return value->tag < PROFILES ? read_frame(reader, value)
	       : value->tag < EVENT  ? read_profile(reader, value)
				     : read_event(&reader->event, value);
}

static struct fg_error *on_end(void *context, int tag)
{
	struct reader *reader = context;
	struct fg_error *err;
	uint32_t id;
	switch (tag) {
	case STACK:
		id = leaf(reader);
		reader->depth = 0;
		return FG_PUSH(&reader->leaves, id) ? NULL : fg_error_no_memory();
	case FRAME:
		err = fg_emitter_site(reader->backlog.emitter, &reader->frame, 1, &id);
		return err || FG_PUSH(&reader->sites, id) ? err : fg_error_no_memory();
	case EVENT:
		return end_event(reader);
	case PROFILE:
		return end_profile(reader);
	default:
		return NULL;
	}
}

/* A node whose frame is missing is left undefined, for the tree's check to report. */
static void resolve_frames(struct reader *reader)
{
	for (size_t i = 0; i < reader->backlog.tree.nodes.count; i++) {
		struct fg_call_node *node = &reader->backlog.tree.nodes.items[i];
		node->id = node->site;
		node->site = node->site < reader->sites.count ? reader->sites.items[node->site]
							      : FG_NONE;
	}
}

static void describe(void *context, uint32_t origin, struct fg_sample *sample)
{
	const struct profile *profile = &((struct reader *)context)->profiles.items[origin];
	sample->metric = profile->metric;
	sample->comm = profile->name;
	sample->unit_duration = profile->evented ? profile->unit_duration : 0;
}

static struct fg_error *read_file(struct fg_source *source, struct fg_emitter *emitter)
{
	static const struct fg_json_grammar grammar = { .top = top,
							.value = on_value,
							.end = on_end };
	struct reader reader = { .backlog = fg_backlog_for(source, emitter) };
	struct fg_error *err = fg_json_read(source, &grammar, &reader);
	if (!err && !reader.has_profiles)
		err = fg_error_new("%s: this JSON is no speedscope file: it has no 'profiles'",
				   fg_source_name(source));
	if (!err) {
		resolve_frames(&reader);
		fg_backlog_sort_by_time(&reader.backlog);
		err = fg_backlog_emit(&reader.backlog, describe, &reader);
	}
	fg_backlog_release(&reader.backlog);
	fg_intern_release(&reader.texts);
	free(reader.sites.items);
	free(reader.profiles.items);
	free(reader.path.items);
	free(reader.leaves.items);
	free(reader.weights.items);
	free(reader.times.items);
	return err;
}

static bool probe(const struct fg_head *head)
{
	static const struct fg_json_sign signs[] = {
		{ "$schema", "\"https://www.speedscope.app/" },
		{ "shared", "{\"frames\"" },
		{ "profiles", "[" },
		{ 0 },
	};
	return fg_probe_json_has(head, signs);
}

const struct fg_format fg_format_speedscope = { "speedscope", probe, read_file, NULL };
