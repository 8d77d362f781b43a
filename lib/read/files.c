/* Many files. A small folded file is too short to share among threads, so each worker reads some
 * ahead of their turn, into a profile of its own, and holds back their lines, warnings and errors.
 * The commit passes those on in the order of the list, and reads any other file itself, with all
 * the threads. So nothing that the user sees depends on how many there are. */
#include "read/files.h"

#include <sys/stat.h>

#include "base/os.h"
#include "base/workers.h"
#include "format/table.h"
#include "stack/folded/own-names.h"

enum {
	LARGEST_READ_AHEAD = 8 << 20, /* bytes of a file, as it is stored */
	LARGEST_BATCH = 8,	      /* evens out the files' sizes, so workers seldom wait */
	BATCHES_FOR_A_WORKER = 16,    /* at least, so that all end together */
	DESCRIPTORS_KEPT = 16,	      /* for the output, and a file that is read in its turn */
};

struct job {
	const char *path;
	struct fg_buf labels;
	uint64_t size;

	bool settled; /* it needs no reading in its turn, and these hold the outcome */
	struct fg_profile lines;
	struct fg_buf warnings; /* each ends in a NUL */
	struct fg_error *error;
	bool skippable;
};

struct worker {
	struct job jobs[LARGEST_BATCH];
	size_t job_count;

	struct fg_collapse collapse; /* zero until it is needed; it borrows the next three */
	struct fg_collapse_opts opts;
	struct fg_log log;
	struct fg_own_names own;
	struct fg_ids frames;
};

struct reading {
	struct fg_collapse *collapse;
	const struct fg_collapse_files *files;
	bool reads_ahead;
	size_t batch, taken;
	size_t skipped, merged_ahead;
	uint64_t bytes_ahead;
};

static void release_job(struct job *job)
{
	fg_buf_release(&job->labels);
	fg_profile_release(&job->lines);
	fg_buf_release(&job->warnings);
	fg_error_free(job->error);
	*job = (struct job){ 0 };
}

static struct fg_error *take(void *context, void *local, const atomic_bool *stop, bool *last)
{
	(void)stop;
	struct reading *reading = context;
	struct worker *worker = local;
	const struct fg_collapse_files *files = reading->files;
	worker->job_count = FG_MIN(reading->batch, files->count - reading->taken);
	for (struct job *job = worker->jobs; job < worker->jobs + worker->job_count; job++) {
		job->path = files->paths[reading->taken++];
		job->error = files->label(job->path, &job->labels);
		job->settled = job->error != NULL;
		job->skippable = job->error && !fg_error_is_shortage(job->error);
	}
	*last = reading->taken == files->count;
	return NULL;
}

static void hold_warning(void *warnings, const char *message)
{
	fg_buf_puts(warnings, message);
	fg_buf_putc(warnings, '\0');
}

static struct fg_error *start_worker(struct worker *worker, const struct fg_collapse_opts *opts)
{
	worker->log =
		(struct fg_log){ .warn = hold_warning, .strict = opts->log && opts->log->strict };
	worker->opts = *opts;
	worker->opts.log = &worker->log;
	worker->opts.threads = 1;
	return fg_collapse_init(&worker->collapse, &worker->opts, &worker->own.names,
				(struct fg_consumer){ 0 });
}

/* A pipe could not be opened again, had it another format. */
static void read_ahead(struct worker *worker, struct job *job)
{
	struct stat status;
	if (job->settled || strcmp(job->path, "-") == 0 || stat(job->path, &status) < 0 ||
	    !S_ISREG(status.st_mode) || status.st_size > LARGEST_READ_AHEAD)
		return;
	job->size = status.st_size;
	worker->log.context = &job->warnings;
	struct fg_profile_file file;
	job->error =
		fg_profile_file_open(&file, job->path, worker->opts.format, false, &worker->log);
	job->skippable = !fg_error_is_shortage(job->error);
	job->settled = job->error || file.format == &fg_format_folded;
	if (job->settled && !job->error)
		job->error = fg_collapse_file(&worker->collapse, &file, fg_buf_str(&job->labels),
					      &job->skippable);
	fg_profile_file_close(&file);
	job->lines = worker->collapse.delivery.merged;
	worker->collapse.delivery.merged = (struct fg_profile){ .names = &worker->own.names };
}

static struct fg_error *work(void *context, void *local)
{
	const struct reading *reading = context;
	struct worker *worker = local;
	if (!reading->reads_ahead)
		return NULL;
	struct fg_error *err =
		worker->collapse.opts ? NULL : start_worker(worker, reading->collapse->opts);
	fg_own_names_trim(&worker->own);
	for (size_t i = 0; !err && i < worker->job_count; i++)
		read_ahead(worker, &worker->jobs[i]);
	return err;
}

static struct fg_error *merge_lines(struct fg_profile *result, struct worker *worker,
				    const struct fg_profile *lines)
{
	struct fg_error *err = NULL;
	for (size_t i = 0; !err && i < lines->lines.count; i++) {
		struct fg_stack stack = fg_profile_stack(lines, i);
		if (!FG_RESERVE(&worker->frames, stack.depth) ||
		    !fg_own_names_share(&worker->own, result->names, stack.frames, stack.depth,
					worker->frames.items))
			return fg_error_no_memory();
		stack.frames = worker->frames.items;
		err = fg_profile_add(result, &stack);
	}
	return err;
}

/* No one of these files takes long enough to show its own. */
static void show_progress(struct reading *reading, const struct job *job)
{
	const struct fg_log *log = reading->collapse->opts->log;
	reading->bytes_ahead += job->size;
	reading->merged_ahead++;
	if (!log || !log->progress)
		return;
	struct fg_buf name = { 0 };
	fg_buf_number(&name, reading->merged_ahead, 10, 1);
	fg_buf_puts(&name, " files");
	log->progress(log->context, fg_buf_cstr(&name), reading->bytes_ahead, 0);
	fg_buf_release(&name);
}

/* What fg_collapse_path would do now, from what was held back. */
static struct fg_error *pass_on(struct reading *reading, struct worker *worker, struct job *job,
				bool *skippable)
{
	for (struct fg_str rest = fg_buf_str(&job->warnings), text;
	     !job->warnings.failed && fg_str_next(&rest, '\0', &text);)
		fg_warn(reading->collapse->opts->log, "%s", text.data);
	*skippable = job->skippable;
	struct fg_error *err = job->error;
	job->error = NULL;
	if (err)
		return err;
	show_progress(reading, job);
	err = job->warnings.failed
		      ? fg_error_no_memory()
		      : merge_lines(&reading->collapse->delivery.merged, worker, &job->lines);
	return err ? fg_error_at(err, "%s", job->path) : NULL;
}

static struct fg_error *commit(void *context, void *local)
{
	struct reading *reading = context;
	struct worker *worker = local;
	for (struct job *job = worker->jobs; job < worker->jobs + worker->job_count; job++) {
		bool skippable;
		struct fg_error *err =
			job->settled ? pass_on(reading, worker, job, &skippable)
				     : fg_collapse_path(reading->collapse, job->path,
							fg_buf_str(&job->labels), &skippable);
		release_job(job);
		if (!err)
			continue;
		if (!skippable || !reading->files->keep_going)
			return err;
		fg_warn(reading->collapse->opts->log, "%s", fg_error_message(err));
		fg_error_free(err);
		reading->skipped++;
	}
	return NULL;
}

static void release(void *context, void *local)
{
	(void)context;
	struct worker *worker = local;
	for (size_t i = 0; i < worker->job_count; i++)
		release_job(&worker->jobs[i]);
	fg_collapse_release(&worker->collapse);
	fg_own_names_release(&worker->own);
	free(worker->frames.items);
}

/* Each holds a file open. */
static unsigned count_workers(unsigned threads)
{
	uint64_t spare = (FG_MAX(fg_os_open_file_limit(), DESCRIPTORS_KEPT) - DESCRIPTORS_KEPT) / 2;
	threads = fg_workers_count(threads);
	return FG_MIN(threads, FG_MAX(spare, 1));
}

struct fg_error *fg_collapse_files(struct fg_collapse *collapse,
				   const struct fg_collapse_files *files)
{
	const struct fg_collapse_opts *opts = collapse->opts;
	struct reading reading = {
		.collapse = collapse,
		.files = files,
		.reads_ahead = files->count > 1 && !collapse->delivery.streams && !opts->list,
	};
	unsigned workers = reading.reads_ahead ? count_workers(opts->threads) : 1;
	reading.batch = FG_MIN(files->count / workers / BATCHES_FOR_A_WORKER + 1, LARGEST_BATCH);
	struct fg_stages stages = { &reading, sizeof(struct worker), take, work, commit, release };
	struct fg_error *err = fg_workers_run(&stages, workers);
	if (opts->log && opts->log->progress)
		opts->log->progress(opts->log->context, NULL, 0, 0);
	if (!err && reading.skipped && reading.skipped == files->count)
		return fg_error_new("no file could be read");
	if (reading.skipped)
		fg_warn(opts->log, "skipped %zu of %zu files", reading.skipped, files->count);
	return err;
}
