#include "read/metrics.h"

#include "read/per-frame.h"
#include "stack/frame.h"
#include "stack/span.h"

enum {
	METRICS_NAMED = 12,
};

/* Intel's PMUs, and those that Linux's drivers name after Arm's and Apple's cores. */
static bool is_pmu_of_core(struct fg_str pmu)
{
	return fg_str_is(pmu, "cpu_core") || fg_str_is(pmu, "cpu_atom") ||
	       fg_str_is(pmu, "cpu_lowpower") || fg_str_starts(pmu, "armv7_") ||
	       fg_str_starts(pmu, "armv8_") || fg_str_starts(pmu, "armv9_") ||
	       (fg_str_starts(pmu, "apple_") && fg_str_ends(pmu, "_pmu"));
}

/* A hybrid CPU has an event for each kind of core: cpu_core/X/u and cpu_atom/X/u are both X:u. */
static void add_name(struct fg_buf *text, struct fg_str name)
{
	struct fg_str modifiers = name, pmu, event;
	if (fg_str_next(&modifiers, '/', &pmu) && is_pmu_of_core(pmu) &&
	    fg_str_find(modifiers, '/') && fg_str_next(&modifiers, '/', &event)) {
		fg_field_add(text, event);
		fg_str_drop_prefix(&modifiers, ":");
		fg_buf_puts(text, modifiers.len ? ":" : "");
		name = modifiers;
	}
	fg_field_add(text, name);
}

static uint32_t rank_of(struct fg_buf *scratch, struct fg_str name, uint32_t index,
			const char *wanted)
{
	if (!wanted)
		return index;
	scratch->len = 0;
	add_name(scratch, fg_str(wanted));
	enum fg_metric_match match = fg_metric_match(name, fg_buf_cstr(scratch));
	return match == FG_METRIC_EXACT ? 0 : match ? index + 1 : FG_NONE;
}

struct fg_error *fg_metrics_add(struct fg_metrics *metrics, const struct fg_metric *description,
				uint32_t *index)
{
	struct fg_buf *key = &metrics->scratch;
	key->len = 0;
	add_name(key, description->name);
	fg_buf_putc(key, ';');
	fg_field_add(key, description->unit);
	fg_buf_putc(key, ';');
	fg_buf_add(key, description->side);
	*index = key->failed ? FG_NONE : fg_intern(&metrics->keys, fg_buf_str(key));
	if (*index == FG_NONE)
		return fg_error_no_memory();
	if (*index < metrics->count)
		return NULL;

	struct fg_metric metric = { .side = metrics->keys.items[*index] };
	fg_str_next(&metric.side, ';', &metric.name);
	fg_str_next(&metric.side, ';', &metric.unit);
	metric.span_unit = fg_span_unit(metric.name, metric.unit);
	metric.rank = rank_of(key, metric.name, *index, fg_collapse_wanted_metric(metrics->opts));
	const struct fg_per_frame_opts *per_frame = &metrics->opts->per_frame;
	if (per_frame->frames && metric.rank != FG_NONE &&
	    !fg_per_frame_takes(per_frame, metric.name, metric.unit)) {
		metric.rank = FG_NONE;
		metric.not_per_frame = true;
	}
	return FG_PUSH(metrics, metric) ? fg_buf_error(key) : fg_error_no_memory();
}

void fg_metrics_release(struct fg_metrics *metrics)
{
	free(metrics->items);
	fg_intern_release(&metrics->keys);
	fg_buf_release(&metrics->scratch);
}

struct fg_error *fg_metrics_count(struct fg_metrics *metrics, const struct fg_sample *sample)
{
	struct fg_metric *metric = &metrics->items[sample->metric];
	const struct fg_metric *chosen = fg_metrics_chosen(metrics);
	if (metric->rank < (chosen ? chosen->rank : FG_NONE) &&
	    (!metrics->settled || metrics->all_written))
		metrics->chosen = sample->metric;
	metrics->samples++;
	metric->seen = true;
	metric->summed |= !sample->count;
	metric->samples += sample->count;
	if (!metrics->opts->list)
		return NULL;
	struct fg_error *err = fg_weight_add(&metric->total, sample->weight);
	return err ? err : fg_weight_add(&metric->total_before, sample->before);
}

bool fg_metrics_is_chosen(const struct fg_metrics *metrics, const struct fg_metric *metric)
{
	const struct fg_metric *chosen = fg_metrics_chosen(metrics);
	return metric == chosen || (chosen && fg_str_equal(metric->name, chosen->name) &&
				    fg_str_equal(metric->unit, chosen->unit));
}

bool fg_metrics_may_change(const struct fg_metrics *metrics)
{
	for (size_t i = 0; !metrics->all_written && i < metrics->count; i++)
		if (metrics->items[i].rank < fg_metrics_chosen(metrics)->rank)
			return true;
	return false;
}

void fg_metrics_name_others(struct fg_buf *text, const struct fg_metrics *metrics)
{
	size_t named = 0;
	for (size_t i = 0; i < metrics->count && named <= METRICS_NAMED; i++) {
		const struct fg_metric *metric = &metrics->items[i];
		if (!metric->seen || fg_metrics_is_chosen(metrics, metric))
			continue;
		fg_buf_puts(text, named++ ? ", " : "");
		fg_buf_add(text, named > METRICS_NAMED ? fg_str("and more")
				 : metric->name.len    ? metric->name
						       : fg_str("[none]"));
	}
}
