#include "format/shared/perf-names.h"

#include <inttypes.h>

#include "stack/frame.h"

struct fg_str fg_module_name(struct fg_str path)
{
	fg_str_drop_suffix(&path, " (deleted)");
	if (fg_str_is(path, FG_UNKNOWN))
		return (struct fg_str){ 0 };
	return fg_str_base_name(path);
}

struct fg_str fg_java_module(struct fg_str path)
{
	if (fg_str_search(path, "_jit_app_cache:"))
		return fg_str(FG_JIT_APP_CACHE);
	if (fg_str_search(path, "_jit_zygote_cache:"))
		return fg_str(FG_JIT_ZYGOTE_CACHE);
	return fg_str_starts(fg_str_base_name(path), "TemporaryFile") ? fg_str(FG_JIT_CACHE) : path;
}

static bool is_kernel(struct fg_str module, struct fg_str name)
{
	static const char *const user_areas[] = {
		"[vdso", "[vsyscall]", "[vvar",	    "[heap]",	 "[stack",
		"[anon", "[uprobes]",  "[vectors]", "[sigpage]", "[JIT ",
	};
	if (!fg_str_starts(module, "["))
		return fg_str_starts(name, "vmlinux") || fg_str_ends(name, ".ko") ||
		       fg_str_search(name, ".ko.");
	for (size_t i = 0; i < FG_COUNT(user_areas); i++)
		if (fg_str_starts(module, user_areas[i]))
			return false;
	return name.len;
}

void fg_perf_set_module(struct fg_symbol *symbol, struct fg_str module)
{
	struct fg_str name = fg_module_name(module);
	symbol->module = module;
	symbol->kernel = is_kernel(module, name);
	symbol->from_jit_map = fg_str_starts(name, "perf-") && fg_str_ends(name, ".map");
	symbol->jit = symbol->from_jit_map || fg_str_starts(name, "jitted-");
}

struct fg_str fg_perf_event_unit(struct fg_str event)
{
	struct fg_str name = event; /* its terms may follow, as in "cpu-clock/period=1000/" */
	fg_str_next(&event, '/', &name);
	name = fg_metric_base(name);
	bool is_time = fg_str_is(name, "cpu-clock") || fg_str_is(name, "task-clock") ||
		       fg_str_is(name, FG_OFF_CPU_METRIC);
	return fg_str(is_time ? "nanoseconds" : "");
}

void fg_perf_warn_of_unjoined(const struct fg_log *log, const char *file, uint64_t count)
{
	if (count)
		fg_warn(log,
			"%s: %" PRIu64
			" sample%s no callers in user code, as the deferred call chain "
			"was lost or the recording ended first: record without defer",
			file, count, count == 1 ? " has" : "s have");
}
