#include "base/probe/probes.h"

/* A page of ours, also after a browser has saved it again. */
bool fg_probe_html(const struct fg_head *head)
{
	struct fg_str start = fg_str_trim(fg_str_trim_line(head->bytes));
	start.len = FG_MIN(start.len, 4096);
	return fg_str_starts(start, "<!DOCTYPE html>") &&
	       fg_str_search(start, "<meta name=\"generator\" content=\"fg-render\">");
}
