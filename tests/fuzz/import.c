/* The importers, driven as fg-collapse drives them. An input's length picks the flags, so that the
 * input stays a file that fg-collapse can be given. */
#include <zlib.h>

#include "format/detect.h"
#include "format/table.h"
#include "fuzz.h"
#include "io/base64.h"
#include "read/collapse.h"
#include "stack/folded/writer.h"
#include "stack/pack/format.h"
#include "symbol/names/proguard.h"

#define OUTPUT "output"
#define COPY "copy"

static const struct fg_log strict = { .strict = true };

enum flags {
	PLAIN,
	EVERYTHING,
	LIST,
	OFF_CPU,
	TIMES,
	STRICT_SAMPLES,
	PER_FRAME,
	FLAGS_COUNT,
};

/* What recordings may ask for, and what --proguard and --meta give. */
static struct fg_proguard mapping;
static struct fg_meta meta;

static void make_side_files(void)
{
	if (meta.frames)
		return;
	fuzz_file("/tmp/perf-1.map", fg_str("5000 100 main\n5100 100 La/b;::f->g\n5180 100 h\n"));
	fuzz_file("kallsyms", fg_str("f1000 T _text\nf1010 T sys_read\nf1100 T _etext\n"
				     "f8000 t in_module\t[snd_pcm]\n"));
	fuzz_file(COPY, fg_str("x.Y -> a.b:\n    void f() -> a\n    void g() -> a\n"));
	fuzz_succeed(fg_proguard_read(&mapping, COPY, NULL));
	fuzz_file(COPY, fg_str("{\"num_frames\": 3, \"tid\": {\"1\": \"main\"}}"));
	fuzz_succeed(fg_meta_read(&meta, COPY, NULL));
}

static struct fg_collapse_opts choose_opts(enum flags flags)
{
	struct fg_collapse_opts opts = { .threads = 1, .log = &fuzz_log };
	switch (flags) {
	case EVERYTHING:
		opts.all_labels = opts.mark_truncated = opts.expand_inlined = true;
		opts.naming = (struct fg_naming_opts){
			.modules = true,
			.lines = true,
			.symbol_addresses = true,
			.mark_inlined = true,
			.mark_kernel = true,
			.mark_jit = true,
			.addresses = true,
			.proguard = &mapping,
		};
		opts.symbols.kallsyms = "kallsyms";
		break;
	case OFF_CPU:
		opts.off_cpu = opts.tid_in_root = opts.naming.art_frames = true;
		break;
	case TIMES:
		opts.relative_time = opts.full = true;
		opts.time = (struct fg_time_range){ true, 1, 10 * FG_SECOND };
		opts.time_bucket = FG_SECOND;
		break;
	case STRICT_SAMPLES:
		opts.log = &strict;
		opts.count_samples = opts.keep_order = opts.pid_in_root = true;
		opts.symbols.no_inline = opts.symbols.no_demangle = true;
		break;
	case PER_FRAME:
		opts.per_frame = (struct fg_per_frame_opts){ meta.frames, fg_weight_of(2400) };
		opts.meta = meta;
		break;
	default:
		break;
	}
	return opts;
}

static struct fg_error *collapse(struct fg_collapse_opts opts, bool list, const char *from,
				 const char *to)
{
	struct fg_intern names = { 0 };
	struct fg_sink sink = { .fd = fuzz_file(to, fg_str("")), .name = to };
	struct fg_writer writer = { .sink = &sink, .names = &names };
	struct fg_collapse state;
	bool skippable;
	opts.list = list ? &sink : NULL;
	struct fg_error *err = fg_collapse_init(&state, &opts, &names, fg_writer_consumer(&writer));
	if (!err)
		err = fg_collapse_path(&state, from, fg_str(""), &skippable);
	if (!err)
		err = fg_collapse_finish(&state, &sink);
	if (!err)
		err = fg_sink_flush(&sink);
	fg_collapse_release(&state);
	fg_writer_release(&writer);
	fg_sink_release(&sink);
	fg_intern_release(&names);
	return err;
}

static struct fg_str read_whole(const char *path, struct fg_source **source)
{
	struct fg_str text;
	fuzz_succeed(fg_source_open(path, NULL, source));
	fuzz_succeed(fg_source_read_all(*source, &text));
	return text;
}

static void require_same_copy(const char *how)
{
	struct fg_source *output, *copy;
	struct fg_str text = read_whole(OUTPUT, &output), copied = read_whole(COPY, &copy);
	size_t same = fg_common_prefix(text.data, copied.data, FG_MIN(text.len, copied.len));
	size_t shown = same - FG_MIN(same, 80);
	fuzz_require(fg_str_equal(text, copied), "%s, the output differs:\n%.*s\n---\n%.*s", how,
		     FG_SHOW(fg_str_from(text, shown)), FG_SHOW(fg_str_from(copied, shown)));
	fg_source_close(copy);
	fg_source_close(output);
}

static void check_reading_back(void)
{
	static const struct fg_collapse_opts opts = {
		.format = &fg_format_folded, .threads = 1, .log = &strict, .keep_order = true
	};
	fuzz_succeed(collapse(opts, false, OUTPUT, COPY));
	require_same_copy("read back");
}

/* This also puts the ends of blocks and buffers all over a small input. */
static void check_slow_pipe(const struct fg_collapse_opts *opts, size_t size)
{
	fuzz_trickle(1 + size / 8);
	struct fg_error *err = collapse(*opts, false, FUZZ_INPUT, COPY);
	fuzz_trickle(0);
	fuzz_succeed(err);
	require_same_copy("from a slow pipe");
}

void fuzz_import(struct fg_str input, const char *format)
{
	make_side_files();
	enum flags flags = input.len % FLAGS_COUNT;
	struct fg_collapse_opts opts = choose_opts(flags);
	opts.format = fg_format_named(format);
	if (!fuzz_accepted(collapse(opts, flags == LIST, FUZZ_INPUT, OUTPUT)))
		return;
	if (flags == PLAIN || flags == EVERYTHING)
		check_reading_back();
	if (flags == PLAIN || flags == TIMES)
		check_slow_pipe(&opts, input.len);
}

void fuzz_sniff(struct fg_str input)
{
	struct fg_source *source;
	const struct fg_format *format;
	bool live = input.len % 4 == 0;
	fuzz_trickle(live ? 1 + input.len / 3 : 0);
	if (fuzz_accepted(fg_source_open(FUZZ_INPUT, &fuzz_log, &source)))
		fuzz_accepted(fg_detect(source, live, &format));
	fuzz_trickle(0);
	fg_source_close(source);
}

/* The input is a packed profile. Mutations of a whole page would stop at its checksum. */
void fuzz_unpack(struct fg_str input)
{
	struct fg_buf packed = { 0 }, page = { 0 };
	uLongf len = compressBound(input.len);
	fuzz_require(fg_buf_reserve(&packed, len) &&
			     compress2((Bytef *)packed.data, &len, (const Bytef *)input.data,
				       input.len, Z_NO_COMPRESSION) == Z_OK,
		     "cannot compress");
	fg_buf_printf(&page, "<script id=\"fg-profile\" data-version=\"%d\" data-size=\"%zu\">",
		      FG_PACK_VERSION, input.len);
	fg_base64_encode(&page, (struct fg_str){ packed.data, len });
	fg_buf_puts(&page, "</script>");
	fuzz_file(FUZZ_INPUT, fg_buf_str(&page));
	fuzz_import(input, "html");
	fg_buf_release(&page);
	fg_buf_release(&packed);
}
