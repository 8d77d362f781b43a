#include "symbol/dwarf/lines.h"

#include <dwarf.h>

#include "symbol/dwarf/extent.h"

/* Or a folder. */
struct fg_dwarf_file {
	struct fg_str name, path;
	uint64_t folder;
	const char *md5;
};

struct program {
	struct fg_dwarf_cursor code;
	uint8_t instruction_size, line_range, first_special;
	int8_t line_base;
	struct fg_str operand_counts; /* of the standard opcodes, from 1 on */

	struct fg_dwarf_row row;
	size_t first_row; /* of the sequence */
};

static const struct fg_dwarf_row first_state = { .file = 1, .line = 1 };

/* Before DWARF 5, item 0 of both lists is not written, and an empty name ends them. */
static bool read_old_names(struct fg_dwarf_lines *lines, struct fg_dwarf_cursor *header)
{
	struct fg_dwarf_file item = { .name = lines->compiled_in };
	do {
		if (!FG_PUSH(&lines->folders, item))
			return false;
	} while ((item.name = fg_dwarf_text(header)).len);
	while (FG_PUSH(&lines->files, item)) {
		if (!(item.name = fg_dwarf_text(header)).len)
			return true;
		item.folder = fg_dwarf_number(header);
		fg_dwarf_number(header); /* its date */
		fg_dwarf_number(header); /* its size */
	}
	return false;
}

/* The kind and form of each field, and then the items. */
static bool read_names(struct fg_dwarf_files *names, const struct fg_dwarf_unit *unit,
		       struct fg_dwarf_cursor *header)
{
	unsigned fields = fg_dwarf_byte(header);
	struct fg_dwarf_cursor layout = *header;
	for (unsigned i = 0; i < 2 * fields; i++)
		fg_dwarf_number(header);
	uint64_t count = fg_dwarf_number(header);
	if (count > fg_dwarf_left(header))
		fg_dwarf_fail(header);
	while (count-- && !header->failed) {
		struct fg_dwarf_file item = { 0 };
		struct fg_dwarf_cursor field = layout;
		for (unsigned i = 0; i < fields; i++) {
			uint64_t kind = fg_dwarf_number(&field);
			struct fg_dwarf_value value =
				fg_dwarf_value(header, fg_dwarf_number(&field));
			if (kind == DW_LNCT_path)
				item.name = fg_dwarf_string(unit, value);
			else if (kind == DW_LNCT_directory_index)
				item.folder = value.number;
			else if (kind == DW_LNCT_MD5 && value.form == DW_FORM_data16)
				item.md5 = value.bytes;
		}
		if (!FG_PUSH(names, item))
			return false;
	}
	return true;
}

/* Takes the header off the program's code, and gives its lists of names. */
static struct fg_dwarf_cursor read_header(struct program *program)
{
	struct fg_dwarf_cursor *code = &program->code;
	uint64_t version = fg_dwarf_fixed(code, 2);
	code->encoding.version = version;
	if (version >= 5) {
		fg_dwarf_address_size(code);
		fg_dwarf_byte(code); /* the size of a segment selector */
	}
	struct fg_str bytes = fg_dwarf_take(code, fg_dwarf_offset(code));
	struct fg_dwarf_cursor header = fg_dwarf_at(bytes, 0, code->encoding);
	program->instruction_size = fg_dwarf_byte(&header);
	fg_dwarf_take(&header, version >= 4 ? 2 : 1); /* VLIW bundles, and is_stmt */
	program->line_base = (int8_t)fg_dwarf_byte(&header);
	program->line_range = fg_dwarf_byte(&header);
	program->first_special = fg_dwarf_byte(&header);
	program->operand_counts = fg_dwarf_take(&header, program->first_special - 1ull);
	if (version < 2 || version > 5 || !program->line_range)
		fg_dwarf_fail(&header);
	return header;
}

/* Of the rows at one address the last counts, and one that changes nothing is not kept. */
static inline bool add_row(struct fg_dwarf_lines *lines, const struct program *program)
{
	const struct fg_dwarf_row *row = &program->row;
	if (lines->rows.count > program->first_row) {
		const struct fg_dwarf_row *last = &lines->rows.items[lines->rows.count - 1];
		if (last->line == row->line && last->file == row->file)
			return true;
		lines->rows.count -= last->address == row->address;
	}
	return FG_PUSH(&lines->rows, *row);
}

static bool end_sequence(struct fg_dwarf_lines *lines, struct program *program)
{
	uint64_t first = program->first_row, count = lines->rows.count - first;
	uint64_t end = program->row.address;
	program->row = first_state;
	program->first_row = lines->rows.count;
	return !count || fg_dwarf_add_range(&lines->sequences, lines->rows.items[first].address,
					    end, first << 32 | count);
}

static bool run_extended(struct fg_dwarf_lines *lines, struct program *program)
{
	struct fg_str bytes = fg_dwarf_take(&program->code, fg_dwarf_number(&program->code));
	struct fg_dwarf_cursor operation = fg_dwarf_at(bytes, 0, program->code.encoding);
	uint8_t opcode = fg_dwarf_byte(&operation);
	if (opcode == DW_LNE_set_address)
		program->row.address =
			fg_dwarf_fixed(&operation, FG_MIN(fg_dwarf_left(&operation), 8));
	return opcode != DW_LNE_end_sequence || end_sequence(lines, program);
}

static inline void advance(struct program *program, uint64_t instructions)
{
	program->row.address += instructions * program->instruction_size;
}

static inline bool run_opcode(struct fg_dwarf_lines *lines, struct program *program, uint8_t opcode)
{
	struct fg_dwarf_cursor *code = &program->code;
	if (opcode >= program->first_special) {
		uint8_t special = opcode - program->first_special;
		advance(program, special / program->line_range);
		program->row.line += program->line_base + special % program->line_range;
		return add_row(lines, program);
	}
	switch (opcode) {
	case 0:
		return run_extended(lines, program);
	case DW_LNS_copy:
		return add_row(lines, program);
	case DW_LNS_advance_pc:
		advance(program, fg_dwarf_number(code));
		break;
	case DW_LNS_const_add_pc:
		advance(program, (UINT8_MAX - program->first_special) / program->line_range);
		break;
	case DW_LNS_fixed_advance_pc:
		program->row.address += fg_dwarf_fixed(code, 2);
		break;
	case DW_LNS_advance_line:
		program->row.line += fg_dwarf_leb(code, true);
		break;
	case DW_LNS_set_file:
		program->row.file = fg_dwarf_number(code);
		break;
	default:
		for (uint8_t left = program->operand_counts.data[opcode - 1]; left; left--)
			fg_dwarf_number(code);
	}
	return true;
}

bool fg_dwarf_lines_read(struct fg_dwarf_lines *lines, const struct fg_dwarf_unit *unit)
{
	struct fg_dwarf_value where = fg_dwarf_get(&unit->root, FG_AT_STMT_LIST);
	struct fg_str section = fg_dwarf_bytes(unit->sections, FG_DWARF_LINE);
	if (!where.form || !section.len)
		return true;
	lines->compiled_in = fg_dwarf_root_string(unit, FG_AT_COMP_DIR);
	struct fg_dwarf_cursor rest = fg_dwarf_at(section, where.number, unit->entries.encoding);
	struct program program = { .code = fg_dwarf_table(&rest), .row = first_state };
	struct fg_dwarf_cursor header = read_header(&program);
	if (header.encoding.version < 5 ? !read_old_names(lines, &header)
					: !read_names(&lines->folders, unit, &header) ||
						  !read_names(&lines->files, unit, &header))
		return false;
	while (!header.failed && fg_dwarf_left(&program.code))
		if (!run_opcode(lines, &program, fg_dwarf_byte(&program.code)))
			return false;
	lines->damaged = header.failed || program.code.failed;
	FG_SHRINK(&lines->rows);
	return fg_ranges_finish(&lines->sequences);
}

void fg_dwarf_lines_release(struct fg_dwarf_lines *lines)
{
	free(lines->folders.items);
	free(lines->files.items);
	free(lines->rows.items);
	free(lines->sequences.items);
	fg_arena_release(&lines->paths);
}

struct fg_dwarf_row fg_dwarf_lines_find(const struct fg_dwarf_lines *lines, uint64_t address)
{
	const struct fg_range *sequence = fg_ranges_find(&lines->sequences, address, NULL);
	if (!sequence)
		return (struct fg_dwarf_row){ 0 };
	const struct fg_dwarf_row *rows = &lines->rows.items[sequence->value >> 32];
	return rows[fg_count_up_to(rows + 1, (uint32_t)sequence->value - 1, sizeof(*rows),
				   address)];
}

static void add_folder(struct fg_buf *path, struct fg_str folder)
{
	fg_buf_add(path, folder);
	fg_buf_puts(path, folder.len && fg_str_end(folder)[-1] != '/' ? "/" : "");
}

/* A build that hides its place has a relative folder, such as ./malloc, which is not put twice. */
static bool join(struct fg_dwarf_lines *lines, struct fg_dwarf_file *file)
{
	struct fg_str folder = { 0 };
	if (file->name.data[0] != '/' && file->folder < lines->folders.count)
		folder = lines->folders.items[file->folder].name;
	struct fg_str start = folder.len ? folder : file->name;
	struct fg_buf path = { 0 };
	if (start.data[0] != '/' && lines->compiled_in.len &&
	    !fg_str_starts(start, lines->compiled_in.data))
		add_folder(&path, lines->compiled_in);
	add_folder(&path, folder);
	fg_buf_add(&path, file->name);
	if (!path.failed)
		file->path = (struct fg_str){ fg_arena_copy(&lines->paths, fg_buf_str(&path)),
					      path.len };
	fg_buf_release(&path);
	return file->path.data;
}

/* Line 0 is code that the compiler made up. */
bool fg_dwarf_lines_place(struct fg_dwarf_lines *lines, uint32_t file, uint32_t line,
			  struct fg_location *frame)
{
	if (!line || file >= lines->files.count || !lines->files.items[file].name.len)
		return true;
	struct fg_dwarf_file *found = &lines->files.items[file];
	if (!found->path.data && !join(lines, found))
		return false;
	frame->file = found->path;
	frame->md5 = found->md5;
	frame->line = line;
	return true;
}
