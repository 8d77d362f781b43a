/* Where a format puts what it has parsed. It tells the emitter of three things:
 *
 *   a metric, once for each kind of weight;
 *   a site, once for each distinct place in the code, keeping the number it gets;
 *   a sample, as a weight and a list of sites.
 *
 * Names, labels, the choice of metric and merging are the job of the reader behind it. An emitter
 * is for one thread at a time, and copies what it keeps. */
#ifndef FG_FORMAT_EMITTER_H
#define FG_FORMAT_EMITTER_H

#include "base/log.h"
#include "format/sample.h"
#include "symbol/options.h"

/* A few samples in a stripped loader or a JIT stub are in any profile. */
#define FG_PERCENT_WORTH_A_WARNING 5

/* What the reader needs, so that a format can spare itself the rest. */
struct fg_format_wants {
	unsigned threads;
	unsigned counts;    /* weights on a folded line; 0 if the text is to show it */
	const char *metric; /* the one that is asked for by name, or NULL */
	bool totals_only;   /* of every metric, and no stacks */
	bool waits;	    /* off-CPU time, where it must be worked out from switches */
	bool wall;	    /* wall time, likewise */
	bool sample_counts; /* in place of weights */
	bool each_sample;   /* with its time and in order, so none may be summed */
	bool live;	    /* somebody waits for each sample */
	bool watched;	    /* and sees it before the input ends, so none can wait for its names */
	bool thread_ids;    /* and names, so samples of two threads may not be summed */
	bool tags;

	bool modules;	/* of frames that have a name too */
	bool positions; /* files and lines, and which frames were inlined */
	bool addresses; /* of frames that have no name */
	bool inlined;	/* frames that the profiler's text lacks, from the binaries */
	struct fg_symbol_opts symbols;
};

/* What to do about a shortcoming, in the terms of the recorder. Each may be NULL. */
struct fg_advice {
	const char *lost; /* what to record with, so that less is lost */
	const char *no_symbols;
	const char *no_lines;
	const char *no_signatures;
	const char *const *truncated; /* by enum fg_truncation, for each that samples have */
	bool knows_truncation;	      /* the recorder flags it, so even one such stack is told of */
	bool has_waits;		      /* so another format is no remedy for their lack */
};

enum fg_fact {
	FG_FACT_HOST,
	FG_FACT_COMMAND,
	FG_FACT_DATE,
	FG_FACT_DURATION, /* without it, the span of the samples' times */
	FG_FACT_COUNT,
};

/* What a format knows of a file beyond its samples. */
struct fg_format_notes {
	const struct fg_advice *advice; /* the descriptor's, unless the format knows better */
	uint64_t lost;			/* samples, as the profiler counted them */
	bool has_start;
	int64_t start; /* the time of the first sample, emitted or not */
	struct fg_buf facts[FG_FACT_COUNT];
	struct fg_intern explained;   /* names of modules */
	struct fg_buf explanations;   /* each ends in a NUL */
	struct fg_binaries *binaries; /* that the sites' `code` lies in, for the reader to keep */
};

struct fg_emitter {
	struct fg_format_wants wants;
	const struct fg_log *log;
	struct fg_format_notes notes;

	/* For input that is stacks already, whose frames and labels stay as they are. */
	struct fg_intern *names;
	struct fg_consumer stacks;

	struct fg_error *(*metric)(struct fg_emitter *, struct fg_str, struct fg_str, uint32_t *);
	struct fg_error *(*site)(struct fg_emitter *, const struct fg_symbol *, size_t, uint32_t *);
	struct fg_error *(*add)(struct fg_emitter *, const struct fg_sample *);
	bool (*writes)(const struct fg_emitter *, uint32_t);
};

/* Numbers a metric; the same name and unit give the same number. The earliest that has samples is
 * the default. `unit` may be empty. */
static inline struct fg_error *fg_emitter_metric(struct fg_emitter *emitter, struct fg_str name,
						 struct fg_str unit, uint32_t *metric)
{
	return emitter->metric(emitter, name, unit, metric);
}

/* False if the metric's samples will only be counted, so that they need no sites. */
static inline bool fg_emitter_writes(const struct fg_emitter *emitter, uint32_t metric)
{
	return emitter->writes(emitter, metric);
}

/* Numbers the frames that one place stands for, outermost first: one, several if code was inlined
 * there, or none to hide it. */
static inline struct fg_error *fg_emitter_site(struct fg_emitter *emitter,
					       const struct fg_symbol *symbols, size_t count,
					       uint32_t *site)
{
	return emitter->site(emitter, symbols, count, site);
}

/* An error names neither file nor place: add them with fg_error_at. */
static inline struct fg_error *fg_emitter_add(struct fg_emitter *emitter,
					      const struct fg_sample *sample)
{
	return emitter->add(emitter, sample);
}

/* The input has paused, so what is being streamed is flushed. */
static inline struct fg_error *fg_emitter_idle(struct fg_emitter *emitter)
{
	return fg_consumer_idle(&emitter->stacks);
}

/* For samples that are emitted late: relative times count from the first time given here or in a
 * sample. */
void fg_emitter_start_time(struct fg_emitter *emitter, int64_t time);

/* Why a module has no symbols, and what to do. It is said in place of the usual advice. */
void fg_emitter_explain(struct fg_emitter *emitter, struct fg_str module, struct fg_str text);

void fg_emitter_fact(struct fg_emitter *emitter, enum fg_fact fact, struct fg_str value);

/* Gives that fact, and sets `program` to the base name of its first word, for a `comm`. */
struct fg_error *fg_emitter_command(struct fg_emitter *emitter, struct fg_str command,
				    struct fg_buf *program);

/* These two facts in nanoseconds, the first since 1970. 0 says nothing. */
void fg_emitter_date(struct fg_emitter *emitter, int64_t date);
void fg_emitter_duration(struct fg_emitter *emitter, int64_t duration);

void fg_emitter_release(struct fg_emitter *emitter);

#endif
