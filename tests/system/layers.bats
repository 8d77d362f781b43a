# shellcheck disable=SC2016 # backticks are Markdown's
load ../support/helpers

# The checks of structure in `make lint`, on made-up sources with a table of their own.

setup() {
	cd "$BATS_TEST_TMPDIR" || return
	ln -s "$TESTS_DIR"/../{.ci,.make,Makefile,man,tests} .
	mkdir -p cmd lib/render/web
	touch lib/fg.h lib/render/web/embed.mk
	cat >lib/README.md <<-'END'
		## Layers
		| `base/` | Job | zlib, zstd |
		| `stack/` | Job | `base` |
		| `transform/` | Job | `stack` |
		| `symbol/` | Job | `base`, libdw |
		| `format/` | Job | `stack`, `symbol`, yajl, expat |
		| `render/` | Job | `transform` |
		| `tui/` | Job | `render`, ncursesw |
	END
}

# lint [GOAL]
lint() {
	env -u MAKEFLAGS make -s --no-print-directory "${1:-lint-layers}"
}

# includes FILE HEADER...: a new file with these includes.
includes() {
	mkdir -p "$(dirname "$1")"
	printf '#include %s\n' "${@:2}" >"$1"
}

@test "a layer may include what the table names, directly or through those" {
	includes lib/tui/x.c '"tui/state.h"' '"render/svg.h"' '"base/str.h"' '<curses.h>' '<zlib.h>' '<stdio.h>'
	includes cmd/x.c '"cli/cli.h"' '"symbol/proguard.h"' '"tui/viewer.h"'
	exits 0 lint
	out_is
}

@test "an include that points up or sideways is named" {
	includes cmd/x.c '<curses.h>'
	includes lib/base/x.c '<stdio.h>' '"stack/tree.h"' '<stack/tree.h>' '"base/../stack/tree.h"' HEADER
	includes lib/format/deep/x.h '"transform/group.h"' '"cli/cli.h"' '"svg/flame.js.inc"'
	includes lib/render/x.c '<expat.h>' '<openssl/sha.h>'
	includes lib/zoo/x.c '<stdio.h>'
	echo '#include "base/str.h"' >lib/fg.h
	exits 2 lint
	out_is 'cmd/x.c:1: cmd may not use ncursesw, and so not curses.h' \
		'lib/base/x.c:2: base may not use stack, and so not stack/tree.h' \
		'lib/base/x.c:3: base may not use stack, and so not stack/tree.h' \
		'lib/base/x.c:4: base/../stack/tree.h must be named from lib/ or cmd/' \
		'lib/base/x.c:5: an include must name its file' \
		'lib/fg.h:1: fg.h may not use base, and so not base/str.h' \
		'lib/format/deep/x.h:1: format may not use transform, and so not transform/group.h' \
		'lib/format/deep/x.h:2: format may not use cmd, and so not cli/cli.h' \
		'lib/format/deep/x.h:3: format may not use render, and so not svg/flame.js.inc' \
		'lib/render/x.c:1: render may not use expat, and so not expat.h' \
		"lib/render/x.c:2: openssl/sha.h is of no layer, of no library in .make/packages, and not the C library's" \
		'lib/zoo/x.c:1: zoo is not in the table of layers'
}

@test "the table decides, and may not point down itself" {
	includes lib/format/x.c '<expat.h>'
	exits 0 lint
	sed -i 's/, yajl, expat |$/, yajl |/' lib/README.md
	exits 2 lint
	grep -q 'format may not use expat' out
	sed -i 's/| zlib, zstd/| `stack`, zlib, zstd/' lib/README.md
	exits 2 lint
	grep -q 'stack is neither a layer of a row above' out
}

@test "files that include each other in a circle are named, x.c and x.h as one" {
	includes lib/base/a.c '"base/a.h"' '"base/b.h"' '"base/c.h"'
	includes lib/base/b.h '"base/c.h"' '<stdio.h>'
	includes cmd/cli/one.c '"cli/two.h"'
	mkdir -p lib/web/{page,shared}
	lines 'import { f } from "../shared/text.js";' >lib/web/page/main.js
	lines 'import {' 'f,' '} from "./dom.js";' >lib/web/shared/text.js
	exits 0 lint lint-circles
	out_is

	includes lib/base/c.c '"base/a.h"'
	includes lib/base/a.c '"base/b.h"'
	includes cmd/cli/two.c '"cli/one.h"'
	lines 'import "../page/main.js";' >lib/web/shared/dom.js
	exits 2 lint lint-circles
	sort -o out out
	out_is 'a circle of includes: '{'cmd/cli/one cmd/cli/two','lib/base/a lib/base/b lib/base/c'} \
		'a circle of includes: lib/web/page/main lib/web/shared/text lib/web/shared/dom'
}

@test "a call to the operating system outside base/os.c is named" {
	includes lib/base/os.c '<sys/eventfd.h>'
	includes lib/format/x.c '<linux/perf_event.h>' '<sys/stat.h>'
	lines '/* As mmap() does. */' 'on_mmap(event->mmap(1)); /* not sysconf() */' >>lib/format/x.c
	exits 0 lint lint-os
	out_is
	includes cmd/x.c '<sys/ioctl.h>' '<linux/fs.h>'
	lines 'p = mmap(0);' 'open("/proc/self/exe");' >>cmd/x.c
	exits 2 lint lint-os
	out_is cmd/x.c:{'1: <sys/ioctl.h>','2: <linux/fs.h>','3: mmap','4: /proc/'}' belongs in lib/base/os.c'
}

@test "make lint runs them all" {
	env -u MAKEFLAGS make -pn --no-print-directory lint-layers | grep '^lint: .*lint-layers lint-circles lint-os'
}
