# shellcheck disable=SC2016 # a backtick follows a module
load ../support/helpers
load ../support/programs

# Each limit is met by input that would take far more memory or time than the command is given.

LINE='the line or record is over the limit of 64 MiB'
STACK='the stack is over the limit of 100,000 frames'
DOCUMENT='the document is over the limit of 2 GiB'

PERF='app 1 1.000000: 1 cycles:\n\t1 f (a)\n\napp 1 2.000000: 1 cycles:\n'
DTRACE='\n              a`f+0x1\n                3\n\n'
BPFTRACE='Attaching 3 probes...\n@[\n    f+1\n'
GDB='Thread 1 (process 33):\n#0  main (a=1,\n'
JSTACK='"main" nid=1\n\tat a.f(A.java:1)\n'
SAMPLE='Analysis of sampling app (pid 42) every 1 millisecond\nCall graph:\n    10 Thread_7\n'
SPEEDSCOPE='{"shared":{"frames":[{"name":"a"}]},"profiles":[{"type":'
XML='<?xml version="1.0"?>\n<trace-query-result><node><schema name="time-profile"><col>'
XML+='<mnemonic>stack</mnemonic><engineering-type>backtrace</engineering-type></col></schema><row>'
PAGE='<!DOCTYPE html>\n<meta name="generator" content="fg-render">\n'

# capped COMMAND...: in 1 GB and a minute of CPU time. A sanitizer reserves terabytes.
capped() (
	is_sanitized || ulimit -v 1000000
	ulimit -t 60
	exec "$1" -j 2 "${@:2}"
)

# refused MESSAGE [COMMAND...]: by default, fg-collapse of ./in.
refused() {
	(($# > 1)) || set -- "$1" fg-collapse in
	exits 2 capped "${@:2}" && err_has "$1" && out_is
}

# repeated UNIT: about 16 MiB of it. Like each HEAD below, it is given as printf's escapes.
repeated() {
	printf %b "$1" | perl -0777 -ne 'print $_ x (1 + (2 ** 24 - 1) / length)'
}

copies() {
	repeat "$1" "$2" | xargs cat
}

# bomb HEAD UNIT [COMPRESSOR]: ./in, which expands to the head and then 32 GiB of the unit.
bomb() {
	repeated "$2" | ${3:-zstd} >piece
	{ printf %b "$1" | ${3:-zstd} && copies 2048 piece; } >in
}

# deep HEAD FRAME END: a stack of millions of frames is refused.
deep() {
	{ printf %b "$1" && repeated "$2" && printf %b "$3"; } >in
	refused "$STACK"
}

# perf_bomb UNIT: ./in, as of perf record -z -o -, with 32 GiB of the unit for records.
perf_bomb() {
	repeated "$1" | zstd | node -e 'const body = fs.readFileSync(0);
		process.stdout.write(Buffer.concat([Buffer.from(Uint16Array.of(81, 0, 0, body.length + 8).buffer), body]))' >piece
	{ lines 'format pipe' | node "$TESTS_DIR/support/make-perf-data.js" && copies 2048 piece; } >in
}

@test "each command refuses a line without end, however it is compressed" {
	local command compressor
	bomb 'a 1\n' a
	for command in fg-collapse 'fg-filter b' 'fg-pivot a' fg-invert 'fg-group stack' 'fg-diff in' \
		fg-report fg-render fg-view; do
		# shellcheck disable=SC2086
		refused "in:2: $LINE" $command in
	done
	for compressor in gzip zstd; do
		bomb '' '\0' $compressor
		refused "in:1: $LINE"
		zstd -1 <in | gzip | refused "stdin:1: $LINE" fg-invert
	done
	bomb '\xff\xfe' 'a\0'
	refused "in:1: $LINE"
}

@test "so does each reader of text" {
	local head
	repeated a | zstd >piece
	copies 2048 piece >endless
	for head in "$PERF" "$DTRACE" "$BPFTRACE" "$GDB" "$JSTACK" "$SAMPLE" "$XML" "$XML<a b='" \
		'{"type": "map", "data": {"@": {"'; do
		printf %b "$head" | zstd | cat - endless >in
		refused "$LINE"
	done
	refused "$LINE" fg-collapse --proguard endless "$DATA/shop.perf.txt"
}

@test "a sample without end is refused" {
	bomb "$BPFTRACE" '    function+1\n'
	refused "$LINE"
	bomb "$GDB" '    another_argument=1,\n'
	refused "$LINE"
	bomb "$JSTACK" '\tat a.f(A.java:1)\n'
	refused "$STACK"
	bomb "$SPEEDSCOPE"'"evented","events":[' '{"type":"O","frame":0,"at":1},'
	refused "$STACK"
	bomb "$SPEEDSCOPE"'"sampled","samples":[[' '0,'
	refused "$STACK"
	bomb "$XML"'<backtrace><frame id="1" name="f"/>' '<frame ref="1"/>'
	refused "$STACK"
}

@test "millions of frames within the limit of a line are refused" {
	deep '' 'a;' 'a 1\n'
	deep "$BPFTRACE" '    f+1\n' ']: 1\n'
	{ printf %b "$GDB" && seq -f '#%.0f  f () at a.c:1' 1000000; } >in
	refused "$STACK"
}

@test "so are such samples of perf script and DTrace" {
	needs_no_sanitizer # at each step back by a line, ASan would check all that lies before
	bomb "$PERF" '\t1 f (a)\n'
	refused "$LINE"
	deep "$PERF" '\t1 f (a)\n' '\n'
	bomb "$DTRACE" '              a`f+0x1\n'
	refused "$LINE"
	deep "$DTRACE" '              a`f+0x1\n' '                3\n'
}

@test "JSON and XML may not nest without end, and no value or entity may grow so" {
	bomb '{"traceEvents":[{"args":' '['
	refused 'the JSON is nested over the limit of 10,000 deep'
	bomb '{"traceEvents":[{"name":"' a
	refused 'a JSON value is over the limit of 256 MiB'
	bomb "$XML" '<a>'
	refused 'elements nest over the limit of 64 deep'
	local level entities='<!ENTITY e0 "ha">'
	for level in {1..40}; do
		entities+="<!ENTITY e$level '&e$((level - 1));&e$((level - 1));'>"
	done
	printf %b "${XML/<trace/<!DOCTYPE trace-query-result [$entities]><trace}&e40;" >in
	refused 'a document type is refused, as it could declare entities'
}

@test "a document that is held whole is refused by its limit, and not for want of memory" {
	needs_no_sanitizer # nothing would keep it from holding 2 GiB
	bomb '' '\x32\0'
	refused "$DOCUMENT" fg-collapse --format pprof in
	bomb 'Function Stack,CPU Time:Total,CPU Time:Self\n' a
	refused "$DOCUMENT"
	bomb "$PAGE" a
	refused "$DOCUMENT"
	refused "$DOCUMENT" fg-filter -f in /dev/null
}

@test "a compressed perf.data does not fill the disk" {
	needs_no_sanitizer
	(($(df -Pk . | awk 'NR == 2 { print $4 }') > 8 << 20)) || skip "under 8 GiB are free here"
	bomb 'PERFILE2\x68\0\0\0\0\0\0\0' '\0'
	export TMPDIR=$PWD
	(ulimit -f $((3 << 20)) && refused "$DOCUMENT")
	(ulimit -f 1024 && refused 'File too large')
	err_has "cannot write $PWD/fg-"
	run ! compgen -G 'fg-*'
}

@test "a record in perf's own compression is refused, whole or in pieces" {
	perf_bomb '\x09\x80\0\0\xff\xff\xf8\xff' # of 4 GiB
	refused 'a record is over the limit of 64 MiB'
	perf_bomb '\x04\x80\0\0\0\0\x20\0pieces that never finish'
	refused 'a record is over the limit of 64 MiB'
}

@test "the profile in a page is expanded no further than its stated size" {
	# Deflate blocks that end on a byte and need no earlier ones can be repeated: 2 GiB of zeros.
	node -e 'const blocks = zlib.deflateRawSync(Buffer.alloc(2 ** 24), { finishFlush: zlib.constants.Z_FULL_FLUSH });
		console.log(Buffer.concat([Buffer.of(0x78, 0x9c), ...Array(128).fill(blocks)]).toString("base64"))' >packed
	page() { printf '%b<script id="fg-profile" data-version="1" data-size="%s">%s</script>' "$PAGE" "$1" "$(<packed)" >in; }
	page 1000
	refused 'the profile in the page is damaged: it does not decompress'
	page $(((2 << 30) + 1))
	refused 'the profile in the page is over the limit of 2 GiB'
}

@test "a compressed program, or its .gnu_debugdata, is refused" {
	needs xz
	build
	make_up_spin
	repeated '\0' | xz -0 --check=none >piece
	copies 2048 piece >zeros.xz
	objcopy --strip-all --add-section .gnu_debugdata=zeros.xz app
	# This bounds files in memory too, which ulimit -v does not see.
	ulimit -f 65536
	refused 'app: .gnu_debugdata is over the limit of 256 MiB' fg-collapse perf.data
	bomb '\x7fELF' '\0' && mv in app
	refused 'app: the file is over the limit of 2 GiB' fg-collapse perf.data
}

# fuzz/found/unwind has such a rule too.
@test "a rule for a register past any that exists costs its table, and no memory" {
	local tables rule
	for tables in -fasynchronous-unwind-tables '-fno-asynchronous-unwind-tables -fno-unwind-tables'; do
		for rule in 'undefined 100000000' 'offset 100000000, -16' 'register 100000000, 1'; do
			# shellcheck disable=SC2086
			build -S $tables
			sed "s/\.cfi_startproc/&; .cfi_$rule/" app | cc -x assembler -pthread -o app.new -
			mv app.new app
			record --call-graph dwarf ./app
			exits 0 capped fg-collapse --no-inline perf.data
			heaviest_is 'app;*main;outer;spin'
		done
	done
}

@test "an APK is never expanded" {
	needs zip
	make_up 'comm name=app' "mmap start=0 len=0x10000 path=$PWD/base.apk!/lib.so" 'sample abi=0 chain=user,0x10'
	truncate -s 20M lib.so
	zip -q deflated.zip lib.so
	bomb 'PK\3\4' '\0'
	local archive
	for archive in deflated.zip in; do
		mv $archive base.apk
		(ulimit -f 1024 && exits 0 capped fg-collapse perf.data)
		out_is 'app;[lib.so] 1'
		err_has 'lib.so was not found'
	done
}

@test "zstd's window and layers of compression are bounded" {
	lines 'a 1' | zstd --long=31 >in
	refused 'the zstd window is over the limit of 128 MiB'
	lines 'a 1' | gzip | zstd | gzip | gzip >in
	refused 'compressed more than 3 times over'
}

@test "a few bytes cannot ask for endless work" {
	lines 'a 1e999999999999' >in
	refused 'a weight reaches the limit of 10^29'
	lines '@time=-4000000000;a 1' '@time=4000000000;a 1' >in
	refused 'time buckets are over the limit of 1,000,000' fg-report --timeline=0.000001 in
	lines '[{"ph":"X","name":"a","ts":0,"dur":1e15}]' >in
	refused 'over the limit of 1,000,000 time buckets' fg-collapse --time-bucket 0.000001 in
	lines "$(printf 'a%.0s' {1..200})! 1" >in
	refused 'match limit exceeded' fg-filter '^(a+)+$' in
	refused 'the result is over the limit of 64 MiB' fg-filter --rename='s/.+/\0\0\0\0\0\0\0\0\0\0/'{,,,,,,,,,} in
}
