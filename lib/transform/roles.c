#include "transform/roles.h"

#include "io/sniff.h"
#include "stack/frame.h"
#include "stack/labels.h"

static struct fg_error *add_rule(struct fg_roles *roles, struct fg_str line)
{
	struct fg_str pattern = line, name;
	fg_str_next(&pattern, '\t', &name);
	name = fg_str_trim(name);
	pattern = fg_str_trim(pattern);
	if (!name.len || !pattern.len)
		return fg_error_new("expected NAME, a tab and PATTERN, not '%.*s'", FG_SHOW(line));

	roles->scratch.len = 0;
	fg_field_add(&roles->scratch, name);
	struct fg_role_rule rule = {
		.name = fg_intern(roles->names, fg_buf_str(&roles->scratch)),
		.matcher = { .matching = &roles->matching },
	};
	if (roles->scratch.failed || rule.name == FG_NONE || !FG_PUSH(&roles->rules, rule))
		return fg_error_no_memory();
	return fg_matcher_add(&roles->rules.items[roles->rules.count - 1].matcher, pattern);
}

struct fg_error *fg_roles_read(struct fg_roles *roles, const char *path)
{
	roles->matching.names = roles->names;
	struct fg_source *source = NULL;
	struct fg_error *err = fg_source_open_lines(path, NULL, &source);
	for (struct fg_str line; !err && fg_source_line(source, &line, &err);) {
		if (!line.len || fg_str_starts(fg_str_trim(line), "#"))
			continue;
		err = add_rule(roles, line);
		if (err)
			err = fg_error_at(err, "%s:%llu", fg_source_name(source),
					  (unsigned long long)fg_source_line_number(source));
	}
	if (!err && !roles->rules.count)
		err = fg_error_new("%s: no rules; each is a line of NAME, a tab and PATTERN",
				   fg_source_name(source));
	fg_source_close(source);
	return err;
}

static uint32_t first_rule(struct fg_roles *roles, uint32_t frame)
{
	uint32_t *known = &roles->rule_of_frame.items[frame];
	if (!*known) {
		uint32_t rule = 0;
		while (rule < roles->rules.count &&
		       !fg_matches(&roles->rules.items[rule].matcher, frame))
			rule++;
		*known = rule + 1;
	}
	return *known - 1;
}

struct fg_error *fg_roles_observe(struct fg_roles *roles, const struct fg_stack *stack,
				  uint32_t *thread)
{
	struct fg_str pid, tid;
	*thread = FG_NONE;
	if (!fg_labels_get(stack->labels, "tid", &tid))
		return NULL;
	fg_labels_get(stack->labels, "pid", &pid);
	struct fg_buf *key = &roles->scratch;
	key->len = 0;
	fg_buf_add(key, pid);
	fg_buf_putc(key, ';');
	fg_buf_add(key, tid);
	*thread = key->failed ? FG_NONE : fg_intern(&roles->threads, fg_buf_str(key));
	if (*thread == FG_NONE || !FG_EXTEND(&roles->rule_of_frame, roles->names->count) ||
	    (*thread == roles->rule_of_thread.count &&
	     !FG_PUSH(&roles->rule_of_thread, roles->rules.count)))
		return fg_error_no_memory();

	uint32_t *best = &roles->rule_of_thread.items[*thread];
	for (uint32_t i = 0; *best && i < stack->depth; i++) {
		uint32_t rule = first_rule(roles, stack->frames[i]);
		*best = FG_MIN(*best, rule);
	}
	return fg_matching_error(&roles->matching);
}

uint32_t fg_roles_name(const struct fg_roles *roles, uint32_t thread)
{
	uint32_t rule = thread == FG_NONE ? FG_NONE : roles->rule_of_thread.items[thread];
	return rule < roles->rules.count ? roles->rules.items[rule].name : FG_NONE;
}

void fg_roles_release(struct fg_roles *roles)
{
	for (size_t i = 0; i < roles->rules.count; i++)
		fg_matcher_release(&roles->rules.items[i].matcher);
	free(roles->rules.items);
	free(roles->rule_of_frame.items);
	fg_intern_release(&roles->threads);
	free(roles->rule_of_thread.items);
	fg_buf_release(&roles->scratch);
}
