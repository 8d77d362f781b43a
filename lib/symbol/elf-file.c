#include "symbol/elf-file.h"

#include <elfutils/libdwelf.h>
#include <errno.h>
#include <fcntl.h>
#include <link.h>
#include <pthread.h>
#include <sys/auxv.h>
#include <sys/stat.h>
#include <unistd.h>

#include "symbol/android.h"

enum {
	COMPRESSED_BY_ZSTD = 2, /* ELFCOMPRESS_ZSTD, which older headers lack */
};

static void start_libelf(void)
{
	elf_version(EV_CURRENT);
}

/* A file that was cut short has lost its section headers, which come last. */
static bool is_whole(Elf *elf)
{
	GElf_Ehdr header;
	return elf_kind(elf) == ELF_K_ELF && gelf_getehdr(elf, &header) &&
	       (!header.e_shoff || elf_nextscn(elf, NULL));
}

/* Closes `fd`. */
static Elf *open_descriptor(int fd)
{
	Elf *elf = dwelf_elf_begin(fd);
	bool usable = elf && is_whole(elf) && elf_rawfile(elf, NULL);
	elf_cntl(elf, ELF_C_FDDONE); /* all of it is mapped or read by now */
	close(fd);
	if (usable)
		return elf;
	elf_end(elf);
	errno = ENOEXEC;
	return NULL;
}

static Elf *open_own_vdso(void)
{
	ElfW(Ehdr) *header = (void *)getauxval(AT_SYSINFO_EHDR);
	errno = ENOENT;
	if (!header)
		return NULL;
	return elf_memory((char *)header, header->e_shoff + header->e_shnum * header->e_shentsize);
}

Elf *fg_elf_open(const char *path)
{
	static pthread_once_t started = PTHREAD_ONCE_INIT;
	pthread_once(&started, start_libelf);
	if (strcmp(path, FG_VDSO) == 0)
		return open_own_vdso();
	struct stat status;
	int fd = -1;
	if (stat(path, &status) == 0) {
		errno = ENOENT;
		fd = S_ISREG(status.st_mode) ? open(path, O_RDONLY | O_CLOEXEC) : -1;
	} else if (strstr(path, FG_IN_ARCHIVE)) {
		fd = fg_archive_open(path);
	}
	return fd < 0 ? NULL : open_descriptor(fd);
}

Elf *fg_elf_open_debugdata(Elf *elf)
{
	GElf_Shdr header;
	Elf_Data *data = elf_rawdata(fg_elf_section(elf, ".gnu_debugdata", &header), NULL);
	/* libdw undoes xz only for a descriptor. */
	int fd = data ? fg_memory_file((struct fg_str){ data->d_buf, data->d_size }) : -1;
	return fd < 0 ? NULL : open_descriptor(fd);
}

struct fg_str fg_elf_build_id(Elf *elf)
{
	const void *bytes;
	ssize_t len = dwelf_elf_gnu_build_id(elf, &bytes);
	return len > 0 ? (struct fg_str){ bytes, len } : (struct fg_str){ 0 };
}

const char *fg_elf_section_name(Elf *elf, Elf_Scn *section, GElf_Shdr *header)
{
	size_t names;
	const char *name = NULL;
	*header = (GElf_Shdr){ 0 };
	if (gelf_getshdr(section, header) && elf_getshdrstrndx(elf, &names) == 0)
		name = elf_strptr(elf, names, header->sh_name);
	return name ? name : "";
}

/* "info" for ".debug_info" and ".zdebug_info"; empty for a section of another kind. */
static struct fg_str debug_part(const char *section)
{
	struct fg_str name = fg_str(section);
	bool debug = fg_str_drop_prefix(&name, ".debug_") || fg_str_drop_prefix(&name, ".zdebug_");
	return debug ? name : (struct fg_str){ 0 };
}

Elf_Scn *fg_elf_section(Elf *elf, const char *name, GElf_Shdr *header)
{
	struct fg_str part = debug_part(name);
	for (Elf_Scn *section = NULL; (section = elf_nextscn(elf, section));) {
		const char *found = fg_elf_section_name(elf, section, header);
		if (header->sh_type != SHT_NOBITS && header->sh_size &&
		    (part.len ? fg_str_equal(debug_part(found), part) : strcmp(found, name) == 0))
			return section;
	}
	return NULL;
}

bool fg_elf_has(Elf *elf, const char *section)
{
	GElf_Shdr header;
	return fg_elf_section(elf, section, &header);
}

bool fg_elf_has_code(Elf *elf)
{
	GElf_Shdr header;
	for (Elf_Scn *section = NULL; (section = elf_nextscn(elf, section));)
		if (gelf_getshdr(section, &header) && header.sh_flags & SHF_EXECINSTR &&
		    header.sh_size)
			return header.sh_type != SHT_NOBITS;
	return true;
}

bool fg_elf_has_zstd(Elf *elf)
{
	GElf_Shdr header;
	GElf_Chdr compression;
	for (Elf_Scn *section = NULL; (section = elf_nextscn(elf, section));)
		if (gelf_getshdr(section, &header) && header.sh_flags & SHF_COMPRESSED &&
		    gelf_getchdr(section, &compression) &&
		    compression.ch_type == COMPRESSED_BY_ZSTD && elf_compress(section, 0, 0) < 0)
			return true;
	return false;
}

bool fg_elf_segments(Elf *elf, struct fg_ranges *segments)
{
	bool has_code = fg_elf_has_code(elf);
	uint64_t end = 0;
	GElf_Phdr segment;
	for (int i = 0; gelf_getphdr(elf, i, &segment); i++) {
		if (segment.p_type != PT_LOAD)
			continue;
		/* A debug file has lost the offsets, but linkers leave no more of a gap between
		 * segments than alignment demands. */
		uint64_t start = segment.p_offset;
		if (!has_code)
			start = end + (segment.p_vaddr - end) % FG_MAX(segment.p_align, 1);
		end = start + (has_code ? segment.p_filesz : segment.p_memsz);
		if (!fg_ranges_add(segments, start, end, segment.p_vaddr))
			return false;
	}
	return fg_ranges_finish(segments);
}

static bool is_listed(struct fg_str part, const char *const *list)
{
	while (*list && !fg_str_is(part, *list))
		list++;
	return *list;
}

Dwarf *fg_elf_dwarf(Elf *elf, const char *const *wanted)
{
	GElf_Shdr header;
	for (Elf_Scn *section = NULL; (section = elf_nextscn(elf, section));) {
		struct fg_str part = debug_part(fg_elf_section_name(elf, section, &header));
		if (part.len && !is_listed(part, wanted)) {
			header.sh_type = SHT_NOBITS;
			gelf_update_shdr(section, &header);
		}
	}
	return dwarf_begin_elf(elf, DWARF_C_READ, NULL);
}
