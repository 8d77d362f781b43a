#include "format/chrome/ticks.h"

struct place {
	uint32_t node, line;
};

struct fg_error *fg_v8_ticks_name(struct fg_v8_ticks *ticks, uint32_t node,
				  const struct fg_symbol *symbol)
{
	if (!FG_EXTEND(&ticks->symbols, (size_t)node + 1))
		return fg_error_no_memory();
	ticks->symbols.items[node] = *symbol;
	return NULL;
}

struct fg_error *fg_v8_ticks_add(struct fg_v8_ticks *ticks, uint32_t node, uint32_t line,
				 uint32_t count)
{
	struct place place = { node, line };
	uint32_t id = fg_intern(&ticks->places, FG_KEY(place));
	if (id == FG_NONE || !FG_EXTEND(&ticks->counts, (size_t)id + 1))
		return fg_error_no_memory();
	ticks->counts.items[id] += count;
	return NULL;
}

struct fg_error *fg_v8_ticks_share(const struct fg_v8_ticks *ticks, struct fg_backlog *backlog)
{
	struct fg_error *err = NULL;
	for (size_t id = 0; !err && id < ticks->counts.count; id++) {
		const struct place *place = (const void *)ticks->places.items[id].data;
		/* The lines of a built-in function are those of its caller's file. */
		if (!ticks->counts.items[id] || place->node >= ticks->symbols.count ||
		    !ticks->symbols.items[place->node].file.len)
			continue;
		struct fg_symbol symbol = ticks->symbols.items[place->node];
		if (place->line) {
			symbol.line = place->line;
			symbol.column = 0;
		}
		uint32_t site;
		err = fg_emitter_site(backlog->emitter, &symbol, 1, &site);
		if (!err)
			err = fg_backlog_share(backlog, place->node, site, ticks->counts.items[id]);
	}
	return err;
}

void fg_v8_ticks_release(struct fg_v8_ticks *ticks)
{
	free(ticks->symbols.items);
	fg_intern_release(&ticks->places);
	free(ticks->counts.items);
}
