/* A stack counts once for a function: for the caller of its outermost frame, and for the line of
 * its innermost. Lines move from build to build, so the hottest is that of one side alone. */
#include "transform/diff/places.h"

#include "stack/frame.h"

/* A finding and a place of it: a caller, one of its frames, or a line. */
struct key {
	uint32_t finding, place;
};

struct entry {
	struct key key;
	double means[2]; /* by fg_when */
};

struct ledger {
	struct fg_intern keys;
	FG_ARRAY(struct entry) entries;
};

struct progress {
	size_t last_stack;  /* that had the function, plus one */
	uint32_t outermost; /* its level there */
	double most, all;   /* of the change that came through a caller */
	double hottest;
};

struct search {
	const struct fg_findings *findings; /* `by_function` has the finding plus one */
	struct progress *progress;	    /* by finding */
	double (*means)[2];		    /* by stack of the series */
	struct fg_ids on_stack;		    /* findings */
	struct ledger callers, frames;
};

static bool enter(struct ledger *ledger, struct key key, const double means[2])
{
	uint32_t index = fg_intern(&ledger->keys, FG_KEY(key));
	if (index == FG_NONE || !FG_EXTEND(&ledger->entries, (size_t)index + 1))
		return false;
	struct entry *entry = &ledger->entries.items[index];
	entry->key = key;
	entry->means[FG_BEFORE] += means[FG_BEFORE];
	entry->means[FG_AFTER] += means[FG_AFTER];
	return true;
}

static void release(struct ledger *ledger)
{
	fg_intern_release(&ledger->keys);
	free(ledger->entries.items);
}

static void average_stacks(struct search *search)
{
	const struct fg_findings *findings = search->findings;
	const struct fg_comparison *comparison = findings->comparison;
	const struct fg_diff *diff = comparison->diff;
	const struct fg_ids *lines = fg_findings_lines(findings);
	for (size_t i = 0; i < lines->count; i++)
		findings->by_line[lines->items[i]] = i;
	for (size_t run = 0; run < diff->runs.count; run++) {
		enum fg_when when = diff->runs.items[run].when;
		double scale = fg_comparison_scale(comparison, run) / (double)diff->run_count[when];
		struct fg_run_lines kept = fg_diff_run_lines(diff, run, comparison->series);
		for (size_t i = 0; i < kept.count; i++)
			search->means[findings->by_line[kept.items[i].line]][when] +=
				scale * fg_weight_to_double(kept.items[i].weight);
	}
}

static bool enter_stack(struct search *search, size_t index, struct fg_ascent ascent)
{
	struct fg_functions *functions = search->findings->functions;
	const uint32_t *by_function = search->findings->by_function;
	const double *means = search->means[index];
	search->on_stack.count = 0;
	for (uint32_t level = 0; level < ascent.depth; level++) {
		uint32_t frame = fg_ascent_frame(ascent, level);
		uint32_t number = by_function[fg_function_of(functions, frame)];
		if (!number)
			continue;
		struct progress *progress = &search->progress[number - 1];
		if (progress->last_stack != index + 1 &&
		    (!FG_PUSH(&search->on_stack, number - 1) ||
		     !enter(&search->frames, (struct key){ number - 1, frame }, means)))
			return false;
		progress->last_stack = index + 1;
		progress->outermost = level;
	}
	for (size_t i = 0; i < search->on_stack.count; i++) {
		struct key key = { search->on_stack.items[i], FG_NONE };
		uint32_t above = search->progress[key.finding].outermost + 1;
		if (above < ascent.depth)
			key.place = fg_function_of(functions, fg_ascent_frame(ascent, above));
		if (!enter(&search->callers, key, means))
			return false;
	}
	return true;
}

/* Ties go by name, so that the order of the input's lines does not matter. */
static bool comes_first(const struct fg_intern *names, uint32_t id, uint32_t rival)
{
	return id != FG_NONE &&
	       (rival == FG_NONE || fg_str_compare(names->items[id], names->items[rival]) < 0);
}

static void choose_callers(struct search *search)
{
	for (size_t i = 0; i < search->callers.entries.count; i++) {
		const struct entry *entry = &search->callers.entries.items[i];
		struct fg_finding *finding = &search->findings->items[entry->key.finding];
		struct progress *progress = &search->progress[entry->key.finding];
		double growth = entry->means[FG_AFTER] - entry->means[FG_BEFORE];
		double change = finding->total.past_limit == FG_GROWTH ? growth : -growth;
		if (change <= 0)
			continue;
		progress->all += change;
		if (change > progress->most ||
		    (change == progress->most && comes_first(&search->findings->functions->names,
							     entry->key.place, finding->caller))) {
			progress->most = change;
			finding->caller = entry->key.place;
		}
		finding->caller_share = progress->most / progress->all;
	}
}

/* Frames that differ only in their column or mark are one line. */
static bool merge_lines(const struct search *search, struct ledger *lines, struct fg_ids *frames)
{
	const struct fg_intern *texts = search->findings->functions->frames;
	for (size_t i = 0; i < search->frames.entries.count; i++) {
		const struct entry *entry = &search->frames.entries.items[i];
		uint32_t line = fg_frame_parse(texts->items[entry->key.place]).line;
		if (line && !enter(lines, (struct key){ entry->key.finding, line }, entry->means))
			return false;
		if (frames->count < lines->entries.count && !FG_PUSH(frames, entry->key.place))
			return false;
	}
	return true;
}

static bool choose_lines(struct search *search)
{
	struct ledger lines = { 0 };
	struct fg_ids frames = { 0 }; /* one for each of those */
	bool fits = merge_lines(search, &lines, &frames);
	for (size_t i = 0; fits && i < frames.count; i++) {
		const struct entry *entry = &lines.entries.items[i];
		struct fg_finding *finding = &search->findings->items[entry->key.finding];
		double *most = &search->progress[entry->key.finding].hottest;
		double weight = entry->means[finding->total.after ? FG_AFTER : FG_BEFORE];
		if (weight > *most || (weight > 0 && weight == *most &&
				       comes_first(search->findings->functions->frames,
						   frames.items[i], finding->hottest))) {
			*most = weight;
			finding->hottest = frames.items[i];
		}
	}
	release(&lines);
	free(frames.items);
	return fits;
}

struct fg_error *fg_find_places(const struct fg_findings *findings)
{
	const struct fg_ids *lines = fg_findings_lines(findings);
	struct search search = {
		.findings = findings,
		.progress = fg_calloc(findings->count, sizeof(*search.progress)),
		.means = fg_calloc(lines->count, sizeof(*search.means)),
	};
	for (size_t i = 0; i < findings->count; i++) {
		struct fg_finding *finding = &findings->items[i];
		finding->caller = finding->hottest = FG_NONE;
		findings->by_function[finding->function] = finding->named ? i + 1 : 0;
	}
	bool fits = search.progress && search.means;
	if (fits)
		average_stacks(&search);
	for (size_t i = 0; fits && i < lines->count; i++)
		fits = enter_stack(&search, i,
				   fg_diff_ascent(findings->comparison->diff, lines->items[i]));
	if (fits)
		choose_callers(&search);
	fits = fits && choose_lines(&search);
	for (size_t i = 0; i < findings->count; i++)
		findings->by_function[findings->items[i].function] = 0;
	free(search.progress);
	free(search.means);
	free(search.on_stack.items);
	release(&search.callers);
	release(&search.frames);
	return fits ? NULL : fg_error_no_memory();
}
