#include "io/probe/probes.h"

/* A page of ours, also under a banner, and after a browser has saved it again. */
bool fg_probe_html(const struct fg_head *head)
{
	struct fg_str start = { head->bytes.data, FG_MIN(head->bytes.len, 4096) };
	return fg_str_search(start, "<!DOCTYPE html>") &&
	       fg_str_search(start, "<meta name=\"generator\" content=\"fg-render\">");
}
