#include "record/maps.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <limits.h>
#include <sys/mman.h>
#include <unistd.h>

#include "base/os.h"
#include "record/records.h"
#include "record/refusal.h"
#include "symbol/elf/file.h"
#include "symbol/kernel/kallsyms.h"

#define ANCHOR "_stext" /* arm64's kallsyms has no _text */

enum {
	ANCHOR_WITHIN = 64 << 10, /* kallsyms is sorted, and slow to read to its end */
};

static void put_kernel_map(struct fg_buf *out, uint64_t start, uint64_t len, uint64_t offset,
			   struct fg_str name)
{
	size_t record = fg_record_begin(out, PERF_RECORD_MMAP, PERF_RECORD_MISC_KERNEL);
	fg_put_u32(out, -1);
	fg_put_u32(out, 0);
	fg_put_u64(out, start);
	fg_put_u64(out, len);
	fg_put_u64(out, offset);
	fg_put_text(out, name);
	fg_record_end_at(out, record, -1, 0, 0);
}

/* "ext4 1142784 1 - Live 0xffffffffc0a01000 (E)" */
static bool next_module(struct fg_str *text, struct fg_str *name, uint64_t *start, uint64_t *len)
{
	for (struct fg_str line; fg_str_next_line(text, &line);) {
		struct fg_str words[6] = { 0 };
		for (size_t i = 0; i < FG_COUNT(words); i++)
			fg_str_next_word(&line, &words[i]);
		*name = words[0];
		if (fg_str_to_u64(words[1], 10, len) && fg_str_drop_prefix(&words[5], "0x") &&
		    fg_str_to_u64(words[5], 16, start) && *start)
			return true;
	}
	return false;
}

static void put_kernel_maps(struct fg_buf *out, uint64_t anchor, struct fg_str modules)
{
	uint64_t end = UINT64_MAX, start, len;
	struct fg_str name;
	for (struct fg_str rest = modules; next_module(&rest, &name, &start, &len);)
		end = start > anchor ? FG_MIN(end, start) : end;
	put_kernel_map(out, anchor, end - anchor, anchor, fg_str(FG_PERF_KERNEL ANCHOR));

	struct fg_buf bracketed = { 0 };
	for (; next_module(&modules, &name, &start, &len); bracketed.len = 0) {
		fg_buf_printf(&bracketed, "[%.*s]", FG_SHOW(name));
		put_kernel_map(out, start, len, 0, fg_buf_str(&bracketed));
	}
	out->failed |= bracketed.failed;
	fg_buf_release(&bracketed);
}

struct fg_error *fg_maps_of_kernel(struct fg_buf *out)
{
	struct fg_buf text = { 0 };
	struct fg_error *err =
		fg_error_forgive(fg_kernel_read(&text, ANCHOR_WITHIN, FG_OS_KALLSYMS));
	uint64_t anchor = fg_kallsyms_address(fg_buf_str(&text), fg_str(ANCHOR));
	if (!err && anchor)
		err = fg_error_forgive(fg_kernel_read(&text, 0, FG_KERNEL_MODULES));
	if (!err && anchor)
		put_kernel_maps(out, anchor, fg_buf_str(&text));
	fg_buf_release(&text);
	return err;
}

static bool take_number(struct fg_str *line, char delimiter, unsigned base, uint64_t *number)
{
	struct fg_str digits;
	return fg_str_next(line, delimiter, &digits) && fg_str_to_u64(digits, base, number);
}

/* "55d0c000-55d0d000 r-xp 00002000 fe:01 1234    /bin/cat". False unless it is of code. */
static bool parse_mapping(struct fg_str line, struct fg_mmap2 *map, struct fg_str *path)
{
	uint64_t end, major, minor;
	struct fg_str access;
	if (!take_number(&line, '-', 16, &map->start) || !take_number(&line, ' ', 16, &end) ||
	    !fg_str_next(&line, ' ', &access) || access.len != 4 || access.data[2] != 'x' ||
	    !take_number(&line, ' ', 16, &map->offset) || !take_number(&line, ':', 16, &major) ||
	    !take_number(&line, ' ', 16, &minor) || !take_number(&line, ' ', 10, &map->inode))
		return false;
	map->len = end - map->start;
	map->major = major;
	map->minor = minor;
	map->protection = PROT_EXEC | (access.data[0] == 'r' ? PROT_READ : 0) |
			  (access.data[1] == 'w' ? PROT_WRITE : 0);
	map->flags = access.data[3] == 's' ? MAP_SHARED : MAP_PRIVATE;
	while (fg_str_drop_prefix(&line, " "))
		continue;
	*path = !line.len ? fg_str("//anon") : line.len < PATH_MAX ? line : fg_str("//toolong");
	return true;
}

/* Puts the build id of `path` in the place of the inode, if that is the mapped file and has one. */
static struct fg_error *try_build_id(struct fg_buf *path, struct fg_mmap2 *map, bool *found)
{
	const char *name = fg_buf_cstr(path);
	struct stat status;
	if (stat(name, &status) < 0 || !S_ISREG(status.st_mode) || status.st_ino != map->inode)
		return fg_buf_error(path);
	int fd = open(name, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
	if (fd < 0)
		return fg_error_forgive(fg_error_system(errno, "%s", name));
	elf_version(EV_CURRENT);
	Elf *elf = elf_begin(fd, ELF_C_READ, NULL);
	struct fg_str id = fg_elf_build_id(elf);
	*found = id.len && id.len <= sizeof(map->build_id);
	if (*found) {
		map->major = map->minor = map->inode = map->generation = 0;
		map->build_id_len = id.len;
		memcpy(map->build_id, id.data, id.len);
	}
	elf_end(elf);
	close(fd);
	return NULL;
}

/* Only root may open the mapping itself, which is right even if its file has been deleted. */
static struct fg_error *find_build_id(struct fg_mmap2 *map, struct fg_str path, bool *found)
{
	struct fg_buf name = { 0 };
	fg_buf_printf(&name, FG_OS_PROCESS "/map_files/%" PRIx64 "-%" PRIx64, (long long)map->tid,
		      map->start, map->start + map->len);
	struct fg_error *err = try_build_id(&name, map, found);
	name.len = 0;
	fg_buf_printf(&name, FG_OS_PROCESS "/root", (long long)map->tid);
	fg_buf_add(&name, path);
	if (!err && !*found)
		err = try_build_id(&name, map, found);
	fg_buf_release(&name);
	return err;
}

static struct fg_error *put_mapping(struct fg_buf *out, struct fg_mmap2 *map, struct fg_str path)
{
	bool built = false;
	struct fg_error *err = map->inode ? find_build_id(map, path, &built) : NULL;
	size_t record =
		fg_record_begin(out, PERF_RECORD_MMAP2,
				PERF_RECORD_MISC_USER | (built ? FG_PERF_MISC_MMAP_BUILD_ID : 0));
	fg_buf_add(out, FG_KEY(*map));
	fg_put_text(out, path);
	fg_record_end_at(out, record, map->pid, map->tid, 0);
	return err;
}

struct fg_error *fg_maps_of_process(struct fg_buf *out, int32_t pid, int32_t tid)
{
	struct fg_buf text = { 0 };
	struct fg_error *err = fg_kernel_read(&text, 0, FG_OS_PROCESS "/maps", (long long)tid);
	if (err && fg_error_number(err) == EACCES) {
		fg_error_free(err);
		err = fg_refusal_of_process(EACCES, pid, 0);
	} else {
		err = fg_error_forgive(err);
	}
	for (struct fg_str rest = fg_buf_str(&text), line, path;
	     !err && fg_str_next(&rest, '\n', &line);) {
		struct fg_mmap2 map = { .pid = pid, .tid = tid };
		if (parse_mapping(line, &map, &path))
			err = put_mapping(out, &map, path);
	}
	fg_buf_release(&text);
	return err;
}
