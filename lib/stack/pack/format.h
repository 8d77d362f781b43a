/* The packed form of a stream of stacks, which HTML pages carry: every line, unmerged and in order,
 * as one protobuf message of columns. Stored pages must open in every later release, so a change
 * here needs a new version, and the reader keeps the old ones. The page's own reader is
 * render/web/explorer/profile.js; all numbers but time steps fit the 53 bits that it has. */
#ifndef FG_STACK_PACK_FORMAT_H
#define FG_STACK_PACK_FORMAT_H

#include "stack/weight.h"

/* Version 2 adds FG_PACK_SOURCE. A message without it is written as version 1, which every release
 * reads. */
#define FG_PACK_VERSION 2

/* A column is packed varints. A missing one is all zeros. */
enum fg_pack_field {
	FG_PACK_LINE_COUNT = 1,
	FG_PACK_DIFFERENTIAL,
	FG_PACK_FRAME,	   /* repeats: a frame's text */
	FG_PACK_LABEL_SET, /* repeats: labels as in labels.h, perhaps with an FG_PACK_TIME_SLOT */
	FG_PACK_TIME_BASE, /* signed: the whole seconds that times count from */
	FG_PACK_TIME_TICK, /* the nanoseconds in a tick */

	/* The tree, parents first, from node 1; node 0 is the root. */
	FG_PACK_NODE_PARENT, /* how many nodes back */
	FG_PACK_NODE_FRAME,

	FG_PACK_LINE_NODE, /* signed: from that of the line before */
	FG_PACK_LINE_SET,
	FG_PACK_LINE_TIME, /* signed: ticks since the last, only for lines whose set has a slot */
	FG_PACK_LINE_WEIGHT,
	FG_PACK_LINE_BEFORE = FG_PACK_LINE_WEIGHT + 3,
	FG_PACK_FIELD_END = FG_PACK_LINE_BEFORE + 3, /* of version 1 */

	FG_PACK_SOURCE = FG_PACK_FIELD_END, /* repeats: a source file, which only the page reads */
};

/* All are bytes, and a missing one is empty. */
enum fg_pack_source_field {
	FG_PACK_SOURCE_FILE = 1, /* as frames name it */
	FG_PACK_SOURCE_TEXT,	 /* whole; a line ends with LF or CRLF */
	FG_PACK_SOURCE_PATH,	 /* where it was found, if that is elsewhere */
	FG_PACK_SOURCE_WARNING,	 /* a sentence, if it changed after the build */
};

/* A weight takes three columns: its whole part modulo this, the quotient, and its billionths. */
#define FG_PACK_WEIGHT_SPLIT UINT64_C(1000000000000000)

/* In place of a time's value stand a line feed, which no label holds, and a digit: its number of
 * decimals. A time that fg_pack_spell_time would spell otherwise stays as it is. */
#define FG_PACK_TIME_SLOT '\n'

static inline void fg_pack_spell_time(struct fg_buf *buf, int64_t time, unsigned decimals)
{
	uint64_t size = time < 0 ? -(uint64_t)time : (uint64_t)time, second = FG_WEIGHT_ONE;
	fg_buf_puts(buf, time < 0 ? "-" : "");
	fg_buf_number(buf, size / second, 10, 1);
	fg_buf_putc(buf, '.');
	fg_buf_number(buf, size % second, 10, FG_WEIGHT_PLACES);
	if (!buf->failed)
		buf->len -= FG_WEIGHT_PLACES - decimals + !decimals;
}

/* Signed numbers are in protobuf's zigzag form. */
static inline uint64_t fg_pack_zigzag(int64_t value)
{
	return (uint64_t)value << 1 ^ -(uint64_t)(value < 0);
}

static inline int64_t fg_pack_unzigzag(uint64_t value)
{
	return (int64_t)(value >> 1 ^ -(value & 1));
}

#endif
