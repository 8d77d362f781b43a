#include "format/perf-data/runtimes.h"

#include <inttypes.h>

enum fg_perf_runtime fg_perf_runtime_of(struct fg_str path)
{
	struct fg_str name = fg_str_base_name(path);
	/* Until JDK 8 it lay in jre/lib/ARCH/server, and since then in lib/server. */
	if (fg_str_starts(name, "libjvm.so"))
		return fg_str_search(path, "/lib/amd64/") || fg_str_search(path, "/lib/aarch64/")
			       ? FG_PERF_JVM_8
			       : FG_PERF_JVM;
	if (fg_str_starts(name, "python3") || fg_str_starts(name, "libpython3"))
		return FG_PERF_PYTHON;
	if (fg_str_is(name, "node") || fg_str_starts(name, "libnode.so"))
		return FG_PERF_NODE;
	return FG_PERF_OTHER_RUNTIME;
}

void fg_perf_runtime_explain(enum fg_perf_runtime runtime, int32_t pid, bool streamed,
			     struct fg_buf *text)
{
	static const char to_file[] = "write a file with fg-record -o, which waits for late names";
	if (runtime == FG_PERF_JVM)
		fg_buf_printf(
			text,
			"a JVM names its code only at exit or when asked: %s%srun jcmd %" PRId32
			" Compiler.perfmap while it runs, and then record it with -p (before "
			"JDK 17 it never does)",
			streamed ? to_file : "", streamed ? "; or " : "", pid);
	else if (runtime == FG_PERF_JVM_8)
		fg_buf_puts(text, "JDK 8 cannot name its code: run the program on JDK 17 or later, "
				  "or run jstack on it many times and read those dumps");
	else if (runtime == FG_PERF_PYTHON)
		fg_buf_puts(text, "Python keeps the end of its jitdump in a buffer until it exits: "
				  "start it with -X perf, in place of -X perf_jit or "
				  "PYTHON_PERF_JIT_SUPPORT");
	else if (runtime == FG_PERF_NODE)
		fg_buf_puts(text, "Node names its code only if it is started with NODE_OPTIONS="
				  "'--perf-basic-prof --interpreted-frames-native-stack'");
	else
		fg_buf_printf(text, "process %" PRId32 " named its code too late for a stream: %s",
			      pid, to_file);
}
