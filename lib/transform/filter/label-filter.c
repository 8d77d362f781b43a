#include "transform/filter/label-filter.h"

#include "stack/labels.h"
#include "stack/span.h"
#include "transform/near.h"

enum {
	VALUES_REMEMBERED = 1000,
	VALUES_NAMED = 8,
};

struct fg_error *fg_label_filter_add(struct fg_label_filter *filter, struct fg_str rule, bool hides,
				     struct fg_pattern_opts opts)
{
	struct fg_str text = rule, key;
	fg_str_drop_prefix(&text, "@");
	if (!fg_str_find(text, '=') || !fg_str_next(&text, '=', &key) || !fg_label_is_key(key))
		return fg_error_new("expected KEY=PATTERN, not '%.*s'", FG_SHOW(rule));
	struct fg_label_rule added = {
		.key = fg_arena_copy(&filter->texts, key),
		.text = fg_arena_copy(&filter->texts, text),
		.hides = hides,
	};
	if (!added.key || !added.text || !FG_PUSH(&filter->rules, added))
		return fg_error_no_memory();
	opts.whole = true;
	return fg_pattern_new(text, opts, &filter->rules.items[filter->rules.count - 1].pattern);
}

void fg_label_filter_release(struct fg_label_filter *filter)
{
	for (size_t i = 0; i < filter->rules.count; i++) {
		fg_pattern_free(filter->rules.items[i].pattern);
		fg_intern_release(&filter->rules.items[i].missed);
	}
	free(filter->rules.items);
	fg_arena_release(&filter->texts);
	fg_intern_release(&filter->metrics);
	fg_intern_release(&filter->missed_metrics);
	fg_buf_release(&filter->cut_time);
	fg_buf_release(&filter->cut_labels);
	fg_intern_release(&filter->units);
}

static struct fg_error *remember(struct fg_intern *values, struct fg_str value)
{
	return values->count < VALUES_REMEMBERED && fg_intern(values, value) == FG_NONE
		       ? fg_error_no_memory()
		       : NULL;
}

/* These three clear `*kept` for a stack that fails. Each sees every line, so that what they say of
 * keys and values is true of the whole input. */
static struct fg_error *check_rule(struct fg_label_rule *rule, struct fg_str labels, bool *kept)
{
	struct fg_error *err = NULL;
	struct fg_str value;
	bool found = false;
	if (fg_labels_get(labels, rule->key, &value)) {
		rule->key_seen = true;
		err = fg_pattern_test(rule->pattern, value, &found);
		rule->matched |= found;
		if (!err && !rule->matched)
			err = remember(&rule->missed, value);
	}
	*kept &= found != rule->hides;
	return err;
}

static struct fg_error *check_metric(struct fg_label_filter *filter, struct fg_str labels,
				     bool *kept)
{
	struct fg_str metric;
	bool has_metric = fg_labels_get(labels, "metric", &metric);
	bool found = has_metric && fg_intern_find(&filter->metrics, metric) != FG_NONE;
	filter->metric_matched |= found;
	*kept &= found;
	return has_metric && !filter->metric_matched ? remember(&filter->missed_metrics, metric)
						     : NULL;
}

static struct fg_error *set_time(struct fg_label_filter *filter, struct fg_str *labels,
				 int64_t time)
{
	filter->cut_time.len = filter->cut_labels.len = 0;
	fg_time_format_exact(&filter->cut_time, time);
	fg_buf_add(&filter->cut_labels, *labels);
	fg_labels_set(&filter->cut_labels, "time", fg_buf_str(&filter->cut_time));
	*labels = fg_buf_str(&filter->cut_labels);
	return filter->cut_time.failed ? fg_error_no_memory() : fg_buf_error(&filter->cut_labels);
}

static struct fg_error *check_time(struct fg_label_filter *filter, struct fg_stack *stack,
				   bool *kept)
{
	struct fg_str value;
	int64_t time;
	if (!fg_labels_get(stack->labels, "time", &value)) {
		*kept = false;
		return NULL;
	}
	if (!fg_time_parse(value, &time))
		return fg_error_new("the time '%.*s' is not a number of seconds", FG_SHOW(value));
	filter->first_time = filter->time_seen ? FG_MIN(filter->first_time, time) : time;
	filter->last_time = filter->time_seen ? FG_MAX(filter->last_time, time) : time;
	filter->time_seen = true;
	struct fg_span span = { time, fg_labels_span_unit(stack->labels), stack->weight,
				stack->before };
	*kept &= fg_span_clip(&span, filter->time.start, filter->time.end);
	stack->weight = span.weight;
	stack->before = span.before;
	return span.start == time ? NULL : set_time(filter, &stack->labels, span.start);
}

static struct fg_error *strip(struct fg_label_filter *filter, struct fg_str *labels)
{
	*labels = fg_labels_series(*labels);
	if (filter->metrics.count != 1)
		return NULL;
	struct fg_str metric_and_unit = *labels, rest = *labels;
	for (struct fg_label label; fg_labels_next(&rest, &label) && !fg_str_is(label.key, "side");)
		*labels = rest;
	metric_and_unit.len -= labels->len;
	struct fg_error *err = remember(&filter->units, metric_and_unit);
	if (!err && filter->units.count > 1)
		err = fg_error_new("the metric comes in two units, which --strip labels would add; "
				   "choose one with --label unit=UNIT");
	return err;
}

struct fg_error *fg_label_filter_apply(struct fg_label_filter *filter, struct fg_stack *stack,
				       bool *kept)
{
	struct fg_error *err = NULL;
	*kept = true;
	for (size_t i = 0; !err && i < filter->rules.count; i++)
		err = check_rule(&filter->rules.items[i], stack->labels, kept);
	if (!err && filter->metrics.count)
		err = check_metric(filter, stack->labels, kept);
	if (!err && filter->time.given)
		err = check_time(filter, stack, kept);
	return !err && *kept && filter->strip ? strip(filter, &stack->labels) : err;
}

/* A recording has given every label that it has, so no flag of fg-collapse can help. */
static void report_key(const char *key, const struct fg_input *input)
{
	if (strcmp(key, "side") == 0 || !fg_label_is_standard(fg_str(key)) ||
	    (input->facts && input->facts->collapsed))
		fg_warn(input->log, "no line has the label '%s'", key);
	else
		fg_warn(input->log, "no line has the label '%s'; fg-collapse --labels %s writes it",
			key, strcmp(key, "unit") == 0 ? "metric" : key);
}

bool fg_label_filter_report_keys(const struct fg_label_filter *filter, const struct fg_input *input)
{
	bool no_metric =
		filter->metrics.count && !filter->metric_matched && !filter->missed_metrics.count;
	bool no_time = filter->time.given && !filter->time_seen;
	bool fatal = no_metric || no_time;
	for (size_t i = 0; i < filter->rules.count; i++) {
		const struct fg_label_rule *rule = &filter->rules.items[i];
		if (!rule->key_seen) {
			report_key(rule->key, input);
			fatal |= !rule->hides;
		}
	}
	if (no_metric)
		report_key("metric", input);
	if (no_time)
		report_key("time", input);
	return fatal;
}

static void explain_miss(const char *key, struct fg_str wanted, const struct fg_intern *values,
			 struct fg_buf *message)
{
	fg_buf_printf(message, "no %s matches '%.*s'", key, FG_SHOW(wanted));
	struct fg_near near;
	fg_near_start(&near, wanted);
	for (size_t i = 0; i < values->count; i++)
		fg_near_offer(&near, values->items[i]);
	fg_near_suggest(&near, message);
	for (size_t i = 0; !near.count && i < FG_MIN(values->count, VALUES_NAMED); i++)
		fg_buf_printf(message, "%s'%.*s'", i ? ", " : "; the input has ",
			      FG_SHOW(values->items[i]));
	if (!near.count && values->count > VALUES_NAMED)
		fg_buf_puts(message, " and more");
}

void fg_label_filter_explain(const struct fg_label_filter *filter, struct fg_buf *message)
{
	for (size_t i = 0; i < filter->rules.count; i++) {
		const struct fg_label_rule *rule = &filter->rules.items[i];
		if (!rule->hides && !rule->matched) {
			explain_miss(rule->key, fg_str(rule->text), &rule->missed, message);
			return;
		}
	}
	if (filter->metrics.count && !filter->metric_matched) {
		explain_miss("metric", filter->metrics.items[0], &filter->missed_metrics, message);
		return;
	}
	fg_buf_puts(message, "no line has labels that pass");
	if (filter->time_seen) {
		fg_buf_puts(message, "; times run from ");
		fg_time_format(message, filter->first_time);
		fg_buf_puts(message, " to ");
		fg_time_format(message, filter->last_time);
	}
}
