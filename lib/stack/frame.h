/* The parts of a frame: [module`]function[ (file:line[:column])][_[mark]]. */
#ifndef FG_STACK_FRAME_H
#define FG_STACK_FRAME_H

#include "base/memory.h"

#define FG_UNKNOWN "[unknown]"
/* Stands for a part or a label that is missing. */
#define FG_NO_VALUE "[none]"

/* The texts point into the frame, and are empty where it lacks the part. */
struct fg_frame {
	struct fg_str module, function, file;
	struct fg_str position; /* the file and line as written, from the blank before them */
	uint64_t line, column;
	char mark; /* one of "kjiw01", or 0 */
};

struct fg_frame fg_frame_parse(struct fg_str text);

/* "module`function", or the function alone. */
static inline struct fg_str fg_frame_qualified(const struct fg_frame *frame)
{
	return fg_span(frame->module.len ? frame->module.data : frame->function.data,
		       fg_str_end(frame->function));
}

/* Takes the mark off the end of a frame and returns its letter, or 0. */
char fg_frame_take_mark(struct fg_str *text);

/* Appends text that is to stand in one frame or label: ';' becomes ':', a line break a blank. */
void fg_field_add(struct fg_buf *buf, struct fg_str text);

#endif
