#include "cli/recording.h"

#include <errno.h>
#include <stdio.h>
#include <unistd.h>

#include "cli/collapse.h"
#include "cli/ending.h"
#include "cli/fleet.h"
#include "cli/outfile.h"
#include "cli/subject.h"
#include "format/table.h"
#include "read/collapse.h"
#include "stack/folded/writer.h"

#define NO_SAMPLES "[no samples]"

/* An input's reader has no context of its own. */
static const struct cli_recording *current;

static struct fg_error *add_to_both(void *context, const struct fg_stack *stack)
{
	const struct fg_consumer *output = context, *observer = &current->observer;
	struct fg_error *err = observer->add ? observer->add(observer->context, stack) : NULL;
	return err ? err : output->add(output->context, stack);
}

static struct fg_error *pass_idle_on(void *output)
{
	return fg_consumer_idle(output);
}

/* A picture of an earlier run must not pass for this one's, so there is one that says why it is
 * bare. Only an SVG needs a weight to draw it. */
static struct fg_error *add_no_samples(struct fg_intern *names, const struct fg_consumer *consumer)
{
	uint32_t frame = fg_intern(names, fg_str(NO_SAMPLES));
	struct fg_stack stack = { .frames = &frame,
				  .depth = 1,
				  .weight = fg_weight_of(current->picture.format == CLI_SVG) };
	return frame == FG_NONE ? fg_error_no_memory() : consumer->add(consumer->context, &stack);
}

static struct fg_error *read_stream(const struct fg_input *input, struct fg_intern *names,
				    const struct fg_consumer *consumer)
{
	const char *name = cli_subject_name(&current->opts);
	struct fg_consumer both = { add_to_both, pass_idle_on, (void *)consumer };
	struct fg_profile_file file = { .format = fg_format_named("perf-data") };
	struct fg_buf labels = { 0 };
	struct fg_collapse collapse;
	bool skippable;
	struct fg_error *err = fg_collapse_init(&collapse, &cli_collapse, names, both);
	if (!err)
		err = cli_fleet_labels(name, &labels);
	if (!err)
		err = fg_source_open_descriptor(fg_recorder_stream(current->recorder), name,
						input->log, &file.source);
	if (!err)
		err = fg_collapse_file(&collapse, &file, fg_buf_str(&labels), &skippable);
	if (!err)
		err = fg_collapse_finish(&collapse, NULL);
	if (!err && !collapse.delivery.count && current->picture.format != CLI_NO_PICTURE)
		err = add_no_samples(names, consumer);
	fg_profile_file_close(&file);
	fg_collapse_release(&collapse);
	fg_buf_release(&labels);
	return err;
}

static void settle_reading(struct cli *cli, const struct cli_recording *recording)
{
	if (recording->picture.format != CLI_NO_PICTURE) {
		cli_picture_settle_input(cli, &recording->picture);
		cli_collapse.input = &cli->input;
		cli_collapse.naming.lines |= cli->input.wants.lines;
	} else {
		cli->writes = CLI_FOLDED;
	}
	if (!cli->output_path)
		cli_want_label(cli, fg_str("time"));
	for (size_t i = 0; i < cli->labels.count; i++)
		if (fg_intern(&cli_collapse.labels, cli->labels.items[i]) == FG_NONE)
			cli_die(fg_error_no_memory());
	cli_collapse.full = true;
	cli_collapse.at_end = cli->output_path;
	cli_collapse.symbols.live = true;
	cli_settle_collapse(cli);
	cli->input.reader = read_stream;
}

void cli_recording_prepare(struct cli *cli, struct cli_recording *recording)
{
	current = recording;
	settle_reading(cli, recording);
	/* The bytes read are many times what is kept, and the terminal is the command's. */
	cli_messages.no_progress = true;
	cli_open_output(cli);
	struct fg_record_opts *opts = &recording->opts;
	opts->stdout_to_stderr = cli->sink->fd == STDOUT_FILENO;
	opts->data_fd = cli->sink->fd;
	if (opts->data_name && lseek(opts->data_fd, 0, SEEK_CUR) < 0)
		cli_die(fg_error_new("cannot write %s: perf.data needs a file that can seek",
				     opts->data_name));
}

static struct fg_error *drop(void *context, const struct fg_stack *stack)
{
	(void)context;
	(void)stack;
	return NULL;
}

static struct fg_error *write_stacks(struct cli *cli, const struct cli_recording *recording)
{
	if (recording->picture.format != CLI_NO_PICTURE)
		return cli_picture_write(cli, &recording->picture);
	/* The recorder writes perf.data itself. Reading it too gives the warnings and the table. */
	struct fg_writer writer = { .sink = cli->sink, .names = &cli->names };
	struct fg_consumer consumer = recording->opts.data_name
					      ? (struct fg_consumer){ .add = drop }
					      : fg_writer_consumer(&writer);
	struct fg_error *err = fg_input_read(&cli->input, &cli->names, &consumer);
	fg_writer_release(&writer);
	return err;
}

static struct fg_error *keep_old(const char *path)
{
	struct stat status;
	if (lstat(path, &status) < 0 || !S_ISREG(status.st_mode))
		return NULL;
	char *old;
	if (asprintf(&old, "%s.old", path) < 0)
		return fg_error_no_memory();
	/* Losing the recording would be worse than losing the one before. */
	if (rename(path, old) < 0)
		fg_warn(&cli_log, "cannot keep the last profile as %s: %s", old, strerror(errno));
	free(old);
	return NULL;
}

static struct fg_error *first_of(struct fg_error *first, struct fg_error *second)
{
	if (first)
		fg_error_free(second);
	return first ? first : second;
}

struct fg_error *cli_recording_write(struct cli *cli, struct cli_recording *recording)
{
	struct fg_error *err = cli_ending_watch(recording->recorder, cli->sink->fd);
	if (!err)
		err = write_stacks(cli, recording);
	cli_ending_unwatch();
	err = first_of(err, fg_recorder_finish(recording->recorder, &recording->outcome));
	if (!err && fg_buf_any_failed())
		err = fg_error_no_memory();
	if (!err)
		err = fg_sink_flush(cli->sink);
	if (!err && recording->keeps_old)
		err = keep_old(cli->output_path);
	err = first_of(err, cli_outfiles_close(!err));
	/* A reader must not have to wait for a command that runs on. */
	dup2(STDERR_FILENO, STDOUT_FILENO);
	return err;
}
