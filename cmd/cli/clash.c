#include "cli/clash.h"

#include <limits.h>
#include <stdio.h>
#include <unistd.h>

#include "cli/messages.h"
#include "cli/outfile.h"
#include "read/read.h"

static bool is_file(const char *path, int standard_fd, const struct stat *file)
{
	struct stat status;
	return cli_stat(path, standard_fd, &status) && cli_is_same_file(&status, file);
}

/* perf record --threads writes a folder of data, data.0, data.1 and so on. `path` may be the folder
 * or its first file. */
static bool is_part_of_recording(const char *path, const struct stat *file)
{
	struct stat status;
	if (stat(path, &status) < 0)
		return false;
	bool is_folder = S_ISDIR(status.st_mode);
	if (!is_folder &&
	    !(S_ISREG(status.st_mode) && fg_str_is(fg_str_base_name(fg_str(path)), "data") &&
	      !fg_read_is_folded(path)))
		return false;
	char part[PATH_MAX + sizeof("/data.4294967295")];
	int len = snprintf(part, sizeof(part), "%s%s", path, is_folder ? "/data" : "");
	for (unsigned i = 0; stat(part, &status) == 0; i++) {
		if (cli_is_same_file(&status, file))
			return true;
		snprintf(part + len, sizeof(part) - len, ".%u", i);
	}
	return false;
}

/* Why `file`, which is both the target and an input, may not be written; or NULL. */
static const char *objection(const struct cli_target *target, const struct stat *file,
			     const struct fg_input *input)
{
	/* As in `fg-collapse *.folded >all.folded`, where the shell has emptied the last result. */
	bool is_leftover = S_ISREG(file->st_mode) && !file->st_size && input->path_count > 1;
	if (!S_ISREG(file->st_mode) || is_file("-", STDOUT_FILENO, file))
		return is_leftover && !target->streams ? NULL : "it is also the input";
	if (target->product != CLI_FOLDED)
		return "it is the input, which the result would destroy";
	return fg_read_is_folded(target->path)
		       ? NULL
		       : "it is the input, and only folded text may be rewritten in place";
}

static bool is_operand(const char *value, const struct fg_input *input)
{
	for (size_t i = 0; i < input->path_count; i++)
		if (input->paths[i] == value)
			return true;
	return false;
}

static void check_inputs(const struct cli_target *target, const struct stat *file,
			 const struct fg_input *input)
{
	const char *name = strcmp(target->path, "-") == 0 ? "to stdout" : target->path;
	for (size_t i = 0; i < input->path_count; i++) {
		const char *path = input->paths[i], *cause = NULL;
		if (is_file(path, STDIN_FILENO, file))
			cause = objection(target, file, input);
		else if (is_part_of_recording(path, file))
			cause = "it is a part of the input";
		if (cause)
			cli_die(fg_error_new("%s: cannot write %s: %s",
					     strcmp(path, "-") ? path : "stdin", name, cause));
	}
	for (size_t i = 0; i < cli_given.count; i++) {
		const struct cli_option *option = cli_given.items[i].option;
		const char *path = cli_given.items[i].value;
		struct fg_str argument = fg_str(option->argument);
		if (!fg_str_drop_suffix(&argument, "FILE") || option->set == cli_output ||
		    is_operand(path, input))
			continue;
		if (fg_str_ends(argument, "=") && strchr(path, '=')) /* as in PID=FILE */
			path = strchr(path, '=') + 1;
		if (is_file(path, STDIN_FILENO, file))
			cli_die(fg_error_new("cannot write %s: --%s reads it", name, option->name));
	}
}

static void check_ending(const struct cli_target *target)
{
	static const char *const endings[] = { ".svg",	".svgz", ".html", ".htm", ".png",  ".jpg",
					       ".jpeg", ".gif",	 ".webp", ".pdf", ".pb.gz" };
	struct fg_str path = fg_str(target->path);
	for (size_t i = 0; target->product != CLI_PICTURE && i < FG_COUNT(endings); i++)
		if (fg_str_is_caseless(
			    fg_str_from(path, path.len - FG_MIN(path.len, strlen(endings[i]))),
			    endings[i]))
			fg_warn(&cli_log,
				"%s gets %s, whatever its name says; fg-render writes SVG, HTML "
				"and pprof",
				target->path,
				target->product == CLI_FOLDED ? "folded text" : "plain text");
}

void cli_check_target(const struct cli_target *target, const struct fg_input *input)
{
	/* A terminal or a socket is rightly both read and written. */
	struct stat file;
	if (cli_stat(target->path, STDOUT_FILENO, &file) &&
	    (S_ISREG(file.st_mode) || S_ISFIFO(file.st_mode)))
		check_inputs(target, &file, input);
	check_ending(target);
}
