#include "format/emitter.h"

#include <time.h>

#include "format/shared/perf-names.h"

void fg_emitter_start_time(struct fg_emitter *emitter, int64_t time)
{
	if (!emitter->notes.has_start)
		emitter->notes.start = time;
	emitter->notes.has_start = true;
}

void fg_emitter_explain(struct fg_emitter *emitter, struct fg_str module, struct fg_str text)
{
	struct fg_format_notes *notes = &emitter->notes;
	notes->explanations.failed |=
		fg_intern(&notes->explained, fg_module_name(module)) == FG_NONE;
	fg_buf_add(&notes->explanations, text);
	fg_buf_putc(&notes->explanations, '\0');
}

void fg_emitter_fact(struct fg_emitter *emitter, enum fg_fact fact, struct fg_str value)
{
	emitter->notes.facts[fact].len = 0;
	fg_buf_add(&emitter->notes.facts[fact], value);
}

struct fg_error *fg_emitter_command(struct fg_emitter *emitter, struct fg_str command,
				    struct fg_buf *program)
{
	fg_emitter_fact(emitter, FG_FACT_COMMAND, fg_str_trim(command));
	struct fg_str path = { 0 };
	fg_str_next_word(&command, &path);
	return fg_buf_set(program, fg_str_base_name(path));
}

void fg_emitter_date(struct fg_emitter *emitter, int64_t date)
{
	time_t seconds = date / FG_SECOND;
	struct tm parts;
	char text[64];
	if (seconds > 0 && gmtime_r(&seconds, &parts) &&
	    strftime(text, sizeof(text), "%F %T UTC", &parts))
		fg_emitter_fact(emitter, FG_FACT_DATE, fg_str(text));
}

void fg_emitter_duration(struct fg_emitter *emitter, int64_t duration)
{
	struct fg_buf *text = &emitter->notes.facts[FG_FACT_DURATION];
	if (duration <= 0)
		return;
	text->len = 0;
	fg_time_format(text, duration);
	fg_buf_puts(text, " s");
}

void fg_emitter_release(struct fg_emitter *emitter)
{
	fg_intern_release(&emitter->notes.explained);
	fg_buf_release(&emitter->notes.explanations);
	for (int fact = 0; fact < FG_FACT_COUNT; fact++)
		fg_buf_release(&emitter->notes.facts[fact]);
}
