#include "io/foreign.h"

#include "io/protobuf.h"

#define MAGIC(literal)                                                                             \
	{                                                                                          \
		literal, sizeof(literal) - 1                                                       \
	}

/* A kind has a `magic` or else `agrees`, and perhaps a file name's `ending` too. */
struct fg_foreign {
	const char *name, *remedy;
	struct fg_str magic;
	bool (*agrees)(struct fg_str head);
	const char *ending;
};

static bool has_at(struct fg_str head, size_t offset, struct fg_str bytes)
{
	return head.len >= offset + bytes.len && !memcmp(head.data + offset, bytes.data, bytes.len);
}

#define HAS_AT(head, offset, literal) has_at(head, offset, (struct fg_str)MAGIC(literal))

static struct fg_str first_line(struct fg_str head)
{
	struct fg_str line = { 0 };
	while (!line.len && fg_str_next_line(&head, &line))
		;
	return fg_str_trim(line);
}

/* Whether the text starts so, and not with a frame of folded text. */
static bool opens_with(struct fg_str head, const char *start)
{
	struct fg_str line = first_line(head);
	return fg_str_starts(line, start) && !fg_str_find(line, ';');
}

/* ASCII with a NUL for every other byte. UTF-32's little-endian
 * mark begins as UTF-16's does, so by now such text has been decoded as that. */
static bool is_wide_text(struct fg_str head)
{
	enum {
		SAMPLE = 16
	};
	size_t text[2] = { 0 }, zeros[2] = { 0 };
	for (size_t i = 0; i < FG_MIN(head.len, SAMPLE); i++) {
		char c = head.data[i];
		text[i % 2] += (c >= ' ' && c <= '~') || c == '\t' || c == '\r' || c == '\n';
		zeros[i % 2] += !c;
	}
	return text[0] + zeros[1] == SAMPLE || text[1] + zeros[0] == SAMPLE ||
	       HAS_AT(head, 0, "\0\0\xfe\xff");
}

static bool is_bzip2(struct fg_str head)
{
	return HAS_AT(head, 0, "BZh") && HAS_AT(head, 4, "1AY&SY");
}

static bool is_tar(struct fg_str head)
{
	return HAS_AT(head, 257, "ustar\0") || HAS_AT(head, 257, "ustar  \0");
}

/* After the first buffer's header comes the 32-bit or 64-bit event that describes the log. */
static bool is_etl(struct fg_str head)
{
	return HAS_AT(head, 0, "\0") && HAS_AT(head, 78, "\0\0") &&
	       (HAS_AT(head, 74, "\x01\xc0") || HAS_AT(head, 74, "\x02\xc0"));
}

static bool is_go_trace(struct fg_str head)
{
	return HAS_AT(head, 0, "go 1.") && HAS_AT(head, 7, " trace\0");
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
	return HAS_AT(head, 0, "\0\0\0\0\0\0\0\0\3\0\0\0\0\0\0\0") ||
	       HAS_AT(head, 0, "\0\0\0\0\3\0\0\0\0\0\0\0") || opens_with(head, "heap profile: ") ||
	       opens_with(head, "goroutine profile: total ") ||
	       opens_with(head, "threadcreate profile: total ") ||
	       opens_with(head, "--- contention:") || opens_with(head, "--- mutex:");
}

static bool is_jemalloc(struct fg_str head)
{
	return opens_with(head, "heap_v2/") && fg_str_search(head, "t*: ");
}

static bool is_callgrind(struct fg_str head)
{
	return fg_str_is(first_line(head), "# callgrind format") ||
	       ((fg_str_starts(head, "events: ") || fg_str_search(head, "\nevents: ")) &&
		fg_str_search(head, "\nfn="));
}

static bool is_massif(struct fg_str head)
{
	return opens_with(head, "desc: ") && fg_str_search(head, "\ntime_unit: ");
}

static bool is_v8_log(struct fg_str head)
{
	return opens_with(head, "v8-version,");
}

static bool is_json_object(struct fg_str head)
{
	struct fg_str line = first_line(head);
	return fg_str_is(line, "{") || fg_str_starts(line, "{\"") || fg_str_starts(line, "{ \"");
}

static bool is_firefox(struct fg_str head)
{
	return is_json_object(head) && fg_str_search(head, "\"meta\"") &&
	       (fg_str_search(head, "\"preprocessedProfileVersion\"") ||
		fg_str_search(head, "\"markerSchema\"") || fg_str_search(head, "\"stackwalk\"") ||
		fg_str_search(head, "\"stackTable\""));
}

static bool is_heap_snapshot(struct fg_str head)
{
	return is_json_object(head) && fg_str_search(head, "\"snapshot\"") &&
	       fg_str_search(head, "\"node_fields\"");
}

static bool is_svg(struct fg_str head)
{
	struct fg_str line = first_line(head);
	return fg_str_starts(line, "<svg ") || opens_with(head, "<svg") ||
	       fg_str_starts(line, "<!DOCTYPE svg") ||
	       (fg_str_starts(line, "<?xml ") && fg_str_search(head, "<svg") &&
		!fg_str_search(head, "<trace-query-result"));
}

static bool is_xctrace_contents(struct fg_str head)
{
	return fg_str_starts(first_line(head), "<") && fg_str_search(head, "<trace-toc>");
}

static bool is_html(struct fg_str head)
{
	struct fg_str line = first_line(head);
	return fg_str_starts(line, "<!DOCTYPE html") || fg_str_starts(line, "<!doctype html") ||
	       opens_with(head, "<html");
}

#define EXPORT_XCTRACE                                                                             \
	"export its samples with xctrace export --input NAME.trace --xpath "                       \
	"'//table[@schema=\"time-profile\"]'"
#define USE_THE_SOURCE "use the profile or the folded stacks that it was made from"

static const struct fg_foreign kinds[] = {
	{ "a Java Flight Recorder (JFR) recording",
	  "convert it with async-profiler's jfrconv -o collapsed", MAGIC("FLR\0"),
	  .ending = ".jfr" },
	{ "a Windows event trace (ETL)",
	  "open it in PerfView, and save the stack view in speedscope's format", .agrees = is_etl,
	  .ending = ".etl" },
	{ "a .NET nettrace file", "convert it with dotnet-trace convert --format speedscope",
	  MAGIC("Nettrace\x14\0"), .ending = ".nettrace" },
	{ "simpleperf's protobuf report", "use the perf.data that it was made from",
	  .magic = MAGIC("SIMPLEPERF\1\0") },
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
	{ "callgrind or cachegrind output",
	  "it holds no whole stacks, so view it in KCachegrind, or record with perf record -g",
	  .agrees = is_callgrind },
	{ "massif output", "view it with ms_print", .agrees = is_massif },
	{ "gprof's data", "it holds no whole stacks, so record with perf record -g",
	  .magic = MAGIC("gmon\1\0\0\0") },
	{ "a Firefox Profiler profile",
	  "use the perf.data that it was made from, or open it in speedscope and export it",
	  .agrees = is_firefox },
	{ "a V8 log", "record with node --cpu-prof in place of --prof", .agrees = is_v8_log },
	{ "a V8 heap snapshot", "it holds objects, not stacks, so open it in Chrome's DevTools",
	  .agrees = is_heap_snapshot },
	{ "a Java heap dump", "it holds objects, not samples, so open it in a heap analyzer",
	  .magic = MAGIC("JAVA PROFILE 1.0.2\0") },
	{ "the table of contents of an Instruments trace", EXPORT_XCTRACE,
	  .agrees = is_xctrace_contents },
	{ "an SVG picture", USE_THE_SOURCE, .agrees = is_svg },
	{ "an ELF program or core file", "record the program with perf record -g",
	  .magic = MAGIC("\177ELF") },
	{ "UTF-32, or UTF-16 without its byte-order mark", "convert it to UTF-8 with iconv",
	  .agrees = is_wide_text },
	{ "a zip archive", "unpack it with unzip", .magic = MAGIC("PK\3\4") },
	{ "a tar archive", "unpack it with tar -xf", .agrees = is_tar },
	{ "a 7z archive", "unpack it with 7z x", .magic = MAGIC("7z\xbc\xaf\x27\x1c") },
	{ "xz-compressed data", "pipe it through xz -dc", .magic = MAGIC("\3757zXZ\0") },
	{ "bzip2-compressed data", "pipe it through bzip2 -dc", .agrees = is_bzip2 },
	{ "LZ4-compressed data", "pipe it through lz4 -dc", .magic = MAGIC("\x04\x22\x4d\x18") },
};

static const struct fg_foreign web_page = { .name = "an HTML page that fg-render did not write",
					    .remedy = USE_THE_SOURCE };

static const struct fg_foreign trace_bundle = { .name = "an Instruments trace bundle",
						.remedy = EXPORT_XCTRACE };

const struct fg_foreign *fg_foreign_by_content(struct fg_str head)
{
	for (const struct fg_foreign *kind = kinds; kind < kinds + FG_COUNT(kinds); kind++)
		if (kind->agrees ? kind->agrees(head) : has_at(head, 0, kind->magic))
			return kind;
	return NULL;
}

const struct fg_foreign *fg_foreign_by_looks(struct fg_str head)
{
	return is_html(head) ? &web_page : NULL;
}

const struct fg_foreign *fg_foreign_by_name(const char *path)
{
	for (const struct fg_foreign *kind = kinds; kind < kinds + FG_COUNT(kinds); kind++)
		if (kind->ending && fg_str_ends(fg_str(path), kind->ending))
			return kind;
	return NULL;
}

const struct fg_foreign *fg_foreign_folder(const char *path)
{
	struct fg_str name = fg_str(path);
	fg_str_drop_suffix(&name, "/");
	return fg_str_ends(name, ".trace") ? &trace_bundle : NULL;
}

struct fg_error *fg_foreign_error(const struct fg_foreign *kind, const char *path)
{
	return fg_error_new("%s: this is %s, which fg-tools cannot read; %s", path, kind->name,
			    kind->remedy);
}
