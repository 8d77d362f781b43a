#include "symbol/elf/content.h"

#include <endian.h>
#include <libdeflate.h>
#include <zstd.h>
#include <zstd_errors.h>

#include "base/os.h"
#include "symbol/elf/watch.h"

enum {
	BY_ZSTD = 2,	      /* ELFCOMPRESS_ZSTD, which older headers lack */
	GNU_HEADER_SIZE = 12, /* of a .zdebug section: "ZLIB" and the size */
	BEST_RATIO = 1032,    /* that deflate can reach */
	ANY_RATIO_UP_TO = 64 << 20,
	LEAST_LEAD = 128 << 10, /* two of deflate's stored blocks */
	PIECE = 2 << 20,
};

struct fg_elf_content fg_elf_content(Elf *elf, Elf_Scn *section)
{
	GElf_Shdr header;
	GElf_Chdr compression;
	const char *name = fg_elf_section_name(elf, section, &header);
	Elf_Data *data = elf_rawdata(section, NULL);
	if (!data || !data->d_buf)
		return (struct fg_elf_content){ .damaged = section };
	struct fg_elf_content content = { .bytes = { data->d_buf, data->d_size } };
	if (header.sh_flags & SHF_COMPRESSED) {
		if (!gelf_getchdr(section, &compression))
			return (struct fg_elf_content){ .damaged = true };
		content.method = compression.ch_type;
		content.size = compression.ch_size;
		content.bytes =
			fg_str_from(content.bytes, gelf_fsize(elf, ELF_T_CHDR, 1, EV_CURRENT));
	} else if (fg_str_starts(fg_str(name), ".z") && content.bytes.len > GNU_HEADER_SIZE &&
		   fg_str_starts(content.bytes, "ZLIB")) {
		memcpy(&content.size, content.bytes.data + strlen("ZLIB"), sizeof(content.size));
		content.size = be64toh(content.size);
		content.method = ELFCOMPRESS_ZLIB;
		content.bytes = fg_str_from(content.bytes, GNU_HEADER_SIZE);
	}
	return content;
}

static bool allocate(struct fg_elf_content *content, size_t size)
{
	content->memory = malloc(FG_MAX(size, 1));
	if (content->memory)
		fg_os_prefer_huge_pages((struct fg_str){ content->memory, size });
	return content->memory;
}

/* A fault maps the pages around it too, so each time all that lies behind is given back. */
static void move_out_of_file(char *to, struct fg_str from)
{
	for (size_t done = 0, len; done < from.len; done += len) {
		len = FG_MIN(from.len - done, PIECE);
		memcpy(to + done, from.data + done, len);
		fg_os_evict_within((struct fg_str){ from.data, done + len });
	}
}

/* The input is put at the end of the output's own buffer, which saves a third of the memory. No
 * encoder wastes so much that the output would catch up with it, and the checksum would tell. */
static bool inflate_in_place(struct fg_elf_content *content)
{
	size_t stored = content->bytes.len;
	size_t room = FG_MAX(content->size, stored) + content->size / 256 + LEAST_LEAD;
	struct libdeflate_decompressor *state =
		allocate(content, room) ? libdeflate_alloc_decompressor() : NULL;
	if (!state)
		return false;
	char *input = content->memory + room - stored;
	move_out_of_file(input, content->bytes);
	content->damaged = libdeflate_zlib_decompress(state, input, stored, content->memory,
						      content->size, NULL) != LIBDEFLATE_SUCCESS;
	libdeflate_free_decompressor(state);
	return true;
}

static bool undo_zstd(struct fg_elf_content *content)
{
	if (!allocate(content, content->size))
		return false;
	size_t size = ZSTD_decompress(content->memory, content->size, content->bytes.data,
				      content->bytes.len);
	fg_os_evict_within(content->bytes);
	content->damaged = size != content->size;
	return ZSTD_getErrorCode(size) != ZSTD_error_memory_allocation;
}

bool fg_elf_content_expand(struct fg_elf_content *content)
{
	if (!content->method)
		return true;
	content->damaged = (content->method != ELFCOMPRESS_ZLIB && content->method != BY_ZSTD) ||
			   content->size > SIZE_MAX / 2 ||
			   (content->size > ANY_RATIO_UP_TO &&
			    content->size / BEST_RATIO > content->bytes.len);
	if (!content->damaged &&
	    !(content->method == BY_ZSTD ? undo_zstd : inflate_in_place)(content))
		return false;
	content->bytes = (struct fg_str){ content->memory, content->damaged ? 0 : content->size };
	content->method = 0;
	return true;
}

/* libdw would expand every debug section as it begins, so the others are hidden from it. */
Dwarf *fg_elf_debug_frame(Elf *elf, char **memory)
{
	GElf_Shdr header;
	Elf_Scn *frames = fg_elf_section(elf, ".debug_frame", &header);
	struct fg_elf_content content = fg_elf_content(elf, frames);
	Elf_Data *data = elf_getdata(frames, NULL);
	fg_watch_look();
	bool expanded = fg_elf_content_expand(&content);
	*memory = content.memory;
	if (!expanded)
		fg_watch_fail(fg_error_no_memory());
	if (!expanded || !data || !content.bytes.len)
		return NULL;
	data->d_buf = (char *)content.bytes.data;
	data->d_size = content.bytes.len;
	data->d_type = ELF_T_BYTE;
	for (Elf_Scn *section = NULL; (section = elf_nextscn(elf, section));) {
		if (!fg_elf_debug_part(fg_elf_section_name(elf, section, &header)).len)
			continue;
		header.sh_flags &= ~(GElf_Xword)SHF_COMPRESSED;
		header.sh_type = section == frames ? header.sh_type : SHT_NOBITS;
		gelf_update_shdr(section, &header);
	}
	Dwarf *dwarf = dwarf_begin_elf(elf, DWARF_C_READ, NULL);
	fg_watch_look();
	return fg_watch_dwarf(dwarf);
}
