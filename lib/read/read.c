#include "read/read.h"

#include "format/table.h"
#include "read/code/reader.h"
#include "read/collapse.h"
#include "stack/folded/reader.h"

struct reading {
	const struct fg_input *input;
	struct fg_intern *names;
	const struct fg_consumer *consumer;
	struct fg_collapse collapse;
	unsigned counts; /* weights on the lines so far; 0 before the first */
};

/* Remedies are worded for fg-collapse. Gives the message anew if it names a flag that only that
 * command has, and else NULL. */
static struct fg_error *name_the_command(const struct fg_input *input, const char *message)
{
	static const char *const flags[] = {
		"--symfs",	"--kallsyms", "--vmlinux",     "--perf-map",
		"--debuginfod", "--list",     "with --format",
	};
	for (size_t i = 0; i < FG_COUNT(flags); i++)
		if (strstr(message, flags[i]) && !strstr(message, "with its --"))
			return fg_error_new("%s (%s is a flag of fg-collapse%s)", message,
					    strchr(flags[i], '-'),
					    input->wants.code
						    ? "; --asm finds the files that were given to "
						      "perf buildid-cache --add"
						    : ", whose --full output can be piped here");
	return NULL;
}

static void warn(void *context, const char *message)
{
	const struct fg_input *input = context;
	struct fg_error *reworded = name_the_command(input, message);
	fg_warn(input->log, "%s", reworded ? fg_error_message(reworded) : message);
	fg_error_free(reworded);
}

static struct fg_error *add_counts(struct reading *reading, unsigned counts)
{
	if (counts && reading->counts && counts != reading->counts)
		return fg_stack_kinds_mixed();
	reading->counts = counts ? counts : reading->counts;
	return NULL;
}

static struct fg_error *add_collapsed(void *context, const struct fg_stack *stack)
{
	struct reading *reading = context;
	struct fg_error *err = add_counts(reading, 1 + stack->differential);
	return err ? err : reading->consumer->add(reading->consumer->context, stack);
}

static struct fg_error *idle(void *reading)
{
	return fg_consumer_idle(((struct reading *)reading)->consumer);
}

static struct fg_error *read_folded(struct reading *reading, struct fg_source *source)
{
	unsigned counts = reading->input->counts;
	struct fg_error *err = fg_collapse_finish(&reading->collapse, NULL);
	if (!err && !counts)
		err = fg_folded_counts(source, &counts);
	if (err)
		return err;
	err = add_counts(reading, counts);
	return err ? fg_error_at(err, "%s", fg_source_name(source))
		   : fg_folded_read(source, reading->input->threads, counts, reading->names,
				    reading->consumer);
}

static struct fg_error *read_path(struct reading *reading, const char *path)
{
	const struct fg_input *input = reading->input;
	struct fg_profile_file file;
	struct fg_error *err = fg_profile_file_open(&file, path, NULL, true, input->log);
	/* Text of no known format is taken for folded text, whose reader says what is wrong with
	 * it. */
	bool folded = !file.format || file.format == &fg_format_folded, skippable;
	if (input->facts)
		input->facts->collapsed |= !folded;
	if (!err && input->wants.code && file.format != &fg_format_perf_data)
		err = fg_error_new("%s: --asm needs the recording itself, from perf record or "
				   "fg-record -o FILE.data; %s input does not lead to the code",
				   fg_source_name(file.source),
				   folded ? "folded" : file.format->name);
	if (!err)
		err = folded ? read_folded(reading, file.source)
			     : fg_collapse_file(&reading->collapse, &file, fg_str(""), &skippable);
	fg_profile_file_close(&file);
	return err;
}

struct fg_error *fg_read(const struct fg_input *input, struct fg_intern *names,
			 const struct fg_consumer *consumer)
{
	struct fg_log log = { .warn = warn,
			      .context = (void *)input,
			      .strict = input->log && input->log->strict };
	struct fg_collapse_opts opts = {
		.threads = input->threads,
		.log = &log,
		.naming = { .modules = true, .lines = input->wants.lines },
		.labels = input->wants.labels ? *input->wants.labels : (struct fg_intern){ 0 },
		.symbols = { .focus = input->wants.focus,
			     .focus_is_whole = input->wants.focus_is_whole,
			     .code = input->wants.code },
		.full = true,
		.keep_order = input->wants.keep_order,
		.at_end = input->wants.at_end,
		.input = input,
	};
	struct reading reading = { .input = input, .names = names, .consumer = consumer };
	struct fg_error *err =
		fg_collapse_init(&reading.collapse, &opts, names,
				 (struct fg_consumer){ add_collapsed, idle, &reading });
	if (!err && input->wants.code)
		err = fg_code_start(input, names, &opts.naming);
	for (size_t i = 0; !err && i < input->path_count; i++) {
		/* The next file may be a pipe that keeps us waiting. */
		err = i ? fg_consumer_idle(consumer) : NULL;
		if (!err)
			err = read_path(&reading, input->paths[i]);
	}
	if (!err)
		err = fg_collapse_finish(&reading.collapse, NULL);
	fg_collapse_release(&reading.collapse);
	if (!err || err == fg_error_stop())
		return NULL;
	struct fg_error *reworded = name_the_command(input, fg_error_message(err));
	if (reworded)
		fg_error_free(err);
	return reworded ? reworded : err;
}

bool fg_read_is_folded(const char *path)
{
	struct fg_profile_file file;
	struct fg_error *err = fg_profile_file_open(&file, path, NULL, false, NULL);
	bool folded = !err && file.format == &fg_format_folded;
	fg_error_free(err);
	fg_profile_file_close(&file);
	return folded;
}
