#include "read/read.h"

#include "stack/folded/reader.h"

struct fg_error *fg_read(const struct fg_input *input, struct fg_intern *names,
			 const struct fg_consumer *consumer)
{
	return fg_folded_read(input, names, consumer);
}
