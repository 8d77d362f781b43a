#include "render/html/page.h"

#include <zlib.h>

#include "io/base64.h"
#include "io/source.h"
#include "render/html/display.h"
#include "render/html/sources.h"
#include "render/svg/xml.h"

static const unsigned char markup[] = {
#include "explorer/page.html.inc"
};
static const unsigned char style_sheet[] = {
#include "explorer/linked.css.inc"
};
static const unsigned char style_sheet_hash[] = {
#include "explorer/linked.css.sha256.inc"
};
static const unsigned char script[] = {
#include "explorer/linked.js.inc"
};
static const unsigned char script_hash[] = {
#include "explorer/linked.js.sha256.inc"
};

#define EMBEDDED(array) ((struct fg_str){ (const char *)(array), sizeof(array) })

enum {
	BYTES_IN_A_LINE = 720, /* mail allows lines of 998 characters */
};

/* Only our own script and style sheet may run, and nothing may be fetched. */
static void put_policy(struct fg_buf *page)
{
	fg_buf_puts(page, "<meta http-equiv=\"Content-Security-Policy\" "
			  "content=\"default-src 'none'; script-src 'sha256-");
	fg_base64_encode(page, EMBEDDED(script_hash));
	fg_buf_puts(page, "'; style-src 'sha256-");
	fg_base64_encode(page, EMBEDDED(style_sheet_hash));
	fg_buf_puts(page, "'; img-src data:; base-uri 'none'; form-action 'none'; "
			  "require-trusted-types-for 'script'\">\n");
}

static void put_head(struct fg_buf *page, const char *title)
{
	fg_buf_puts(page, "<!DOCTYPE html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\">\n"
			  "<meta name=\"generator\" content=\"fg-render\">\n");
	put_policy(page);
	fg_buf_puts(page, "<meta name=\"viewport\" content=\"width=device-width\">\n"
			  "<link rel=\"icon\" href=\"data:,\">\n<title>");
	fg_xml_text(page, fg_str(title));
	fg_buf_puts(page, "</title>\n<style>");
	fg_buf_add(page, EMBEDDED(style_sheet));
	fg_buf_puts(page, "</style>\n</head>\n<body>\n");
}

/* format/html.c reads this element in pages of every age. */
static struct fg_error *put_data(struct fg_sink *sink, const char *id, unsigned version,
				 struct fg_str message)
{
	if (message.len > FG_MAX_DOCUMENT)
		return fg_error_new(
			"the profile is over a page's limit of 2 GiB; merge samples with "
			"fg-collapse --time-bucket, or drop labels");
	uLongf len = compressBound(message.len);
	char *packed = malloc(len);
	if (!packed || compress2((Bytef *)packed, &len, (const Bytef *)message.data, message.len,
				 Z_BEST_SPEED) != Z_OK) {
		free(packed);
		return fg_error_no_memory();
	}
	fg_buf_printf(&sink->buf,
		      "<script id=\"%s\" type=\"application/octet-stream\" data-version=\"%u\" "
		      "data-size=\"%zu\">\n",
		      id, version, message.len);
	struct fg_error *err = NULL;
	for (size_t done = 0; !err && done < len; done += BYTES_IN_A_LINE) {
		struct fg_str line = { packed + done, FG_MIN(len - done, BYTES_IN_A_LINE) };
		fg_base64_encode(&sink->buf, line);
		fg_buf_putc(&sink->buf, '\n');
		err = fg_sink_drain(sink);
	}
	fg_buf_puts(&sink->buf, "</script>\n");
	free(packed);
	return err;
}

static struct fg_error *put_page(struct fg_sink *sink, const char *title, unsigned version,
				 struct fg_str profile, struct fg_str display)
{
	put_head(&sink->buf, title);
	fg_buf_add(&sink->buf, EMBEDDED(markup));
	struct fg_error *err = put_data(sink, "fg-profile", version, profile);
	if (!err)
		err = put_data(sink, "fg-display", version, display);
	if (err)
		return err;
	fg_buf_puts(&sink->buf, "<script type=\"module\">");
	fg_buf_add(&sink->buf, EMBEDDED(script));
	fg_buf_puts(&sink->buf, "</script>\n</body>\n</html>\n");
	return fg_sink_drain(sink);
}

struct fg_error *fg_html_write(const struct fg_input *input, struct fg_intern *names,
			       const struct fg_html_opts *opts, struct fg_sink *sink)
{
	struct fg_html_opts settled = *opts;
	if (!settled.title || !settled.title[0])
		settled.title = "Profile";
	struct fg_pack pack = { .names = names };
	struct fg_page_sources sources = { .next = fg_pack_consumer(&pack) };
	struct fg_consumer consumer =
		opts->embed_source ? fg_page_sources_consumer(&sources) : sources.next;
	struct fg_buf profile = { 0 }, display = { 0 };
	struct fg_error *err = fg_input_read(input, names, &consumer);
	if (!err && !pack.lines)
		err = fg_error_new("no stacks in the input");
	if (!err)
		err = fg_display_describe(&pack, &settled, input->facts, &display);
	if (!err && opts->embed_source)
		err = fg_page_sources_embed(&sources, opts->source_dirs, opts->source_dir_count,
					    input, &pack);
	if (!err)
		err = fg_pack_finish(&pack, &profile);
	if (!err)
		err = put_page(sink, settled.title, fg_pack_version(&pack), fg_buf_str(&profile),
			       fg_buf_str(&display));
	fg_page_sources_release(&sources);
	fg_pack_release(&pack);
	fg_buf_release(&profile);
	fg_buf_release(&display);
	return err;
}
