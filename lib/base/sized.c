#include "base/sized.h"

#include "base/str.h"

struct fg_error *fg_sized_copy(void *ours, size_t size, const void *theirs, const char *type)
{
	memset(ours, 0, size);
	if (!theirs)
		return NULL;
	size_t their_size = *(const size_t *)theirs;
	if (their_size < sizeof(their_size))
		return fg_error_new("struct %s: set its size to sizeof the struct", type);
	for (size_t i = size; i < their_size; i++)
		if (((const char *)theirs)[i])
			return fg_error_new("struct %s sets a field that libfg %s does not know",
					    type, fg_version());
	memcpy(ours, theirs, FG_MIN(size, their_size));
	return NULL;
}
