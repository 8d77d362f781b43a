#include "format/chrome/v8-file.h"
#include "format/shared/probe.h"

static struct fg_error *read_file(struct fg_source *source, struct fg_emitter *emitter)
{
	static const struct fg_v8_file file = {
		.rules = fg_v8_profile_rules,
		.lack = "cpuprofile: it has no 'nodes' and no 'head'",
		.metric = FG_V8_METRIC,
	};
	return fg_v8_read_file(&file, source, emitter);
}

static bool probe(const struct fg_head *head)
{
	static const struct fg_json_sign signs[] = {
		{ "nodes", "[{" },
		{ "head", "{" },
		{ "samples", "[0" },
		{ "timeDeltas", "[" },
		{ "timestamps", "[" },
		{ "profile", "{\"nodes\"" },
		{ 0 },
	};
	return fg_probe_json_has(head, signs);
}

const struct fg_format fg_format_cpuprofile = { "cpuprofile", probe, read_file, NULL };
