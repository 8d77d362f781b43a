#include "format/drawn/figures.h"

#include "format/shared/json.h"

enum tag {
	TOTAL = 1,
	REVERSED,
	PART,
	PART_NAME,
	CHANGES,
	ROW,
	FIELD,
};

/* The first fields of a row, which leaves out the zeros at its end. */
enum field {
	PARENT_DISTANCE,
	FRAME_NUMBER,
	WEIGHT,
	FIELD_COUNT,
};

struct reading {
	struct fg_drawing *drawing;
	fg_weight total;     /* --total may have made the root wider */
	struct fg_ids sites; /* by a frame's number, from 1 */
	size_t parts;	     /* those after the first are of code that has vanished */
	fg_weight fields[FIELD_COUNT];
	size_t field_count;
};

static struct fg_error *on_value(void *context, const struct fg_json_value *value)
{
	struct reading *reading = context;
	reading->drawing->is_differential |= value->tag == CHANGES;
	reading->drawing->is_reversed |= value->tag == REVERSED && !fg_str_is(value->text, "0");
	if (value->tag == TOTAL)
		return fg_json_to_weight(value, &reading->total);
	if (value->tag == PART) {
		reading->parts++;
	} else if (value->tag == ROW) {
		memset(reading->fields, 0, sizeof(reading->fields));
		reading->field_count = 0;
	} else if (value->tag == FIELD && reading->field_count < FIELD_COUNT) {
		return fg_json_to_weight(value, &reading->fields[reading->field_count++]);
	} else if (value->tag == PART_NAME && fg_str_ends(value->text, "callers")) {
		return fg_error_new("it shows a function's callers, and not whole stacks; use the "
				    "profile that it was made from");
	}
	return NULL;
}

static struct fg_error *on_end(void *context, int tag)
{
	struct reading *reading = context;
	struct fg_total_tree *tree = &reading->drawing->tree;
	if (tag != ROW || reading->parts > 1)
		return NULL;
	fg_weight distance = reading->fields[PARENT_DISTANCE] / FG_WEIGHT_ONE;
	fg_weight frame = reading->fields[FRAME_NUMBER] / FG_WEIGHT_ONE;
	if (!tree->count)
		return fg_total_tree_add(tree, FG_NONE, 0,
					 FG_MIN(reading->fields[WEIGHT], reading->total));
	if (!distance || distance > tree->count || !frame || frame > reading->sites.count)
		return fg_error_new("the figures in this SVG are damaged");
	return fg_total_tree_add(tree, tree->count - distance, reading->sites.items[frame - 1],
				 reading->fields[WEIGHT]);
}

static const struct fg_json_rule part_rules[] = {
	{ "name", FG_JSON_STRING, PART_NAME, NULL },
	{ "changes", FG_JSON_ARRAY, CHANGES, NULL },
	{ "rows", FG_JSON_ARRAY, 0,
	  FG_JSON_EACH(FG_JSON_ARRAY, ROW, FG_JSON_EACH(FG_JSON_NUMBER, FIELD, NULL)) },
	{ 0 },
};

static const struct fg_json_rule figure_rules[] = {
	{ "profileTotal", FG_JSON_NUMBER, TOTAL, NULL },
	{ "reversed", FG_JSON_NUMBER, REVERSED, NULL },
	{ "parts", FG_JSON_ARRAY, 0, FG_JSON_EACH(FG_JSON_OBJECT, PART, part_rules) },
	{ 0 },
};

static const struct fg_json_grammar grammar = {
	.top = FG_JSON_EACH(FG_JSON_OBJECT, 0, figure_rules),
	.value = on_value,
	.end = on_end,
};

struct fg_error *fg_figures_read(struct fg_str frames, struct fg_str json,
				 struct fg_emitter *emitter, struct fg_drawing *drawing)
{
	struct reading reading = { .drawing = drawing, .total = FG_WEIGHT_LIMIT };
	struct fg_error *err = NULL;
	for (struct fg_symbol symbol = { 0 };
	     !err && fg_str_next(&frames, '\n', &symbol.function);) {
		uint32_t site;
		err = fg_emitter_site(emitter, &symbol, 1, &site);
		if (!err && !FG_PUSH(&reading.sites, site))
			err = fg_error_no_memory();
	}
	if (!err)
		err = fg_json_read_text(json, &grammar, &reading);
	drawing->knows_total = true;
	free(reading.sites.items);
	return err;
}
