#include "record/events.h"

#include <errno.h>
#include <inttypes.h>
#include <time.h>
#include <unistd.h>

#include "format/perf-data/events.h"
#include "record/event-names.h"
#include "record/refusal.h"

/* By the numbers of asm/perf_regs.h: the general registers, those that place a frame, and the link
 * register. */
#if defined(__x86_64__)
#define USER_REGISTERS 0xff0fff /* the kernel refuses ds, es, fs and gs */
#define FRAME_REGISTERS 0x1c0
#define LINK_REGISTER 0
#elif defined(__aarch64__)
#define USER_REGISTERS 0x1ffffffff
#define FRAME_REGISTERS 0x1e0000000
#define LINK_REGISTER 0x40000000
#else
#define USER_REGISTERS 0
#define FRAME_REGISTERS 0
#define LINK_REGISTER 0
#endif

enum {
	FRAMELESS_BYTES = 512, /* of the stack, for the callers that frame pointers skip */
};

static bool is_software(const struct perf_event_attr *attr, uint64_t config)
{
	return attr->type == PERF_TYPE_SOFTWARE && attr->config == config;
}

/* Without the kernel's side these would be accepted, and never sampled. */
static bool fires_in_kernel(const struct perf_event_attr *attr)
{
	return attr->type == PERF_TYPE_TRACEPOINT ||
	       is_software(attr, PERF_COUNT_SW_CONTEXT_SWITCHES) ||
	       is_software(attr, PERF_COUNT_SW_CPU_MIGRATIONS);
}

static void describe_callers(struct perf_event_attr *attr, const struct fg_record_opts *opts)
{
	if (!opts->frame_pointers) {
		attr->exclude_callchain_user = 1;
		attr->sample_regs_user = USER_REGISTERS;
		attr->sample_stack_user =
			opts->stack_bytes ? (opts->stack_bytes + 7) & ~7U : FG_RECORD_STACK_BYTES;
	} else if (opts->data_name) { /* perf would append what it unwinds of a copy to the chain */
		attr->sample_regs_user = LINK_REGISTER;
	} else {
		attr->sample_regs_user = FRAME_REGISTERS;
		attr->sample_stack_user = FRAME_REGISTERS ? FRAMELESS_BYTES : 0;
	}
	attr->sample_type |= PERF_SAMPLE_CALLCHAIN |
			     (attr->sample_regs_user ? PERF_SAMPLE_REGS_USER : 0) |
			     (attr->sample_stack_user ? PERF_SAMPLE_STACK_USER : 0);
}

static void describe_samples(struct perf_event_attr *attr, const struct fg_record_opts *opts,
			     uint64_t frequency)
{
	attr->size = sizeof(*attr);
	attr->inherit = 1;
	/* Newer kernels refuse an ordinary user who does not say both. */
	attr->exclude_callchain_kernel = attr->exclude_kernel;
	attr->disabled = attr->enable_on_exec = opts->command != NULL;
	attr->exclude_guest = attr->type == PERF_TYPE_HARDWARE;
	attr->freq = !fires_in_kernel(attr);
	attr->sample_period = attr->freq ? frequency : 1;
	attr->read_format = FG_PERF_FORMAT_LOST;
	attr->sample_id_all = 1;
	attr->use_clockid = 1;
	attr->clockid = CLOCK_MONOTONIC; /* as in jitdumps */
	attr->sample_type = FG_TRAILER_FIELDS | PERF_SAMPLE_IP | PERF_SAMPLE_PERIOD;
	if (attr->type == PERF_TYPE_TRACEPOINT) /* perf report dies without their fields */
		attr->sample_type |= PERF_SAMPLE_RAW;
	describe_callers(attr, opts);
}

static void describe_tracking(struct perf_event_attr *attr, const struct fg_record_opts *opts)
{
	attr->mmap = attr->mmap2 = attr->build_id = 1;
	attr->comm = attr->comm_exec = attr->task = 1;
	attr->context_switch = opts->wall;
	attr->sig_data = opts->wall ? FG_PERF_WALL_MARK : 0;
}

struct perf_event_attr fg_event_sampling(const struct fg_event *event)
{
	struct perf_event_attr attr = event->attr;
	attr.mmap = attr.mmap2 = attr.build_id = 0;
	attr.comm = attr.comm_exec = attr.task = attr.context_switch = 0;
	return attr;
}

struct perf_event_attr fg_event_tracking(const struct fg_event *event)
{
	struct perf_event_attr attr = event->attr;
	attr.type = PERF_TYPE_SOFTWARE;
	attr.config = PERF_COUNT_SW_DUMMY;
	attr.freq = attr.precise_ip = 0;
	attr.sample_period = 0;
	return attr;
}

/* Gives the errno of trying an event, or 0. */
static int try_event(const struct perf_event_attr *attr)
{
	struct perf_event_attr idle = *attr;
	idle.disabled = 1;
	int fd = fg_kernel_open_counter(&idle, 0, -1);
	if (fd < 0)
		return errno;
	close(fd);
	return 0;
}

/* Gives up one thing that the event can do without, the newest first. False if none is left. */
static bool ask_less(struct perf_event_attr *attr, int number, bool sided)
{
	if ((number == EACCES || number == EPERM) && !sided && !attr->exclude_kernel &&
	    !fires_in_kernel(attr))
		attr->exclude_kernel = attr->exclude_callchain_kernel = attr->exclude_hv = 1;
	else if (number == EINVAL && attr->read_format) /* Linux 6.0 */
		attr->read_format = 0;
	else if (number == EINVAL && attr->build_id) /* Linux 5.12 */
		attr->build_id = 0;
	else if ((number == EINVAL || number == EOPNOTSUPP) && attr->exclude_guest)
		attr->exclude_guest = 0;
	else
		return false;
	return true;
}

static struct fg_error *name_user_side(struct fg_events *events, struct fg_event *event)
{
	struct fg_buf name = { 0 };
	fg_buf_printf(&name, "%s%s", event->name, strchr(event->name, ':') ? "u" : ":u");
	event->name = name.failed ? NULL : fg_arena_copy(&events->arena, fg_buf_str(&name));
	fg_buf_release(&name);
	events->kernel_withheld = true;
	return event->name ? NULL : fg_error_no_memory();
}

static bool has_event(const struct fg_events *events, const struct perf_event_attr *attr)
{
	for (size_t i = 0; i < events->count; i++) {
		const struct perf_event_attr *other = &events->items[i].attr;
		if (other->type == attr->type && other->config == attr->config &&
		    other->exclude_user == attr->exclude_user &&
		    other->exclude_kernel == attr->exclude_kernel)
			return true;
	}
	return false;
}

/* An `optional` event that the kernel refuses is left out. */
static struct fg_error *add_event(struct fg_events *events, const struct fg_record_opts *opts,
				  const char *name, bool optional)
{
	struct fg_event event;
	bool sided;
	struct fg_error *err = fg_event_parse(events, name, &event, &sided);
	if (err)
		return err;
	describe_samples(&event.attr, opts, events->frequency);
	if (!events->count)
		describe_tracking(&event.attr, opts);
	int number = try_event(&event.attr);
	while (number && ask_less(&event.attr, number, sided))
		number = try_event(&event.attr);
	if (number && optional && number != EMFILE && number != ENFILE && number != ENOMEM)
		return NULL;
	if (number)
		return fg_refusal_of_event(number, name, &event.attr);
	if (event.attr.exclude_kernel && !sided)
		err = name_user_side(events, &event);
	if (err || has_event(events, &event.attr))
		return err;
	return FG_PUSH(events, event) ? NULL : fg_error_no_memory();
}

/* The kernel lowers its limit by itself when sampling takes long, even below our default. */
static struct fg_error *choose_frequency(struct fg_events *events, uint64_t wanted)
{
	int64_t most = INT64_MAX;
	struct fg_error *err = fg_error_forgive(fg_kernel_setting("max_sample_rate", &most));
	events->frequency = wanted ? wanted : (uint64_t)FG_MIN(most, FG_RECORD_FREQUENCY);
	if (err || wanted <= (uint64_t)most)
		return err;
	return fg_error_new("the kernel takes at most %" PRId64 " samples a second: use -F %" PRId64
			    ", or raise sysctl kernel.perf_event_max_sample_rate",
			    most, most);
}

struct fg_error *fg_events_choose(struct fg_events *events, const struct fg_record_opts *opts)
{
	if (!USER_REGISTERS && !opts->frame_pointers)
		return fg_error_new(
			"only x86-64 and arm64 stacks are unwound: use --call-graph fp");
	struct fg_error *err = choose_frequency(events, opts->frequency);
	for (size_t i = 0; !err && i < opts->event_count; i++)
		err = add_event(events, opts, opts->events[i], false);
	if (!err && !events->count)
		err = add_event(events, opts, "cycles", true);
	if (!err && !events->count)
		err = add_event(events, opts, "cpu-clock", false);
	/* If this is refused, the reader says so, as it does of a file. */
	return !err && opts->wall ? add_event(events, opts, "context-switches", true) : err;
}

void fg_events_warn(const struct fg_events *events, const struct fg_record_opts *opts)
{
	if (!opts->frequency && events->frequency < FG_RECORD_FREQUENCY)
		fg_warn(opts->log,
			"taking only %" PRIu64 " samples a second, the most that sysctl "
			"kernel.perf_event_max_sample_rate allows",
			events->frequency);
	if (events->kernel_withheld && !opts->wall)
		fg_warn(opts->log, "only user code is sampled, so time in the kernel is missing: "
				   "" FG_KERNEL_SIDE_REMEDY);
}

void fg_events_release(struct fg_events *events)
{
	free(events->items);
	fg_arena_release(&events->arena);
}
