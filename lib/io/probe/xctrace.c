#include "io/probe/probes.h"

bool fg_probe_xctrace(const struct fg_head *head)
{
	struct fg_str rest = head->bytes, line = { 0 };
	while (!line.len && fg_str_next_line(&rest, &line))
		line = fg_str_trim(line);
	return fg_str_starts(line, "<trace-query-result>") ||
	       (fg_str_starts(line, "<?xml") && fg_str_search(head->bytes, "<trace-query-result"));
}
