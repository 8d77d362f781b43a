#include "render/report/asm/functions.h"

#include "render/report/kinds.h"
#include "stack/frame.h"
#include "stack/labels.h"

/* What a frame's weight goes to, or FG_NONE. */
struct charge {
	uint32_t as_leaf, as_caller;
};

struct gathering {
	struct fg_asm_functions *functions;
	struct fg_report *report;
	const struct fg_code *code;
	struct charge *charges; /* by frame, as far as the code has places */
	size_t frames;
	bool *sampled; /* likewise: some stack ends there */
	struct fg_buf text;
};

/* A frame without its position: "module`function". */
static struct fg_str function_of(const struct fg_report *report, uint32_t frame)
{
	struct fg_str text = report->names->items[frame];
	return fg_span(text.data, fg_str_end(fg_frame_parse(text).function));
}

/* The depth of the outermost frame that matches, or FG_NONE. */
static uint32_t match(const struct fg_report *report, struct fg_code_frames frames)
{
	return fg_first_match(report->opts.annotated, frames.ids, frames.depth);
}

bool fg_asm_function_has(const struct fg_asm_functions *functions, uint32_t id,
			 const struct fg_instruction *instruction)
{
	const struct fg_asm_function *function = &functions->items.items[id];
	if (!function->inlined.len)
		return true;
	uint32_t depth = match(functions->report, instruction->frames);
	return depth != FG_NONE &&
	       fg_str_equal(function_of(functions->report, instruction->frames.ids[depth]),
			    function->inlined);
}

static bool name_function(struct gathering *job, uint32_t id, const struct fg_code_place *place)
{
	struct fg_asm_functions *functions = job->functions;
	struct fg_asm_function *function = &functions->items.items[id];
	struct fg_str outer = function_of(job->report, place->frames.ids[0]);
	job->text.len = 0;
	fg_buf_add(&job->text, function->inlined);
	fg_buf_puts(&job->text, function->inlined.len ? " in " : "");
	fg_buf_add(&job->text, function->inlined.len ? fg_frame_parse(outer).function : outer);
	function->named_by_cold_part = place->cold;
	struct fg_str *name = &functions->names.items[id];
	*name = (struct fg_str){ fg_arena_copy(&functions->arena, fg_buf_str(&job->text)),
				 job->text.len };
	return name->data && !job->text.failed;
}

/* Sets `*id` to the function that a place belongs to, if it is in any. */
static bool add_function(struct gathering *job, const struct fg_code_place *place, uint32_t *id)
{
	struct fg_asm_functions *functions = job->functions;
	uint32_t depth =
		functions->routines[place->routine].whole ? 0 : match(job->report, place->frames);
	if (depth == FG_NONE)
		return true;
	struct fg_asm_function function = { .routine = place->routine };
	if (depth)
		function.inlined = function_of(job->report, place->frames.ids[depth]);
	job->text.len = 0;
	fg_buf_add(&job->text, FG_KEY(function.routine));
	fg_buf_add(&job->text, function.inlined);
	*id = job->text.failed ? FG_NONE : fg_intern(&functions->keys, fg_buf_str(&job->text));
	bool is_new = *id == functions->items.count;
	if (*id == FG_NONE || (is_new && !FG_PUSH(&functions->items, function)) ||
	    !FG_EXTEND(&functions->names, functions->items.count))
		return false;
	bool better = functions->items.items[*id].named_by_cold_part && !place->cold;
	return !(is_new || better) || name_function(job, *id, place);
}

static struct fg_error *find_functions(struct gathering *job)
{
	const struct fg_code_place *place;
	for (uint32_t frame = 0; frame < job->frames; frame++)
		if ((place = fg_code_place(job->code, frame)) &&
		    match(job->report, place->frames) == 0)
			job->functions->routines[place->routine].whole = true;
	for (uint32_t frame = 0; frame < job->frames; frame++) {
		uint32_t id = FG_NONE;
		if ((place = fg_code_place(job->code, frame)) && !add_function(job, place, &id))
			return fg_error_no_memory();
		job->charges[frame] = (struct charge){ id, id };
	}
	return fg_matching_error(job->report->opts.annotated->matching);
}

static struct fg_cost cost_of(const void *costs, uint32_t item, uint32_t metric)
{
	return *fg_asm_cost(costs, item, metric);
}

/* A stack counts once in an item's total, however often it passes through. `seen` is by item. */
static void weigh_stack(struct gathering *job, struct fg_asm_costs *costs, size_t line,
			uint32_t metric, size_t *seen)
{
	struct fg_stack stack = fg_profile_stack(&job->report->profile, line);
	uint32_t leaf = fg_labels_leaf_first(stack.labels) ? 0 : stack.depth - 1;
	for (uint32_t i = 0; i < stack.depth; i++) {
		uint32_t frame = stack.frames[i];
		if (frame >= job->frames || job->charges[frame].as_leaf == FG_NONE)
			continue;
		uint32_t item =
			i == leaf ? job->charges[frame].as_leaf : job->charges[frame].as_caller;
		struct fg_cost *cost = &costs->items[(size_t)item * costs->metrics + metric];
		job->sampled[frame] |= i == leaf;
		cost->self += i == leaf ? stack.weight : 0;
		cost->total += seen[item] != line + 1 ? stack.weight : 0;
		seen[item] = line + 1;
	}
}

/* Adds up all stacks by the `charges`, which lead to `count` items. */
static struct fg_error *weigh(struct gathering *job, struct fg_asm_costs *costs, size_t count)
{
	const struct fg_report *report = job->report;
	const struct fg_profile *profile = &report->profile;
	costs->costs = (struct fg_costs){ .of = cost_of, .context = costs };
	costs->metrics = report->values.count;
	costs->items = fg_calloc(count * costs->metrics, sizeof(*costs->items));
	size_t *seen = fg_calloc(count, sizeof(*seen));
	bool good = costs->items && seen;
	for (size_t line = 0; good && line < profile->lines.count; line++) {
		struct fg_str labels =
			profile->label_sets.items[fg_profile_label_set(profile, line)];
		uint32_t metric =
			fg_report_metric(report, fg_intern_find(&report->series.keys, labels));
		if (metric != FG_NONE)
			weigh_stack(job, costs, line, metric, seen);
	}
	free(seen);
	return good ? NULL : fg_error_no_memory();
}

static struct fg_error *list_sampled(struct gathering *job)
{
	for (size_t frame = 0; frame < job->frames; frame++) {
		const struct fg_code_place *place = &job->code->places.items[frame];
		if (job->sampled[frame] &&
		    !FG_PUSH(&job->functions->routines[place->routine].sampled, place->address))
			return fg_error_no_memory();
	}
	return NULL;
}

static struct fg_error *disassemble(struct gathering *job, uint32_t id)
{
	struct fg_asm_routine *routine = &job->functions->routines[id];
	if (routine->disassembled)
		return NULL;
	routine->disassembled = true;
	return job->code->disassemble(job->code->reader, id, routine->sampled.items,
				      routine->sampled.count, &routine->code);
}

static const struct fg_disassembly *code_of(const struct fg_asm_functions *functions, uint32_t id)
{
	return &functions->routines[functions->items.items[id].routine].code;
}

static struct fg_error *tell_of_dropped(struct gathering *job, uint32_t first, size_t dropped)
{
	const struct fg_asm_functions *functions = job->functions;
	const struct fg_values *values = &job->report->values;
	struct fg_str name = functions->names.items[first],
		      why = code_of(functions, first)->why_not;
	if (!functions->chosen.count)
		return fg_error_new("cannot show the instructions of '%.*s': %s", FG_SHOW(name),
				    why.data);
	fg_warn(job->report->opts.log,
		"left out %zu matching function%s without instructions, such as '%.*s' with a "
		"total "
		"of %.2f%%: %s",
		dropped, fg_plural(dropped), FG_SHOW(name),
		fg_weight_percent(fg_asm_cost(&functions->of_functions, first, values->lead)->total,
				  fg_values_whole(values, values->lead)),
		why.data);
	return NULL;
}

/* Ranks the functions, and disassembles as many as are to be shown. */
static struct fg_error *choose(struct gathering *job)
{
	struct fg_asm_functions *functions = job->functions;
	const struct fg_report *report = job->report;
	struct fg_costs *costs = &functions->of_functions.costs;
	struct fg_ids *chosen = &functions->chosen;
	costs->names = functions->names.items;
	for (uint32_t id = 0; id < functions->items.count; id++)
		if (fg_values_show(&report->values, costs, id) && !FG_PUSH(chosen, id))
			return fg_error_no_memory();
	size_t ranked = chosen->count, dropped = 0;
	size_t most = report->opts.max_rows ? report->opts.max_rows : ranked;
	fg_values_sort(&report->values, costs, report->opts.order, chosen->items, ranked);
	uint32_t first_dropped = FG_NONE;
	chosen->count = 0;
	for (size_t i = 0; i < ranked && chosen->count < most; i++) {
		uint32_t id = chosen->items[i];
		struct fg_error *err = disassemble(job, functions->items.items[id].routine);
		if (err)
			return err;
		if (code_of(functions, id)->instructions.count)
			chosen->items[chosen->count++] = id;
		else if (!dropped++)
			first_dropped = id;
	}
	return dropped ? tell_of_dropped(job, first_dropped, dropped) : NULL;
}

/* In the kernel, a thread's own address is that of the instruction after its system call. */
static struct charge charge_instruction(const struct fg_asm_routine *routine, uint64_t address)
{
	uint32_t index = fg_instruction_at(&routine->code, address);
	if (index == FG_NONE)
		return (struct charge){ FG_NONE, FG_NONE };
	const struct fg_instruction *found = &routine->code.instructions.items[index];
	bool after_system_call = index && found->address == address && found[-1].system_call;
	return (struct charge){ routine->first_item + index,
				routine->first_item + index - after_system_call };
}

static struct fg_error *weigh_instructions(struct gathering *job)
{
	struct fg_asm_routine *routines = job->functions->routines;
	size_t count = 0;
	for (size_t i = 0; i < job->code->routine_count; i++) {
		routines[i].first_item = count;
		count += routines[i].code.instructions.count;
	}
	for (size_t frame = 0; frame < job->frames; frame++) {
		const struct fg_code_place *place = &job->code->places.items[frame];
		if (job->charges[frame].as_leaf != FG_NONE)
			job->charges[frame] =
				charge_instruction(&routines[place->routine], place->address);
	}
	return weigh(job, &job->functions->of_instructions, count);
}

struct fg_error *fg_asm_functions_gather(struct fg_asm_functions *functions)
{
	const struct fg_code *code = functions->report->opts.code;
	struct gathering job = {
		.functions = functions,
		.report = functions->report,
		.code = code,
		.frames = code->places.count,
		.charges = fg_calloc(code->places.count, sizeof(*job.charges)),
		.sampled = fg_calloc(code->places.count, sizeof(*job.sampled)),
	};
	functions->routines = fg_calloc(code->routine_count, sizeof(*functions->routines));
	struct fg_error *err = job.charges && job.sampled && functions->routines
				       ? find_functions(&job)
				       : fg_error_no_memory();
	if (!err)
		err = weigh(&job, &functions->of_functions, functions->items.count);
	if (!err)
		err = list_sampled(&job);
	if (!err)
		err = choose(&job);
	if (!err)
		err = weigh_instructions(&job);
	free(job.charges);
	free(job.sampled);
	fg_buf_release(&job.text);
	return err;
}

void fg_asm_functions_release(struct fg_asm_functions *functions)
{
	for (size_t i = 0; functions->routines && i < functions->report->opts.code->routine_count;
	     i++) {
		free(functions->routines[i].sampled.items);
		free(functions->routines[i].code.instructions.items);
	}
	free(functions->routines);
	fg_intern_release(&functions->keys);
	free(functions->items.items);
	free(functions->names.items);
	fg_arena_release(&functions->arena);
	free(functions->chosen.items);
	free(functions->of_functions.items);
	free(functions->of_instructions.items);
}
