/* A row an instruction. People get a table a function, with its source lines among the rows, and
 * programs one table for all. */
#include "render/report/asm/functions.h"
#include "render/report/asm/sources.h"
#include "render/report/kinds.h"
#include "render/table/write.h"
#include "render/units.h"

/* Shares of a function's own weight, in percent, at which perf changes colour too. */
#define HOT_PERCENT 5
#define WARM_PERCENT 0.5

enum {
	OWN_COLUMNS = 3, /* for people, after the report's numbers */
};

struct listing {
	struct fg_report *report;
	struct fg_table *table;
	struct fg_values values; /* the report's, but every instruction with a weight counts */
	struct fg_asm_functions functions;
	struct fg_asm_sources sources;

	/* Of the function that is being written. */
	uint32_t function;
	FG_ARRAY(struct row) rows;
};

struct row {
	const struct fg_instruction *instruction;
	uint32_t item; /* in the costs */
};

static const struct fg_cost *lead_cost(const struct listing *job, const struct row *row)
{
	return fg_asm_cost(&job->functions.of_instructions, row->item, job->values.lead);
}

static struct fg_error *start_function(struct listing *job, uint32_t function)
{
	const struct fg_asm_functions *functions = &job->functions;
	const struct fg_asm_routine *routine =
		&functions->routines[functions->items.items[function].routine];
	job->function = function;
	job->rows.count = 0;
	for (uint32_t i = 0; i < routine->code.instructions.count; i++) {
		struct row row = { &routine->code.instructions.items[i], routine->first_item + i };
		if (fg_asm_function_has(functions, function, row.instruction) &&
		    !FG_PUSH(&job->rows, row))
			return fg_error_no_memory();
	}
	return fg_matching_error(job->report->opts.annotated->matching);
}

/* Finds the source of all rows, and says what weight is in those that were not decoded. */
static struct fg_error *prepare(struct listing *job)
{
	fg_weight undecoded = 0;
	for (size_t i = 0; i < job->functions.chosen.count; i++) {
		struct fg_error *err = start_function(job, job->functions.chosen.items[i]);
		if (err)
			return err;
		for (const struct row *row = job->rows.items;
		     row < job->rows.items + job->rows.count; row++) {
			undecoded += row->instruction->undecoded ? lead_cost(job, row)->self : 0;
			if (!fg_asm_sources_add(&job->sources, row->instruction->frames))
				return fg_error_no_memory();
		}
		job->report->rows += job->rows.count;
	}
	if (undecoded)
		fg_warn(job->report->opts.log,
			"%.2f%% of the weight is in instructions that capstone cannot decode, "
			"which are "
			"shown as bytes; objdump -d has the same addresses",
			fg_weight_percent(undecoded,
					  fg_values_whole(&job->values, job->values.lead)));
	return fg_asm_sources_load(&job->sources);
}

static void put_blank_numbers(struct fg_table *table)
{
	for (size_t column = OWN_COLUMNS; column <= table->columns.count; column++)
		fg_table_cell(table);
}

static fg_weight own_weight(const struct listing *job)
{
	return fg_asm_cost(&job->functions.of_functions, job->function, job->values.lead)->self;
}

/* It says where to look, as a function may have thousands of rows. */
static struct fg_error *function_row(struct listing *job)
{
	const struct row *hottest = job->rows.items;
	for (size_t i = 1; i < job->rows.count; i++)
		if (lead_cost(job, &job->rows.items[i])->self > lead_cost(job, hottest)->self)
			hottest = &job->rows.items[i];
	fg_values_cells(&job->values, &job->functions.of_functions.costs, job->function,
			job->table);
	fg_table_cell(job->table);
	fg_buf_puts(fg_table_cell(job->table), "all");
	struct fg_buf *cell = fg_table_cell(job->table);
	if (hottest && lead_cost(job, hottest)->self) {
		fg_buf_puts(cell, "hottest at ");
		fg_buf_number(cell, hottest->instruction->address, 16, 1);
	}
	return fg_table_end_row(job->table, 0);
}

static struct fg_error *note_row(struct listing *job, const char *address, const char *text)
{
	put_blank_numbers(job->table);
	fg_buf_puts(fg_table_cell(job->table), address);
	fg_buf_puts(fg_table_cell(job->table), text);
	return fg_table_end_row(job->table, 0);
}

/* "list.h:12: return node->next;  [list_next]", with a mark for each level of inlining. The name is
 * last, as a template's would leave no room for the rest. */
static struct fg_error *source_row(struct listing *job, uint32_t frame, uint32_t depth)
{
	const struct fg_frame *parts = &job->sources.by_frame.items[frame].frame;
	if (!parts->file.len && !depth)
		return NULL;
	put_blank_numbers(job->table);
	fg_table_cell(job->table);
	struct fg_buf *cell = fg_table_cell(job->table);
	fg_table_indent(cell, "· ", depth, FG_TABLE_MAX_INDENT);
	if (parts->file.len) {
		fg_buf_add(cell, fg_str_base_name(parts->file));
		fg_buf_putc(cell, ':');
		fg_buf_number(cell, parts->line, 10, 1);
	}
	struct fg_str rest =
		fg_listing_line(fg_asm_source_listing(&job->sources, frame), parts->line);
	const char *gap = ": ";
	for (struct fg_str piece; fg_str_next(&rest, '\t', &piece);) {
		if (!(piece = fg_str_trim(piece)).len)
			continue;
		fg_buf_puts(cell, gap);
		fg_buf_add(cell, piece);
		gap = " ";
	}
	if (depth) {
		fg_buf_puts(cell, parts->file.len ? "  [" : "[");
		fg_buf_add(cell, parts->function);
		fg_buf_putc(cell, ']');
	}
	job->table->tone = FG_TONE_FAINT;
	return fg_table_end_row(job->table, 0);
}

/* The frames in which an instruction differs from the one before. */
static struct fg_error *source_rows(struct listing *job, struct fg_code_frames before,
				    struct fg_code_frames now)
{
	if (before.ids == now.ids || !now.depth)
		return NULL;
	uint32_t depth = fg_common_ids(before.ids, now.ids, FG_MIN(before.depth, now.depth - 1));
	struct fg_error *err = NULL;
	for (; !err && depth < now.depth; depth++)
		err = source_row(job, now.ids[depth], depth);
	return err;
}

static const char *arrow_of(const struct fg_instruction *instruction)
{
	if (instruction->jumps_within)
		return instruction->jumps_back ? "↑ " : "↓ ";
	return instruction->target || instruction->callee.len ? "→ " : "  ";
}

static struct fg_error *instruction_row(struct listing *job, const struct row *row)
{
	const struct fg_costs *costs = &job->functions.of_instructions.costs;
	const struct fg_instruction *instruction = row->instruction;
	struct fg_table *table = job->table;
	fg_weight self = lead_cost(job, row)->self;
	if (fg_values_show(&job->values, costs, row->item)) {
		fg_values_cells(&job->values, costs, row->item, table);
		struct fg_buf *local = fg_table_cell(table);
		if (self)
			fg_format_percent(local, self, own_weight(job));
	} else {
		put_blank_numbers(table);
	}
	struct fg_buf *cell = fg_table_cell(table);
	fg_buf_puts(cell, instruction->jumped_to ? "> " : "");
	fg_buf_number(cell, instruction->address, 16, 1);
	cell = fg_table_cell(table);
	fg_buf_puts(cell, "  ");
	fg_buf_puts(cell, arrow_of(instruction));
	fg_buf_add(cell, instruction->text);
	double percent = self ? fg_weight_percent(self, own_weight(job)) : 0;
	table->tone = percent >= HOT_PERCENT	? FG_TONE_HOT
		      : percent >= WARM_PERCENT ? FG_TONE_WARM
						: FG_TONE_PLAIN;
	return fg_table_end_row(table, 0);
}

static struct fg_error *listing_rows(void *context, struct fg_table *table)
{
	(void)table;
	struct listing *job = context;
	struct fg_error *err = function_row(job);
	const struct fg_instruction *last = NULL;
	for (size_t i = 0; !err && i < job->rows.count; i++) {
		const struct fg_instruction *next = job->rows.items[i].instruction;
		bool follows = last && next == last + 1 && next->cold == last->cold;
		if (next->cold && !(last && last->cold))
			err = note_row(job, "…", "its cold part");
		else if (last && !follows)
			err = note_row(job, "…", "");
		if (!err)
			err = source_rows(job,
					  follows ? last->frames : (struct fg_code_frames){ 0 },
					  next->frames);
		if (!err)
			err = instruction_row(job, &job->rows.items[i]);
		last = next;
	}
	return err;
}

static struct fg_error *write_listings(struct listing *job, struct fg_table *table)
{
	struct fg_error *err = NULL;
	for (size_t i = 0; !err && i < job->functions.chosen.count; i++) {
		uint32_t function = job->functions.chosen.items[i];
		fg_buf_puts(&table->sink->buf, i ? "\n" : "");
		fg_values_columns(&job->values, table);
		fg_table_column(table, FG_COLUMN_NUMBER, fg_str(NULL), fg_str("local%"));
		fg_table_column(table, FG_COLUMN_NUMBER, fg_str(NULL), fg_str("address"));
		fg_table_column(table, FG_COLUMN_TEXT, fg_str(NULL),
				job->functions.names.items[function]);
		err = start_function(job, function);
		if (!err)
			err = fg_table_write_one_of_many(table, listing_rows, job);
	}
	return err;
}

/* As text, since JSON's numbers are too short for the kernel's. */
static void put_address(struct fg_table *table, uint64_t address)
{
	struct fg_buf *cell = fg_table_cell(table);
	fg_buf_puts(cell, address ? "0x" : "");
	if (address)
		fg_buf_number(cell, address, 16, 1);
}

static struct fg_error *record_row(struct listing *job, const struct row *row)
{
	static const struct fg_frame no_frame;
	const struct fg_instruction *instruction = row->instruction;
	struct fg_table *table = job->table;
	uint32_t depth = instruction->frames.depth;
	uint32_t frame = depth ? instruction->frames.ids[depth - 1] : FG_NONE;
	const struct fg_frame *parts =
		depth ? &job->sources.by_frame.items[frame].frame : &no_frame;
	fg_buf_add(fg_table_cell(table), job->functions.names.items[job->function]);
	put_address(table, instruction->address);
	fg_values_cells(&job->values, &job->functions.of_instructions.costs, row->item, table);
	fg_buf_add(fg_table_cell(table), instruction->text);
	put_address(table, instruction->target);
	fg_buf_add(fg_table_cell(table), instruction->callee);
	fg_buf_add(fg_table_cell(table), depth > 1 ? parts->function : fg_str(NULL));
	fg_buf_add(fg_table_cell(table), parts->file);
	struct fg_buf *line = fg_table_cell(table);
	if (parts->file.len)
		fg_buf_number(line, parts->line, 10, 1);
	struct fg_buf *source = fg_table_cell(table);
	if (depth)
		fg_buf_add(source, fg_listing_line(fg_asm_source_listing(&job->sources, frame),
						   parts->line));
	return fg_table_end_row(table, 0);
}

static struct fg_error *record_rows(void *context, struct fg_table *table)
{
	(void)table;
	struct listing *job = context;
	struct fg_error *err = NULL;
	for (size_t i = 0; !err && i < job->functions.chosen.count; i++) {
		err = start_function(job, job->functions.chosen.items[i]);
		for (size_t row = 0; !err && row < job->rows.count; row++)
			err = record_row(job, &job->rows.items[row]);
	}
	return err;
}

static struct fg_error *write_records(struct listing *job, struct fg_table *table)
{
	static const char *const texts[] = { "instruction", "target", "callee", "inlined", "file" };
	fg_table_column(table, FG_COLUMN_NAME, fg_str(NULL), fg_str("name"));
	fg_table_column(table, FG_COLUMN_TEXT, fg_str(NULL), fg_str("address"));
	fg_values_columns(&job->values, table);
	for (size_t i = 0; i < FG_COUNT(texts); i++)
		fg_table_column(table, FG_COLUMN_TEXT, fg_str(NULL), fg_str(texts[i]));
	fg_table_column(table, FG_COLUMN_NUMBER, fg_str(NULL), fg_str("line"));
	fg_table_column(table, FG_COLUMN_TEXT, fg_str(NULL), fg_str("source"));
	return fg_table_write(table, record_rows, job);
}

struct fg_error *fg_report_asm(struct fg_report *report, struct fg_table *table)
{
	struct listing job = {
		.report = report,
		.table = table,
		.values = report->values,
		.functions.report = report,
		.sources = { .names = report->names, .listings = report->opts.listings },
	};
	job.values.least_percent = 0;
	struct fg_error *err = fg_asm_functions_gather(&job.functions);
	if (!err)
		err = prepare(&job);
	if (!err)
		err = (fg_table_for_people(table) ? write_listings : write_records)(&job, table);
	free(job.rows.items);
	fg_asm_sources_release(&job.sources);
	fg_asm_functions_release(&job.functions);
	return err;
}
