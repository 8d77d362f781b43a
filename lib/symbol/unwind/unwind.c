#include "symbol/unwind/unwind.h"

#include "symbol/binary/internal.h"
#include "symbol/unwind/expression.h"

enum {
	CACHE_BITS = 13,
	JIT_CACHE_BITS = 11,
	/* A copy of 64 KiB holds no more, but signal frames in a damaged one could form a loop. */
	MOST_FRAMES = 8192,
	CACHE_LINE = 64,
	READ_AHEAD = 1024,
};

#define SMALLEST_SPACE ((uint64_t)1 << 36) /* of addresses, on arm64 */

struct fg_rule_cache {
	struct cached_rule {
		const struct fg_binary *binary;
		uint64_t offset;
		const struct fg_rule *rule;
	} slots[1 << CACHE_BITS];
	struct cached_jit_rule {
		struct cached_rule cached;
		uint64_t version, from, to;
	} jit_slots[1 << JIT_CACHE_BITS];
};

struct walk {
	const struct fg_abi *abi;
	struct fg_machine machine;
	uint64_t code_mask; /* clears the signature from a return address */
	bool only_frameless;
	bool interrupted;  /* the program counter is no return address */
	bool sp_is_guess;  /* on arm64, a frame record need not be at the top of its frame */
	bool from_python;  /* the frame is in a JIT, and has called the loop of CPython */
	size_t prefetched; /* how much of the stack */
	enum fg_unwind_end end;
};

static const struct fg_rule no_rule = { .kind = FG_RULE_NONE };

static uint64_t hash_of(const struct fg_binary *binary, uint64_t offset)
{
	return (offset + (uintptr_t)binary) * 0x9e3779b97f4a7c15;
}

static struct fg_error *find_jit_rule(struct fg_rule_cache *cache, const struct fg_abi *abi,
				      const struct fg_snapshot *snapshot, struct fg_binary *jit,
				      uint64_t address, const struct fg_rule **rule)
{
	if (!fg_binary_may_have_jitdump(jit))
		return NULL;
	struct cached_jit_rule *slot =
		&cache->jit_slots[hash_of(jit, address) >> (64 - JIT_CACHE_BITS)];
	if (slot->cached.binary != jit || slot->cached.offset != address ||
	    slot->version != snapshot->jit_version || snapshot->time < slot->from ||
	    snapshot->time > slot->to) {
		struct fg_made_code code;
		struct fg_error *err = fg_binary_find_code(jit, address, snapshot->time, &code);
		if (err || (err = fg_binary_code_rule(&code, abi, address, rule)))
			return err;
		*slot = (struct cached_jit_rule){
			{ jit, address, *rule }, snapshot->jit_version, code.from, code.to
		};
	}
	*rule = slot->cached.rule;
	return NULL;
}

static struct fg_error *find_rule(struct fg_rule_cache *cache, const struct fg_abi *abi,
				  const struct fg_snapshot *snapshot, struct fg_binary *binary,
				  uint64_t offset, const struct fg_rule **rule)
{
	*rule = &no_rule;
	if (!binary)
		return NULL;
	struct cached_rule *slot = &cache->slots[hash_of(binary, offset) >> (64 - CACHE_BITS)];
	if (slot->binary != binary || slot->offset != offset) {
		if (binary->spec.kind == FG_BINARY_JIT)
			return find_jit_rule(cache, abi, snapshot, binary, offset, rule);
		struct fg_error *err = fg_binary_rule(binary, abi, offset, rule);
		if (err)
			return err;
		*slot = (struct cached_rule){ binary, offset, *rule };
	}
	*rule = slot->rule;
	return NULL;
}

static inline bool follow(struct fg_machine *machine, const struct fg_recipe *recipe,
			  uint64_t *value)
{
	uint64_t base;
	if (recipe->base == FG_BASE_EXPRESSION
		    ? !fg_expression_evaluate(machine, recipe->ops, recipe->op_count, &base)
		    : !fg_machine_get(machine, recipe->base, &base))
		return false;
	*value = base + recipe->offset;
	if (!recipe->load)
		return true;
	/* In an epilogue, rules still point at what was popped, and so is back in its register. */
	if (recipe->base == FG_BASE_CFA && *value < machine->stack_start)
		return fg_machine_get(machine, recipe->target, value);
	return fg_machine_load(machine, *value, value);
}

static bool find_cfa(struct walk *walk, const struct fg_rule *rule, uint64_t *cfa)
{
	struct fg_machine *machine = &walk->machine;
	const struct fg_abi *abi = walk->abi;
	if (!walk->sp_is_guess || rule->cfa.base != abi->sp)
		return follow(machine, &rule->cfa, cfa);
	/* The frame pointer points at the saved one, whose distance from the CFA is in the rule. */
	for (const struct fg_recipe *recipe = rule->recipes; recipe < rule->recipes + rule->count;
	     recipe++)
		if (recipe->target == abi->fp && recipe->base == FG_BASE_CFA && recipe->load &&
		    fg_machine_get(machine, abi->fp, cfa)) {
			*cfa -= recipe->offset;
			return true;
		}
	return rule->kind == FG_RULE_SIGNAL && follow(machine, &rule->cfa, cfa);
}

static bool step_by_rule(struct walk *walk, const struct fg_rule *rule)
{
	struct fg_machine *machine = &walk->machine;
	uint64_t cfa = 0, values[FG_REGISTER_COUNT], lost = 0;
	if (!find_cfa(walk, rule, &cfa))
		return false;
	fg_machine_set(machine, FG_BASE_CFA, cfa);
	for (uint32_t i = 0; i < rule->count; i++)
		if (!follow(machine, &rule->recipes[i], &values[i])) {
			values[i] = 0;
			lost |= (uint64_t)1 << rule->recipes[i].target;
		}
	fg_machine_set(machine, walk->abi->sp, cfa);
	for (uint32_t i = 0; i < rule->count; i++)
		fg_machine_set(machine, rule->recipes[i].target, values[i]);
	machine->known &= ~lost;
	walk->sp_is_guess = false;
	return !(lost >> walk->abi->pc & 1);
}

/* The frame pointer points at the caller's, and the return address follows that. */
static bool step_by_frame_pointer(struct walk *walk)
{
	struct fg_machine *machine = &walk->machine;
	const struct fg_abi *abi = walk->abi;
	uint64_t record, fp, pc;
	if (!fg_machine_get(machine, abi->fp, &record) || record % 8 ||
	    record < machine->values[abi->sp] || !fg_machine_load(machine, record, &fp) ||
	    !fg_machine_load(machine, record + 8, &pc))
		return false;
	machine->known = 0;
	fg_machine_set(machine, abi->fp, fp);
	fg_machine_set(machine, abi->pc, pc);
	fg_machine_set(machine, abi->sp, record + 16);
	walk->sp_is_guess = abi->link != abi->pc;
	return true;
}

/* CPython calls its loop through a trampoline for each function. On x86-64 that has a frame of one
 * word, which in older versions is no frame record. A map has no rules for it, and those of a
 * jitdump may still be in Python's buffer. */
static bool in_bare_trampoline(const struct walk *walk)
{
	const struct fg_abi *abi = walk->abi;
	uint64_t fp;
	return walk->from_python && abi->link == abi->pc &&
	       !(fg_machine_get(&walk->machine, abi->fp, &fp) &&
		 fp == walk->machine.values[abi->sp]);
}

static bool step_without_rule(struct walk *walk)
{
	if (!in_bare_trampoline(walk))
		return step_by_frame_pointer(walk);
	struct fg_machine *machine = &walk->machine;
	machine->values[walk->abi->sp] += 16;
	return fg_machine_load(machine, machine->values[walk->abi->sp] - 8,
			       &machine->values[walk->abi->pc]);
}

/* Prefetches the stack's copy, or each step would wait for a cache miss of the one before. */
static void read_ahead(struct walk *walk)
{
	const struct fg_machine *machine = &walk->machine;
	uint64_t used = machine->values[walk->abi->sp] - machine->stack_start;
	size_t end = FG_MIN(used + READ_AHEAD, machine->stack.len);
	for (walk->prefetched = FG_MAX(walk->prefetched, used); walk->prefetched < end;
	     walk->prefetched += CACHE_LINE)
		__builtin_prefetch(machine->stack.data + walk->prefetched);
}

static bool stop(struct walk *walk, enum fg_unwind_end end)
{
	walk->end = end;
	return false;
}

/* Moves to the caller, or says why not. */
static bool step(struct walk *walk, const struct fg_rule *rule)
{
	struct fg_machine *machine = &walk->machine;
	const struct fg_abi *abi = walk->abi;
	uint64_t sp = machine->values[abi->sp];
	bool has_rule = rule->kind != FG_RULE_NONE, was_interrupted = walk->interrupted;
	if (rule->kind == FG_RULE_OUTERMOST)
		return stop(walk, FG_UNWIND_COMPLETE);
	machine->past_copy = false;
	if (!(has_rule ? step_by_rule(walk, rule) : step_without_rule(walk))) {
		if (machine->past_copy)
			return stop(walk, FG_UNWIND_STACK_SHORT);
		return stop(walk, has_rule ? FG_UNWIND_LOST : FG_UNWIND_NO_RULE);
	}
	machine->values[abi->pc] &= walk->code_mask;
	if (!machine->values[abi->pc])
		return stop(walk, has_rule ? FG_UNWIND_COMPLETE : FG_UNWIND_NO_RULE);
	walk->interrupted = rule->kind == FG_RULE_SIGNAL;
	/* Only a function that has made no call can do without a frame. */
	if (!walk->interrupted && machine->values[abi->sp] < sp + !was_interrupted)
		return stop(walk, FG_UNWIND_LOST);
	return true;
}

/* Whether the return address is known not to follow the word that the frame pointer points at. */
static bool is_frameless(struct walk *walk, const struct fg_rule *rule)
{
	uint64_t fp, cfa;
	for (uint32_t i = 0; rule->kind == FG_RULE_CALL && i < rule->count; i++) {
		const struct fg_recipe *recipe = &rule->recipes[i];
		if (recipe->target != walk->abi->pc)
			continue;
		if (!recipe->load)
			return true;
		/* A realigned frame keeps a copy of it there, and its CFA is an expression. */
		return recipe->base == FG_BASE_CFA && !rule->cfa.load &&
		       fg_machine_get(&walk->machine, walk->abi->fp, &fp) &&
		       find_cfa(walk, rule, &cfa) && cfa + recipe->offset != fp + 8;
	}
	return false;
}

static void start(struct walk *walk, const struct fg_snapshot *snapshot)
{
	*walk = (struct walk){ .abi = fg_abi_of(snapshot->arch),
			       .code_mask = UINT64_MAX,
			       .interrupted = true,
			       .end = FG_UNWIND_LOST };
	if (walk->abi->signs_returns)
		walk->code_mask >>= __builtin_clzll(FG_MAX(snapshot->code_end, SMALLEST_SPACE) - 1);
	struct fg_machine *machine = &walk->machine;
	const char *next = snapshot->registers;
	for (unsigned bit = 0; bit < FG_REGISTER_COUNT; bit++) {
		if (!(snapshot->register_mask >> bit & 1))
			continue;
		uint64_t value;
		memcpy(&value, next, sizeof(value));
		next += sizeof(value);
		if (walk->abi->from_perf[bit] != FG_NO_REGISTER)
			fg_machine_set(machine, walk->abi->from_perf[bit], value);
	}
	machine->stack = snapshot->stack;
}

static struct fg_error *climb(struct fg_unwinder *unwinder, const struct fg_snapshot *snapshot,
			      struct walk *walk)
{
	unwinder->addresses.count = 0;
	if (!unwinder->rules && !(unwinder->rules = calloc(1, sizeof(*unwinder->rules))))
		return fg_error_no_memory();
	const struct fg_rule *rule = &no_rule;
	bool more = fg_machine_get(&walk->machine, walk->abi->sp, &walk->machine.stack_start) &&
		    walk->machine.known >> walk->abi->pc & 1;
	while (more && unwinder->addresses.count < MOST_FRAMES) {
		uint64_t pc = walk->machine.values[walk->abi->pc],
			 address = pc - !walk->interrupted, offset = 0;
		struct fg_binary *binary = NULL;
		read_ahead(walk);
		if (!snapshot->find(snapshot->context, address, &binary, &offset) &&
		    unwinder->addresses.count)
			break;
		walk->from_python =
			rule->runs_python && binary && binary->spec.kind == FG_BINARY_JIT;
		struct fg_error *err =
			find_rule(unwinder->rules, walk->abi, snapshot, binary, offset, &rule);
		if (err)
			return err;
		/* No call comes before the code that a signal handler returns to. */
		if (!FG_PUSH(&unwinder->addresses, rule->kind == FG_RULE_SIGNAL ? pc : address))
			return fg_error_no_memory();
		more = (!walk->only_frameless || is_frameless(walk, rule)) && step(walk, rule);
	}
	unwinder->end = walk->end;
	return NULL;
}

struct fg_error *fg_unwind(struct fg_unwinder *unwinder, const struct fg_snapshot *snapshot)
{
	struct walk walk;
	start(&walk, snapshot);
	return climb(unwinder, snapshot, &walk);
}

struct fg_error *fg_unwind_frameless(struct fg_unwinder *unwinder,
				     const struct fg_snapshot *snapshot, uint64_t pc)
{
	struct walk walk;
	start(&walk, snapshot);
	walk.only_frameless = true;
	struct fg_machine *machine = &walk.machine;
	const struct fg_abi *abi = walk.abi;
	if (!(machine->known >> abi->pc & 1))
		fg_machine_set(machine, abi->pc, pc);
	/* Any stack pointer serves the link register, but no frame can be placed by a false one. */
	if (!(machine->known >> abi->sp & 1)) {
		machine->known &= ~((uint64_t)1 << abi->fp);
		fg_machine_set(machine, abi->sp, 0);
	}
	return climb(unwinder, snapshot, &walk);
}

void fg_unwinder_release(struct fg_unwinder *unwinder)
{
	free(unwinder->addresses.items);
	free(unwinder->rules);
	*unwinder = (struct fg_unwinder){ 0 };
}
