#include "io/probe/probes.h"

/* The importer refuses the last three by name: another byte order, and the first version. */
bool fg_probe_perf_data(const struct fg_head *head)
{
	static const char *const magics[] = { "PERFILE2", "2ELIFREP", "PERFFILE", "ELIFFREP" };
	/* The header's size follows, so text that starts with such a word has no NUL there. */
	struct fg_str start = { head->bytes.data, FG_MIN(head->bytes.len, 16) };
	for (size_t i = 0; i < FG_COUNT(magics); i++)
		if (fg_str_starts(start, magics[i]) && fg_str_find(start, '\0'))
			return true;
	return false;
}
