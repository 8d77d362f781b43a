#include "cli/cli.h"
#include "cli/patterns.h"
#include "stack/folded/output.h"
#include "transform/group.h"

static struct fg_group group;
static struct fg_roles roles;
static const char *roles_path;

static const struct cli_option options[] = {
	{ .help = "Options" },
	{ "roles", 0, "FILE", "rules for the key role: lines of NAME<tab>PATTERN", cli_text,
	  &roles_path },
	CLI_PATTERN_OPTIONS(roles.matching.opts),
	{ 0 },
};

static const struct cli_command command = {
	.name = "fg-group",
	.usage = "[OPTION]... KEY[,KEY]... [FILE]...\n"
		 "Rebuild each stack with a level for each key.\n"
		 "\n"
		 "Keys:\n"
		 "  comm, pid, cpu, ...       the value of any label, or [none]\n"
		 "  thread                    comm pid/tid\n"
		 "  role                      the thread's name by the rules of --roles\n"
		 "  module, function, file, line\n"
		 "                            that part of the last frame\n"
		 "  root-module               the module of the first frame\n"
		 "  stack                     all frames\n"
		 "  callers                   the frames above the last, nearest first\n"
		 "  modules                   the stack as modules, equal neighbours merged\n",
	.examples = "  fg-group comm,module,function perf.data | fg-report --tree\n"
		    "  fg-group thread,stack perf.data | fg-render -o threads.svg\n",
	.options = options,
	.rewrites = true,
};

static struct fg_error *prepare(struct cli *cli)
{
	group.names = roles.names = &cli->names;
	struct fg_error *err = fg_group_parse(&group, fg_str(cli_take_operand(cli, "KEY")));
	if (err)
		return err;
	for (size_t i = 0; i < group.keys.count; i++)
		if (group.keys.items[i].by == FG_BY_LABEL)
			cli_want_label(cli, fg_str(group.keys.items[i].name));
	cli->input.wants.lines =
		fg_group_has(&group, FG_BY_FILE) || fg_group_has(&group, FG_BY_LINE);
	if (fg_group_has(&group, FG_BY_ROLE) != (roles_path != NULL))
		cli_usage_error(roles_path ? "--roles needs the key role"
					   : "the key role needs --roles FILE");
	if (!roles_path)
		return NULL;
	if (cli->keep_order)
		cli_usage_error("a role is known only at the end, so it cannot take --keep-order");
	group.roles = &roles;
	return fg_roles_read(&roles, roles_path);
}

int main(int argc, char **argv)
{
	struct cli *cli = cli_parse(&command, argc, argv);
	struct fg_error *err = prepare(cli);
	if (err)
		cli_die(err);
	cli_start(cli);
	struct fg_output output = fg_output_to(cli->sink, &cli->names, cli->keep_order);
	group.next = fg_output_consumer(&output);
	struct fg_consumer consumer = fg_group_consumer(&group);

	err = fg_input_read(&cli->input, &cli->names, &consumer);
	if (!err)
		err = fg_group_finish(&group, &cli_log);
	if (!err)
		err = fg_output_finish(&output);
	if (!err && !output.count)
		fg_warn(&cli_log, "no stacks in the input");
	fg_group_release(&group);
	fg_roles_release(&roles);
	fg_output_release(&output);
	return cli_finish(cli, err, output.count);
}
