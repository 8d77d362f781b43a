#include "render/verdict/wording.h"

#include <math.h>

#include "render/units.h"
#include "stack/frame.h"

enum {
	MOST_WHOLES = 4,
	MOST_OF_A_PATH = 80, /* bytes */
};

static double share_of(const struct fg_finding *finding)
{
	return (double)fg_weight_distance(finding->total.before, finding->total.after) /
	       (double)FG_MAX(finding->comparison->whole, 1);
}

static int compare_findings(const void *left, const void *right, void *names)
{
	const struct fg_finding *a = *(const struct fg_finding *const *)left;
	const struct fg_finding *b = *(const struct fg_finding *const *)right;
	const struct fg_str *items = names;
	int order = FG_COMPARE(a->standing, b->standing);
	if (!order)
		order = FG_COMPARE(share_of(b), share_of(a));
	if (!order)
		order = fg_str_compare(items[a->function], items[b->function]);
	return order ? order
		     : fg_str_compare(fg_verdict_series(a->comparison)->labels,
				      fg_verdict_series(b->comparison)->labels);
}

struct fg_error *fg_verdict_start(struct fg_verdict *verdict, const struct fg_gate *gate)
{
	*verdict = (struct fg_verdict){ .gate = gate };
	for (size_t i = 0; i < gate->findings.count; i++)
		if (gate->findings.items[i].named &&
		    !FG_PUSH(&verdict->findings, &gate->findings.items[i]))
			return fg_error_no_memory();
	if (verdict->findings.count)
		qsort_r(verdict->findings.items, verdict->findings.count,
			sizeof(*verdict->findings.items), compare_findings,
			gate->functions.names.items);
	return NULL;
}

/* Not through printf, whose point follows the locale. */
static void put_rounded(struct fg_buf *buf, double value, unsigned steps_in_one)
{
	fg_format_grouped(buf, (fg_weight)rint(fmin(value, 1e20) * steps_in_one) *
				       (FG_WEIGHT_ONE / steps_in_one));
}

void fg_verdict_put_p(struct fg_buf *buf, const struct fg_finding *finding)
{
	const unsigned steps = 10000;
	double p = finding->outcome.adjusted;
	fg_buf_puts(buf, p < 1.0 / steps ? "<" : "");
	put_rounded(buf, fmax(p, 1.0 / steps), steps);
}

void fg_verdict_put_runs(struct fg_buf *buf, size_t runs)
{
	fg_buf_puts(buf, runs > FG_MOST_RUNS ? "over " : "about ");
	put_rounded(buf, (double)(runs > FG_MOST_RUNS ? runs - 1 : runs), 1);
}

void fg_verdict_put_mean(struct fg_buf *buf, const struct fg_comparison *comparison,
			 const struct fg_change *change, enum fg_when when)
{
	struct fg_unit unit = fg_unit_of(fg_verdict_series(comparison), NULL);
	fg_unit_format_near(buf, &unit, when == FG_BEFORE ? change->before : change->after,
			    fg_weight_distance(change->before, change->after));
}

void fg_verdict_put_change(struct fg_buf *buf, const struct fg_change *change, fg_weight base)
{
	if (change->after && !base)
		fg_buf_puts(buf, "new");
	else
		fg_format_change_percent(buf, change->before, change->after, base);
}

void fg_verdict_put_caller_share(struct fg_buf *buf, const struct fg_finding *finding)
{
	if (finding->caller_share < 0.9)
		fg_buf_printf(buf, " (%ld%% of it)", lround(100 * finding->caller_share));
}

/* Its end tells most. */
static void put_path(struct fg_buf *buf, struct fg_str path)
{
	if (path.len > MOST_OF_A_PATH) {
		path = fg_str_from(path, path.len - MOST_OF_A_PATH);
		const char *slash = fg_str_find(path, '/');
		path = slash ? fg_span(slash, fg_str_end(path)) : path;
		fg_buf_puts(buf, "…");
	}
	fg_buf_add(buf, path);
}

void fg_verdict_put_line(struct fg_buf *buf, const struct fg_gate *gate,
			 const struct fg_finding *finding)
{
	struct fg_frame frame = fg_frame_parse(gate->functions.frames->items[finding->hottest]);
	put_path(buf, frame.file);
	fg_buf_putc(buf, ':');
	fg_buf_number(buf, frame.line, 10, 1);
}

const char *fg_verdict_outcome(const struct fg_gate *gate)
{
	if (!fg_gate_passes(gate))
		return "failed";
	return gate->named[FG_INCONCLUSIVE] ? "is inconclusive" : "passed";
}

static void put_doubt(struct fg_buf *buf, const struct fg_verdict *verdict)
{
	size_t count = verdict->gate->named[FG_INCONCLUSIVE], runs = 0;
	for (size_t i = 0; i < count; i++) {
		size_t needed = fg_gate_runs_needed(verdict->findings.items[i]);
		runs = FG_MAX(runs, needed);
	}
	fg_buf_puts(buf, ", but within the noise; ");
	fg_verdict_put_runs(buf, runs);
	fg_buf_puts(buf, " runs a side would settle it");
	if (!verdict->gate->diff->normalize)
		fg_buf_puts(buf, ", or fewer with -n if the machine's speed varies");
}

void fg_verdict_put_reason(struct fg_buf *buf, const struct fg_verdict *verdict)
{
	const struct fg_gate *gate = verdict->gate;
	size_t named = gate->named[fg_gate_passes(gate) ? FG_INCONCLUSIVE : FG_REGRESSED];
	if (named)
		fg_buf_printf(buf, "%zu function%s", named, fg_plural(named));
	else
		fg_buf_puts(buf, "no function");
	fg_buf_puts(buf, " grew by more than ");
	fg_weight_format(buf, gate->percent);
	fg_buf_puts(buf, "% of " FG_CHANGE_BASE);
	if (gate->explained)
		fg_buf_printf(buf, ", not counting %zu that only grew through %s", gate->explained,
			      named == 1 ? "it" : "them");
	if (named && fg_gate_passes(gate))
		put_doubt(buf, verdict);
}

static void put_ratio_as_change(struct fg_buf *buf, double ratio)
{
	fg_weight after = (fg_weight)(fmin(fmax(ratio, 0), 1e20) * (double)FG_WEIGHT_ONE);
	fg_format_change_percent(buf, FG_WEIGHT_ONE, after, FG_WEIGHT_ONE);
}

static void put_whole(struct fg_buf *buf, const struct fg_comparison *comparison)
{
	const struct fg_change *whole = &comparison->unscaled;
	fg_buf_puts(buf, "the whole");
	if (fg_verdict_series(comparison)->labels.len) {
		fg_buf_puts(buf, " of ");
		fg_diff_name_series(buf, fg_verdict_series(comparison));
	}
	fg_buf_puts(buf, comparison->scales ? ", unscaled, went from " : " went from ");
	fg_verdict_put_mean(buf, comparison, whole, FG_BEFORE);
	fg_buf_puts(buf, " to ");
	fg_verdict_put_mean(buf, comparison, whole, FG_AFTER);
	if (!whole->before)
		return;
	fg_buf_puts(buf, ", by ");
	fg_verdict_put_change(buf, whole, whole->before);
	if (!fg_diff_can_test(comparison->diff))
		return;
	double base = (double)whole->before, ratio = (double)whole->after / base;
	double margin =
		fg_ratio_margin(whole->sides[FG_BEFORE], whole->sides[FG_AFTER], base, ratio);
	fg_buf_puts(buf, " (95% interval ");
	put_ratio_as_change(buf, ratio - margin);
	fg_buf_puts(buf, " to ");
	put_ratio_as_change(buf, ratio + margin);
	fg_buf_putc(buf, ')');
}

struct telling {
	const struct fg_gate *gate;
	fg_verdict_listener *listen;
	void *context;
	struct fg_buf sentence;
	const struct fg_comparison *told[MOST_WHOLES];
	size_t count;
};

static void tell(struct telling *telling)
{
	if (!telling->sentence.failed)
		telling->listen(telling->context, fg_buf_str(&telling->sentence));
	telling->sentence.len = 0;
}

static void tell_speed(struct telling *telling, const struct fg_speed *speed)
{
	struct fg_buf *buf = &telling->sentence;
	fg_buf_puts(buf, "a factor of ");
	put_rounded(buf, speed->factor, speed->factor < 0.1 ? 1000000 : 1000);
	fg_buf_puts(buf, " is put down to the machine's speed (-n), and divided out of each "
			 "function's weight after");
	tell(telling);
	double limit = fg_weight_to_double(telling->gate->percent) / 100;
	if (speed->unsure)
		fg_buf_puts(buf, "too few functions agree on that factor to tell a slower function "
				 "from a slower machine; gate without -n too");
	else if (speed->beyond_noise && speed->factor > 1 + limit)
		fg_buf_puts(buf, "the runs vary less than that: if the sides took turns on one "
				 "machine, the whole program is slower, which -n hides");
	if (buf->len)
		tell(telling);
}

static void tell_whole(struct telling *telling, const struct fg_comparison *comparison)
{
	for (size_t i = 0; i < telling->count; i++)
		if (telling->told[i] == comparison)
			return;
	if (!comparison->diff || telling->count == MOST_WHOLES)
		return;
	telling->told[telling->count++] = comparison;
	put_whole(&telling->sentence, comparison);
	tell(telling);
	if (comparison->scales)
		tell_speed(telling, &comparison->speed);
}

struct fg_error *fg_verdict_tell_wholes(const struct fg_verdict *verdict,
					fg_verdict_listener *listen, void *context)
{
	const struct fg_gate *gate = verdict->gate;
	struct telling telling = { .gate = gate, .listen = listen, .context = context };
	for (size_t i = 0; i < verdict->findings.count; i++)
		tell_whole(&telling, verdict->findings.items[i]->comparison);
	size_t checked = 0;
	for (size_t i = 0; i < gate->comparisons.count; i++) {
		tell_whole(&telling, &gate->comparisons.items[i]);
		checked += gate->comparisons.items[i].diff != NULL;
	}
	if (checked > telling.count) {
		fg_buf_printf(&telling.sentence, "the gate checked %zu metrics in all", checked);
		tell(&telling);
	}
	struct fg_error *err = fg_buf_error(&telling.sentence);
	fg_buf_release(&telling.sentence);
	return err;
}
