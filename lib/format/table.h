/* The formats. A new one is a file, a row in table.c, a probe in base/probe and a test. */
#ifndef FG_FORMAT_TABLE_H
#define FG_FORMAT_TABLE_H

#include "format/sample.h"

fg_importer fg_import_chrome_trace;
fg_importer fg_import_cpuprofile;
fg_importer fg_import_speedscope;
fg_importer fg_import_folded;
fg_importer fg_import_html;
fg_importer fg_import_perf_data;
fg_importer fg_import_perf_script;
fg_importer fg_import_pprof;
fg_importer fg_import_xctrace;
fg_importer fg_import_bpftrace;
fg_importer fg_import_dtrace;
fg_importer fg_import_gdb;
fg_importer fg_import_jstack;
fg_importer fg_import_macos_sample;
fg_importer fg_import_vsprof;
fg_importer fg_import_vtune;

/* NULL if there is no such format. */
fg_importer *fg_importer_for(const char *format);

#endif
