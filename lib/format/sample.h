/* What a profiler knew of a frame and of a sample, whatever its format. */
#ifndef FG_FORMAT_SAMPLE_H
#define FG_FORMAT_SAMPLE_H

#include "stack/labels.h"
#include "stack/stack.h"
#include "stack/stamps.h"
#include "stack/state.h"
#include "stack/times.h"

/* The metric of weights whose profile does not say what they are. */
#define FG_UNNAMED_METRIC "weight"
#define FG_OFF_CPU_METRIC "offcpu-time"

enum fg_java_kind {
	FG_NOT_JAVA,
	FG_JAVA_COMPILED, /* ahead of time, or by a JVM other than Android's */
	FG_JAVA_INTERPRETED,
	FG_JAVA_JIT,
	FG_JAVA_RUNTIME,    /* native code of ART itself */
	FG_JAVA_TRAMPOLINE, /* from Java to a native method */
};

/* How a JIT's code runs. */
enum fg_jit_tier {
	FG_TIER_OPTIMIZED, /* or not known */
	FG_TIER_INTERPRETED,
	FG_TIER_BASELINE,
};

/* A frame as the profiler knew it. Texts may hold any byte, and are empty if unknown. */
struct fg_symbol {
	struct fg_str function;
	struct fg_str module; /* a path or a name */
	struct fg_str file;
	struct fg_build_stamp stamp; /* of that file */
	uint64_t line, column;
	uint64_t address;		     /* to tell apart frames that have no name */
	uint64_t symbol_address;	     /* 0 if unknown */
	const struct fg_routine_place *code; /* where it lies, if the symbol options want `code` */
	enum fg_java_kind java;		     /* needed only if its module does not tell */
	enum fg_jit_tier tier;
	bool kernel, jit, inlined;
	bool native;	       /* the name may end in an argument list, which is dropped */
	bool from_jit_map;     /* the name may be "outer->inlined" */
	bool shows_module;     /* even if modules are not wanted, as DTrace does */
	bool named_by_address; /* `function` is what the profiler wrote for want of a symbol */
};

enum {
	FG_HAS_PID = 1 << 0,
	FG_HAS_TID = 1 << 1,
	FG_HAS_CPU = 1 << 2,
	FG_HAS_TIME = 1 << 3,
};

/* Why a stack stops before the entry of its thread. */
enum fg_truncation {
	FG_WHOLE, /* or not known to */
	FG_TRUNCATED_NOT_RECORDED,
	FG_TRUNCATED_FRAME_POINTERS,
	FG_TRUNCATED_MAX_STACK,
	FG_TRUNCATED_BRANCH_RECORDS,
	FG_TRUNCATED_STACK_COPY,
	FG_TRUNCATED_STACK_ABSENT,
	FG_TRUNCATED_UNWIND_RULES,
	FG_TRUNCATED_JIT, /* the unwinder found no way through its code */
	FG_TRUNCATED_JVM, /* nor did that or the kernel through a JVM's */
	FG_TRUNCATED_GO_STACKS,
	FG_TRUNCATED_MACHINE,
	FG_TRUNCATED_ON_DEVICE,	   /* simpleperf unwound it as it recorded */
	FG_TRUNCATED_LEFT_TO_HOST, /* or did not, and its machine is not one of ours */
	FG_TRUNCATION_COUNT,
};

struct fg_sample {
	uint32_t metric;
	fg_weight weight;
	uint64_t count; /* how many samples it stands for; 0 if the profile does not say */
	/* If the weight is a span of time from `time` on: the nanoseconds in its unit. */
	int64_t unit_duration;
	bool differential;
	fg_weight before;

	const uint32_t *sites;
	size_t site_count;
	bool leaf_first;
	bool tidied; /* we wrote it, so no frame is to be hidden again */
	enum fg_truncation truncation;
	struct fg_str stops_in; /* the module of a truncated stack's outermost frame */

	struct fg_str comm;
	bool comm_is_root; /* unless it is asked for as a label */
	unsigned has;	   /* which of the next four are known */
	int64_t pid, tid, cpu, time;
	enum fg_thread_state state;
	const struct fg_label *tags; /* the profile's own labels, with any bytes as keys */
	size_t tag_count;
};

#endif
