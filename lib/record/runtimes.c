#include "record/runtimes.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <unistd.h>

#include "base/intern.h"
#include "base/os.h"
#include "record/runtime-files.h"

enum {
	NODE,
	PYTHON,
	JVM,
	RUNTIMES,
	FIRST_PYTHON_WITH_NAMES = 12,
};

struct process {
	bool asked; /* its own options ask for the files, so they are the user's */
	bool node;  /* by its name, or as it had a log of our making */
	struct {
		unsigned major, minor; /* 0 if it is no Python */
	} python;
};

struct fg_runtimes {
	struct fg_buf variables[RUNTIMES];
	char *environment[RUNTIMES + 1];
	bool asked[RUNTIMES]; /* by the user's own variables or command */
	time_t start;
	struct fg_intern pids;
	FG_ARRAY(struct process) processes; /* by id in `pids` */
	struct fg_intern folders;	    /* those that the processes worked in */
};

/* Whether some words, each with a blank after it, switch on that runtime's files. */
static bool asks(struct fg_str words, int runtime)
{
	static const char *const signs[RUNTIMES][4] = {
		[NODE] = { "--perf-basic-prof", "--perf_basic_prof", "--perf-prof", "--perf_prof" },
		[PYTHON] = { "-X perf", "-Xperf",
			     "PYTHONPERFSUPPORT=", "PYTHON_PERF_JIT_SUPPORT=" },
		[JVM] = { "DumpPerfMapAtExit" },
	};
	for (size_t i = 0; i < FG_COUNT(signs[0]) && signs[runtime][i]; i++)
		if (fg_str_search(words, signs[runtime][i]))
			return true;
	return false;
}

/* The command, and the variables that steer the runtimes. */
static void gather_settings(struct fg_buf *words, char *const *command)
{
	static const char *const names[] = {
		"NODE_OPTIONS",	     "PYTHONPERFSUPPORT", "PYTHON_PERF_JIT_SUPPORT", "PYTHON_JIT",
		"JAVA_TOOL_OPTIONS", "JDK_JAVA_OPTIONS",  "_JAVA_OPTIONS",
	};
	for (size_t i = 0; i < FG_COUNT(names); i++) {
		const char *value = getenv(names[i]);
		if (value && *value)
			fg_buf_printf(words, "%s=%s ", names[i], value);
	}
	for (; *command; command++)
		fg_buf_printf(words, "%s ", *command);
}

static void set_node(struct fg_buf *variable, struct fg_str settings)
{
	/* V8 prints its log on standard output if it cannot create it here. */
	if (access(".", W_OK) != 0)
		return;
	const char *own = getenv("NODE_OPTIONS");
	fg_buf_printf(variable, "NODE_OPTIONS=%s%s--perf-basic-prof", own ? own : "",
		      own ? " " : "");
	/* This names the functions that are not compiled yet. Node 12 dies of it with --jitless.
	 * Node 10 would refuse it, but knows no quotes, and so takes it for the end of the options.
	 */
	if (!fg_str_search(settings, "--jitless"))
		fg_buf_puts(variable, " \"--interpreted-frames-native-stack\"");
}

static void set_python(struct fg_buf *variable, struct fg_str settings)
{
	/* Python turns its JIT off for the sake of the names. */
	if (asks(settings, PYTHON) || fg_str_search(settings, "PYTHON_JIT=1"))
		return;
	/* The map, which is written at once. The jitdump would wait in a buffer until exit. */
	fg_buf_puts(variable, "PYTHONPERFSUPPORT=1");
}

/* Not JAVA_TOOL_OPTIONS: an unknown flag there stops JDK 8, even after the flag to ignore such.
 * The launcher reads this variable from JDK 9 on. The user's flags come later, and so win. */
static void set_jvm(struct fg_buf *variable)
{
	const char *own = getenv("JDK_JAVA_OPTIONS");
	fg_buf_printf(variable,
		      "JDK_JAVA_OPTIONS=-XX:+IgnoreUnrecognizedVMOptions -XX:+PreserveFramePointer "
		      "-XX:+UnlockDiagnosticVMOptions -XX:+DumpPerfMapAtExit%s%s",
		      own ? " " : "", own ? own : "");
}

static struct fg_error *set_variables(struct fg_runtimes *runtimes, char *const *command)
{
	struct fg_buf words = { 0 };
	gather_settings(&words, command);
	struct fg_str settings = fg_buf_str(&words);
	set_node(&runtimes->variables[NODE], settings);
	set_python(&runtimes->variables[PYTHON], settings);
	set_jvm(&runtimes->variables[JVM]);

	struct fg_error *err = fg_buf_error(&words);
	for (int i = 0, count = 0; i < RUNTIMES && !err; i++) {
		struct fg_buf *variable = &runtimes->variables[i];
		runtimes->asked[i] = asks(settings, i);
		if (variable->len) {
			fg_buf_putc(variable, '\0');
			runtimes->environment[count++] = variable->data;
		}
		err = fg_buf_error(variable);
	}
	fg_buf_release(&words);
	return err;
}

struct fg_error *fg_runtimes_new(char *const *command, struct fg_runtimes **result)
{
	struct fg_runtimes *runtimes = *result = calloc(1, sizeof(*runtimes));
	if (!runtimes)
		return fg_error_no_memory();
	runtimes->start = time(NULL);
	/* Node dies if it cannot create its map. */
	if (!command || access(FG_MAP_FOLDER, W_OK) != 0)
		return NULL;
	if (fg_intern(&runtimes->folders, fg_str(".")) == FG_NONE)
		return fg_error_no_memory();
	return set_variables(runtimes, command);
}

char *const *fg_runtimes_environment(const struct fg_runtimes *runtimes)
{
	return runtimes->environment;
}

/* These two give nothing once the process has ended. */
static struct fg_str read_link(int32_t pid, const char *name, char text[PATH_MAX])
{
	char path[64];
	snprintf(path, sizeof(path), FG_OS_PROCESS "/%s", (long long)pid, name);
	ssize_t len = readlink(path, text, PATH_MAX);
	return (struct fg_str){ text, FG_MAX(len, 0) };
}

static struct fg_str read_command(int32_t pid, char text[PATH_MAX])
{
	snprintf(text, PATH_MAX, FG_OS_PROCESS "/cmdline", (long long)pid);
	int fd = open(text, O_RDONLY | O_CLOEXEC);
	if (fd < 0)
		return (struct fg_str){ 0 };
	ssize_t len = read(fd, text, PATH_MAX);
	close(fd);
	for (ssize_t i = 0; i < len; i++)
		if (!text[i])
			text[i] = ' ';
	return (struct fg_str){ text, FG_MAX(len, 0) };
}

/* From a name such as python3.11 or python3.13t. */
static void note_python(struct process *process, struct fg_str program)
{
	struct fg_str name = fg_str_base_name(program);
	process->python.major = process->python.minor = 0;
	if (!fg_str_drop_prefix(&name, "python") || name.len < 3 || !fg_is_digit(name.data[0]) ||
	    name.data[1] != '.')
		return;
	process->python.major = name.data[0] - '0';
	for (size_t i = 2; i < FG_MIN(name.len, 4) && fg_is_digit(name.data[i]); i++)
		process->python.minor = process->python.minor * 10 + (name.data[i] - '0');
}

bool fg_runtimes_note(struct fg_runtimes *runtimes, int32_t pid)
{
	uint32_t id = fg_intern(&runtimes->pids, FG_KEY(pid));
	if (id == FG_NONE || !FG_EXTEND(&runtimes->processes, (size_t)id + 1))
		return false;
	struct process *process = &runtimes->processes.items[id];
	char text[PATH_MAX];
	struct fg_str program = read_link(pid, "exe", text);
	if (!program.len)
		return true;
	note_python(process, program);
	process->node = fg_str_is(fg_str_base_name(program), "node");
	if (!runtimes->environment[0])
		return true;

	struct fg_str words = read_command(pid, text);
	process->asked |= asks(words, NODE) || asks(words, PYTHON) || asks(words, JVM);
	struct fg_str folder = read_link(pid, "cwd", text);
	return !folder.len || fg_intern(&runtimes->folders, folder) != FG_NONE;
}

static int32_t pid_of(const struct fg_runtimes *runtimes, size_t id)
{
	int32_t pid;
	memcpy(&pid, runtimes->pids.items[id].data, sizeof(pid));
	return pid;
}

/* Python is an interpreter, so no frame looks unnamed: its functions are simply not there. */
void fg_runtimes_warn(const struct fg_runtimes *runtimes, const struct fg_log *log)
{
	const struct process *first = NULL;
	for (size_t id = 0; id < runtimes->processes.count; id++) {
		const struct process *process = &runtimes->processes.items[id];
		if (!process->python.major)
			continue;
		if (fg_runtime_has_names(pid_of(runtimes, id)))
			return;
		first = first ? first : process;
	}
	if (!first)
		return;
	bool able = first->python.major == 3 && first->python.minor >= FIRST_PYTHON_WITH_NAMES;
	fg_warn(log, "Python %u.%u shows only its interpreter's C functions: for your own, %s",
		first->python.major, first->python.minor,
		able ? "start it with -X perf"
		     : "use Python 3.12 or later, or read what `py-spy record --format raw` "
		       "writes");
}

static void remove_node_logs(struct fg_runtimes *runtimes, const char *folder)
{
	DIR *entries = opendir(folder);
	if (!entries)
		return;
	for (const struct dirent *entry; (entry = readdir(entries));) {
		int32_t pid;
		if (!fg_is_node_log(fg_str(entry->d_name), &pid))
			continue;
		uint32_t id = fg_intern_find(&runtimes->pids, FG_KEY(pid));
		struct process *process =
			id < runtimes->processes.count ? &runtimes->processes.items[id] : NULL;
		if (process ? process->asked : pid != 0)
			continue;
		if (fg_node_log_remove(dirfd(entries), entry->d_name, runtimes->start) && process)
			process->node = true;
	}
	closedir(entries);
}

static void remove_maps(const struct fg_runtimes *runtimes)
{
	for (size_t id = 0; id < runtimes->processes.count; id++) {
		const struct process *process = &runtimes->processes.items[id];
		int32_t pid = pid_of(runtimes, id);
		bool asked = process->asked ||
			     (process->node ? runtimes->asked[NODE]
					    : runtimes->asked[PYTHON] || runtimes->asked[JVM]);
		/* One that still runs may be recorded again. */
		if (!asked && kill(pid, 0) != 0 && errno == ESRCH)
			fg_runtime_map_remove(pid, process->node, runtimes->start);
	}
}

void fg_runtimes_clear_up(struct fg_runtimes *runtimes, bool keep_maps)
{
	for (size_t i = 0; i < runtimes->folders.count && !runtimes->asked[NODE]; i++)
		remove_node_logs(runtimes, runtimes->folders.items[i].data);
	if (runtimes->environment[0] && !keep_maps)
		remove_maps(runtimes);
}

void fg_runtimes_free(struct fg_runtimes *runtimes)
{
	if (!runtimes)
		return;
	for (int i = 0; i < RUNTIMES; i++)
		fg_buf_release(&runtimes->variables[i]);
	fg_intern_release(&runtimes->pids);
	free(runtimes->processes.items);
	fg_intern_release(&runtimes->folders);
	free(runtimes);
}
