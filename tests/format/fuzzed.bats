load ../support/helpers

# What the inputs that fuzzing found should give. `make fuzz-brief` replays them under the
# sanitizers too.

FOUND=$TESTS_DIR/fuzz/found

@test "a first frame that starts as compressed data does is guarded, and reads back" {
	exits 0 fg-collapse "$FOUND/folded/like-compressed"
	out_is $';\x1f\x8b 1' $';(\xb5/\xfd;a 2' $';\xff\xfe 3'
}

@test "a dump whose date is centuries away has no time" {
	exits 0 fg-collapse --labels time "$FOUND/jstack/far-dates"
	out_is '@time=1000000000.000000;g 1' 'f 1' 'h 1'
}

@test "a bracket within a damaged token does not end a trace" {
	exits 2 fg-collapse --format chrome-trace "$FOUND/chrome-trace/bracket-in-string"
	err_has 'damaged JSON: invalid character inside string'
	lines '[{"ph":"X","name":"a","ts":0,"dur":1},"]' >in
	exits 2 fg-collapse in
	err_has 'damaged JSON: invalid character inside string'
}

@test "an event of more time buckets than the limit is refused" {
	lines '[{"ph":"B","name":"a","ts":0},{"ph":"E","ts":1e15}]' >in
	exits 2 fg-collapse --time-bucket 1 in
	err_has 'in: one event lasts over the limit of 1,000,000 time buckets'
	exits 0 fg-collapse --time-bucket 1 --time 5,7 in
	out_is '@time=5.000000;a 1000000' '@time=6.000000;a 1000000'
}

@test "a mapping that repeats a class is read in step with its size" {
	repeat 500000 'x.Y -> a:' >mapping
	ulimit -t 30
	lines '"main" nid=1' $'\tat a.f(A.java:1)' | exits 0 fg-collapse --proguard mapping
	out_is 'x.Y.f 1'
}

@test "a tarball that ends within its first block of zstd is cut short" {
	echo 'format' | node "$TESTS_DIR/support/make-perf-data.js" >perf.data
	exits 2 fg-collapse --symfs "$FOUND/tarball/cut-zstd" perf.data
	err_has 'cut-zstd: the tarball is cut short'
}
