#include "record/event-names.h"

#include <errno.h>
#include <unistd.h>

enum {
	MOST_PRECISE = 3,
};

static const struct generic {
	const char *name, *alias;
	uint32_t type, config;
} generics[] = {
	{ "cycles", "cpu-cycles", PERF_TYPE_HARDWARE, PERF_COUNT_HW_CPU_CYCLES },
	{ "instructions", NULL, PERF_TYPE_HARDWARE, PERF_COUNT_HW_INSTRUCTIONS },
	{ "cache-references", NULL, PERF_TYPE_HARDWARE, PERF_COUNT_HW_CACHE_REFERENCES },
	{ "cache-misses", NULL, PERF_TYPE_HARDWARE, PERF_COUNT_HW_CACHE_MISSES },
	{ "branches", "branch-instructions", PERF_TYPE_HARDWARE,
	  PERF_COUNT_HW_BRANCH_INSTRUCTIONS },
	{ "branch-misses", NULL, PERF_TYPE_HARDWARE, PERF_COUNT_HW_BRANCH_MISSES },
	{ "bus-cycles", NULL, PERF_TYPE_HARDWARE, PERF_COUNT_HW_BUS_CYCLES },
	{ "stalled-cycles-frontend", "idle-cycles-frontend", PERF_TYPE_HARDWARE,
	  PERF_COUNT_HW_STALLED_CYCLES_FRONTEND },
	{ "stalled-cycles-backend", "idle-cycles-backend", PERF_TYPE_HARDWARE,
	  PERF_COUNT_HW_STALLED_CYCLES_BACKEND },
	{ "ref-cycles", NULL, PERF_TYPE_HARDWARE, PERF_COUNT_HW_REF_CPU_CYCLES },
	{ "cpu-clock", NULL, PERF_TYPE_SOFTWARE, PERF_COUNT_SW_CPU_CLOCK },
	{ "task-clock", NULL, PERF_TYPE_SOFTWARE, PERF_COUNT_SW_TASK_CLOCK },
	{ "page-faults", "faults", PERF_TYPE_SOFTWARE, PERF_COUNT_SW_PAGE_FAULTS },
	{ "minor-faults", NULL, PERF_TYPE_SOFTWARE, PERF_COUNT_SW_PAGE_FAULTS_MIN },
	{ "major-faults", NULL, PERF_TYPE_SOFTWARE, PERF_COUNT_SW_PAGE_FAULTS_MAJ },
	{ "context-switches", "cs", PERF_TYPE_SOFTWARE, PERF_COUNT_SW_CONTEXT_SWITCHES },
	{ "cpu-migrations", "migrations", PERF_TYPE_SOFTWARE, PERF_COUNT_SW_CPU_MIGRATIONS },
	{ "alignment-faults", NULL, PERF_TYPE_SOFTWARE, PERF_COUNT_SW_ALIGNMENT_FAULTS },
	{ "emulation-faults", NULL, PERF_TYPE_SOFTWARE, PERF_COUNT_SW_EMULATION_FAULTS },
};

static const struct generic *find_generic(struct fg_str name)
{
	for (const struct generic *row = generics; row < generics + FG_COUNT(generics); row++)
		if (fg_str_is(name, row->name) || (row->alias && fg_str_is(name, row->alias)))
			return row;
	return NULL;
}

static struct fg_error *no_such_event(const char *name)
{
	struct fg_buf list = { 0 };
	for (size_t i = 0; i < FG_COUNT(generics); i++)
		fg_buf_printf(&list, "%s, ", generics[i].name);
	struct fg_error *err =
		fg_error_new("no such event: '%s'; give -e one of %sor a tracepoint as SYSTEM:NAME",
			     name, fg_buf_cstr(&list));
	fg_buf_release(&list);
	return err;
}

static struct fg_error *find_tracefs(struct fg_events *events, const char *name)
{
	if (access(FG_KERNEL_TRACEFS "/events", X_OK) == 0)
		events->tracefs = FG_KERNEL_TRACEFS;
	bool denied = !events->tracefs && errno == EACCES;
	if (!events->tracefs && access(FG_KERNEL_OLD_TRACEFS "/events", X_OK) == 0)
		events->tracefs = FG_KERNEL_OLD_TRACEFS;
	if (events->tracefs)
		return NULL;
	if (denied)
		return fg_error_new(
			"%s: this user may not read the tracepoints in " FG_KERNEL_TRACEFS
			": run as root",
			name);
	return fg_error_new("%s: tracepoints need tracefs: as root, mount -t tracefs nodev "
			    "" FG_KERNEL_TRACEFS,
			    name);
}

static struct fg_error *read_tracepoint(struct fg_events *events, struct fg_str system,
					struct fg_str point, struct fg_event *event)
{
	struct fg_error *err = find_tracefs(events, event->name);
	if (err)
		return err;
	struct fg_buf format = { 0 };
	err = fg_kernel_read(&format, 0, "%s/events/%.*s/%.*s/format", events->tracefs,
			     FG_SHOW(system), FG_SHOW(point));
	if (err && (fg_error_number(err) == ENOENT || fg_error_number(err) == ENOTDIR)) {
		fg_error_free(err);
		err = fg_error_new("no such event: '%s'; %s/available_events lists the tracepoints",
				   event->name, events->tracefs);
	}
	if (!err) {
		event->attr.type = PERF_TYPE_TRACEPOINT;
		event->attr.config = fg_kernel_status_number(fg_buf_str(&format), "ID:");
		event->system = system;
		event->format = (struct fg_str){ fg_arena_copy(&events->arena, fg_buf_str(&format)),
						 format.len };
		err = event->format.data ? NULL : fg_error_no_memory();
	}
	fg_buf_release(&format);
	return err;
}

static struct fg_error *apply_modifiers(struct fg_str letters, struct fg_event *event, bool *sided)
{
	bool user = false, kernel = false;
	for (size_t i = 0; i < letters.len; i++) {
		if (letters.data[i] == 'u')
			user = true;
		else if (letters.data[i] == 'k')
			kernel = true;
		else if (letters.data[i] == 'p' && event->attr.precise_ip < MOST_PRECISE)
			event->attr.precise_ip++;
		else
			return fg_error_new("%s: the modifiers are u for user code, k for the "
					    "kernel, and p, pp or ppp for precision",
					    event->name);
	}
	*sided = user || kernel;
	event->attr.exclude_user = *sided && !user;
	event->attr.exclude_kernel = *sided && !kernel;
	event->attr.exclude_hv = *sided;
	return NULL;
}

struct fg_error *fg_event_parse(struct fg_events *events, const char *name, struct fg_event *event,
				bool *sided)
{
	*event = (struct fg_event){ .name = name };
	struct fg_str rest = fg_str(name), first = { 0 }, second = { 0 };
	fg_str_next(&rest, ':', &first);
	const struct generic *generic = find_generic(first);
	if (generic) {
		event->attr.type = generic->type;
		event->attr.config = generic->config;
		return apply_modifiers(rest, event, sided);
	}
	fg_str_next(&rest, ':', &second);
	/* "cylces:u" is a misspelt event, and no tracepoint. */
	if (!first.len || strspn(second.len ? second.data : "", "ukp") == second.len ||
	    strpbrk(name, "/."))
		return no_such_event(name);
	struct fg_error *err = read_tracepoint(events, first, second, event);
	return err ? err : apply_modifiers(rest, event, sided);
}
