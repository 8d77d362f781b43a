#include "cli/hottest.h"

#include <unistd.h>

#include "base/os.h"
#include "cli/messages.h"
#include "render/report/write.h"
#include "render/units.h"

enum {
	FUNCTIONS_SHOWN = 5,
};

static struct fg_error *add(void *context, const struct fg_stack *stack)
{
	struct cli_hottest *hottest = context;
	enum fg_thread_state state = fg_labels_state(stack->labels);
	hottest->by_state[state] += stack->weight;
	return state == FG_STATE_NONE || state == FG_STATE_RUNNING
		       ? hottest->to_report.add(hottest->to_report.context, stack)
		       : NULL;
}

struct fg_consumer cli_hottest_consumer(struct cli_hottest *hottest)
{
	hottest->to_report = fg_report_consumer(&hottest->report);
	return (struct fg_consumer){ .add = add, .context = hottest };
}

static void print_states(const struct cli_hottest *hottest)
{
	fg_weight whole = 0;
	for (int state = FG_STATE_RUNNING; state < FG_STATE_COUNT; state++)
		whole += hottest->by_state[state];
	if (!whole)
		return;
	struct fg_buf line = { 0 };
	for (int state = FG_STATE_RUNNING; state < FG_STATE_COUNT; state++) {
		fg_buf_printf(&line, "%s%s ", line.len ? ", " : "", fg_thread_state_name(state));
		fg_format_percent(&line, hottest->by_state[state], whole);
	}
	cli_say("%s%s", fg_buf_cstr(&line),
		hottest->report.stacks ? "; the table is of the running" : "");
	fg_buf_release(&line);
}

static struct fg_error *print_table(struct fg_report *report)
{
	struct fg_sink sink = fg_sink_on(STDERR_FILENO, "to stderr");
	struct fg_table table = { .sink = &sink,
				  .width = fg_os_terminal_size(STDERR_FILENO).columns };
	report->opts.order = FG_ORDER_SELF;
	report->opts.max_rows = FUNCTIONS_SHOWN;
	/* The command may have left a line unfinished, and Ctrl-C does. */
	fg_buf_putc(&sink.buf, '\n');
	struct fg_error *err = fg_report_write(report, &table);
	if (!err)
		err = fg_sink_flush(&sink);
	fg_table_release(&table);
	fg_sink_release(&sink);
	return err;
}

struct fg_error *cli_hottest_print(struct cli_hottest *hottest,
				   const struct fg_record_outcome *outcome, const char *path)
{
	struct fg_error *err = hottest->report.stacks ? print_table(&hottest->report) : NULL;
	print_states(hottest);
	struct fg_buf line = { 0 };
	fg_format_grouped(&line, fg_weight_of(outcome->samples));
	fg_buf_printf(&line, " sample%s, ", fg_plural(outcome->samples));
	fg_format_grouped(&line, fg_weight_of(outcome->lost));
	fg_buf_puts(&line, " lost");
	if (path)
		fg_buf_printf(&line, "; wrote %s", path);
	cli_say("%s", fg_buf_cstr(&line));
	fg_buf_release(&line);
	return err;
}

void cli_hottest_release(struct cli_hottest *hottest)
{
	fg_report_release(&hottest->report);
}
