/* The columns of numbers, and their cells. */
#include "render/table/values.h"

#include "render/units.h"

enum show {
	VALUE,
	BEFORE,
	CHANGE,
	SHARE,
	CHANGE_SHARE,
	RATIO,
	RATIO_BEFORE,
};

enum part {
	SELF,
	TOTAL,
};

enum input {
	PLAIN = 1,
	DIFFERENTIAL = 2,
	ANY = PLAIN | DIFFERENTIAL,
};

/* A list of them ends in one without a heading. */
struct field {
	enum input input;
	enum part part;
	enum show show;
	const char *heading;
	const char *lone_heading; /* in a table that has only the total */
};

static const struct field people_fields[] = {
	{ PLAIN, SELF, VALUE, "self", NULL },
	{ PLAIN, SELF, SHARE, "self%", NULL },
	{ PLAIN, TOTAL, VALUE, "total", "weight" },
	{ PLAIN, TOTAL, SHARE, "total%", "share" },
	{ DIFFERENTIAL, SELF, BEFORE, "before", NULL },
	{ DIFFERENTIAL, SELF, VALUE, "after", NULL },
	{ DIFFERENTIAL, SELF, CHANGE, "change", NULL },
	{ DIFFERENTIAL, SELF, CHANGE_SHARE, "%", NULL },
	{ DIFFERENTIAL, TOTAL, BEFORE, "before", "before" },
	{ DIFFERENTIAL, TOTAL, VALUE, "after", "after" },
	{ DIFFERENTIAL, TOTAL, CHANGE, "change", "change" },
	{ DIFFERENTIAL, TOTAL, CHANGE_SHARE, "%", "%" },
	{ 0 },
};

static const struct field people_ratios[] = {
	{ DIFFERENTIAL, SELF, RATIO_BEFORE, "self before", NULL },
	{ ANY, SELF, RATIO, "self", NULL },
	{ DIFFERENTIAL, TOTAL, RATIO_BEFORE, "total before", "before" },
	{ ANY, TOTAL, RATIO, "total", "ratio" },
	{ 0 },
};

static const struct field program_fields[] = {
	{ ANY, SELF, VALUE, "selfValue", NULL },
	{ ANY, TOTAL, VALUE, "cumulativeValue", "value" },
	{ DIFFERENTIAL, SELF, BEFORE, "selfBefore", NULL },
	{ DIFFERENTIAL, TOTAL, BEFORE, "cumulativeBefore", "before" },
	{ DIFFERENTIAL, SELF, CHANGE, "selfChange", NULL },
	{ DIFFERENTIAL, TOTAL, CHANGE, "cumulativeChange", "change" },
	{ 0 },
};

static const struct field program_ratios[] = {
	{ ANY, SELF, RATIO, "selfRatio", NULL },
	{ ANY, TOTAL, RATIO, "cumulativeRatio", "ratio" },
	{ DIFFERENTIAL, SELF, RATIO_BEFORE, "selfRatioBefore", NULL },
	{ DIFFERENTIAL, TOTAL, RATIO_BEFORE, "cumulativeRatioBefore", "ratioBefore" },
	{ 0 },
};

static const char *heading_of(const struct fg_values *values, const struct field *field)
{
	return values->only_total ? field->lone_heading : field->heading;
}

/* The first from `field` on that the table has, or NULL. */
static const struct field *next_field(const struct fg_values *values, const struct field *field)
{
	for (; field->heading; field++)
		if (field->input & (values->differential ? DIFFERENTIAL : PLAIN) &&
		    heading_of(values, field) &&
		    !(field->show == CHANGE_SHARE && values->lacks_base))
			return field;
	return NULL;
}

static bool shares_name(const struct fg_values *values, uint32_t metric)
{
	struct fg_str name = fg_values_series(values, metric)->metric;
	return (metric && fg_str_equal(name, fg_values_series(values, metric - 1)->metric)) ||
	       (metric + 1 < values->count &&
		fg_str_equal(name, fg_values_series(values, metric + 1)->metric));
}

static void put_metric(struct fg_buf *buf, const struct fg_values *values, uint32_t metric)
{
	struct fg_str name = fg_values_series(values, metric)->metric;
	fg_buf_add(buf, name.data || values->count == 1 ? name : fg_str("[none]"));
}

/* Sizes and times say their unit in each cell, and any other unit is said here. */
static void put_title(struct fg_buf *buf, const struct fg_values *values, uint32_t metric)
{
	const struct fg_series *series = fg_values_series(values, metric);
	struct fg_unit unit = fg_unit_of(series, NULL);
	put_metric(buf, values, metric);
	if (!series->unit.len || (!shares_name(values, metric) &&
				  (unit.steps || fg_str_equal(unit.name, series->metric))))
		return;
	fg_buf_puts(buf, buf->len ? " (" : "(");
	fg_buf_add(buf, series->unit);
	fg_buf_putc(buf, ')');
}

static struct fg_unit unit_of(const struct fg_values *values, uint32_t metric)
{
	return fg_unit_of(fg_values_series(values, metric), NULL);
}

/* Two times, or two sizes, whose ratio has no unit. */
static bool ratio_is_pure(const struct fg_values *values)
{
	const struct fg_unit_step *steps = unit_of(values, values->numerator).steps;
	return steps && steps == unit_of(values, values->denominator).steps;
}

/* Names the unit of a size or time, as the metric's own cells may show multiples of it. */
static void put_operand(struct fg_buf *buf, const struct fg_values *values, uint32_t metric)
{
	put_metric(buf, values, metric);
	if (unit_of(values, metric).steps && !ratio_is_pure(values))
		fg_buf_printf(buf, " (%.*s)", FG_SHOW(fg_values_series(values, metric)->unit));
}

static void add_people_column(const struct fg_values *values, uint32_t metric,
			      const struct field *field, struct fg_table *table)
{
	struct fg_buf *title = &table->scratch;
	title->len = 0;
	put_title(title, values, metric);
	if (values->differential && !values->only_total)
		fg_buf_printf(title, "%s%s", title->len ? " " : "",
			      field->part == SELF ? "self" : "total");
	bool spare = field->show == VALUE || field->show == BEFORE;
	fg_table_column(table, spare ? FG_COLUMN_SPARE_NUMBER : FG_COLUMN_NUMBER, fg_buf_str(title),
			fg_str(heading_of(values, field)));
}

static void add_program_column(const struct fg_values *values, uint32_t metric,
			       const struct field *field, struct fg_table *table)
{
	struct fg_buf *heading = &table->scratch;
	struct fg_str unit = fg_values_series(values, metric)->unit;
	heading->len = 0;
	fg_buf_puts(heading, heading_of(values, field));
	if (values->count > 1) {
		fg_buf_putc(heading, '_');
		put_metric(heading, values, metric);
	}
	if (unit.data && shares_name(values, metric)) {
		fg_buf_putc(heading, '_');
		fg_buf_add(heading, unit);
	}
	fg_table_column(table, FG_COLUMN_NUMBER, fg_str(NULL), fg_buf_str(heading));
}

void fg_values_columns(const struct fg_values *values, struct fg_table *table)
{
	bool people = fg_table_for_people(table);
	const struct field *fields = people ? people_fields : program_fields;
	const struct field *ratios = people ? people_ratios : program_ratios;
	for (uint32_t metric = 0; metric < values->count; metric++)
		for (const struct field *f = fields; (f = next_field(values, f)); f++)
			(people ? add_people_column : add_program_column)(values, metric, f, table);
	if (values->differential && !values->lacks_base)
		table->note =
			values->whole ? "% of the weight given by --total" : "% of " FG_CHANGE_BASE;
	if (values->has_ratio) {
		struct fg_buf *title = &table->scratch;
		title->len = 0;
		put_operand(title, values, values->numerator);
		fg_buf_putc(title, '/');
		put_operand(title, values, values->denominator);
		for (const struct field *f = ratios; (f = next_field(values, f)); f++)
			fg_table_column(table, FG_COLUMN_NUMBER, fg_buf_str(title),
					fg_str(heading_of(values, f)));
	}
	table->cells.failed |= table->scratch.failed;
}

static fg_weight weight_of(const struct fg_cost *cost, enum part part, bool before)
{
	if (part == SELF)
		return before ? cost->self_before : cost->self;
	return before ? cost->total_before : cost->total;
}

/* Without a `unit`, for a program. */
static void put_weight(struct fg_buf *cell, const struct fg_unit *unit, fg_weight weight)
{
	if (!unit)
		fg_weight_format(cell, weight);
	else if (unit->steps && weight)
		fg_unit_format(cell, unit, weight);
	else
		fg_format_grouped(cell, weight);
}

static void put_cell(struct fg_buf *cell, const struct fg_values *values, uint32_t metric,
		     const struct field *field, const struct fg_cost *cost,
		     const struct fg_unit *unit)
{
	fg_weight weight = weight_of(cost, field->part, field->show == BEFORE);
	fg_weight before = weight_of(cost, field->part, true);
	if (field->show == SHARE) {
		fg_format_percent(cell, weight, fg_values_whole(values, metric));
		return;
	}
	if (field->show == CHANGE_SHARE) {
		fg_weight base = fg_values_series(values, metric)->total_before;
		fg_format_change_percent(cell, before, weight,
					 values->whole ? values->whole : base);
		return;
	}
	if (field->show == CHANGE) {
		fg_buf_puts(cell, weight < before ? "-" : weight > before && unit ? "+" : "");
		weight = fg_weight_distance(before, weight);
	}
	put_weight(cell, unit, unit && values->differential ? fg_weight_rounded(weight) : weight);
}

/* With two decimals, or as many as two significant digits need. */
static void put_rounded(struct fg_buf *cell, fg_weight ratio)
{
	unsigned places = 2;
	uint64_t step = FG_WEIGHT_ONE / 100;
	for (; ratio && ratio < (fg_weight)step * 10 && step > 1; step /= 10)
		places++;
	ratio += step / 2;
	fg_format_grouped(cell, ratio - ratio % FG_WEIGHT_ONE);
	fg_buf_putc(cell, '.');
	fg_buf_number(cell, (uint64_t)(ratio % FG_WEIGHT_ONE) / step, 10, places);
}

/* Of two weights of 1. It is exact, as no unit is over a billion times another. */
static fg_weight ratio_of_units(const struct fg_values *values)
{
	if (!ratio_is_pure(values))
		return FG_WEIGHT_ONE;
	return fg_weight_of((uint64_t)unit_of(values, values->numerator).size) /
	       (uint64_t)unit_of(values, values->denominator).size;
}

static void put_ratio(struct fg_buf *cell, const struct fg_values *values, fg_weight numerator,
		      fg_weight denominator, bool people)
{
	fg_weight ratio = ratio_of_units(values);
	struct fg_error *err =
		denominator ? fg_weight_scale(&ratio, (struct fg_ratio){ numerator, denominator })
			    : NULL;
	if (err || !denominator)
		fg_buf_puts(cell, people ? "-" : "");
	else
		(people ? put_rounded : fg_weight_format)(cell, ratio);
	fg_error_free(err);
}

void fg_values_cells(const struct fg_values *values, const struct fg_costs *costs, uint32_t item,
		     struct fg_table *table)
{
	bool people = fg_table_for_people(table);
	const struct field *fields = people ? people_fields : program_fields;
	const struct field *ratios = people ? people_ratios : program_ratios;
	for (uint32_t metric = 0; metric < values->count; metric++) {
		struct fg_cost cost = costs->of(costs->context, item, metric);
		struct fg_unit unit = unit_of(values, metric);
		for (const struct field *f = fields; (f = next_field(values, f)); f++)
			put_cell(fg_table_cell(table), values, metric, f, &cost,
				 people ? &unit : NULL);
	}
	if (!values->has_ratio)
		return;
	struct fg_cost above = costs->of(costs->context, item, values->numerator);
	struct fg_cost below = costs->of(costs->context, item, values->denominator);
	for (const struct field *f = ratios; (f = next_field(values, f)); f++)
		put_ratio(fg_table_cell(table), values,
			  weight_of(&above, f->part, f->show == RATIO_BEFORE),
			  weight_of(&below, f->part, f->show == RATIO_BEFORE), people);
}
