/* All that an importer needs. It parses, and tells the emitter of three things:
 *
 *   a metric, once for each kind of weight;
 *   a site, once for each distinct place in the code, keeping the number it gets;
 *   a sample, as a weight and a list of sites.
 *
 * Naming flags, labels, the choice of metric, merging and folded text are the emitter's job. It is
 * for one thread at a time, and copies what it keeps. */
#ifndef FG_FORMAT_SAMPLE_H
#define FG_FORMAT_SAMPLE_H

#include "io/source.h"
#include "read/options.h"
#include "stack/labels.h"
#include "stack/stack.h"

/* A few samples in a stripped loader or a JIT stub are in any profile. */
#define FG_PERCENT_WORTH_A_WARNING 5

/* The metric of weights whose profile does not say what they are. */
#define FG_UNNAMED_METRIC "weight"

struct fg_emitter;

typedef struct fg_error *fg_importer(struct fg_source *source, struct fg_emitter *emitter);

enum fg_java_kind {
	FG_NOT_JAVA,
	FG_JAVA_COMPILED, /* ahead of time, or by a JVM other than Android's */
	FG_JAVA_INTERPRETED,
	FG_JAVA_JIT,
	FG_JAVA_RUNTIME,    /* native code of ART itself */
	FG_JAVA_TRAMPOLINE, /* from Java to a native method */
};

/* A frame as the profiler knew it. Texts may hold any byte, and are empty if unknown. */
struct fg_symbol {
	struct fg_str function;
	struct fg_str module; /* a path or a name */
	struct fg_str file;
	uint64_t line, column;
	uint64_t address;	 /* for --addrs */
	uint64_t symbol_address; /* 0 if unknown */
	enum fg_java_kind java;	 /* needed only if its module does not tell */
	bool kernel, jit, inlined;
	bool native;	       /* the name may end in an argument list, which is dropped */
	bool from_jit_map;     /* the name may be "outer->inlined" */
	bool shows_module;     /* even without --modules, as DTrace does */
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
	FG_TRUNCATED_MACHINE,
	FG_TRUNCATED_ON_DEVICE,	   /* simpleperf unwound it as it recorded */
	FG_TRUNCATED_LEFT_TO_HOST, /* or did not, and its machine is not one of ours */
	FG_TRUNCATION_COUNT,
};

struct fg_sample {
	uint32_t metric;
	fg_weight weight;
	uint64_t count; /* how many samples it stands for; 0 if the profile does not say */
	/* If the weight is a stretch of time from `time` on, which the time flags should cut at
	 * their bounds: the nanoseconds in its unit. */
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
	const struct fg_label *tags; /* the profile's own labels, with any bytes as keys */
	size_t tag_count;
};

const struct fg_import_opts *fg_emitter_opts(const struct fg_emitter *emitter);

/* Numbers a metric; the same name and unit give the same number. Without --metric, the earliest
 * that has samples is written. `unit` may be empty. */
struct fg_error *fg_emitter_metric(struct fg_emitter *emitter, struct fg_str name,
				   struct fg_str unit, uint32_t *metric);

/* Numbers the frames that one place stands for, outermost first: one, several if code was inlined
 * there, or none to hide it. */
struct fg_error *fg_emitter_site(struct fg_emitter *emitter, const struct fg_symbol *symbols,
				 size_t count, uint32_t *site);

/* An error names neither file nor place: add them with fg_error_at. */
struct fg_error *fg_emitter_add(struct fg_emitter *emitter, const struct fg_sample *sample);

/* For input that is folded already. Its frames, ids in these names, and its labels stay as is. */
struct fg_intern *fg_emitter_names(struct fg_emitter *emitter);
struct fg_consumer fg_emitter_consumer(struct fg_emitter *emitter);

/* The input has paused, so what is being streamed is flushed. */
struct fg_error *fg_emitter_idle(struct fg_emitter *emitter);

/* For samples that are emitted late: --relative-time counts from the first time given here or in a
 * sample. */
void fg_emitter_start_time(struct fg_emitter *emitter, int64_t time);

/* Why a module has no symbols, and what to do. The summary says it in place of its usual advice. */
void fg_emitter_explain(struct fg_emitter *emitter, struct fg_str module, struct fg_str text);

/* The recorder was simpleperf, so the summary's advice is to fit that. */
void fg_emitter_by_simpleperf(struct fg_emitter *emitter);

/* Samples that the profiler says it lost. */
void fg_emitter_lost(struct fg_emitter *emitter, uint64_t count);

enum fg_fact {
	FG_FACT_HOST,
	FG_FACT_COMMAND,
	FG_FACT_DATE,
	FG_FACT_DURATION, /* without it, the span of the samples' times */
	FG_FACT_COUNT,
};

/* For --list. */
void fg_emitter_fact(struct fg_emitter *emitter, enum fg_fact fact, struct fg_str value);

#endif
