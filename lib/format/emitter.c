#include "format/emitter.h"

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

void fg_emitter_release(struct fg_emitter *emitter)
{
	fg_intern_release(&emitter->notes.explained);
	fg_buf_release(&emitter->notes.explanations);
	for (int fact = 0; fact < FG_FACT_COUNT; fact++)
		fg_buf_release(&emitter->notes.facts[fact]);
}
