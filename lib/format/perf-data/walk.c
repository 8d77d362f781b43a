#include "format/perf-data/walk.h"

enum {
	MEMO_BITS = 14,
	USUAL_MAX_STACK = 127, /* kernel.perf_event_max_stack */
	X86_64_REGISTERS = 0xff0fff,
};

/* Most addresses come again and again, and are then found without a search or a lock. */
struct fg_perf_memo {
	uint64_t address, stamp;
	struct fg_perf_place *place;
};

struct walk {
	struct fg_perf_walker *walker;
	const struct fg_perf_fields *sample;
	const struct fg_perf_context *context;
	struct fg_str arch;
	size_t first;	 /* in the walker's frames */
	size_t restored; /* callers that the chain had skipped */
	bool by_simpleperf;
	struct fg_perf_mapping unwound_in;
	struct fg_error *err;
};

static const struct fg_perf_maps *maps_for(const struct walk *walk, unsigned mode)
{
	return mode == PERF_RECORD_MISC_USER	 ? walk->context->user
	       : mode == PERF_RECORD_MISC_KERNEL ? walk->context->kernel
						 : NULL;
}

static struct fg_binary *binary_of(const struct walk *walk, const struct fg_perf_module *module)
{
	return (module->timed && walk->context->jit ? walk->context->jit : module)->binary;
}

/* Sets the place of a memo; NULL after an error. */
static void find_place(struct walk *walk, unsigned mode, bool returns, struct fg_perf_memo *memo)
{
	struct fg_perf_mapping mapping = { 0 };
	fg_perf_maps_find(maps_for(walk, mode), memo->address, &mapping);
	struct fg_perf_module *module = mapping.module;
	struct fg_perf_module *listed = walk->context->symbol_map;
	if (listed && fg_symtab_find(&listed->embedded->symbols, memo->address)) {
		module = listed;
		mapping.bias = 0;
	}

	struct fg_perf_place_key key = {
		.module = module,
		.in_kernel = mode == PERF_RECORD_MISC_KERNEL,
	};
	if ((module && (module->binary || walk->by_simpleperf)) || walk->walker->keeps_addresses) {
		key.offset = memo->address + mapping.bias;
		key.returns = returns;
	}
	if (module && module->binary)
		fg_binary_prefetch(binary_of(walk, module));
	memo->place = fg_perf_places_get(walk->walker->places, &key);
	if (!memo->place && !walk->err)
		walk->err = fg_error_no_memory();
}

/* The frames have room. */
static inline void add_frame(struct walk *walk, unsigned mode, uint64_t address, bool returns)
{
	struct fg_perf_walker *walker = walk->walker;
	const struct fg_perf_maps *maps = maps_for(walk, mode);
	uint64_t stamp = (maps ? maps->generation << 4 : 0) | mode << 1 | returns;
	struct fg_perf_memo *memo =
		&walker->memos[(address ^ stamp << 32) * 0x9e3779b97f4a7c15 >> (64 - MEMO_BITS)];
	if (memo->address != address || memo->stamp != stamp || !memo->place) {
		*memo = (struct fg_perf_memo){ .address = address, .stamp = stamp };
		find_place(walk, mode, returns, memo);
	}
	walker->frames.items[walker->frames.count++] = memo->place;
}

static bool reserve(struct walk *walk, size_t more)
{
	if (!walk->err && !FG_RESERVE(&walk->walker->frames, walk->walker->frames.count + more))
		walk->err = fg_error_no_memory();
	return !walk->err;
}

static bool find_code(void *context, uint64_t address, struct fg_binary **binary, uint64_t *offset)
{
	struct walk *walk = context;
	struct fg_perf_mapping *mapping = &walk->unwound_in;
	if (!fg_perf_maps_find(walk->context->user, address, mapping) ||
	    mapping->module->kind == FG_PERF_MODULE_DATA)
		return false;
	*binary = binary_of(walk, mapping->module);
	*offset = address + mapping->bias;
	return true;
}

/* A file that was cut has lost the name of its machine, but the registers tell. */
static bool choose_arch(struct fg_str name, uint64_t registers, enum fg_arch *arch)
{
	bool x86 = name.len ? fg_str_is(name, "x86_64") : (uint32_t)registers == X86_64_REGISTERS;
	*arch = x86 ? FG_ARCH_X86_64 : FG_ARCH_ARM64;
	return x86 ||
	       (name.len ? fg_str_is(name, "aarch64") || fg_str_is(name, "arm64")
			 : (registers & 0x1ffffffff) == 0x1ffffffff && !(registers >> 33 & 1));
}

/* False if the sample is of a machine that we cannot unwind. */
static bool take_snapshot(struct walk *walk, struct fg_snapshot *snapshot)
{
	const struct fg_perf_fields *sample = walk->sample;
	*snapshot = (struct fg_snapshot){
		.register_mask = sample->event->attr.sample_regs_user,
		.registers = sample->registers.data,
		.stack = sample->stack,
		.code_end = fg_perf_maps_end(walk->context->user),
		.time = fg_perf_monotonic_time(sample),
		.find = find_code,
		.context = walk,
	};
	if (sample->register_abi != PERF_SAMPLE_REGS_ABI_64 ||
	    !choose_arch(walk->arch, snapshot->register_mask, &snapshot->arch))
		return false;
	const struct fg_perf_module *jit = walk->context->jit;
	if (!walk->err && jit && jit->has_jitdump && walk->walker->since)
		walk->err =
			fg_binary_follow(jit->binary, walk->walker->since, &snapshot->jit_version);
	return true;
}

/* Frame pointers skip the caller of a function that has no frame. Adds those that the registers
 * tell of, and leaves room for the rest of the chain. */
static void add_skipped_callers(struct walk *walk, uint64_t leaf)
{
	struct fg_unwinder *unwinder = &walk->walker->unwinder;
	struct fg_snapshot snapshot;
	if (!take_snapshot(walk, &snapshot) || walk->err)
		return;
	walk->err = fg_unwind_frameless(unwinder, &snapshot, leaf);
	size_t count = unwinder->addresses.count;
	/* A precise event's registers may be of another instruction than its chain. */
	if (!count || unwinder->addresses.items[0] != leaf ||
	    !reserve(walk, count + walk->sample->chain.len / sizeof(uint64_t)))
		return;
	walk->restored = count - 1;
	for (size_t i = 1; i < count; i++)
		add_frame(walk, PERF_RECORD_MISC_USER, unwinder->addresses.items[i], false);
}

static unsigned mode_of(uint64_t marker)
{
	return marker == (uint64_t)PERF_CONTEXT_USER	 ? PERF_RECORD_MISC_USER
	       : marker == (uint64_t)PERF_CONTEXT_KERNEL ? PERF_RECORD_MISC_KERNEL
							 : PERF_RECORD_MISC_HYPERVISOR;
}

/* Adds the chain, or only its kernel part. Returns how many of the frames are the user's. */
static size_t add_chain(struct walk *walk, bool with_user)
{
	struct fg_str chain = walk->sample->chain;
	unsigned mode = walk->sample->mode;
	size_t user_frames = 0;
	bool returns = false;
	for (size_t at = 0; at < chain.len; at += sizeof(uint64_t)) {
		uint64_t address = fg_load_u64(chain.data + at);
		if (address == FG_PERF_CONTEXT_USER_DEFERRED)
			break;
		if (address >= (uint64_t)PERF_CONTEXT_MAX) {
			mode = mode_of(address);
			returns = false;
		} else if (with_user || mode != PERF_RECORD_MISC_USER) {
			add_frame(walk, mode, address, returns);
			if (mode == PERF_RECORD_MISC_USER && !user_frames++ &&
			    walk->sample->registers.len && !walk->by_simpleperf)
				add_skipped_callers(walk, address);
			returns = !walk->by_simpleperf; /* which has moved them back into their
							   calls */
		}
	}
	return user_frames;
}

static enum fg_truncation add_calls(struct walk *walk)
{
	struct fg_cursor calls = { .rest = walk->sample->calls };
	size_t count = calls.rest.len / sizeof(struct perf_branch_entry);
	if (!reserve(walk, count + 1))
		return FG_WHOLE;
	for (size_t i = 0; i < count; i++) {
		uint64_t from = fg_take_u64(&calls), to = fg_take_u64(&calls);
		fg_take_u64(&calls);
		if (!i)
			add_frame(walk, PERF_RECORD_MISC_USER, to, false);
		add_frame(walk, PERF_RECORD_MISC_USER, from, false);
	}
	return FG_TRUNCATED_BRANCH_RECORDS;
}

static enum fg_truncation add_unwound(struct walk *walk)
{
	static const enum fg_truncation limits[] = {
		[FG_UNWIND_COMPLETE] = FG_WHOLE,
		[FG_UNWIND_STACK_SHORT] = FG_TRUNCATED_STACK_COPY,
		[FG_UNWIND_NO_RULE] = FG_TRUNCATED_UNWIND_RULES,
		[FG_UNWIND_LOST] = FG_TRUNCATED_UNWIND_RULES,
	};
	const struct fg_perf_fields *sample = walk->sample;
	struct fg_snapshot snapshot;
	if (!take_snapshot(walk, &snapshot))
		return FG_TRUNCATED_MACHINE;
	struct fg_unwinder *unwinder = &walk->walker->unwinder;
	if (!walk->err)
		walk->err = fg_unwind(unwinder, &snapshot);
	if (!reserve(walk, unwinder->addresses.count))
		return FG_WHOLE;
	for (size_t i = 0; i < unwinder->addresses.count; i++)
		add_frame(walk, PERF_RECORD_MISC_USER, unwinder->addresses.items[i], false);
	/* No copy is taken of a stack that is gone or not in memory, and a larger one is no cure.
	 */
	return sample->stack.len ? limits[unwinder->end] : FG_TRUNCATED_STACK_ABSENT;
}

static enum fg_truncation add_callers(struct walk *walk)
{
	const struct fg_perf_fields *sample = walk->sample;
	const struct perf_event_attr *attr = &sample->event->attr;
	size_t user_frames = add_chain(walk, !sample->calls.len);
	if (sample->calls.len)
		return add_calls(walk);
	if (!user_frames && sample->registers.len && (attr->sample_type & PERF_SAMPLE_STACK_USER))
		return add_unwound(walk);
	if (!(attr->sample_type & PERF_SAMPLE_CALLCHAIN) && !sample->chain.len)
		return FG_TRUNCATED_NOT_RECORDED;
	size_t depth = walk->walker->frames.count - walk->first - walk->restored;
	if (depth >= (attr->sample_max_stack ? attr->sample_max_stack : USUAL_MAX_STACK))
		return FG_TRUNCATED_MAX_STACK;
	/* Kernel threads have no user part. */
	return user_frames ? FG_TRUNCATED_FRAME_POINTERS : FG_WHOLE;
}

static bool chain_starts_at_ip(const struct fg_perf_fields *sample)
{
	for (struct fg_cursor chain = { .rest = sample->chain }; chain.rest.len;) {
		uint64_t address = fg_take_u64(&chain);
		if (address < (uint64_t)PERF_CONTEXT_MAX)
			return address == sample->ip;
	}
	return false;
}

/* simpleperf unwinds as it records, unless it was told not to. */
static enum fg_truncation add_simpleperf_stack(struct walk *walk)
{
	const struct fg_perf_fields *sample = walk->sample;
	uint64_t fields = sample->event->attr.sample_type;
	if (!chain_starts_at_ip(sample))
		add_frame(walk, sample->mode, sample->ip, false);
	size_t user_frames = add_chain(walk, true);
	if (!user_frames && sample->registers.len && sample->stack.len) {
		if (sample->mode == PERF_RECORD_MISC_USER)
			walk->walker->frames.count = walk->first;
		enum fg_truncation limit = add_unwound(walk);
		if (walk->walker->frames.count == walk->first)
			add_frame(walk, sample->mode, sample->ip, false);
		return limit == FG_TRUNCATED_MACHINE ? FG_TRUNCATED_LEFT_TO_HOST : limit;
	}
	if (!(fields & PERF_SAMPLE_CALLCHAIN))
		return FG_TRUNCATED_NOT_RECORDED;
	if (!user_frames && sample->mode == PERF_RECORD_MISC_KERNEL)
		return FG_WHOLE;
	if (fields & PERF_SAMPLE_STACK_USER)
		return FG_TRUNCATED_ON_DEVICE;
	return walk->walker->frames.count - walk->first < USUAL_MAX_STACK
		       ? FG_TRUNCATED_FRAME_POINTERS
		       : FG_TRUNCATED_MAX_STACK;
}

/* A precise event's chain starts a little after the sampled instruction, and a branch stack at the
 * start of its function. Self weight belongs to the instruction, as in perf report. */
static void start_at_ip(struct walk *walk)
{
	const struct fg_perf_fields *sample = walk->sample;
	struct fg_perf_walker *walker = walk->walker;
	if (!sample->ip || !reserve(walk, 1))
		return;
	add_frame(walk, sample->mode, sample->ip, false);
	struct fg_perf_place **frames = walker->frames.items + walk->first;
	size_t depth = walker->frames.count - 1 - walk->first, later = 0;
	struct fg_perf_place *leaf = frames[depth];
	if (!depth || walk->err)
		return;
	walker->frames.count--;
	if (frames[0] == leaf ||
	    (leaf->key.in_kernel && sample->event->attr.exclude_callchain_kernel))
		return;
	while (later < depth && frames[later]->key.in_kernel && !leaf->key.in_kernel)
		later++;
	later += later < depth && frames[later]->key.in_kernel == leaf->key.in_kernel;
	memmove(frames + 1, frames + later, (depth - later) * sizeof(struct fg_perf_place *));
	frames[0] = leaf;
	walker->frames.count = walk->first + 1 + depth - later;
}

struct fg_error *fg_perf_walk(struct fg_perf_walker *walker, const struct fg_perf_fields *sample,
			      const struct fg_perf_context *context, struct fg_str arch,
			      enum fg_truncation *limit)
{
	struct walk walk = {
		.walker = walker,
		.sample = sample,
		.context = context,
		.arch = arch,
		.first = walker->frames.count,
		.by_simpleperf = fg_perf_simpleperf(walker->places)->recorded,
	};
	if (!walker->memos)
		walker->memos = calloc(1 << MEMO_BITS, sizeof(*walker->memos));
	if (!walker->memos)
		return fg_error_no_memory();
	if (reserve(&walk, sample->chain.len / sizeof(uint64_t) + 1))
		*limit = (walk.by_simpleperf ? add_simpleperf_stack : add_callers)(&walk);
	if (!walk.by_simpleperf)
		start_at_ip(&walk);
	return walk.err;
}

void fg_perf_walker_release(struct fg_perf_walker *walker)
{
	free(walker->frames.items);
	free(walker->memos);
	fg_unwinder_release(&walker->unwinder);
}
