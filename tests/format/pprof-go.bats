# shellcheck disable=SC2016 # a backtick follows a module
load ../support/helpers

# Go's runtime writes the profiles here, and its pprof is the judge.

setup_file() {
	command -v go >/dev/null || skip "go is not installed"
	cd "$BATS_FILE_TMPDIR" || return
	export GOCACHE=$PWD/cache GOPATH=$PWD/path GOPROXY=off GOTOOLCHAIN=local CGO_ENABLED=0
	export PPROF_TMPDIR=$PWD
	go build -o workload "$TESTS_DIR/data/pprof/workload.go"
	./workload cpu cpu.pb.gz
	./workload heap heap.pb.gz 3000
}

# top UNIT OPTION... FILE: pprof's "function self total", sorted.
top() {
	go tool pprof -top -nodefraction=0 -unit="$1" "${@:2}" | awk '
		rows { self = $1; total = $4; sub(/[a-zA-Z]+$/, "", self); sub(/[a-zA-Z]+$/, "", total)
			sub(/^ *([^ ]+ +)([^ ]+ +)([^ ]+ +)([^ ]+ +)([^ ]+ +)/, ""); sub(/ \((partial-)?inline\)$/, "")
			print $0, self, total }
		$1 == "flat" { rows = 1 }' | LC_ALL=C sort
}

# The same from fg-report's flat table.
by_function() {
	fg-report --format csv | tail -n +2 | tr , ' ' | LC_ALL=C sort
}

@test "each function of a CPU profile weighs what go tool pprof -top says" {
	local profile=$BATS_FILE_TMPDIR/cpu.pb.gz
	top ns "$profile" >theirs
	grep '^main.spin ' theirs
	fg-collapse "$profile" | by_function | diff -u theirs -
	top ns -tagfocus=phase=second "$profile" >theirs
	fg-collapse --labels phase "$profile" | sed -n 's/^@phase=second;//p' | by_function | diff -u theirs -
	fg-collapse --mark-inline --lines --modules "$profile" |
		grep -E 'workload`main.spin \(.*workload.go:[0-9]+\);workload`main.mix \(.*\)_\[i\] '
}

@test "and so for each type of a heap profile" {
	local profile=$BATS_FILE_TMPDIR/heap.pb.gz type
	for type in alloc_objects alloc_space inuse_objects inuse_space; do
		top "$([[ $type == *space ]] && echo B || echo count)" -sample_index=$type "$profile" >theirs
		grep '^main.descend ' theirs
		fg-collapse --metric $type "$profile" | by_function | diff -u theirs -
	done
	fg-collapse "$profile" | by_function | diff -u theirs -
}

@test "go tool pprof finds the metrics, units, labels, modules and lines of an export" {
	lines '@metric=cpu;@unit=nanoseconds;@pid=7;app`main (m.c:3);app`v<int>::f(int) (f.h:7)_[i] 30' \
		'@metric=cpu;@unit=nanoseconds;@pid=8;app`main (m.c:4);libc.so`read 12' \
		'@metric=space;@unit=bytes;@pid=8;app`main (m.c:4);libc.so`read 2048' \
		'@metric=space;@unit=bytes;other 1' | fg-render -o app.pb.gz
	exits 0 go tool pprof -raw app.pb.gz
	err_is
	grep -Fx 'cpu/nanoseconds[dflt] space/bytes' out
	grep -E ' libc.so +\[FN\]' out
	top ns app.pb.gz >out
	out_is 'main 0 42' 'read 12 12' 'v<int>::f(int) 30 30'
	top ns -lines -tagfocus=pid=7 app.pb.gz >out
	out_is 'main m.c:3 0 30' 'v<int>::f(int) f.h:7 30 30'
	top kB -sample_index=space -focus=libc.so app.pb.gz >out
	out_is 'main 0 2' 'read 2 2'
}

@test "it shows an exported differential as the change, in shares of the base" {
	lines 'a 10 15' 'b 30 20' | fg-render -o diff.pb.gz
	exits 0 go tool pprof -top diff.pb.gz
	grep -F 'of 40 total' out
	top count diff.pb.gz >out
	out_is 'a 5 5' 'b -10 -10'
}

@test "its -diff_base is read as before and after" {
	lines 'a 10' 'b 30' | fg-render -o old.pb.gz
	lines 'a 15' 'c 1' | fg-render -o new.pb.gz
	go tool pprof -proto -diff_base old.pb.gz new.pb.gz | exits 0 fg-collapse
	out_is 'a 10 15' 'b 30 0' 'c 0 1'
}
