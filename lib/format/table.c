#include "format/table.h"

/* A row for each format. The first probe to agree wins, so magic numbers go first and loose
 * likenesses last. */
#define EACH_FORMAT(ROW)                                                                           \
	ROW(html)                                                                                  \
	ROW(perf_data)                                                                             \
	ROW(jfr)                                                                                   \
	ROW(pprof)                                                                                 \
	ROW(pstats)                                                                                \
	ROW(xctrace)                                                                               \
	ROW(svg)                                                                                   \
	ROW(async_html)                                                                            \
	ROW(firefox)                                                                               \
	ROW(dhat)                                                                                  \
	ROW(heapprofile)                                                                           \
	ROW(cpuprofile)                                                                            \
	ROW(speedscope)                                                                            \
	ROW(chrome_trace)                                                                          \
	ROW(callgrind)                                                                             \
	ROW(massif)                                                                                \
	ROW(heaptrack)                                                                             \
	ROW(bcc)                                                                                   \
	ROW(bpftrace)                                                                              \
	ROW(macos_sample)                                                                          \
	ROW(jstack)                                                                                \
	ROW(gdb)                                                                                   \
	ROW(dtrace)                                                                                \
	ROW(vtune)                                                                                 \
	ROW(vsprof)                                                                                \
	ROW(perf_script)                                                                           \
	ROW(folded)

#define DECLARE(name) extern const struct fg_format fg_format_##name;
#define LIST(name) &fg_format_##name,

EACH_FORMAT(DECLARE)
const struct fg_format *const fg_formats[] = { EACH_FORMAT(LIST) NULL };

const struct fg_format *fg_format_named(const char *name)
{
	const struct fg_format *const *format = fg_formats;
	while (*format && strcmp((*format)->name, name) != 0)
		format++;
	return *format;
}
