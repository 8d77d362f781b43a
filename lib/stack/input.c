#include "stack/input.h"

#include <sys/stat.h>
#include <unistd.h>

void fg_input_facts_release(struct fg_input_facts *facts)
{
	fg_buf_release(&facts->metric);
	fg_stamps_release(&facts->stamps);
}

bool fg_input_has_pipe(const struct fg_input *input)
{
	for (size_t i = 0; i < input->path_count; i++) {
		struct stat status;
		const char *path = input->paths[i];
		if ((strcmp(path, "-") == 0 ? fstat(STDIN_FILENO, &status) : stat(path, &status)) ==
			    0 &&
		    (S_ISFIFO(status.st_mode) || S_ISSOCK(status.st_mode)))
			return true;
	}
	return false;
}
