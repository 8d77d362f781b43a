#include "format/table.h"
#include "io/sniff.h"
#include "stack/folded/reader.h"

struct fg_error *fg_import_folded(struct fg_source *source, struct fg_emitter *emitter)
{
	const struct fg_import_opts *opts = fg_emitter_opts(emitter);
	struct fg_input input = { .threads = opts->threads,
				  .counts = opts->counts,
				  .log = opts->log };
	struct fg_consumer consumer = fg_emitter_consumer(emitter);
	struct fg_head head;
	struct fg_error *err = fg_sniff_head(source, fg_import_streams(opts), &head);
	return err ? err
		   : fg_folded_read_source(source, &input, fg_emitter_names(emitter), &consumer);
}
