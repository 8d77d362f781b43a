#include "symbol/code/x86-length.h"

enum {
	LONGEST = 15,
	ESCAPE = 0x0f,
	VEX2 = 0xc5,
	VEX3 = 0xc4,
	EVEX = 0x62,
	VZEROUPPER = 0x77,
};

/* The tables of opcodes, as VEX and EVEX number them. */
enum map {
	MAP_0F = 1,
	MAP_0F38 = 2,
	MAP_0F3A = 3,
	MAP_FP16 = 5,
	MAP_FP16_MORE = 6,
};

static bool is_among(uint8_t byte, const char *bytes)
{
	return byte && strchr(bytes, byte);
}

/* Of the ModRM byte, and the SIB byte and displacement that it calls for. */
static size_t operands_length(const uint8_t *modrm)
{
	unsigned mode = modrm[0] >> 6, base = modrm[0] & 7;
	if (mode == 3)
		return 1;
	bool has_sib = base == 4;
	if (has_sib)
		base = modrm[1] & 7;
	return 1 + has_sib + (mode == 1 ? 1 : mode == 2 || base == 5 ? 4 : 0);
}

/* From the opcode on. */
static size_t body_length(unsigned map, const uint8_t *opcode)
{
	if (map == MAP_0F && *opcode == VZEROUPPER)
		return 1;
	bool has_immediate =
		map == MAP_0F3A ||
		(map == MAP_0F && is_among(*opcode, "\x70\x71\x72\x73\xc2\xc4\xc5\xc6"));
	return 1 + operands_length(opcode + 1) + has_immediate;
}

static size_t vector_length(const uint8_t *prefix)
{
	unsigned map = *prefix == VEX2 ? MAP_0F : prefix[1] & (*prefix == VEX3 ? 0x1f : 7);
	size_t size = *prefix == VEX2 ? 2 : *prefix == VEX3 ? 3 : 4;
	bool known = (map >= MAP_0F && map <= MAP_0F3A) ||
		     (*prefix == EVEX && (map == MAP_FP16 || map == MAP_FP16_MORE));
	return known ? size + body_length(map, prefix + size) : 0;
}

/* Of the first table, only the groups that new instructions are still added to. */
static size_t escaped_length(const uint8_t *escape)
{
	if (escape[1] == 0x38 || escape[1] == 0x3a)
		return 2 + body_length(escape[1] == 0x38 ? MAP_0F38 : MAP_0F3A, escape + 2);
	return is_among(escape[1], "\x01\x0d\x18\x1a\x1b\x1c\x1e\x1f\xae\xc7")
		       ? 1 + body_length(MAP_0F, escape + 1)
		       : 0;
}

size_t fg_x86_length(struct fg_str code)
{
	uint8_t bytes[2 * LONGEST] = { 0 }; /* so that a cut one can be read to its end */
	size_t room = FG_MIN(code.len, LONGEST), prefixes = 0;
	memcpy(bytes, code.data, room);
	while (is_among(bytes[prefixes], "\x26\x2e\x36\x3e\x64\x65\x66\x67\xf0\xf2\xf3"))
		prefixes++;
	bool has_rex = (bytes[prefixes] & 0xf0) == 0x40;
	const uint8_t *first = bytes + prefixes + has_rex;
	size_t rest = 0;
	if (*first == ESCAPE)
		rest = escaped_length(first);
	else if (!has_rex && (*first == VEX2 || *first == VEX3 || *first == EVEX))
		rest = vector_length(first);
	size_t length = first - bytes + rest;
	return rest && length <= room ? length : 0;
}
