# shellcheck disable=SC2016 # a backtick follows a module
load ../support/helpers

# through LINE...: exports the lines, with the messages in ./err, and reads them back into ./out.
through() {
	lines "$@" | fg-render -o out.pb.gz 2>err
	fg-collapse --no-warnings --labels all --modules --lines --mark-inline out.pb.gz >out
}

@test "plain stacks come back as they were" {
	lines 'a;Thread 1; 2' 'a;b 1' 'b 9007199254740993' >in
	fg-render --format pprof in >profile
	gzip -t profile
	exits 0 fg-collapse profile
	cmp in out
	err_is
}

@test "metrics, units, labels, modules, lines and marks come back" {
	local given=(
		'@metric=alloc;@unit=bytes;@bytes=64;@tag.pid=x;a;b 128'
		'@metric=cycles;@comm=my app;@pid=-1;@tid=9;@cpu=0;@time=1.000250;@zone=a b;app`main (m.c:3);app`f (f.h:7:2)_[i];app`g_[i];libc.so`read_[k] 5'
		'@metric=cycles;a;b 3'
		'@metric=cycles;top_[i];x`y_[i] 4'
		'@metric=wall;@unit=ms;a;b 7'
	)
	through "${given[@]}"
	LC_ALL=C sort -o out out
	out_is "${given[@]}"
	err_is
}

@test "the default type is the usual metric, or that of --metric" {
	lines '@metric=a;x 1' '@metric=cycles;x 2' '@metric=z;x 3' >in
	fg-render --format pprof in | exits 0 fg-collapse
	out_is 'x 2'
	fg-render --format pprof --metric a in | exits 0 fg-collapse
	out_is 'x 1'
	exits 2 fg-render --format pprof --metric b in
	err_has "no metric 'b'"
}

@test "times with fractions become nanoseconds, and other fractions are rounded aloud" {
	through '@metric=t;@unit=ms;a 0.25' '@metric=t;@unit=ms;b 2'
	out_is '@metric=t;@unit=nanoseconds;a 250000' '@metric=t;@unit=nanoseconds;b 2000000'
	err_is 'fg-render: pprof has no fractions, so t is in nanoseconds, not ms'
	through '@metric=n;a 2.5' '@metric=n;b 3.5' '@metric=n;c 4'
	out_is '@metric=n;a 2' '@metric=n;b 4' '@metric=n;c 4'
	err_has 'rounding moved 10% of n'
}

@test "differential lines keep both weights" {
	local given=('@metric=n;a 3 5' '@metric=n;b 2 0' '@metric=n;c 0 1' '@metric=n;d 4 4')
	through "${given[@]}"
	out_is "${given[@]}"
}

@test "callers are put in the order of the calls, and --reverse applies" {
	through '@metric=n;@side=callers;leaf;root 1'
	out_is '@metric=n;root;leaf 1'
	lines 'a;b 1' | fg-render --format pprof --reverse | exits 0 fg-collapse
	out_is 'b;a 1'
}

@test "what pprof cannot hold is refused, and leaves no file" {
	lines '@side=callers;a 1' '@side=callees;a 1' | exits 2 fg-render -o x.pb.gz
	err_has 'more than one side'
	lines 'a 9223372036854775807' 'b 1' | exits 2 fg-render -o x.pb.gz
	err_has "over pprof's limit of 2^63"
	exits 2 fg-render -o x.pb.gz /dev/null
	err_has 'no stacks'
	exits 2 fg-render -o x.pb.gz --factor 2 /dev/null
	err_has '--factor is for pictures'
	[[ ! -e x.pb.gz ]]
}

@test "a profile of many buffers comes back" {
	seq 60000 | awk '{ print "main;f" $1 % 97 ";g" $1, $1 }' | fg-collapse >in
	fg-render --format pprof in | fg-collapse | cmp - in
}

@test "the frames of Android's runtime come back from an export" {
	local line='libart.so`nterp;base.vdex`a.B.run;libart.so`nterp 1'
	lines "$line" | fg-render --format pprof | exits 0 fg-collapse --modules
	out_is "$line"
}
