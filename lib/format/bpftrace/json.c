/* bpftrace -f json: a document a line, such as {"type": "map", "data": {"@": {KEY: VALUE}}}. */
#include "format/shared/json.h"
#include "format/bpftrace/entry.h"

enum tag {
	MAP = 1,
	SCALAR,
	ENTRY,
	LOST,
};

enum {
	ANY = FG_JSON_OBJECT | FG_JSON_ARRAY | FG_JSON_TEXT | FG_JSON_BOOLEAN,
};

static const struct fg_json_rule in_map[] = {
	{ NULL, ANY, ENTRY, NULL },
	{ 0 },
};
static const struct fg_json_rule in_data[] = {
	{ "events", FG_JSON_NUMBER | FG_JSON_LOOSE, LOST, NULL },
	{ NULL, FG_JSON_OBJECT, MAP, in_map },
	{ NULL, ANY, SCALAR, NULL },
	{ 0 },
};
static const struct fg_json_rule in_message[] = {
	{ "data", FG_JSON_OBJECT | FG_JSON_LOOSE, 0, in_data },
	{ 0 },
};
static const struct fg_json_rule top[] = {
	{ NULL, FG_JSON_OBJECT, 0, in_message },
	{ 0 },
};

struct reading {
	struct fg_bpftrace *maps;
	struct fg_buf map;
};

static struct fg_error *take_value(void *context, const struct fg_json_value *value)
{
	struct reading *reading = context;
	const struct fg_skips *skips = &reading->maps->text.skips;
	if (value->tag == LOST) {
		fg_warn(skips->log, "%s: bpftrace reports %.*s lost events", skips->file,
			FG_SHOW(value->text));
		return NULL;
	}
	if (value->tag != ENTRY) {
		reading->map.len = 0;
		fg_buf_add(&reading->map, value->key);
	}
	struct fg_str map = fg_buf_str(&reading->map);
	if (reading->map.failed || value->tag == MAP || !fg_str_starts(map, "@"))
		return fg_buf_error(&reading->map);
	if (value->tag == SCALAR)
		return fg_bpftrace_leave_out(reading->maps, map, "no stacks");
	if (value->type != FG_JSON_NUMBER || fg_str_starts(value->text, "-"))
		return fg_bpftrace_leave_out(reading->maps, map,
					     "values that are no counts; use count() or sum()");
	return fg_bpftrace_entry(reading->maps, map, value->key, value->text);
}

struct fg_error *fg_bpftrace_read_json(struct fg_bpftrace *maps)
{
	static const struct fg_json_grammar grammar = { .top = top,
							.value = take_value,
							.many = true };
	struct reading reading = { .maps = maps };
	maps->in_json = true;
	struct fg_error *err = fg_json_read(maps->text.source, &grammar, &reading);
	fg_buf_release(&reading.map);
	return err;
}
