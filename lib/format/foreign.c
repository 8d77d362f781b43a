#include "format/foreign.h"

#include <errno.h>

#include "format/shared/probe.h"
#include "io/protobuf.h"

/* Whether the text starts so, and not with a frame of folded text. */
static bool opens_with(struct fg_str head, const char *start)
{
	struct fg_str line = fg_probe_next_text(head);
	return fg_str_starts(line, start) && !fg_str_find(line, ';');
}

/* After the first buffer's header comes the 32-bit or 64-bit event that describes the log. */
static bool is_etl(struct fg_str head)
{
	return FG_HAS_AT(head, 0, "\0") && FG_HAS_AT(head, 78, "\0\0") &&
	       (FG_HAS_AT(head, 74, "\x01\xc0") || FG_HAS_AT(head, 74, "\x02\xc0"));
}

/* From version 6, zeros follow the magic. Before version 4 there was none. */
static bool is_nettrace(struct fg_str head)
{
	return FG_HAS_AT(head, 0, "Nettrace\x14\0") || FG_HAS_AT(head, 0, "Nettrace\0\0\0\0") ||
	       FG_HAS_AT(head, 0, "\x14\0\0\0!FastSerialization.1");
}

/* The versions are 1.0.1, 1.0.2 and Android's 1.0.3. */
static bool is_binary_hprof(struct fg_str head)
{
	return FG_HAS_AT(head, 0, "JAVA PROFILE 1.0.") && FG_HAS_AT(head, 18, "\0");
}

static bool is_text_hprof(struct fg_str head)
{
	return FG_HAS_AT(head, 0, "JAVA PROFILE 1.0.") && FG_HAS_AT(head, 18, ", created ");
}

static bool is_go_trace(struct fg_str head)
{
	return FG_HAS_AT(head, 0, "go 1.") && FG_HAS_AT(head, 7, " trace\0");
}

static bool is_perfetto_packet(struct fg_str packet)
{
	enum {
		UID = 3,
		SEQUENCE_ID = 10
	};
	bool marked = false;
	for (struct fg_pb_field field; fg_pb_next(&packet, &field);)
		marked |= field.type == FG_PB_VARINT &&
			  (field.number == UID || field.number == SEQUENCE_ID);
	return marked && !packet.len;
}

/* Nothing but packets, each the field 1. */
static bool is_perfetto(struct fg_str head)
{
	bool binary = fg_str_find(head, '\0') || fg_str_find(head, '\x01');
	size_t packets = 0;
	struct fg_pb_field field;
	while (binary && fg_pb_next(&head, &field) && field.number == 1 &&
	       field.type == FG_PB_BYTES)
		packets += is_perfetto_packet(field.bytes);
	return packets >= 2 && field.number <= 1;
}

static bool is_legacy_pprof(struct fg_str head)
{
	return FG_HAS_AT(head, 0, "\0\0\0\0\0\0\0\0\3\0\0\0\0\0\0\0") ||
	       FG_HAS_AT(head, 0, "\0\0\0\0\3\0\0\0\0\0\0\0") ||
	       opens_with(head, "heap profile: ") ||
	       opens_with(head, "goroutine profile: total ") ||
	       opens_with(head, "threadcreate profile: total ") ||
	       opens_with(head, "--- contention:") || opens_with(head, "--- mutex:");
}

static bool is_jemalloc(struct fg_str head)
{
	return opens_with(head, "heap_v2/") && fg_str_search(head, "t*: ");
}

static bool is_v8_log(struct fg_str head)
{
	return opens_with(head, "v8-version,");
}

static bool is_heap_snapshot(struct fg_str head)
{
	return fg_probe_json_starts(head, "{\"") &&
	       fg_probe_json_find(&head, (struct fg_json_sign[]){ { "snapshot", "{" }, { 0 } }) &&
	       fg_probe_json_find(&head, (struct fg_json_sign[]){ { "meta", "{" }, { 0 } });
}

static bool is_xctrace_contents(struct fg_str head)
{
	return fg_str_starts(fg_probe_next_text(head), "<") && fg_str_search(head, "<trace-toc>");
}

static bool is_html(struct fg_str head)
{
	struct fg_str line = fg_probe_next_text(head);
	return fg_str_starts(line, "<!DOCTYPE html") || fg_str_starts(line, "<!doctype html") ||
	       opens_with(head, "<html");
}

#define EXPORT_XCTRACE                                                                             \
	"export its samples with xctrace export --input NAME.trace --xpath "                       \
	"'//table[@schema=\"time-profile\"]'"
#define USE_THE_SOURCE "use the profile or the folded stacks that it was made from"

static const struct fg_foreign kinds[] = {
	{ "a Windows event trace (ETL)",
	  "open it in PerfView, and save the stack view in speedscope's format", .agrees = is_etl,
	  .ending = ".etl" },
	{ "a .NET nettrace file", "convert it with dotnet-trace convert --format speedscope",
	  .agrees = is_nettrace, .ending = ".nettrace" },
	{ "simpleperf's protobuf report", "use the perf.data that it was made from",
	  .magic = FG_MAGIC("SIMPLEPERF\1\0") },
	{ "a Perfetto trace",
	  "convert it with traceconv profile --perf for samples, or traceconv json for slices",
	  .agrees = is_perfetto, .ending = ".pftrace" },
	{ "a Go execution trace",
	  "convert it with go tool trace -pprof=sched, sync, syscall or net",
	  .agrees = is_go_trace },
	{ "a profile in one of pprof's legacy formats", "convert it with pprof -proto",
	  .agrees = is_legacy_pprof },
	{ "a jemalloc heap profile", "convert it with jeprof --collapsed PROGRAM FILE",
	  .agrees = is_jemalloc },
	{ "gprof's data", "it holds no whole stacks, so record with perf record -g",
	  .magic = FG_MAGIC("gmon\1\0\0\0") },
	{ "a V8 log", "record with node --cpu-prof in place of --prof", .agrees = is_v8_log },
	{ "a V8 heap snapshot", "it holds objects, not stacks, so open it in Chrome's DevTools",
	  .agrees = is_heap_snapshot },
	{ "a Java heap dump (hprof)",
	  "it holds objects, not samples, so convert it to a report with Eclipse MAT's "
	  "ParseHeapDump.sh FILE org.eclipse.mat.api:suspects, or record allocations with JFR",
	  .agrees = is_binary_hprof, .ending = ".hprof" },
	{ "the text of Java's hprof agent",
	  "convert it with hprof2flamegraph's stackcollapse-hprof FILE", .agrees = is_text_hprof },
	{ "the table of contents of an Instruments trace", EXPORT_XCTRACE,
	  .agrees = is_xctrace_contents },
	{ 0 },
};

static const struct fg_foreign web_page = {
	.name = "an HTML page that is neither fg-render's nor a flame graph of async-profiler's",
	.remedy = USE_THE_SOURCE
};

static const struct fg_foreign trace_bundle = { .name = "an Instruments trace bundle",
						.remedy = EXPORT_XCTRACE };

const struct fg_foreign *fg_foreign_by_content(const struct fg_head *head)
{
	const struct fg_foreign *kind = fg_foreign_find(kinds, head->bytes);
	return kind ? kind : fg_foreign_find(fg_foreign_binaries, head->bytes);
}

const struct fg_foreign *fg_foreign_by_looks(const struct fg_head *head)
{
	return is_html(head->bytes) ? &web_page : NULL;
}

const struct fg_foreign *fg_foreign_by_name(const char *path)
{
	for (const struct fg_foreign *kind = kinds; kind->name; kind++)
		if (kind->ending && fg_str_ends(fg_str(path), kind->ending))
			return kind;
	return NULL;
}

struct fg_error *fg_foreign_explain_folder(struct fg_error *error, const char *path)
{
	struct fg_str name = fg_str(path);
	fg_str_drop_suffix(&name, "/");
	if (fg_error_number(error) != EISDIR || !fg_str_ends(name, ".trace"))
		return error;
	fg_error_free(error);
	return fg_foreign_error(&trace_bundle, path);
}
