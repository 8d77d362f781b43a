#include "read/caveats.h"

#include "format/shared/perf-names.h"

enum {
	MOST_NAMED = 3,
};

static struct fg_error *add_to(struct fg_named_weights *weights, uint32_t name, fg_weight weight)
{
	if (name == FG_NONE || !FG_EXTEND(weights, (size_t)name + 1))
		return fg_error_no_memory();
	weights->items[name] += weight;
	return NULL;
}

/* Threads have names of their own, so a process goes by that of its main thread, if that shows. */
static struct fg_error *add_to_process(struct fg_caveats *caveats, const struct fg_sample *sample)
{
	bool has_pid = sample->has & FG_HAS_PID;
	uint32_t id =
		fg_intern(&caveats->process_keys, has_pid ? FG_KEY(sample->pid) : sample->comm);
	bool is_new = id == caveats->processes.count;
	if (id == FG_NONE || !FG_EXTEND(&caveats->processes, (size_t)id + 1))
		return fg_error_no_memory();
	struct fg_process_weight *process = &caveats->processes.items[id];
	if (is_new || (has_pid && sample->pid == sample->tid))
		process->program = fg_intern(&caveats->programs, sample->comm);
	process->weight += sample->weight;
	return process->program == FG_NONE ? fg_error_no_memory() : NULL;
}

struct fg_error *fg_caveats_add(struct fg_caveats *caveats, struct fg_sites *sites,
				const struct fg_sample *sample)
{
	const struct fg_input *input = sites->opts->input;
	struct fg_error *err = fg_weight_add(&caveats->total, sample->weight);
	if (!err && input && input->wants.one_program && sample->comm_is_root)
		err = add_to_process(caveats, sample);
	if (!err && sample->truncation)
		err = add_to(&caveats->truncated[sample->truncation],
			     fg_intern(&sites->modules, fg_module_name(sample->stops_in)),
			     sample->weight);
	if (err || !sample->site_count)
		return err;
	uint32_t leaf = sample->sites[sample->leaf_first ? 0 : sample->site_count - 1];
	uint32_t module = fg_site_at(&sites->runs, leaf)->unresolved;
	return module == FG_NONE ? NULL : add_to(&caveats->unresolved, module, sample->weight);
}

/* Names the heaviest of `weights`, which is by id in `names`, with their shares. */
static void name_heaviest(struct fg_buf *text, const struct fg_intern *names,
			  const fg_weight *weights, size_t count, fg_weight total)
{
	size_t last = SIZE_MAX;
	for (int named = 0; named < MOST_NAMED; named++) {
		size_t best = SIZE_MAX;
		for (size_t i = 0; i < count; i++) {
			bool after_last = last == SIZE_MAX || weights[i] < weights[last] ||
					  (weights[i] == weights[last] && i > last);
			if (after_last && (best == SIZE_MAX || weights[i] > weights[best]))
				best = i;
		}
		if (best == SIZE_MAX || (named && fg_weight_percent(weights[best], total) < 1))
			return;
		struct fg_str name = names->items[best];
		fg_buf_printf(text, "%s%.*s %.0f%%", named ? ", " : "",
			      FG_SHOW(name.len ? name : fg_str("no known module")),
			      fg_weight_percent(weights[best], total));
		last = best;
	}
}

static fg_weight sum(const struct fg_named_weights *weights)
{
	fg_weight total = 0;
	for (size_t i = 0; i < weights->count; i++)
		total += weights->items[i];
	return total;
}

/* `weights` is not empty. */
static size_t heaviest(const struct fg_named_weights *weights)
{
	size_t best = 0;
	for (size_t i = 1; i < weights->count; i++)
		best = weights->items[i] > weights->items[best] ? i : best;
	return best;
}

static void warn_of_unresolved(const struct fg_caveats *caveats, const struct fg_sites *sites,
			       const char *file, const struct fg_format_notes *notes,
			       const char *remedy)
{
	double share = fg_weight_percent(sum(&caveats->unresolved), caveats->total);
	if (share >= FG_PERCENT_WORTH_A_WARNING) {
		struct fg_str module = sites->modules.items[heaviest(&caveats->unresolved)];
		bool explained = fg_intern_find(&notes->explained, module) != FG_NONE;
		struct fg_buf modules = { 0 };
		name_heaviest(&modules, &sites->modules, caveats->unresolved.items,
			      caveats->unresolved.count, caveats->total);
		fg_warn(sites->opts->log,
			"%s: %.0f%% of the weight is in code with no symbol (%s)%s%s", file, share,
			fg_buf_cstr(&modules), explained ? "" : ": ", explained ? "" : remedy);
		fg_buf_release(&modules);
	}
	for (struct fg_str rest = fg_buf_str(&notes->explanations), text;
	     fg_str_next(&rest, '\0', &text);)
		fg_warn(sites->opts->log, "%s: %.*s", file, (int)text.len, text.data);
}

/* A line for the main cause, and one for any other that would be worth one by itself. */
static void warn_of_truncated(const struct fg_caveats *caveats, const struct fg_sites *sites,
			      const char *file, const struct fg_advice *advice)
{
	fg_weight all = 0, most = 0;
	for (int cause = 0; cause < FG_TRUNCATION_COUNT; cause++) {
		all += sum(&caveats->truncated[cause]);
		most = FG_MAX(most, sum(&caveats->truncated[cause]));
	}
	if (!all || (!advice->knows_truncation &&
		     fg_weight_percent(all, caveats->total) < FG_PERCENT_WORTH_A_WARNING))
		return;
	for (int cause = 0; cause < FG_TRUNCATION_COUNT; cause++) {
		const struct fg_named_weights *weights = &caveats->truncated[cause];
		double share = fg_weight_percent(sum(weights), caveats->total);
		if (share < FG_PERCENT_WORTH_A_WARNING && sum(weights) < most)
			continue;
		size_t top = heaviest(weights);
		struct fg_str module = sites->modules.items[top];
		bool mostly = weights->items[top] > sum(weights) / 2;
		if (cause == FG_TRUNCATED_NOT_RECORDED)
			module.len = 0;
		fg_warn(sites->opts->log, "%s: %.*f%% of stacks stop early%s%.*s: %s", file,
			share < 1, FG_MAX(share, 0.1),
			!module.len ? ""
			: mostly    ? ", mostly in "
				    : ", most often in ",
			FG_SHOW(module), advice->truncated[cause]);
	}
}

static struct fg_error *warn_of_programs(const struct fg_caveats *caveats, const char *file,
					 const struct fg_log *log)
{
	struct fg_named_weights weights = { 0 };
	struct fg_error *err = NULL;
	for (size_t i = 0; !err && i < caveats->processes.count; i++)
		err = add_to(&weights, caveats->processes.items[i].program,
			     caveats->processes.items[i].weight);
	fg_weight others = weights.count ? sum(&weights) - weights.items[heaviest(&weights)] : 0;
	if (!err && fg_weight_percent(others, caveats->total) >= FG_PERCENT_WORTH_A_WARNING) {
		struct fg_buf programs = { 0 };
		name_heaviest(&programs, &caveats->programs, weights.items, weights.count,
			      caveats->total);
		fg_warn(log,
			"%s: several programs are shown as one (%s); to keep them apart, pipe it "
			"through fg-group comm,stack",
			file, fg_buf_cstr(&programs));
		fg_buf_release(&programs);
	}
	free(weights.items);
	return err;
}

struct fg_error *fg_caveats_report(const struct fg_caveats *caveats, const struct fg_sites *sites,
				   const char *file, const struct fg_format_notes *notes,
				   const char *no_symbols)
{
	warn_of_unresolved(caveats, sites, file, notes, no_symbols);
	warn_of_truncated(caveats, sites, file, notes->advice);
	return warn_of_programs(caveats, file, sites->opts->log);
}

void fg_caveats_release(struct fg_caveats *caveats)
{
	free(caveats->unresolved.items);
	for (int cause = 0; cause < FG_TRUNCATION_COUNT; cause++)
		free(caveats->truncated[cause].items);
	fg_intern_release(&caveats->programs);
	fg_intern_release(&caveats->process_keys);
	free(caveats->processes.items);
	*caveats = (struct fg_caveats){ 0 };
}
