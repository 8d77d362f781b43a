/* The pages that fg-render writes. Their profile is the element
 *
 *	<script id="fg-profile" type="application/octet-stream" data-version="V" data-size="N">
 *
 * whose text is a packed profile of version V and N bytes, as zlib data in base64. */
#include <zlib.h>

#include "format/format.h"
#include "io/base64.h"
#include "stack/pack/pack.h"

enum {
	BEST_DEFLATE_RATIO = 1032,
};

static bool number_attribute(struct fg_str tag, const char *opening, uint64_t *number)
{
	const char *start = fg_str_search(tag, opening);
	struct fg_str digits;
	if (!start)
		return false;
	tag = fg_span(start + strlen(opening), fg_str_end(tag));
	return fg_str_next(&tag, '"', &digits) && fg_str_to_u64(digits, 10, number);
}

static struct fg_error *find_profile(struct fg_str page, struct fg_str *text, uint64_t *version,
				     uint64_t *size)
{
	const char *start = fg_str_search(page, "<script id=\"fg-profile\"");
	if (!start)
		return fg_error_new("the page holds no profile; only whole pages that fg-render "
				    "wrote can be read");
	struct fg_str rest = fg_span(start, fg_str_end(page)), tag;
	fg_str_next(&rest, '>', &tag);
	if (!fg_str_next(&rest, '<', text) || !rest.len)
		return fg_error_new("the page is cut short inside its profile");
	if (!number_attribute(tag, " data-version=\"", version) || !*version)
		return fg_error_new("the profile in the page is damaged: it has no version");
	if (*version > FG_PACK_VERSION)
		return fg_error_new("the page holds a profile of version %llu, and this release "
				    "reads up to version %d; use a newer fg-collapse",
				    (unsigned long long)*version, FG_PACK_VERSION);
	if (!number_attribute(tag, " data-size=\"", size))
		return fg_error_new("the profile in the page is damaged: it has no size");
	if (*size > FG_MAX_DOCUMENT)
		return fg_error_new("the profile in the page is over the limit of 2 GiB");
	return NULL;
}

static struct fg_error *inflate_profile(struct fg_str packed, size_t size, struct fg_buf *message)
{
	int status = Z_DATA_ERROR;
	uLongf len = size;
	if (size / BEST_DEFLATE_RATIO <= packed.len)
		status = fg_buf_reserve(message, size + 1)
				 ? uncompress((Bytef *)message->data, &len,
					      (const Bytef *)packed.data, packed.len)
				 : Z_MEM_ERROR;
	if (status == Z_MEM_ERROR)
		return fg_error_no_memory();
	if (status != Z_OK || len != size)
		return fg_error_new("the profile in the page is damaged: it does not decompress");
	message->len = size;
	return NULL;
}

static struct fg_error *decode(struct fg_str text, size_t size, struct fg_buf *message)
{
	struct fg_buf packed = { 0 };
	struct fg_error *err =
		fg_base64_decode(&packed, text)
			? fg_buf_error(&packed)
			: fg_error_new("the profile in the page is damaged: it is not base64");
	if (!err)
		err = inflate_profile(fg_buf_str(&packed), size, message);
	fg_buf_release(&packed);
	return err;
}

static struct fg_error *read_file(struct fg_source *source, struct fg_emitter *emitter)
{
	struct fg_str page, text = { 0 };
	struct fg_error *err = fg_source_read_all(source, &page);
	if (err)
		return err;
	struct fg_buf message = { 0 };
	uint64_t version = 0, size = 0;
	err = find_profile(page, &text, &version, &size);
	if (!err)
		err = decode(text, size, &message);
	if (!err)
		err = fg_unpack(fg_buf_str(&message), version, emitter->names, &emitter->stacks);
	fg_buf_release(&message);
	return err ? fg_error_at(err, "%s", fg_source_name(source)) : NULL;
}

/* A page of ours, also under a banner, and after a browser has saved it again. */
static bool probe(const struct fg_head *head)
{
	struct fg_str start = { head->bytes.data, FG_MIN(head->bytes.len, 4096) };
	return fg_str_search(start, "<!DOCTYPE html>") &&
	       fg_str_search(start, "<meta name=\"generator\" content=\"fg-render\">");
}

const struct fg_format fg_format_html = { "html", probe, read_file, NULL };
