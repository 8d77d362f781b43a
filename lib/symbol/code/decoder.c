#include "symbol/code/decoder.h"

#include <capstone/capstone.h>
#include <dlfcn.h>
#include <errno.h>
#include <pthread.h>
#include <setjmp.h>

#include "symbol/code/x86-length.h"

/* Each major version has its own layout of cs_insn, so only that of the header will do. */
#define QUOTE(text) #text
#define TEXT_OF(macro) QUOTE(macro)
#define MAJOR TEXT_OF(CS_API_MAJOR)
#define LIBRARY "libcapstone.so." MAJOR

#if CS_API_MAJOR >= 6
#define CS_ARCH_ARM64 CS_ARCH_AARCH64
#endif

#define X86_NOP "\x90"
#define ARM64_NOP "\x1f\x20\x03\xd5"

enum {
	ARM64_SIZE = 4,
};

struct fg_decoder {
	enum fg_arch arch;
	csh handle;
	cs_insn *instruction;
};

/* Linking it would add its megabytes of tables, and their relocation, to every start. */
static struct {
	__typeof__(cs_open) *open;
	__typeof__(cs_option) *option;
	__typeof__(cs_malloc) *allocate;
	__typeof__(cs_disasm_iter) *decode;
	__typeof__(cs_free) *free;
	__typeof__(cs_close) *close;
	char failure[200];
	bool lacked_memory;
} library;

/* Capstone does not check what it allocates as it opens and first decodes, so those are left. */
static _Thread_local jmp_buf *way_out;

static void *or_leave(void *memory)
{
	if (!memory && way_out)
		longjmp(*way_out, 1);
	return memory;
}

static void *checked_malloc(size_t size)
{
	return or_leave(malloc(size));
}

static void *checked_calloc(size_t count, size_t size)
{
	return or_leave(calloc(count, size));
}

static void load_library(void)
{
	errno = 0;
	void *handle = dlopen(LIBRARY, RTLD_NOW);
	if (handle && (library.open = dlsym(handle, "cs_open")) &&
	    (library.option = dlsym(handle, "cs_option")) &&
	    (library.allocate = dlsym(handle, "cs_malloc")) &&
	    (library.decode = dlsym(handle, "cs_disasm_iter")) &&
	    (library.free = dlsym(handle, "cs_free")) &&
	    (library.close = dlsym(handle, "cs_close"))) {
		cs_opt_mem memory = { checked_malloc, checked_calloc, realloc, free, vsnprintf };
		library.option(0, CS_OPT_MEM, (uintptr_t)&memory);
		return;
	}
	library.lacked_memory = errno == ENOMEM;
	const char *why = dlerror();
	snprintf(library.failure, sizeof(library.failure), "%s", why ? why : "");
}

static cs_err start(struct fg_decoder *decoder, jmp_buf *on_shortage)
{
	if (setjmp(*on_shortage))
		return CS_ERR_MEM;
	bool x86 = decoder->arch == FG_ARCH_X86_64;
	cs_err code = x86 ? library.open(CS_ARCH_X86, CS_MODE_64, &decoder->handle)
			  : library.open(CS_ARCH_ARM64, CS_MODE_ARM, &decoder->handle);
	if (!code && x86)
		code = library.option(decoder->handle, CS_OPT_SYNTAX, CS_OPT_SYNTAX_ATT);
	if (code)
		return code;
	decoder->instruction = library.allocate(decoder->handle);
	fg_decode(decoder, fg_str(x86 ? X86_NOP : ARM64_NOP), 0);
	return CS_ERR_OK;
}

struct fg_error *fg_decoder_new(enum fg_arch arch, struct fg_decoder **result)
{
	static pthread_once_t loaded = PTHREAD_ONCE_INIT;
	pthread_once(&loaded, load_library);
	if (!library.close && !library.lacked_memory)
		return fg_error_new("--asm needs the library capstone " MAJOR
				    " (%s): install libcapstone" MAJOR,
				    library.failure);
	struct fg_decoder *decoder = library.close ? calloc(1, sizeof(*decoder)) : NULL;
	if (!decoder)
		return fg_error_no_memory();
	decoder->arch = arch;
	jmp_buf on_shortage;
	way_out = &on_shortage;
	cs_err code = start(decoder, way_out);
	way_out = NULL;
	if (!code) {
		*result = decoder;
		return NULL;
	}
	fg_decoder_free(decoder);
	return code == CS_ERR_MEM
		       ? fg_error_no_memory()
		       : fg_error_new(LIBRARY " was built without %s: install libcapstone" MAJOR,
				      arch == FG_ARCH_X86_64 ? "x86-64 in AT&T's syntax" : "arm64");
}

void fg_decoder_free(struct fg_decoder *decoder)
{
	if (decoder && decoder->instruction)
		library.free(decoder->instruction, 1);
	if (decoder && decoder->handle)
		library.close(&decoder->handle);
	free(decoder);
}

/* The text tells all that is needed. Capstone's details take longer, and change with each version.
 * A name that ends in '*' is a prefix, and the first row to match counts. */
struct flow_rule {
	const char *mnemonic;
	enum fg_flow flow;
};

static const struct flow_rule x86_flows[] = {
	{ "call*", FG_FLOW_CALL },
	{ "jmp*", FG_FLOW_JUMP },
	{ "j*", FG_FLOW_BRANCH },
	{ "loop*", FG_FLOW_BRANCH },
	{ "xbegin", FG_FLOW_BRANCH },
	{ "ret*", FG_FLOW_END },
	{ "ud2", FG_FLOW_END },
	{ "hlt", FG_FLOW_END },
	{ "syscall", FG_FLOW_SYSTEM_CALL },
	{ 0 },
};

static const struct flow_rule arm64_flows[] = {
	{ "bl", FG_FLOW_CALL },	    { "blr*", FG_FLOW_CALL },	    { "b", FG_FLOW_JUMP },
	{ "br", FG_FLOW_JUMP },	    { "b.*", FG_FLOW_BRANCH },	    { "cbz", FG_FLOW_BRANCH },
	{ "cbnz", FG_FLOW_BRANCH }, { "tbz", FG_FLOW_BRANCH },	    { "tbnz", FG_FLOW_BRANCH },
	{ "ret*", FG_FLOW_END },    { "svc", FG_FLOW_SYSTEM_CALL }, { 0 },
};

static enum fg_flow flow_of(const struct flow_rule *rules, struct fg_str mnemonic)
{
	for (; rules->mnemonic; rules++) {
		if (*rules->mnemonic != *mnemonic.data)
			continue;
		struct fg_str name = fg_str(rules->mnemonic), start = mnemonic;
		if (fg_str_drop_suffix(&name, "*"))
			start.len = FG_MIN(start.len, name.len);
		if (fg_str_equal(name, start))
			break;
	}
	return rules->flow;
}

/* Such as "0x1f", "-0x1f" or "8". */
static bool parse_number(struct fg_str text, uint64_t *value)
{
	bool negative = fg_str_drop_prefix(&text, "-");
	unsigned base = fg_str_drop_prefix(&text, "0x") ? 16 : 10;
	if (!fg_str_to_u64(text, base, value))
		return false;
	*value = negative ? -*value : *value;
	return true;
}

static void take_target(struct fg_decoded *decoded)
{
	struct fg_str word = fg_str_last_word(decoded->operands), number = word;
	fg_str_drop_prefix(&number, "#");
	if (parse_number(number, &decoded->target))
		decoded->operands.len -= word.len;
}

static void find_reference(struct fg_decoded *decoded, uint64_t next)
{
	const char *end = fg_str_search(decoded->operands, "(%rip)"), *start = end;
	if (!end)
		return;
	while (start > decoded->operands.data && !strchr(" *:", start[-1]))
		start--;
	uint64_t distance = 0;
	if (start == end || parse_number(fg_span(start, end), &distance))
		decoded->reference = next + distance;
}

/* In AVX-512, capstone may take an address's index for a vector register, which it is only in a
 * gather or a scatter. */
static bool has_wrong_index(const cs_insn *instruction)
{
	const char *open = strchr(instruction->op_str, '('),
		   *close = open ? strchr(open, ')') : NULL;
	return close && fg_str_search(fg_span(open, close), "mm") &&
	       !strstr(instruction->mnemonic, "gather") &&
	       !strstr(instruction->mnemonic, "scatter");
}

struct fg_decoded fg_decode(struct fg_decoder *decoder, struct fg_str code, uint64_t address)
{
	bool x86 = decoder->arch == FG_ARCH_X86_64;
	struct fg_decoded decoded = { .size = x86 ? fg_x86_length(code)
						  : FG_MIN(code.len, ARM64_SIZE) };
	const uint8_t *bytes = (const uint8_t *)code.data;
	cs_insn *instruction = decoder->instruction;
	/* Capstone takes some new instructions for older ones of another length. */
	if (!library.decode(decoder->handle, &bytes, &code.len, &address, instruction) ||
	    (decoded.size && decoded.size != instruction->size) ||
	    (x86 && has_wrong_index(instruction)))
		return decoded;
	decoded.size = instruction->size;
	decoded.mnemonic = fg_str(instruction->mnemonic);
	decoded.operands = fg_str(instruction->op_str);
	decoded.flow = flow_of(x86 ? x86_flows : arm64_flows, fg_str_last_word(decoded.mnemonic));
	if (decoded.flow == FG_FLOW_CALL || decoded.flow == FG_FLOW_BRANCH ||
	    decoded.flow == FG_FLOW_JUMP)
		take_target(&decoded);
	if (x86)
		find_reference(&decoded, address);
	return decoded;
}
