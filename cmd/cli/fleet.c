#include "cli/fleet.h"

#include "base/pattern.h"
#include "cli/messages.h"
#include "io/sniff.h"
#include "stack/labels.h"

struct rule {
	const char *key;
	const char *text; /* the value, or the pattern */
	struct fg_pattern *pattern;
};

static FG_ARRAY(struct rule) rules;
static struct fg_arena texts;

static struct rule *add_rule(const char *argument)
{
	const char *equals = strchr(argument, '=');
	if (!equals || !fg_label_is_key(fg_span(argument, equals)))
		return NULL;
	struct rule rule = { fg_arena_copy(&texts, fg_span(argument, equals)), equals + 1, NULL };
	if (!rule.key || !FG_PUSH(&rules, rule))
		cli_die(fg_error_no_memory());
	return &rules.items[rules.count - 1];
}

const char *cli_fleet_set_label(void *target, const char *value)
{
	(void)target;
	return add_rule(value) ? NULL : "KEY=VALUE, with a key of letters, digits and _.-";
}

const char *cli_fleet_label_from_path(void *target, const char *value)
{
	(void)target;
	struct rule *rule = add_rule(value);
	if (!rule)
		return "KEY=REGEX, with a key of letters, digits and _.-";
	struct fg_error *err =
		fg_pattern_new(fg_str(rule->text), (struct fg_pattern_opts){ 0 }, &rule->pattern);
	if (err)
		cli_die(fg_error_at(err, "--label-from-path"));
	return fg_pattern_group_count(rule->pattern) ? NULL
						     : "a pattern with a group in parentheses";
}

static struct fg_error *first_group(const struct rule *rule, const char *path, struct fg_str *group)
{
	bool found;
	struct fg_error *err = fg_pattern_test(rule->pattern, fg_str(path), &found);
	if (err || (found && fg_pattern_group(rule->pattern, fg_str(path), 1, group)))
		return err;
	return fg_error_new("%s: the path does not match --label-from-path %s=%s", path, rule->key,
			    rule->text);
}

struct fg_error *cli_fleet_labels(const char *path, struct fg_buf *labels)
{
	labels->len = 0;
	for (size_t i = 0; i < rules.count; i++) {
		const struct rule *rule = &rules.items[i];
		struct fg_str value = fg_str(rule->text);
		struct fg_error *err = rule->pattern ? first_group(rule, path, &value) : NULL;
		if (err)
			return err;
		fg_labels_set(labels, rule->key, value);
	}
	return fg_buf_error(labels);
}

struct fg_error *cli_fleet_read_list(const char *list, struct cli_strings *paths)
{
	struct fg_source *source;
	struct fg_error *err = fg_source_open_lines(list, NULL, &source);
	for (struct fg_str line; !err && fg_source_line(source, &line, &err);) {
		if (!line.len)
			continue;
		const char *path = fg_arena_copy(&texts, line);
		if (fg_str_find(line, '\0'))
			err = fg_error_new("%s: a NUL byte; give one path on each line",
					   fg_source_name(source));
		else if (!path || !FG_PUSH(paths, path))
			err = fg_error_no_memory();
	}
	fg_source_close(source);
	return err;
}
