#include "symbol/search/tarball.h"

#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

#include "base/os.h"
#include "io/mapped.h"
#include "io/sink.h"
#include "symbol/elf/xz.h"
#include "symbol/search/bzip2.h"

enum {
	BLOCK = 512,
	PIECE = 128 * BLOCK,
	SHORTEST_BUILD_ID = 16, /* in digits */
};

/* POSIX's ustar. GNU's differs in the magic's last byte, and has no prefix. */
struct header {
	char name[100], mode_and_owner[24], size[12], date_and_checksum[20], type, link[100];
	char magic[6], version_owner_and_device[82], prefix[155], padding[12];
};

struct tar {
	struct fg_str input;
	const struct fg_codec *codec; /* NULL if it is not compressed */
	void *decoder;
	bool whole;	    /* the compressed data could end here */
	uint64_t offset;    /* in the expanded bytes */
	struct fg_buf name; /* of the next member, if one before it gave that */

	struct fg_str ready; /* expanded, and not yet taken */
	char piece[PIECE];
};

static struct fg_error *cut_short(void)
{
	return fg_error_new("the tarball is cut short");
}

/* Leaves nothing ready at the end. */
static struct fg_error *expand_more(struct tar *tar)
{
	if (!tar->codec) {
		tar->ready = tar->input;
		tar->input.len = 0;
		return NULL;
	}
	size_t before, len;
	do {
		bool whole = false;
		before = tar->input.len, len = PIECE;
		struct fg_error *err =
			tar->codec->step(tar->decoder, &tar->input, tar->piece, &len, &whole);
		if (err)
			return err;
		tar->whole = whole || (tar->whole && !len && tar->input.len == before);
	} while (!len && tar->input.len < before);
	tar->ready = (struct fg_str){ tar->piece, len };
	return NULL;
}

/* Takes `size` bytes, and gives them to `text` or `file`, or to neither. */
static struct fg_error *take(struct tar *tar, uint64_t size, struct fg_buf *text,
			     struct fg_sink *file)
{
	if (tar->offset + size > FG_MAX_DOCUMENT)
		return fg_error_new("it holds over 2 GiB: unpack it, and give the folder");
	struct fg_error *err = NULL;
	while (!err && size) {
		if (!tar->ready.len && (err = expand_more(tar)))
			return err;
		struct fg_str part = { tar->ready.data, FG_MIN(tar->ready.len, size) };
		if (!part.len)
			return cut_short();
		tar->ready = fg_str_from(tar->ready, part.len);
		tar->offset += part.len;
		size -= part.len;
		if (text)
			fg_buf_add(text, part);
		err = text ? fg_buf_error(text) : file ? fg_sink_write(file, part) : NULL;
	}
	return err;
}

static struct fg_str up_to_nul(const char *field, size_t size)
{
	return (struct fg_str){ field, size ? strnlen(field, size) : 0 };
}

/* GNU's long name is all of the content, and pax has lines of "LENGTH KEY=VALUE". */
static struct fg_error *take_long_name(struct tar *tar, uint64_t size, bool pax)
{
	struct fg_buf content = { 0 };
	struct fg_error *err = take(tar, size, &content, NULL);
	struct fg_str rest = up_to_nul(content.data, content.len), line, length;
	tar->name.len = 0;
	if (!pax)
		fg_buf_add(&tar->name, rest);
	while (pax && fg_str_next(&rest, '\n', &line))
		if (fg_str_next(&line, ' ', &length) && fg_str_drop_prefix(&line, "path="))
			fg_buf_add(&tar->name, line);
	fg_buf_release(&content);
	return err;
}

/* False if the name is of no file that is wanted. */
static bool identify(struct fg_str name, struct fg_unpacked_file *file)
{
	static const char *const endings[] = { "/elf", "/debug", "/vdso", "/kallsyms" };
	for (size_t i = 0; !file->kind && i < FG_COUNT(endings); i++)
		if (fg_str_drop_suffix(&name, endings[i]))
			file->kind = endings[i] + 1;
	file->kind = file->kind ? file->kind : "elf";
	struct fg_str id = fg_str_base_name(name);
	if (id.len < SHORTEST_BUILD_ID || id.len >= sizeof(file->build_id))
		return false;
	memcpy(file->build_id, id.data, id.len);
	return strspn(file->build_id, "0123456789abcdef") == id.len;
}

static struct fg_error *take_member(struct tar *tar, const struct header *header, uint64_t size,
				    size_t symfs, struct fg_unpacked *unpacked)
{
	if (!tar->name.len) {
		if (!header->magic[5])
			fg_buf_add(&tar->name, up_to_nul(header->prefix, sizeof(header->prefix)));
		fg_buf_putc(&tar->name, '/');
		fg_buf_add(&tar->name, up_to_nul(header->name, sizeof(header->name)));
	}
	if (tar->name.failed)
		return fg_error_no_memory();
	struct fg_unpacked_file file = { .symfs = symfs };
	bool wanted = header->type == '0' && identify(fg_buf_str(&tar->name), &file);
	tar->name.len = 0;
	if (!wanted)
		return take(tar, size, NULL, NULL);
	if ((file.fd = fg_os_memory_file()) < 0)
		return fg_error_system(errno, "cannot be held in memory, so give it unpacked");
	if (!FG_PUSH(unpacked, file)) {
		close(file.fd);
		return fg_error_no_memory();
	}
	return take(tar, size, NULL, &(struct fg_sink){ .fd = file.fd, .name = "to memory" });
}

/* Sets `*last` at the block of zeros that ends a tarball. */
static struct fg_error *take_next(struct tar *tar, size_t symfs, struct fg_unpacked *unpacked,
				  bool *last)
{
	struct fg_buf block = { 0 };
	struct header header = { 0 };
	uint64_t start = tar->offset, size;
	struct fg_error *err = take(tar, BLOCK, &block, NULL);
	if (!err)
		memcpy(&header, block.data, BLOCK);
	fg_buf_release(&block);
	if (err || (*last = !header.name[0] && !header.magic[0]))
		return err;
	bool long_name = header.type == 'L' || header.type == 'x';
	if (memcmp(header.magic, "ustar", 5) != 0 ||
	    !fg_str_to_u64(fg_str_trim(up_to_nul(header.size, sizeof(header.size))), 8, &size) ||
	    (long_name && size > PIECE))
		return fg_error_new("byte %llu of the tarball is no header of a file",
				    (unsigned long long)start);
	err = long_name ? take_long_name(tar, size, header.type == 'x')
			: take_member(tar, &header, size, symfs, unpacked);
	return err ? err : take(tar, -size % BLOCK, NULL, NULL);
}

/* A checksum follows the last of the data. */
static struct fg_error *take_rest(struct tar *tar)
{
	struct fg_error *err;
	do {
		err = take(tar, tar->ready.len, NULL, NULL);
	} while (!err && !(err = expand_more(tar)) && tar->ready.len);
	return err || !tar->codec || tar->whole ? err : cut_short();
}

static const struct fg_codec *codec_for(struct fg_str bytes)
{
	return fg_str_starts(bytes, FG_BZIP2_MAGIC) ? &fg_codec_bzip2 : fg_codec_or_xz_for(bytes);
}

static struct fg_error *unpack(struct fg_str bytes, size_t symfs, struct fg_unpacked *unpacked)
{
	const struct fg_codec *codec = codec_for(bytes);
	if (!codec && (bytes.len < BLOCK ||
		       !fg_str_starts(fg_str_from(bytes, offsetof(struct header, magic)), "ustar")))
		return fg_error_new("is neither a folder nor a tarball of perf archive");
	struct tar *tar = calloc(1, sizeof(*tar));
	if (!tar || (codec && !(tar->decoder = codec->open()))) {
		free(tar);
		return fg_error_no_memory();
	}
	tar->input = bytes;
	tar->codec = codec;
	size_t before = unpacked->count;
	struct fg_error *err = NULL;
	for (bool last = false; !err && !last;)
		err = take_next(tar, symfs, unpacked, &last);
	if (!err && !(err = take_rest(tar)) && unpacked->count == before)
		err = fg_error_new("has no file under its build id, as perf archive puts them: "
				   "unpack it, and give the folder or the tarball in it");
	if (codec)
		codec->close(tar->decoder);
	fg_buf_release(&tar->name);
	free(tar);
	return err;
}

struct fg_error *fg_tarball_unpack(const char *path, size_t symfs, struct fg_unpacked *unpacked)
{
	int fd = open(path, O_RDONLY | O_CLOEXEC);
	if (fd < 0)
		return fg_error_system(errno, "--symfs %s", path);
	struct fg_mapped *mapped;
	struct fg_error *err = fg_mapped_borrow(fd, path, &mapped);
	close(fd);
	if (!err && (err = unpack(fg_mapped_bytes(mapped), symfs, unpacked)))
		err = fg_error_at(err, "--symfs %s", path);
	if (!err)
		err = fg_mapped_check(mapped);
	fg_mapped_close(mapped);
	return err;
}

void fg_unpacked_release(struct fg_unpacked *unpacked)
{
	for (size_t i = 0; i < unpacked->count; i++)
		close(unpacked->items[i].fd);
	free(unpacked->items);
}
