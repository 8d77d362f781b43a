#include "format/table.h"

#include "read/import.h"

static const struct {
	const char *name;
	fg_importer *read;
} formats[] = {
	{ "folded", fg_import_folded },
	{ "html", fg_import_html },
	{ "perf-data", fg_import_perf_data },
	{ "perf-script", fg_import_perf_script },
	{ "pprof", fg_import_pprof },
	{ "xctrace", fg_import_xctrace },
	{ "chrome-trace", fg_import_chrome_trace },
	{ "cpuprofile", fg_import_cpuprofile },
	{ "speedscope", fg_import_speedscope },
	{ "bpftrace", fg_import_bpftrace },
	{ "dtrace", fg_import_dtrace },
	{ "gdb", fg_import_gdb },
	{ "jstack", fg_import_jstack },
	{ "macos-sample", fg_import_macos_sample },
	{ "vsprof", fg_import_vsprof },
	{ "vtune", fg_import_vtune },
};

fg_importer *fg_importer_for(const char *format)
{
	for (size_t i = 0; i < FG_COUNT(formats); i++)
		if (strcmp(formats[i].name, format) == 0)
			return formats[i].read;
	return NULL;
}

void fg_import_format_names(struct fg_buf *names)
{
	for (size_t i = 0; i < FG_COUNT(formats); i++)
		fg_buf_printf(names, "%s%s", i ? "|" : "", formats[i].name);
}
