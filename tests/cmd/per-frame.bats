load ../support/helpers

# sample TID SECONDS PERIOD EVENT FUNCTION: as perf script prints it.
sample() {
	printf 'app %s %s: %s %s:\n\t1000 %s (/bin/app)\n\n' "$@"
}

perf_text() {
	sample 7 1.000000 9 instructions setup
	sample 7 1.000000 1000000 cycles:u setup
	sample 7 2.000000 3000000 cycles:u draw
	sample 8 2.500000 1000000 cycles:u raster
	sample 7 3.000000 1000000 cycles:u draw
	sample 7 3.000001 1000000 cycles:u teardown
}

@test "cycles become milliseconds per frame, though another metric comes first" {
	perf_text >in
	exits 0 fg-collapse --per-frame 4 --cpu-freq 2e9 --time 2,3.000001 in
	out_is 'app;draw 0.5' 'app;raster 0.125'
	err_has 'wrote cycles:u and left out instructions'
}

@test "the unit is ms where metric is a label, and other metrics are left out aloud" {
	perf_text >in
	exits 0 fg-collapse --per-frame 1 --cpu-freq 1e9 --time ,2 --labels metric in
	out_is '@metric=cycles:u;@unit=ms;app;setup 1'
	err_has "left out instructions: the metric 'instructions' is neither cycles nor time"
}

@test "a line is rounded once, after the files are merged" {
	lines 'a 1' >in
	exits 0 fg-collapse --per-frame 3 --cpu-freq 1000 in in in
	out_is 'a 1'
	exits 0 fg-collapse --per-frame 3 --cpu-freq 1000 --keep-order in in
	out_is 'a 0.333333333' 'a 0.333333333'
}

@test "--meta gives the frames, a window with both its ends, and threads' names" {
	perf_text >in
	echo '{"tid": {"8": "Raster 1"}, "num_frames": 4, "start_ts": 2000, "end_ts": 3000.0, "x": []}' >meta
	exits 0 fg-collapse --meta meta --cpu-freq 2e9 --metric cycles:u in
	out_is 'Raster_1;raster 0.125' 'app;draw 0.5'
	err_is
	exits 0 fg-collapse --meta meta --cpu-freq 2e9 --per-frame 1 --relative-time --time 1.5, --labels comm in
	out_is '@comm=Raster 1;raster 0.5' '@comm=app;draw 0.5'
	exits 0 fg-collapse --meta meta --cpu-freq 2e9 --time 2.5, in
	err_has 'num_frames counts the frames outside --time too'
}

@test "a Chrome trace of cycles gives the same, and so does its folded text" {
	echo '{"stackFrames": {"1": {"name": "draw"}}, "samples": [
		{"sf": 1, "tid": 8, "ts": 999, "name": "cycles:HG", "weight": 5e6},
		{"sf": 1, "tid": 8, "ts": 1000, "name": "cycles:HG", "weight": 3e6}]}' >in
	echo '{"tid": {"8": "Main"}, "num_frames": 2, "start_ts": 1}' >meta
	exits 0 fg-collapse --meta meta --cpu-freq 1e9 --labels all in
	out_is '@metric=cycles:HG;@unit=ms;@comm=Main;@tid=8;@time=0.001000;draw 1.5'
	fg-collapse --labels all in | fg-collapse --meta meta --cpu-freq 1e9 | diff -u - out
}

@test "times need no frequency, whatever their units, and the window cuts slices" {
	sample 7 1.000000 3000000 cpu-clock draw >perf.txt
	echo '[{"ph": "X", "name": "paint", "ts": 999000, "dur": 9000}]' >trace.json
	echo '{"num_frames": 2, "start_ts": 1000, "end_ts": 1005}' >meta
	exits 0 fg-collapse --meta meta --labels metric perf.txt trace.json
	out_is '@metric=cpu-clock;@unit=ms;app;draw 1.5' '@metric=wall-time;@unit=ms;paint 2.5'
}

@test "both weights of a differential line are converted" {
	lines 'a 2000 4000' >in
	exits 0 fg-collapse --per-frame 2 --cpu-freq 1e6 in
	out_is 'a 1 2'
}

@test "what is not cycles is refused, with the remedy" {
	perf_text >in
	exits 2 fg-collapse --per-frame 1 --cpu-freq 1e9 --metric instructions in
	err_has "in: the metric 'instructions' is neither cycles nor time"
	exits 2 fg-collapse --per-frame 1 --metric cycles in
	err_has 'need --cpu-freq'
	exits 2 fg-collapse --cpu-freq 1e9 in
	err_has '--cpu-freq needs --per-frame'
	exits 2 fg-collapse --per-frame 1 --cpu-freq 2.4GHz in
	err_has 'cycles a second, such as 2.4e9'
	exits 2 fg-collapse --per-frame 1 --cpu-freq 1e9 --weight samples in
	err_has '--weight samples has no milliseconds'
	sample 7 1.000000 5 cpu-clock draw >in
	exits 2 fg-collapse --per-frame 1 --cpu-freq 1e9 in
	err_is 'fg-collapse: in: cpu-clock is in nanoseconds, not cycles; leave out --cpu-freq'
	out_is
}

# bad_meta JSON STATUS MESSAGE
bad_meta() {
	echo "$1" >meta
	exits "$2" fg-collapse --meta meta in
	err_has "$3"
}

@test "a wrong --meta file is named, with the cause" {
	perf_text >in
	bad_meta '{"num_frames": 0}' 2 "meta: byte 16: 'num_frames' is '0', not a number of frames from 1"
	bad_meta '{"tid": {"main": "7"}}' 2 "'main' is no thread id"
	bad_meta '{"start_ts": 2, "end_ts": 1}' 2 'meta: end_ts is before start_ts'
	bad_meta '{"frames": 2}' 2 'meta: it has none of num_frames'
	bad_meta '{"start_ts": 1, "end_ts": 3}' 1 'they run from 1000.000 to 3000.001 ms'
	lines 'a 1' >in
	bad_meta '{"start_ts": 1}' 2 'in: --meta needs times'
}
