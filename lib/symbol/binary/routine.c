#include "symbol/binary/routine.h"

#include "symbol/binary/internal.h"
#include "symbol/names/demangle.h"

#define GIVE_IT "give %s to perf buildid-cache --add"

static const struct fg_symtab_entry *function_at(const struct fg_object *object, uint64_t address,
						 bool *is_stub)
{
	const struct fg_symtab_entry *stub = fg_symtab_find(&object->stubs, address);
	*is_stub = stub;
	return stub ? stub : fg_symtab_find(&object->functions, address);
}

static Elf *image_of(const struct fg_binary *binary)
{
	return binary->object.files.handles[FG_ROLE_IMAGE];
}

struct fg_error *fg_binary_find_routine(struct fg_binary *binary, const struct fg_code_address *at,
					struct fg_routine_place *place)
{
	struct fg_routine *routine = &place->routine;
	*place = (struct fg_routine_place){ .routine.binary = binary };
	if (binary->spec.kind == FG_BINARY_MODULE)
		return NULL;
	struct fg_error *err = fg_binary_load(binary);
	if (err)
		return err;
	const struct fg_object *object = &binary->object;
	uint64_t address = at->address - binary->vmlinux_shift;
	if (binary->spec.kind != FG_BINARY_KERNEL &&
	    !fg_object_address(object, at->offset, &address))
		return NULL;
	routine->build_id = binary->spec.build_id;

	bool is_stub;
	place->address = fg_step_back(&object->functions, address, at->returns);
	const struct fg_symtab_entry *function = function_at(object, place->address, &is_stub);
	if (!function) {
		place->address = address - at->returns;
		fg_object_unwound_function(object, place->address, &routine->start, &routine->size);
		return NULL;
	}
	struct fg_split_function split = { 0 };
	if (fg_is_cold_part(function))
		err = fg_find_split(&binary->code_tables, object, function->start, &split);
	function = split.hot ? split.hot : function;
	routine->start = function->start;
	routine->size = function->size;
	return err;
}

struct fg_routine_place fg_routine_in_jit(const struct fg_made_code *code, uint64_t address,
					  bool returns)
{
	struct fg_routine routine = { .binary = code->owner,
				      .start = code->location.symbol_address,
				      .size = code->size,
				      .bytes = code->bytes,
				      .time = code->from };
	return (struct fg_routine_place){ routine, address - (returns && address > routine.start) };
}

static unsigned machine_of(const struct fg_binary *binary)
{
	if (binary->spec.kind == FG_BINARY_JIT)
		return binary->jit_dump.jit.machine;
	GElf_Ehdr file;
	return gelf_getehdr(image_of(binary), &file) ? file.e_machine : EM_NONE;
}

/* Says why its binary has no bytes for it, if so. */
static bool lacks_code(const struct fg_routine *routine, struct fg_buf *why)
{
	struct fg_binary *binary = routine->binary;
	if (!binary)
		fg_buf_puts(why, "no file or jitdump holds its code");
	else if (binary->spec.kind == FG_BINARY_JIT && routine->bytes.len < routine->size)
		fg_buf_puts(
			why,
			binary->jit_dump.jit.codes.count
				? "the jitdump lacks its code"
				: "a perf map has only names: have the runtime write a jitdump, "
				  "as node --perf-prof does, and record with -k mono");
	else if (binary->spec.kind == FG_BINARY_MODULE)
		fg_buf_puts(why, "the code of a kernel module is not read");
	else if (binary->spec.kind == FG_BINARY_KERNEL && !image_of(binary))
		fg_buf_printf(
			why,
			"kallsyms has only names: install the kernel's debug package, or " GIVE_IT,
			"its vmlinux");
	else if (binary->spec.kind == FG_BINARY_FILE && !image_of(binary))
		fg_buf_printf(why, "%.*s is missing or not the recorded build%s: " GIVE_IT,
			      FG_SHOW(binary->spec.path),
			      binary->object.functions.count ? ", and a debug file has no code"
							     : "",
			      "the recorded file");
	else if (!routine->size)
		fg_buf_puts(why, "neither a symbol nor an unwinding rule says where it begins");
	else
		return false;
	return true;
}

static void add_part(struct fg_routine_code *code, const struct fg_object *object, uint64_t start,
		     uint64_t size)
{
	struct fg_str bytes = fg_object_bytes(object, start);
	bytes.len = FG_MIN(bytes.len, size);
	if (bytes.len)
		code->parts[code->count++] = (struct fg_routine_part){ start, bytes };
}

struct fg_error *fg_routine_read(const struct fg_routine *routine, struct fg_routine_code *code,
				 struct fg_buf *why)
{
	struct fg_binary *binary = routine->binary;
	*code = (struct fg_routine_code){ 0 };
	if (lacks_code(routine, why))
		return NULL;
	unsigned machine = machine_of(binary);
	code->arch = machine == EM_X86_64 ? FG_ARCH_X86_64 : FG_ARCH_ARM64;
	if (machine != fg_abi_of(code->arch)->machine) {
		fg_buf_puts(why, "its code is neither x86-64 nor arm64");
		return NULL;
	}
	if (binary->spec.kind == FG_BINARY_JIT) {
		code->parts[code->count++] =
			(struct fg_routine_part){ routine->start, routine->bytes };
		return NULL;
	}
	struct fg_split_function split;
	struct fg_error *err =
		fg_find_split(&binary->code_tables, &binary->object, routine->start, &split);
	add_part(code, &binary->object, routine->start, routine->size);
	if (!code->count)
		fg_buf_printf(why, "%.*s has no bytes at its address", FG_SHOW(binary->spec.path));
	else if (split.cold)
		add_part(code, &binary->object, split.cold->start, split.cold->size);
	return err;
}

struct fg_error *fg_routine_frames(const struct fg_routine *routine, uint64_t address,
				   struct fg_locations *frames)
{
	frames->count = 0;
	return fg_binary_resolve_address(routine->binary, address, false, frames);
}

struct fg_error *fg_routine_name_address(const struct fg_routine *routine, uint64_t address,
					 struct fg_buf *name, uint64_t *offset)
{
	struct fg_binary *binary = routine->binary;
	struct fg_error *err = NULL;
	if (binary->spec.kind == FG_BINARY_JIT) {
		struct fg_made_code code;
		err = fg_binary_find_code(binary, address, routine->time, &code);
		fg_buf_add(name, code.location.function);
		*offset = address - code.location.symbol_address;
		return err;
	}
	bool is_stub;
	const struct fg_symtab_entry *entry = function_at(&binary->object, address, &is_stub);
	const char *suffix = is_stub ? "@plt" : entry ? "" : "@got";
	if (!entry)
		err = fg_find_slot(&binary->code_tables, &binary->object, address, &entry);
	if (entry) {
		fg_demangle(name, fg_symtab_name(entry));
		fg_buf_puts(name, suffix);
		*offset = address - entry->start;
	}
	return err;
}

struct fg_error *fg_routine_check(const struct fg_routine *routine)
{
	return fg_binary_check(routine->binary);
}
