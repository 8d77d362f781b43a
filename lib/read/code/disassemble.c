/* On x86-64, bytes that are read from the wrong start still look like instructions. So decoding
 * goes on only from a known start: a sampled address, a jump's target, the first byte of a source
 * line, or the end of an instruction. What cannot be reached so is shown as bytes. */
#include "read/code/disassemble.h"

#include "read/naming.h"

enum {
	MNEMONIC_WIDTH = 7,
	BYTES_A_ROW = 8,
};

#define NO_DOUBT SIZE_MAX

struct sweep {
	struct fg_code_reader *reader;
	const struct fg_known_routine *known;
	struct fg_routine_code code;
	struct fg_decoder *decoder;
	struct fg_disassembly *result;

	/* Of the part that is being decoded. */
	const struct fg_routine_part *part;
	bool *starts; /* by offset: an instruction is known to begin here */
	/* Data may follow a jump or a return. This is the first instruction after one, until a
	 * known start shows that decoding is in step. */
	size_t doubt;

	struct fg_locations located, named; /* the latter are those of `frames` */
	struct fg_code_frames frames;
	struct fg_ids ids;
	struct fg_buf text, name;
	struct fg_error *err; /* the first */
};

static void fail(struct sweep *sweep, struct fg_error *err)
{
	if (sweep->err)
		fg_error_free(err);
	else
		sweep->err = err;
}

static void need_memory(struct sweep *sweep, bool enough)
{
	if (!enough)
		fail(sweep, fg_error_no_memory());
}

static struct fg_str keep(struct sweep *sweep, struct fg_str text)
{
	const char *copy = fg_arena_copy(&sweep->reader->texts, text);
	need_memory(sweep, copy && !sweep->text.failed && !sweep->name.failed);
	return (struct fg_str){ copy, copy ? text.len : 0 };
}

/* A binary gives the same text the same place, so nothing is compared byte by byte. */
static bool is_same_location(const struct fg_location *a, const struct fg_location *b)
{
	return a->line == b->line && a->file.data == b->file.data &&
	       a->function.data == b->function.data;
}

static uint32_t name_location(struct sweep *sweep, const struct fg_location *location)
{
	struct fg_symbol symbol = { .function = location->function,
				    .module = sweep->known->module,
				    .file = location->file,
				    .line = location->line,
				    .native = true };
	if (sweep->reader->stamps && symbol.file.len)
		fail(sweep,
		     fg_stamps_add(sweep->reader->stamps, symbol.file, symbol.module,
				   (struct fg_build_stamp){ location->md5, location->built }));
	sweep->name.len = 0;
	fg_name_frame(&sweep->name, &symbol, &sweep->reader->naming);
	return sweep->name.failed ? FG_NONE
				  : fg_intern(sweep->reader->names, fg_buf_str(&sweep->name));
}

static struct fg_code_frames frames_at(struct sweep *sweep, size_t offset)
{
	struct fg_locations *located = &sweep->located, *named = &sweep->named;
	fail(sweep,
	     fg_routine_frames(&sweep->known->routine, sweep->part->start + offset, located));
	need_memory(sweep, FG_RESERVE(&sweep->ids, located->count));
	if (sweep->err || !located->count)
		return (struct fg_code_frames){ 0 };
	bool changed = located->count != named->count;
	for (size_t i = 0; i < located->count; i++) {
		if (i < named->count && is_same_location(&located->items[i], &named->items[i]))
			continue;
		changed = true;
		sweep->ids.items[i] = name_location(sweep, &located->items[i]);
		need_memory(sweep, sweep->ids.items[i] != FG_NONE);
	}
	if (changed)
		need_memory(sweep, fg_code_keep_frames(sweep->reader, sweep->ids.items,
						       located->count, &sweep->frames));
	struct fg_locations spare = *named;
	*named = *located;
	*located = spare;
	return sweep->frames;
}

static bool is_in_routine(const struct sweep *sweep, uint64_t address)
{
	for (size_t i = 0; i < sweep->code.count; i++)
		if (address - sweep->code.parts[i].start < sweep->code.parts[i].bytes.len)
			return true;
	return false;
}

static void mark_start(struct sweep *sweep, uint64_t address)
{
	if (address - sweep->part->start < sweep->part->bytes.len)
		sweep->starts[address - sweep->part->start] = true;
}

/* Appends " <puts@plt>" or " <main+0x1f>" to the text, and gives the name alone. */
static struct fg_str put_name(struct sweep *sweep, uint64_t address)
{
	struct fg_buf *text = &sweep->text;
	uint64_t offset = 0;
	sweep->name.len = 0;
	fail(sweep,
	     fg_routine_name_address(&sweep->known->routine, address, &sweep->name, &offset));
	if (!sweep->name.len)
		return (struct fg_str){ 0 };
	struct fg_symbol symbol = { .function = fg_buf_str(&sweep->name), .native = true };
	struct fg_str table = { 0 };
	if (fg_str_drop_suffix(&symbol.function, "@plt") ||
	    fg_str_drop_suffix(&symbol.function, "@got"))
		table = fg_str_from(fg_buf_str(&sweep->name), symbol.function.len);
	fg_buf_puts(text, " <");
	size_t start = text->len;
	fg_name_frame(text, &symbol, &(struct fg_naming_opts){ 0 });
	fg_buf_add(text, table);
	struct fg_str name = keep(sweep, fg_str_from(fg_buf_str(text), start));
	if (offset) {
		fg_buf_puts(text, "+0x");
		fg_buf_number(text, offset, 16, 1);
	}
	fg_buf_putc(text, '>');
	return name;
}

static void add(struct sweep *sweep, struct fg_instruction instruction, size_t offset)
{
	instruction.address = sweep->part->start + offset;
	instruction.text = keep(sweep, fg_str_trim_end(fg_buf_str(&sweep->text)));
	instruction.cold = sweep->part != sweep->code.parts;
	need_memory(sweep, FG_PUSH(&sweep->result->instructions, instruction));
}

static void add_decoded(struct sweep *sweep, const struct fg_decoded *decoded, size_t offset,
			struct fg_code_frames frames)
{
	bool calls = decoded->flow == FG_FLOW_CALL;
	struct fg_instruction instruction = {
		.target = decoded->target,
		.frames = frames,
		.size = decoded->size,
		.system_call = decoded->flow == FG_FLOW_SYSTEM_CALL,
		.jumps_within = !calls && is_in_routine(sweep, decoded->target),
	};
	struct fg_buf *text = &sweep->text;
	text->len = 0;
	fg_buf_add(text, decoded->mnemonic);
	do
		fg_buf_putc(text, ' ');
	while (text->len < MNEMONIC_WIDTH && !text->failed);
	fg_buf_add(text, decoded->operands);
	uint64_t address = decoded->target ? decoded->target : decoded->reference;
	if (address) {
		fg_buf_puts(text, decoded->target ? "" : "  # ");
		fg_buf_number(text, address, 16, 1);
	}
	if (address && !instruction.jumps_within) {
		struct fg_str name = put_name(sweep, address);
		if (decoded->flow != FG_FLOW_ON)
			instruction.callee = name;
	}
	if (instruction.jumps_within && sweep->doubt == NO_DOUBT)
		mark_start(sweep, decoded->target);
	add(sweep, instruction, offset);
}

static void add_bytes(struct sweep *sweep, size_t offset, size_t size)
{
	sweep->text.len = 0;
	for (size_t i = 0; i < size; i++) {
		fg_buf_puts(&sweep->text, i ? ",0x" : ".byte  0x");
		fg_buf_number(&sweep->text, (uint8_t)sweep->part->bytes.data[offset + i], 16, 2);
	}
	add(sweep,
	    (struct fg_instruction){
		    .frames = frames_at(sweep, offset), .size = size, .undecoded = true },
	    offset);
}

/* Shows as bytes what is in doubt, and all from `offset` to the next known start, which it gives.
 */
static size_t skip(struct sweep *sweep, size_t offset)
{
	const uint32_t *line = frames_at(sweep, offset).ids;
	size_t end = offset + 1;
	while (!sweep->err && end < sweep->part->bytes.len && !sweep->starts[end] &&
	       frames_at(sweep, end).ids == line)
		end++;
	if (sweep->doubt < sweep->result->instructions.count) {
		offset = sweep->result->instructions.items[sweep->doubt].address -
			 sweep->part->start;
		sweep->result->instructions.count = sweep->doubt;
	}
	for (; offset < end; offset += BYTES_A_ROW)
		add_bytes(sweep, offset, FG_MIN(end - offset, BYTES_A_ROW));
	sweep->doubt = NO_DOUBT;
	return end;
}

static bool covers_start(const struct sweep *sweep, size_t offset, size_t size)
{
	return sweep->code.arch == FG_ARCH_X86_64 &&
	       memchr(sweep->starts + offset + 1, true, size - 1);
}

static void sweep_part(struct sweep *sweep)
{
	struct fg_str bytes = sweep->part->bytes;
	struct fg_code_frames frames = frames_at(sweep, 0);
	sweep->doubt = NO_DOUBT;
	for (size_t offset = 0, end; !sweep->err && offset < bytes.len; offset = end) {
		struct fg_decoded decoded = fg_decode(sweep->decoder, fg_str_from(bytes, offset),
						      sweep->part->start + offset);
		end = offset + decoded.size;
		struct fg_code_frames next = end < bytes.len ? frames_at(sweep, end) : frames;
		bool new_line = next.ids != frames.ids;
		bool may_be_data = sweep->doubt != NO_DOUBT && sweep->code.arch == FG_ARCH_X86_64;
		if (!decoded.size || covers_start(sweep, offset, decoded.size) ||
		    (may_be_data && new_line && frames_at(sweep, end - 1).ids != frames.ids)) {
			end = skip(sweep, offset);
			frames = frames_at(sweep, FG_MIN(end, bytes.len - 1));
			continue;
		}
		if (decoded.mnemonic.len)
			add_decoded(sweep, &decoded, offset, frames);
		else
			add_bytes(sweep, offset, decoded.size);
		if (new_line || sweep->starts[end])
			sweep->doubt = NO_DOUBT;
		else if (sweep->doubt == NO_DOUBT &&
			 (decoded.flow == FG_FLOW_JUMP || decoded.flow == FG_FLOW_END))
			sweep->doubt = sweep->result->instructions.count;
		frames = next;
	}
}

static void mark_targets(struct fg_disassembly *disassembly)
{
	struct fg_instruction *items = disassembly->instructions.items;
	for (size_t i = 0; i < disassembly->instructions.count; i++) {
		uint32_t target = items[i].jumps_within
					  ? fg_instruction_at(disassembly, items[i].target)
					  : FG_NONE;
		items[i].jumps_back = target <= i;
		if (target != FG_NONE)
			items[target].jumped_to = true;
	}
}

struct fg_error *fg_disassemble(struct fg_code_reader *reader, uint32_t routine,
				const uint64_t *sampled, size_t count,
				struct fg_disassembly *disassembly)
{
	struct sweep sweep = { .reader = reader,
			       .known = &reader->routines.items[routine],
			       .result = disassembly };
	sweep.err = fg_routine_read(&sweep.known->routine, &sweep.code, &sweep.text);
	disassembly->why_not = keep(&sweep, fg_buf_str(&sweep.text));
	struct fg_decoder **decoder = &reader->decoders[sweep.code.arch];
	if (!sweep.err && sweep.code.count && !*decoder)
		sweep.err = fg_decoder_new(sweep.code.arch, decoder);
	sweep.decoder = *decoder;
	for (size_t part = 0; !sweep.err && part < sweep.code.count; part++) {
		sweep.part = &sweep.code.parts[part];
		sweep.starts = calloc(sweep.part->bytes.len + 1, sizeof(*sweep.starts));
		need_memory(&sweep, sweep.starts);
		for (size_t i = 0; sweep.starts && i < count; i++)
			mark_start(&sweep, sampled[i]);
		if (sweep.starts)
			sweep_part(&sweep);
		free(sweep.starts);
	}
	mark_targets(disassembly);
	if (!sweep.err && sweep.code.count)
		sweep.err = fg_routine_check(&sweep.known->routine);
	free(sweep.located.items);
	free(sweep.named.items);
	free(sweep.ids.items);
	fg_buf_release(&sweep.text);
	fg_buf_release(&sweep.name);
	return sweep.err;
}
