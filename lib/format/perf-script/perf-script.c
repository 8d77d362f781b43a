/* The text of perf script, and of simpleperf's report_sample.py. */
#include <inttypes.h>

#include "format/detect.h"
#include "format/perf-script/deferred.h"
#include "format/perf-script/inliner.h"
#include "format/perf-script/probe.h"
#include "format/shared/perf-names.h"

struct reading {
	struct fg_perf_layout layout;
	struct fg_emitter *emitter;
	struct fg_perf_inliner *inliner; /* or NULL */
	struct fg_perf_cookies cookies;
	struct fg_skips skips;
	uint64_t good_lines;

	/* Of the last sample, which the next one nearly always shares. */
	uint32_t metric;
	struct fg_buf event;
	bool has_period;
	int64_t pid;

	struct fg_intern pids; /* of all samples but long waits */
};

/* The comments of perf script --header. */
static void read_facts(struct fg_str head, struct fg_emitter *emitter)
{
	static const char *const keys[] = {
		[FG_FACT_HOST] = "# hostname",
		[FG_FACT_COMMAND] = "# cmdline",
		[FG_FACT_DATE] = "# captured on",
	};
	for (struct fg_str line, key; fg_str_next_line(&head, &line);)
		if (fg_perf_is_comment(line) && fg_str_next(&line, ':', &key))
			for (size_t fact = 0; fact < FG_COUNT(keys); fact++)
				if (fg_str_is(fg_str_trim(key), keys[fact]))
					fg_emitter_fact(emitter, fact, fg_str_trim(line));
}

static void note_record(struct fg_emitter *emitter, struct fg_str record)
{
	uint64_t count;
	if (fg_str_starts(record, "PERF_RECORD_LOST") &&
	    fg_str_to_u64(fg_str_last_word(record), 10, &count))
		emitter->notes.lost += count;
}

/* Replaces keys with their sites. */
static struct fg_error *resolve(struct fg_emitter *emitter, struct fg_perf_parser *parser,
				uint32_t *frames, size_t count)
{
	for (size_t i = 0; i < count; i++) {
		uint32_t *site_plus_one = &parser->facts.items[frames[i]].site_plus_one;
		if (!*site_plus_one) {
			struct fg_symbol symbol;
			uint32_t site;
			fg_perf_key_parse(parser->keys.items[frames[i]], &symbol);
			struct fg_error *err = fg_emitter_site(emitter, &symbol, 1, &site);
			if (err)
				return err;
			*site_plus_one = site + 1;
		}
		frames[i] = *site_plus_one - 1;
	}
	return NULL;
}

static struct fg_error *update_metric(struct reading *reading, const struct fg_perf_header *header)
{
	struct fg_str event = header->event.len ? header->event : fg_str("samples");
	if (fg_str_equal(event, fg_buf_str(&reading->event)) &&
	    header->has_period == reading->has_period)
		return NULL;
	reading->event.len = 0;
	fg_buf_add(&reading->event, event);
	reading->has_period = header->has_period;
	return fg_emitter_metric(reading->emitter, event,
				 header->has_period ? fg_perf_event_unit(event) : fg_str(""),
				 &reading->metric);
}

static bool is_process(const struct reading *reading, int64_t id)
{
	return fg_intern_find(&reading->pids, FG_KEY(id)) != FG_NONE;
}

/* perf record --off-cpu writes a long wait's two ids in either order, by version. If no other
 * sample tells which is the process, it is the lower, as it was there before its threads. */
static void mend_long_wait(const struct reading *reading, uint64_t length, struct fg_sample *wait)
{
	wait->time = (int64_t)fg_perf_wait_start(FG_MAX(wait->time, 0), length);
	int64_t first = wait->pid;
	if (!(wait->has & FG_HAS_PID) || is_process(reading, first) ||
	    (first < wait->tid && !is_process(reading, wait->tid)))
		return;
	wait->pid = wait->tid;
	wait->tid = first;
}

static struct fg_error *emit(struct reading *reading, const struct fg_perf_entry *entry,
			     const uint32_t *sites, size_t count)
{
	const struct fg_perf_header *header = &entry->header;
	struct fg_error *err = header->cookie ? NULL : update_metric(reading, header);
	struct fg_sample sample = {
		.metric = reading->metric,
		.weight = fg_weight_of(header->has_period ? header->period : 1),
		.count = !header->summed,
		.sites = sites,
		.site_count = count,
		.leaf_first = true,
		.comm = header->comm,
		.comm_is_root = true,
		.has = header->has,
		.pid = header->pid,
		.tid = header->tid,
		.cpu = header->cpu,
		.time = header->time,
	};
	if (err)
		return err;
	if (header->cookie)
		return fg_perf_cookies_join(&reading->cookies, reading->emitter, header->cookie,
					    &sample);
	if (fg_str_is(header->event, FG_OFF_CPU_METRIC) && !header->summed) {
		mend_long_wait(reading, header->period, &sample);
	} else if (header->pid != reading->pid) {
		reading->pid = header->pid;
		if (fg_intern(&reading->pids, FG_KEY(header->pid)) == FG_NONE)
			return fg_error_no_memory();
	}
	return entry->awaits ? fg_perf_cookies_hold(&reading->cookies, entry->awaits, &sample)
			     : fg_emitter_add(reading->emitter, &sample);
}

static struct fg_error *commit(void *context, void *local, const struct fg_block *block)
{
	struct reading *reading = context;
	struct fg_perf_parser *parser = local;
	uint32_t *frames = parser->frames.items;
	struct fg_error *err =
		reading->inliner ? NULL
				 : resolve(reading->emitter, parser, frames, parser->frames.count);
	size_t start = 0;
	reading->good_lines += parser->frames.count;
	for (size_t i = 0; !err && i < parser->entries.count; i++) {
		const struct fg_perf_entry *entry = &parser->entries.items[i];
		uint64_t line = block->first_line + entry->line;
		if (entry->fault) {
			err = fg_skips_add(&reading->skips, line, entry->fault);
			continue;
		}
		reading->good_lines++;
		if (entry->header.record.len) {
			note_record(reading->emitter, entry->header.record);
			continue;
		}
		size_t count = entry->frames_end - start;
		if (reading->inliner && count)
			err = fg_perf_inliner_resolve(reading->inliner, parser, frames + start,
						      &count);
		if (!err)
			err = emit(reading, entry, frames ? frames + start : NULL, count);
		if (err)
			err = fg_error_at(err, "%s:%" PRIu64, reading->skips.file, line);
		start = entry->frames_end;
	}
	return !err && block->idle ? fg_emitter_idle(reading->emitter) : err;
}

static size_t cut(const void *context, struct fg_str text)
{
	return fg_perf_whole_samples(&((const struct reading *)context)->layout, text);
}

static struct fg_error *parse(const void *context, void *local, struct fg_block *block)
{
	const struct reading *reading = context;
	return fg_perf_parse(local, &reading->layout, &reading->emitter->wants, block);
}

static void release(void *local)
{
	fg_perf_parser_release(local);
}

static struct fg_error *read_file(struct fg_source *source, struct fg_emitter *emitter)
{
	const struct fg_format_wants *wants = &emitter->wants;
	struct fg_head head;
	struct fg_error *err = fg_detect_head(source, wants->live, &head);
	if (err)
		return err;
	read_facts(head.lines, emitter);
	struct reading reading = {
		.layout = fg_perf_layout_learn(head.lines),
		.emitter = emitter,
		.skips = { emitter->log, fg_source_name(source), 0 },
	};
	struct fg_block_parser parser = {
		&reading, sizeof(struct fg_perf_parser), cut, parse, commit, release, false,
	};
	if (wants->inlined && !wants->totals_only)
		err = fg_perf_inliner_new(emitter, &reading.inliner);
	if (!err)
		err = fg_blocks_read(source, &parser, wants->threads);
	if (!err)
		err = fg_perf_cookies_finish(&reading.cookies, emitter, reading.skips.file);
	fg_perf_cookies_release(&reading.cookies);
	if (!err && reading.inliner)
		err = fg_perf_inliner_report(reading.inliner, reading.skips.file);
	fg_perf_inliner_free(reading.inliner);
	fg_buf_release(&reading.event);
	fg_intern_release(&reading.pids);
	return err ? err : fg_skips_finish(&reading.skips, reading.good_lines);
}

static const struct fg_advice advice = {
	.lost = "a larger buffer (perf record -m)",
	.no_lines = "print them with perf script -F +srcline",
	.no_signatures = "perf script drops those of C++; read perf.data itself, or add --inline",
};

const struct fg_format fg_format_perf_script = { "perf-script", fg_perf_script_probe, read_file,
						 &advice };
