#include "render/verdict/verdict.h"

#include "base/text.h"
#include "render/verdict/wording.h"

struct speaker {
	const struct fg_log *log;
	struct fg_buf message;
};

static void say(void *context, struct fg_str sentence)
{
	struct speaker *speaker = context;
	speaker->message.len = 0;
	fg_text_clean(&speaker->message, sentence);
	const char *message = fg_buf_cstr(&speaker->message);
	if (!speaker->message.failed)
		fg_warn(speaker->log, "%s", message);
}

/* Scripts know a regression by "NAME: " and read it up to its p, so no other line starts so. */
static void put_finding(struct fg_buf *buf, const struct fg_gate *gate,
			const struct fg_finding *finding)
{
	static const char *const verbs[] = {
		[FG_REGRESSED] = ": ",
		[FG_INCONCLUSIVE] = " is inconclusive, ",
		[FG_IMPROVED] = " improved, ",
	};
	const struct fg_comparison *comparison = finding->comparison;
	const struct fg_str *names = gate->functions.names.items;
	fg_buf_add(buf, names[finding->function]);
	fg_buf_puts(buf, verbs[finding->standing]);
	fg_verdict_put_change(buf, &finding->total, comparison->whole);
	if (fg_verdict_series(comparison)->labels.len) {
		fg_buf_puts(buf, " in ");
		fg_diff_name_series(buf, fg_verdict_series(comparison));
	}
	fg_buf_puts(buf, ", from ");
	fg_verdict_put_mean(buf, comparison, &finding->total, FG_BEFORE);
	fg_buf_puts(buf, " to ");
	fg_verdict_put_mean(buf, comparison, &finding->total, FG_AFTER);
	if (fg_diff_can_test(gate->diff)) {
		fg_buf_puts(buf, ", p ");
		fg_verdict_put_p(buf, finding);
	}
	fg_buf_puts(buf, "; ");
	fg_verdict_put_change(buf, &finding->total, finding->total.before);
	fg_buf_puts(buf, finding->total.before ? " of itself" : "");
	if (finding->caller != FG_NONE) {
		fg_buf_puts(buf, ", through ");
		fg_buf_add(buf, names[finding->caller]);
		fg_verdict_put_caller_share(buf, finding);
	}
	if (finding->hottest != FG_NONE) {
		fg_buf_puts(buf, ", hottest at ");
		fg_verdict_put_line(buf, gate, finding);
	}
}

struct fg_error *fg_verdict_say(const struct fg_gate *gate, const struct fg_log *failures,
				const struct fg_log *remarks)
{
	if (!gate->findings.count && !gate->diff->normalize)
		return NULL;
	struct speaker speaker = { .log = fg_gate_passes(gate) ? remarks : failures };
	struct fg_buf line = { 0 };
	struct fg_verdict verdict;
	struct fg_error *err = fg_verdict_start(&verdict, gate);
	for (size_t i = 0; !err && i < verdict.findings.count; i++) {
		put_finding(&line, gate, verdict.findings.items[i]);
		err = fg_buf_error(&line);
		if (!err)
			say(&speaker, fg_buf_str(&line));
		line.len = 0;
	}
	if (!err)
		err = fg_verdict_tell_wholes(&verdict, say, &speaker);
	if (!err) {
		fg_buf_printf(&line, "the gate %s: ", fg_verdict_outcome(gate));
		fg_verdict_put_reason(&line, &verdict);
		err = fg_buf_error(&line);
	}
	if (!err) {
		say(&speaker, fg_buf_str(&line));
		err = fg_buf_error(&speaker.message);
	}
	fg_buf_release(&line);
	fg_buf_release(&speaker.message);
	free(verdict.findings.items);
	return err;
}
