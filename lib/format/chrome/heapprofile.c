/* V8's sampling heap profile: nested nodes as in the old CPU profile, with sizes for hits. Its list
 * of samples is not scaled as those are, and adds nothing. */
#include "format/chrome/v8-file.h"
#include "format/shared/probe.h"

#define SIZE_KEY "\"selfSize\""

static const struct fg_json_rule profile_rules[] = {
	{ "head", FG_JSON_OBJECT, FG_V8_NESTED_NODE, fg_v8_node_rules },
	/* The inspector's reply to HeapProfiler.stopSampling, saved as it came. */
	{ "profile", FG_JSON_OBJECT | FG_JSON_LOOSE, 0, profile_rules },
	{ 0 },
};

static struct fg_error *read_file(struct fg_source *source, struct fg_emitter *emitter)
{
	static const struct fg_v8_file file = {
		.rules = profile_rules,
		.lack = "heapprofile: it has no 'head'",
		.metric = "inuse_space",
		.unit = "bytes",
	};
	return fg_v8_read_file(&file, source, emitter);
}

/* Only a key of its nodes tells it from an old CPU profile, and that may follow their children. */
static bool probe(const struct fg_head *head)
{
	static const struct fg_json_sign signs[] = { { "head", "{" },
						     { "profile", "{\"head\"" },
						     { 0 } };
	const char *key =
		fg_probe_json_has(head, signs) ? fg_str_search(head->bytes, SIZE_KEY) : NULL;
	return key &&
	       fg_probe_json_starts(fg_span(key + strlen(SIZE_KEY), fg_str_end(head->bytes)), ":");
}

const struct fg_format fg_format_heapprofile = { "heapprofile", probe, read_file, NULL };
