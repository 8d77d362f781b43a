#include "stack/folded/writer.h"

#include "base/text.h"
#include "io/codec.h"
#include "stack/labels.h"

static bool needs_front_guard(struct fg_str first, const struct fg_stack *stack)
{
	struct fg_label label;
	if (fg_label_parse(first, &label) || fg_str_starts(first, "# "))
		return true;
	/* Readers drop these at the start of a line, "# 5" is a comment, and any line may become a
	 * file's first, which must not look compressed. */
	return !stack->labels.len &&
	       (fg_is_blank(first.data[0]) || fg_str_starts(first, FG_BYTE_ORDER_MARK) ||
		(stack->depth == 1 && fg_str_is(first, "#")) || fg_codec_for(first));
}

/* Without the ';', "Thread 1 5" would read as a differential line. */
static bool needs_back_guard(struct fg_str last)
{
	if (fg_is_letter(last.data[last.len - 1]))
		return false;
	struct fg_str word = fg_str_last_word(last);
	return word.len < last.len && (!word.len || fg_weight_is_number(word));
}

static bool update_text(struct fg_writer *writer, const struct fg_stack *stack)
{
	if (!FG_RESERVE(&writer->frames, stack->depth) || !FG_RESERVE(&writer->ends, stack->depth))
		return false;
	size_t shared = fg_common_ids(writer->frames.items, stack->frames,
				      FG_MIN(writer->frames.count, stack->depth));
	writer->text.len = shared ? writer->ends.items[shared - 1] : 0;
	for (size_t i = shared; i < stack->depth; i++) {
		fg_buf_add(&writer->text, writer->names->items[stack->frames[i]]);
		fg_buf_putc(&writer->text, ';');
		writer->frames.items[i] = stack->frames[i];
		writer->ends.items[i] = writer->text.len;
	}
	writer->frames.count = stack->depth;
	return !writer->text.failed;
}

static void put(struct fg_sink *sink, struct fg_str text)
{
	if (sink->terminal)
		fg_text_clean(&sink->buf, text);
	else
		fg_buf_add(&sink->buf, text);
}

struct fg_error *fg_writer_add(struct fg_writer *writer, const struct fg_stack *stack)
{
	if (!update_text(writer, stack))
		return fg_error_no_memory();
	const struct fg_str *names = writer->names->items;
	struct fg_str frames = fg_buf_str(&writer->text);
	if (!needs_back_guard(names[stack->frames[stack->depth - 1]]))
		frames.len--;

	struct fg_buf *out = &writer->sink->buf;
	put(writer->sink, stack->labels);
	if (needs_front_guard(names[stack->frames[0]], stack))
		fg_buf_putc(out, ';');
	put(writer->sink, frames);
	if (stack->differential) {
		fg_buf_putc(out, ' ');
		fg_weight_format(out, stack->before);
	}
	fg_buf_putc(out, ' ');
	fg_weight_format(out, stack->weight);
	fg_buf_putc(out, '\n');
	return fg_sink_drain(writer->sink);
}

void fg_writer_release(struct fg_writer *writer)
{
	free(writer->frames.items);
	free(writer->ends.items);
	fg_buf_release(&writer->text);
}

static struct fg_error *add(void *writer, const struct fg_stack *stack)
{
	return fg_writer_add(writer, stack);
}

static struct fg_error *flush(void *writer)
{
	return fg_sink_flush(((struct fg_writer *)writer)->sink);
}

struct fg_consumer fg_writer_consumer(struct fg_writer *writer)
{
	return (struct fg_consumer){ add, flush, writer };
}
