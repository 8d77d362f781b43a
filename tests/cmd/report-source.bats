# Hot lines of real programs, and source that has changed since.
load ../support/helpers

# record COMPILER FLAG...: builds loop.c, which is an hour old, and records it.
record() {
	needs_perf
	export HOME=$PWD # for perf's ~/.debug
	cp "$DATA/programs/loop.c" .
	touch -d '1 hour ago' loop.c
	"$@" -o loop loop.c
	user_perf record -qN -e cpu-clock:u -c 250000 ./loop
}

# says_of_source LINE...: as err_is, but for the warning that no callers were recorded.
says_of_source() {
	sed -i '/stacks stop early/d' err
	err_is "$@"
}

@test "every line of a hot loop has the samples that perf gives it" {
	record cc -O1 -g
	user_perf report --stdio -q --dsos loop --sort srcline -F sample,srcline | awk '$2 ~ /^loop\.c:/ { print $2, $1 }' >of-perf
	exits 0 fg-report --by line --format csv perf.data
	awk -F , '$2 ~ /\/loop\.c$/ { print "loop.c:" $3, $4 / 250000 }' out >ours
	diff -u <(sort of-perf) <(sort ours)
	[[ $(head -n 1 ours) == "$(head -n 1 of-perf)" ]]
	sed -n 2p out | grep -F '/* hot */'

	user_perf annotate --stdio --print-line -s churn >annotated
	local hottest
	hottest=$(awk '/^ *[0-9.]+ +loop\.c:[0-9]+$/ { print $2; exit }' annotated)
	exits 0 fg-report --annotate '^churn$' --format csv perf.data
	says_of_source
	[[ $(sort -t , -k 4,4nr out | awk -F , 'NR == 1 { print "loop.c:" $3 }') == "$hottest" ]]
}

@test "DWARF 5's checksum tells an edit from a new date" {
	command -v clang >/dev/null || skip "clang is not installed"
	record clang -O1 -gdwarf-5
	touch -d '1 hour' loop.c
	exits 0 fg-report --annotate churn perf.data
	says_of_source
	sed -i '1 i /* A line more. */' loop.c
	touch -d '1 hour ago' loop.c
	exits 0 fg-report --annotate churn perf.data
	says_of_source "fg-report: $PWD/loop.c has changed since $PWD/loop was built (its checksum differs), so weights may stand at the wrong lines; give the source that was profiled with --source-dir"
	exits 0 fg-report --by line -n 1 perf.data
	err_has 'its checksum differs'
	exits 0 fg-report --annotate churn --asm perf.data
	err_has 'its checksum differs'
	exits 0 fg-render --embed-source -o page.html perf.data
	err_has 'its checksum differs'

	# No one text fits two builds.
	cp perf.data old.data
	clang -O1 -gdwarf-5 -o new loop.c
	user_perf record -qN -e cpu-clock:u -c 250000 ./new
	exits 0 fg-report --by line -n 1 perf.data
	says_of_source
	exits 0 fg-report --by line -n 1 perf.data old.data
	err_has "since $PWD/loop was built"
}

@test "without a checksum, source that is newer than the binary is warned of" {
	record cc -O1 -gdwarf-4
	touch -d '50 minutes ago' loop
	exits 0 fg-report --annotate churn perf.data
	says_of_source
	cp out before
	touch -d '40 minutes ago' loop.c # and so older than the profile
	exits 0 fg-report --annotate churn perf.data
	says_of_source "fg-report: $PWD/loop.c is newer than $PWD/loop, so weights may stand at the wrong lines; give the source that was profiled with --source-dir"
	diff -u before out
	exits 0 fg-report --by line -n 1 perf.data
	err_has "loop.c is newer than $PWD/loop,"

	mkdir old
	cp loop.c old
	touch -d '1 hour ago' old/loop.c
	exits 0 fg-report --annotate churn --source-dir old perf.data
	says_of_source
	touch -d @1 loop
	exits 0 fg-report --annotate churn perf.data
	says_of_source
}

@test "without a binary, source that is newer than the profile is warned of, for five files" {
	local file
	for file in {1..7}; do
		echo text >"$file.c"
		lines "f ($file.c:1) $((10 - file))"
	done >in
	exits 0 fg-report --by line in
	err_is
	touch -d '1 hour ago' in
	exits 0 fg-report --by line in
	cut -d , -f 1 err | diff -u - <(seq -f 'fg-report: %g.c is newer than in' 5 && echo 'fg-report: more source files seem to have changed')
	exits 0 fg-report --annotate f -n 1 <in
	err_has '1.c is newer than the profile,'
}

@test "a source file past the limit is not read" {
	truncate -s 65M a.c
	lines 'f (a.c:1) 1' | exits 0 fg-report --annotate f
	err_is 'fg-report: no source is shown: a.c is over the limit of 64 MiB'
}
