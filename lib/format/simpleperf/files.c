#include "format/simpleperf/files.h"

#include "format/perf-data/record.h"
#include "format/shared/cursor.h"
#include "io/protobuf.h"
#include "symbol/kernel/kallsyms.h"

enum {
	FILE_PATH = 1,
	FILE_TYPE = 2,
	FILE_MIN_ADDRESS = 3,
	FILE_SYMBOL = 4,
	FILE_ELF = 6,
	FILE_MODULE = 7,
	DETAIL_OFFSET = 1,

	SYMBOL_ADDRESS = 1,
	SYMBOL_SIZE = 2,
	SYMBOL_NAME = 3,
};

static struct fg_error *damaged(const char *cause)
{
	return fg_error_new("a file's symbols are damaged: %s", cause);
}

/* It lasts until the next call. NULL when memory runs out. */
static struct fg_simpleperf_file *add_file(struct fg_simpleperf_files *files, struct fg_str path,
					   uint64_t type, uint64_t min_address)
{
	if (!FG_EXTEND(files, files->paths.count + 1))
		return NULL;
	uint32_t id = fg_intern(&files->paths,
				type == FG_SIMPLEPERF_KERNEL ? fg_str(FG_PERF_KERNEL) : path);
	if (id == FG_NONE)
		return NULL;
	struct fg_simpleperf_file *file = &files->items[id];
	files->has_symbol_maps |= type == FG_SIMPLEPERF_SYMBOL_MAP;
	file->type = type;
	file->min_address = min_address;
	file->offset = FG_SIMPLEPERF_NO_OFFSET;
	return file;
}

/* Only the symbols that were hit may be there, so one without a size must not reach to the next. */
static struct fg_error *add_symbol(struct fg_simpleperf_files *files,
				   struct fg_simpleperf_file *file, uint64_t address, uint64_t size,
				   struct fg_str name)
{
	if (!size || !name.len)
		return NULL;
	name.data = fg_arena_copy(&files->names, name);
	return name.data && fg_symtab_add(&file->symbols, address, size, name, FG_BINDING_GLOBAL)
		       ? NULL
		       : fg_error_no_memory();
}

static struct fg_error *read_plain(struct fg_simpleperf_files *files, struct fg_str bytes)
{
	struct fg_cursor entry = { .rest = bytes };
	struct fg_str path = fg_take_text(&entry);
	uint32_t type = fg_take_u32(&entry);
	struct fg_simpleperf_file *file = add_file(files, path, type, fg_take_u64(&entry));
	if (!file)
		return fg_error_no_memory();
	struct fg_error *err = NULL;
	for (uint32_t left = fg_take_u32(&entry); !err && left && !entry.overran; left--) {
		uint64_t address = fg_take_u64(&entry), size = fg_take_u32(&entry);
		err = add_symbol(files, file, address, size, fg_take_text(&entry));
	}
	if (entry.rest.len && (type == FG_SIMPLEPERF_ELF || type == FG_SIMPLEPERF_KERNEL_MODULE))
		file->offset = fg_take_u64(&entry);
	return !err && entry.overran ? damaged("they run past the end of their entry") : err;
}

/* The last field of that number, in a message that is known to be sound. */
static struct fg_str find_bytes(struct fg_str message, uint32_t number)
{
	struct fg_str found = { 0 };
	for (struct fg_pb_field field; fg_pb_next(&message, &field);)
		if (field.number == number && field.type == FG_PB_BYTES)
			found = field.bytes;
	return found;
}

static struct fg_error *read_integers(struct fg_str message, uint64_t *values, size_t count)
{
	struct fg_str unread = fg_pb_integers(message, values, count);
	return unread.len ? damaged(fg_pb_fault(unread)) : NULL;
}

static struct fg_error *read_field(struct fg_simpleperf_files *files,
				   struct fg_simpleperf_file *file, const struct fg_pb_field *field)
{
	bool is_detail = field->number == FILE_ELF || field->number == FILE_MODULE;
	if (field->type != FG_PB_BYTES || (!is_detail && field->number != FILE_SYMBOL))
		return NULL;
	uint64_t values[SYMBOL_SIZE + 1];
	struct fg_error *err = read_integers(field->bytes, values, FG_COUNT(values));
	if (err)
		return err;
	if (!is_detail)
		return add_symbol(files, file, values[SYMBOL_ADDRESS], values[SYMBOL_SIZE],
				  find_bytes(field->bytes, SYMBOL_NAME));
	file->offset = values[DETAIL_OFFSET];
	return NULL;
}

static struct fg_error *read_message(struct fg_simpleperf_files *files, struct fg_str message)
{
	uint64_t values[FILE_MIN_ADDRESS + 1];
	struct fg_error *err = read_integers(message, values, FG_COUNT(values));
	if (err)
		return err;
	struct fg_simpleperf_file *file = add_file(files, find_bytes(message, FILE_PATH),
						   values[FILE_TYPE], values[FILE_MIN_ADDRESS]);
	if (!file)
		return fg_error_no_memory();
	for (struct fg_pb_field field; !err && fg_pb_next(&message, &field);)
		err = read_field(files, file, &field);
	return err;
}

struct fg_error *fg_simpleperf_files_read(struct fg_simpleperf_files *files, struct fg_str *rest,
					  bool protobuf)
{
	for (struct fg_cursor section = { .rest = *rest }; rest->len; *rest = section.rest) {
		struct fg_str entry = fg_take(&section, fg_take_u32(&section));
		if (section.overran)
			return damaged("they run past the end of their section");
		struct fg_error *err = (protobuf ? read_message : read_plain)(files, entry);
		if (err)
			return err;
	}
	return NULL;
}

struct fg_error *fg_simpleperf_files_add_file(struct fg_simpleperf_files *files, struct fg_str body)
{
	struct fg_cursor fields = { .rest = body };
	uint64_t type = fg_take_u64(&fields), number = fg_take_u64(&fields);
	uint64_t min_address = fg_take_u64(&fields);
	struct fg_str path = fg_take_text(&fields);
	if (fields.overran)
		return damaged("their record is too short");
	struct fg_simpleperf_file *file = add_file(files, path, type, min_address);
	uint32_t id = fg_intern(&files->numbers, FG_KEY(number));
	if (!file || id == FG_NONE || !FG_EXTEND(&files->numbered, (size_t)id + 1))
		return fg_error_no_memory();
	files->numbered.items[id] = file - files->items;
	return NULL;
}

struct fg_error *fg_simpleperf_files_add_symbol(struct fg_simpleperf_files *files,
						struct fg_str body)
{
	struct fg_cursor fields = { .rest = body };
	uint64_t address = fg_take_u64(&fields), size = fg_take_u64(&fields);
	uint64_t number = fg_take_u64(&fields);
	struct fg_str name = fg_take_text(&fields);
	if (fields.overran)
		return damaged("their record is too short");
	uint32_t id = fg_intern_find(&files->numbers, FG_KEY(number));
	if (id == FG_NONE)
		return damaged("no earlier record names their file");
	return add_symbol(files, &files->items[files->numbered.items[id]], address, size, name);
}

struct fg_error *fg_simpleperf_files_add_kallsyms(struct fg_simpleperf_files *files,
						  struct fg_str body)
{
	struct fg_cursor fields = { .rest = body };
	struct fg_str text = fg_take(&fields, fg_take_u32(&fields));
	if (fields.overran)
		return fg_error_new("the kernel's symbols run past the end of their record");
	if (files->kallsyms.count)
		return NULL;
	text.data = fg_arena_copy(&files->names, text.len ? text : fg_str(""));
	return text.data ? fg_kallsyms_parse(text, &files->kallsyms) : fg_error_no_memory();
}

struct fg_error *fg_simpleperf_files_finish(struct fg_simpleperf_files *files)
{
	struct fg_error *err = NULL;
	for (size_t i = 0; !err && i < files->paths.count; i++)
		err = fg_symtab_finish(&files->items[i].symbols);
	return err;
}

const struct fg_simpleperf_file *fg_simpleperf_files_find(const struct fg_simpleperf_files *files,
							  struct fg_str path)
{
	uint32_t id = fg_intern_find(&files->paths, path);
	return id == FG_NONE ? NULL : &files->items[id];
}

void fg_simpleperf_files_release(struct fg_simpleperf_files *files)
{
	for (size_t i = 0; i < files->count; i++)
		fg_symtab_release(&files->items[i].symbols);
	free(files->items);
	fg_intern_release(&files->paths);
	fg_arena_release(&files->names);
	fg_symtab_release(&files->kallsyms);
	fg_intern_release(&files->numbers);
	free(files->numbered.items);
}
