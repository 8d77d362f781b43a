/* The formats. A new one is a file, a row in table.c, a probe in base/probe and a test. */
#ifndef FG_IMPORT_TABLE_H
#define FG_IMPORT_TABLE_H

#include "import/sample.h"

fg_importer fg_import_chrome_trace;
fg_importer fg_import_cpuprofile;
fg_importer fg_import_speedscope;
fg_importer fg_import_folded;
fg_importer fg_import_perf_data;
fg_importer fg_import_perf_script;
fg_importer fg_import_pprof;
fg_importer fg_import_xctrace;

/* NULL if there is no such format. */
fg_importer *fg_importer_for(const char *format);

#endif
