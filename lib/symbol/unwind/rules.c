#include "symbol/unwind/rules.h"

#include <dwarf.h>

#include "base/intern.h"
#include "symbol/elf/content.h"
#include "symbol/elf/watch.h"
#include "symbol/unwind/cfi-check.h"
#include "symbol/unwind/entry.h"
#include "symbol/unwind/loose-table.h"

struct fg_rules {
	const struct fg_object *object;
	Elf *image;
	Dwarf_CFI *eh_frame;
	Elf *unread_debug_file;
	Dwarf *debug_frame;
	char *expanded_frames;
	bool opened;
	bool broken; /* memory ran out, perhaps in the midst of libdw */
	struct fg_intern loose_keys;
	FG_ARRAY(struct fg_loose_table) loose;
	struct fg_intern offsets;
	FG_ARRAY(const struct fg_rule *) by_offset;
	struct fg_intern distinct; /* a few hundred rules describe a whole program */
};

/* A rule with room for its recipes. */
union draft {
	struct fg_rule rule;
	char room[sizeof(struct fg_rule) + FG_REGISTER_COUNT * sizeof(struct fg_recipe)];
};

static Elf *if_of_abi(const struct fg_abi *abi, Elf *elf)
{
	GElf_Ehdr file;
	return gelf_getehdr(elf, &file) && file.e_machine == abi->machine ? elf : NULL;
}

struct fg_rules *fg_rules_new(const struct fg_object *object, const struct fg_abi *abi)
{
	struct fg_rules *rules = calloc(1, sizeof(*rules));
	if (!rules)
		return NULL;
	rules->object = object;
	rules->image = if_of_abi(abi, object->files.handles[FG_ROLE_EH_FRAME]);
	rules->unread_debug_file = if_of_abi(abi, object->files.handles[FG_ROLE_DEBUG_FRAME]);
	return rules;
}

void fg_rules_free(struct fg_rules *rules)
{
	if (!rules)
		return;
	if (!rules->broken) {
		dwarf_cfi_end(rules->eh_frame);
		dwarf_end(rules->debug_frame);
		for (size_t i = 0; i < rules->loose.count; i++)
			fg_loose_table_close(&rules->loose.items[i]);
	}
	free(rules->expanded_frames);
	fg_intern_release(&rules->loose_keys);
	free(rules->loose.items);
	fg_intern_release(&rules->offsets);
	fg_intern_release(&rules->distinct);
	free(rules->by_offset.items);
	free(rules);
}

static Dwarf_CFI *open_eh_frame(struct fg_rules *rules)
{
	if (!rules->opened && rules->image && fg_cfi_is_sound(rules->image, ".eh_frame"))
		rules->eh_frame = dwarf_getcfi_elf(rules->image);
	rules->opened = true;
	return rules->eh_frame;
}

static Dwarf_CFI *open_debug_frame(struct fg_rules *rules)
{
	Elf *file = rules->unread_debug_file;
	if (!file)
		return dwarf_getcfi(rules->debug_frame);
	rules->unread_debug_file = NULL;
	rules->debug_frame = fg_elf_debug_frame(file, &rules->expanded_frames);
	if (rules->debug_frame && !fg_cfi_is_sound(file, ".debug_frame")) {
		dwarf_end(rules->debug_frame);
		rules->debug_frame = NULL;
	}
	return dwarf_getcfi(rules->debug_frame);
}

/* Of one op that gives a register plus an offset. */
static bool reduce_register(const Dwarf_Op *op, uint64_t *base, int64_t *offset)
{
	bool numbered = op->atom >= DW_OP_breg0 && op->atom <= DW_OP_breg31;
	*base = numbered ? (uint64_t)op->atom - DW_OP_breg0 : op->number;
	*offset = (int64_t)(numbered ? op->number : op->number2);
	return (numbered || op->atom == DW_OP_bregx) && *base < FG_REGISTER_COUNT;
}

/* `transient` ops lie in memory of the caller's. libdw keeps the others as long as the table. */
static bool reduce(const Dwarf_Op *ops, size_t count, bool transient, struct fg_recipe *recipe)
{
	uint64_t base = FG_BASE_CFA;
	int64_t offset = 0;
	bool from_cfa = ops[0].atom == DW_OP_call_frame_cfa, simple;
	if (from_cfa && count == 2 && ops[1].atom == DW_OP_plus_uconst) {
		offset = (int64_t)ops[1].number;
		simple = true;
	} else if (from_cfa && count == 1) {
		simple = true;
	} else {
		simple = count == 1u + from_cfa && reduce_register(&ops[from_cfa], &base, &offset);
	}
	if (simple && offset == (int32_t)offset) {
		recipe->base = base;
		recipe->offset = (int32_t)offset;
		return true;
	}
	recipe->base = FG_BASE_EXPRESSION;
	recipe->ops = ops;
	recipe->op_count = count;
	return !transient && count <= UINT8_MAX;
}

static bool read_recipe(const Dwarf_Op *ops, size_t count, bool transient, struct fg_recipe *recipe)
{
	if (count == 1 && ops[0].atom == DW_OP_regx) {
		recipe->base = ops[0].number;
		return ops[0].number < FG_REGISTER_COUNT;
	}
	recipe->load = count == 1 || ops[count - 1].atom != DW_OP_stack_value;
	return reduce(ops, count - !recipe->load, transient, recipe);
}

static enum fg_rule_kind read_frame(Dwarf_Frame *frame, const struct fg_abi *abi,
				    struct fg_rule *rule)
{
	bool signal = false;
	int column = dwarf_frame_info(frame, NULL, NULL, &signal);
	Dwarf_Op room[3], *ops;
	size_t count;
	if (column < 0 || column > abi->pc || dwarf_frame_cfa(frame, &ops, &count) != 0 || !count ||
	    !reduce(ops, count, count == 1, &rule->cfa))
		return FG_RULE_NONE;
	for (int number = 0; number <= abi->pc; number++) {
		if (dwarf_frame_register(frame, number, room, &ops, &count) != 0)
			return FG_RULE_NONE;
		/* For other registers "undefined" is ignored: libdw says so of %rbx by mistake. */
		if (!count && ops && number == column)
			return FG_RULE_OUTERMOST;
		struct fg_recipe recipe = { .target = number, .base = number };
		if (count && !read_recipe(ops, count, ops == room, &recipe))
			return FG_RULE_NONE;
		if (count && number != abi->pc)
			rule->recipes[rule->count++] = recipe;
		recipe.target = abi->pc;
		if (number == column)
			rule->recipes[rule->count++] = recipe;
	}
	return signal ? FG_RULE_SIGNAL : FG_RULE_CALL;
}

/* Says whether the rule is a plain one that holds for the next byte too. */
static bool read_table(Dwarf_CFI *cfi, const struct fg_abi *abi, uint64_t address,
		       struct fg_rule *rule)
{
	Dwarf_Frame *frame;
	if (!cfi || dwarf_cfi_addrframe(cfi, address, &frame) != 0)
		return false;
	rule->count = 0;
	rule->kind = read_frame(frame, abi, rule);
	Dwarf_Addr end = 0;
	dwarf_frame_info(frame, NULL, &end, NULL);
	free(frame);
	return rule->kind == FG_RULE_CALL && address + 1 < end;
}

static struct fg_recipe saved_at(uint8_t target, int32_t offset)
{
	return (struct fg_recipe){
		.target = target, .base = FG_BASE_CFA, .load = true, .offset = offset
	};
}

/* arm64's vdso, and C libraries other than glibc, have poor rules or none for the code that a
 * signal handler returns to. `offset` is of the byte before it, where a call would have been. */
static bool sigreturn_rule(Elf *image, const struct fg_abi *abi, uint64_t offset,
			   struct fg_rule *rule)
{
	struct fg_str file = fg_elf_bytes(image);
	if (offset >= file.len || file.len - offset <= abi->sigreturn.len ||
	    memcmp(file.data + offset + 1, abi->sigreturn.data, abi->sigreturn.len) != 0)
		return false;
	rule->kind = FG_RULE_SIGNAL;
	rule->cfa = (struct fg_recipe){ .base = abi->sp, .offset = (int32_t)abi->context_offset };
	for (rule->count = 0; rule->count < abi->context_count; rule->count++)
		rule->recipes[rule->count] = saved_at(abi->context[rule->count], 8 * rule->count);
	return true;
}

/* Most linkers give stubs no rule. They leave the stack as the call did. */
static void stub_rule(const struct fg_abi *abi, struct fg_rule *rule)
{
	bool pushed = abi->link == abi->pc;
	rule->kind = FG_RULE_CALL;
	rule->cfa = (struct fg_recipe){ .base = abi->sp, .offset = pushed ? 8 : 0 };
	rule->count = 1;
	rule->recipes[0] = pushed ? saved_at(abi->pc, -8)
				  : (struct fg_recipe){ .target = abi->pc, .base = abi->link };
}

/* Go's table gives only a frame's size. On x86-64 the caller's frame pointer is the frame's first
 * word. On arm64 the return address is its last, and that pointer lies just past it. */
static void go_rule(const struct fg_go_table *table, const struct fg_abi *abi, uint64_t address,
		    struct fg_rule *rule)
{
	struct fg_go_frame frame;
	if (!fg_go_table_frame(table, address, &frame) || frame.size > INT32_MAX - 8)
		return;
	stub_rule(abi, rule);
	if (frame.outermost)
		rule->kind = FG_RULE_OUTERMOST;
	if (frame.size <= 0)
		return;
	bool pushed = abi->link == abi->pc;
	rule->cfa.offset += frame.size;
	if (!pushed)
		rule->recipes[0] = saved_at(abi->pc, -frame.size);
	rule->recipes[rule->count++] = saved_at(abi->fp, pushed ? -16 : -frame.size - 8);
}

/* Whether arm64's code at `offset` runs straight into "add x29, sp, #N". Until then the link
 * register still holds the return address, though a rule says that it has been saved. */
static bool is_about_to_set_fp(Elf *image, uint64_t offset)
{
	enum {
		LONGEST_PROLOGUE = 16
	};
	struct fg_str file = fg_elf_bytes(image);
	for (int i = 0; i < LONGEST_PROLOGUE && offset % 4 == 0 && offset < file.len / 4 * 4;
	     i++, offset += 4) {
		uint32_t instruction;
		memcpy(&instruction, file.data + offset, sizeof(instruction));
		if ((instruction & 0xffc003ff) == 0x910003fd)
			return true;
		/* The group of branches, but for the hints and system instructions in it. */
		if ((instruction & 0x1c000000) == 0x14000000 && instruction >> 24 != 0xd5)
			break;
	}
	return false;
}

static void prefer_link_register(const struct fg_abi *abi, struct fg_rule *rule)
{
	for (uint32_t i = 0; i < rule->count; i++)
		if (rule->recipes[i].target == abi->pc)
			rule->recipes[i] =
				(struct fg_recipe){ .target = abi->pc, .base = abi->link };
}

static void make_rule(struct fg_rules *rules, const struct fg_abi *abi, uint64_t offset,
		      struct fg_rule *rule)
{
	uint64_t address;
	if (!fg_object_address(rules->object, offset, &address))
		return;
	/* A look at the code of every caller would bring most of a large program into memory. */
	if (!read_table(open_eh_frame(rules), abi, address, rule) &&
	    sigreturn_rule(rules->image, abi, offset, rule))
		return;
	if (rule->kind == FG_RULE_NONE)
		read_table(open_debug_frame(rules), abi, address, rule);
	if (rule->kind == FG_RULE_NONE && rules->image && rules->object->go)
		go_rule(rules->object->go, abi, address, rule);
	if (rule->kind == FG_RULE_NONE && fg_symtab_find(&rules->object->stubs, address))
		stub_rule(abi, rule);
	if (abi->machine == EM_AARCH64 && is_about_to_set_fp(rules->image, offset))
		prefer_link_register(abi, rule);
	const struct fg_symtab_entry *function = fg_symtab_find(&rules->object->functions, address);
	/* Its rule is for the stack that it has left, and would make a caller of a stale word. */
	if (function && fg_is_go_stack_switch(fg_symtab_name(function)))
		*rule = (struct fg_rule){ .kind = FG_RULE_NONE };
	rule->runs_python =
		function && fg_str_starts(fg_symtab_name(function), "_PyEval_EvalFrameDefault");
}

static Dwarf_CFI *open_loose(struct fg_rules *rules, const struct fg_abi *abi,
			     struct fg_str eh_frame)
{
	uint32_t id = fg_intern(&rules->loose_keys, FG_KEY(eh_frame.data));
	if (id == FG_NONE || !FG_EXTEND(&rules->loose, (size_t)id + 1)) {
		fg_watch_fail(fg_error_no_memory());
		return NULL;
	}
	struct fg_loose_table *table = &rules->loose.items[id];
	if (!table->image)
		*table = fg_loose_table_open(eh_frame, abi->machine);
	return table->cfi;
}

struct request {
	struct fg_rules *rules;
	const struct fg_abi *abi;
	struct fg_str loose_table; /* if it is not empty, `offset` counts back from it */
	uint64_t offset;
	struct fg_rule *rule;
};

static struct fg_error *make_watched_rule(void *context)
{
	const struct request *request = context;
	if (request->loose_table.len)
		read_table(open_loose(request->rules, request->abi, request->loose_table),
			   request->abi, FG_LOOSE_TABLE_ADDRESS - request->offset, request->rule);
	else
		make_rule(request->rules, request->abi, request->offset, request->rule);
	return NULL;
}

static const struct fg_rule *get(struct request request)
{
	struct fg_rules *rules = request.rules;
	uint64_t key[] = { (uintptr_t)request.loose_table.data, request.offset };
	uint32_t id = fg_intern(&rules->offsets, FG_KEY(key));
	if (id == FG_NONE || !FG_EXTEND(&rules->by_offset, (size_t)id + 1))
		return NULL;
	if (rules->by_offset.items[id])
		return rules->by_offset.items[id];
	union draft draft = { .room = { 0 } };
	request.rule = &draft.rule;
	/* Only memory can fail here, and that error needs no freeing. */
	if (rules->broken || fg_watch(make_watched_rule, &request)) {
		rules->broken = true;
		return NULL;
	}
	size_t size = sizeof(draft.rule) + draft.rule.count * sizeof(struct fg_recipe);
	uint32_t kept = fg_intern(&rules->distinct, (struct fg_str){ draft.room, size });
	if (kept == FG_NONE)
		return NULL;
	return rules->by_offset.items[id] = (const void *)rules->distinct.items[kept].data;
}

const struct fg_rule *fg_rules_get(struct fg_rules *rules, const struct fg_abi *abi,
				   uint64_t offset)
{
	return get((struct request){ rules, abi, .offset = offset });
}

const struct fg_rule *fg_rules_get_loose(struct fg_rules *rules, const struct fg_abi *abi,
					 struct fg_str eh_frame, uint64_t distance)
{
	return get((struct request){ rules, abi, eh_frame, .offset = distance });
}
