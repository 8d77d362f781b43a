load ../support/helpers
load ../support/manual

# The recipes of README.md and fg-tools(7), and the examples of the other pages, run as they are printed.

build_app() {
	needs_perf
	export HOME=$PWD # for perf's ~/.debug
	cc -O0 -g -o app "$DATA/programs/app.c"
}

record_app() {
	build_app
	perf record -q --call-graph dwarf,2048 -F 999 ./app
}

# readme_recipe HEADING: the first block of shell under it.
readme_recipe() {
	sed -n "/^#* $1\$/,/^\`\`\`\$/ { /^\`\`\`sh/,\$ { /^\`\`\`/!p } }" "$MAN/../README.md" | grep .
}

@test "README's recipes run as a script, with no terminal" {
	build_app
	readme_recipe fg-tools >first.sh
	exits 0 bash -eo pipefail first.sh </dev/null
	grep -q '<title>app.compute (' flame.svg
	readme_recipe Record >record.sh
	exits 0 bash -eo pipefail record.sh </dev/null
	grep -q compute out
	grep -q '<title>app.compute (' waits.svg
	fg-filter -q compute profile.html
	rm profile.html

	perf record -q --call-graph dwarf,2048 -F 999 -o old.data ./app
	cp old.data new.data
	cp old.data perf.data
	readme_recipe Use >use.sh
	exits 0 bash -eo pipefail use.sh </dev/null
	grep -q compute out
	grep -q '<title>app.fill_cache (' malloc.svg
	grep -q '<title>app.compute (' diff.svg
	grep -q ';compute ' app.folded
	fg-collapse profile.html >out
	grep -q '@time=.*compute ' out
}

@test "README's links lead to files" {
	grep -oP '\]\(\K[^)#]+' "$MAN/../README.md" >links
	grep -qx man/web/fg-tools.7.md links
	(cd "$MAN/.." && xargs ls) <links
}

@test "recipe: a first graph, and one file to explore" {
	build_app
	follow 'A first graph'
	grep -q '<title>app.compute (' flame.svg
	rm flame.svg
	follow 'The same with perf'
	grep -q '<title>app.compute (' flame.svg
	follow 'One file to explore, or to attach to a bug'
	fg-collapse profile.html >out
	grep -q '@tid=.*@time=.*app.compute ' out
}

@test "recipe: who calls malloc, and its butterfly" {
	record_app
	follow 'Who calls malloc'
	grep -A 1 malloc out | grep fill_cache
	follow 'A butterfly'
	grep -q '<title>app.fill_cache (' malloc.svg
}

@test "recipe: a hierarchy" {
	record_app
	follow 'A hierarchy'
	grep -A 1 ' app$' out | grep compute
}

@test "recipe: a spike in time" {
	printf 'app 1 %s: %s cycles:\n\t1 %s (/app)\n\n' 7.000000 1 calm 7.150000 90 spike 7.250000 1 calm >perf.data
	follow 'A spike in time'
	grep -qE '0\.1.* 90 .*spike' out
	grep -q '<title>app.spike (90 samples, 100' spike.svg
}

@test "recipe: from the hot function to the hot line" {
	record_app
	follow 'From the hot function to the hot line'
	grep -qE '[1-9][0-9.]*%.* compute\(\);' out
	# Only the last table has the time in malloc and free as the self weight of their callers.
	tail -n 10 out | grep -E '^ *[1-9][0-9.]* [mµ]?s .*app\.c:1[56] +.*(malloc|free)\('
}

@test "recipe: off-CPU time" {
	build_app
	perf record -q -e sched:sched_switch true || skip 'perf may not use tracepoints here'
	follow 'Off-CPU time'
	grep -qE '<title>[^<]*nanosleep[^<]* \([0-9,.]+ ms' waits.svg
}

@test "recipe: instructions per cycle" {
	printf 'app 1 1.000000: %s %s:\n\t1 sort (/app)\n\n' 400 cycles 1000 instructions >perf.data
	follow 'Instructions per cycle'
	grep -qE ' 2\.50* .*sort' out
}

@test "recipe: the cost of a frame in a Chrome trace" {
	echo '{"stackFrames": {"1": {"name": "raster"}},
		"samples": [{"sf": 1, "tid": 8, "ts": 1, "name": "cycles", "weight": 7.2e9}],
		"traceEvents": [{"ph": "M", "name": "thread_name", "pid": 1, "tid": 8,
			"args": {"name": "Compositor"}}]}' >trace.json
	follow 'The cost of a frame in a Chrome trace'
	grep -A 1 Compositor out | grep -E ' 5(\.0+)? ms.*raster'
}

@test "recipe: an Android app" {
	mkdir binary_cache
	lines 'com.example.Shop -> a.b:' '    void pay() -> c' >mapping.txt
	printf 'app\t7/7 [000] 1.000000:\t5 cpu-clock:\n\t 10 a.b.c (/data/app/base.vdex)\n\n' >perf.data
	follow 'Android apps'
	grep -q '<title>com.example.Shop.pay (5 ' app.svg
}

@test "recipe: before and after" {
	lines 'main;rare 1' 'main;work 999' >old.data
	lines 'main;work 100' >new.data
	follow 'Before and after'
	grep -q '<title>rare (0 .*-0\.1 ' diff.svg
}

# fails_twice TARGET MESSAGE: make says so each time, and leaves no target.
fails_twice() {
	for _ in first second; do
		exits 2 make "$1"
		err_has "$2"
		[[ ! -e $1 ]]
	done
}

@test "recipe: a Makefile makes its targets once" {
	recipe 'A Makefile' >Makefile
	lines 'main;malloc 5' 'main;work 95' | tee old.data >new.data
	local targets=(new.svg new.malloc.svg budget.txt diff.folded)
	exits 0 make "${targets[@]}"
	grep -q '<title>work (95 ' new.svg
	grep -q '<title>all (5 ' new.malloc.svg
	exits 0 make --question "${targets[@]}"
}

@test "recipe: a Makefile fails again after a failed gate or budget" {
	recipe 'A Makefile' >Makefile
	lines 'main;malloc 5' 'main;work 95' >old.data
	lines 'main;malloc 50' 'main;work 95' >new.data
	fails_twice budget.txt 'Error 1'
	fails_twice diff.folded 'Error 1'
	grep -q malloc verdict.md
}

@test "recipe: a Makefile keeps no target of a command that failed, even upstream" {
	recipe 'A Makefile' >Makefile
	echo 'no profile' >bad.data
	fails_twice bad.svg bad.data
	# Enough stacks that some reach fg-render before the cut is found.
	seq -f 'main;malloc %.0f' 1000000 | gzip -1 >cut.data
	truncate -s -100 cut.data
	fails_twice cut.malloc.svg cut.data
	err_has "Deleting file 'cut.malloc.svg'"
}

@test "recipe: a gate for pull requests" {
	build_app
	mkdir old new
	cp "$DATA/programs/app.c" old
	sed 's/define WORK 1/define WORK 2/' old/app.c >new/app.c
	recipe 'A gate for pull requests' | sed -n '/- run: |/,/- if:/ { /^ *- /!p }' >step.sh
	exits 1 env -u MAKEFLAGS CFLAGS=-g bash -e step.sh
	grep -E '^\| app..compute \|.* \| app..main \| app\.c:2[3-5] \|' verdict.md
	grep -E '<title>app.compute \(.*total \+' diff.svg
}

# examples PAGE: the commands under EXAMPLES.
examples() {
	sed -n '/^\.Sh EXAMPLES/,/^\.Sh SEE/ { s/^\.Dl //p; /^\.Bd/,/^\.Ed/ { /^\./!p } }' "$1" | unescape
}

@test "each command's examples run as printed" {
	record_app
	fg-collapse perf.data >app.folded
	local page run
	for run in '' 1 2 3 4 5; do
		cp app.folded "old$run.folded"
		cp app.folded "new$run.folded"
		ln -s app.data "old$run.data"
		ln -s app.data "new$run.data"
	done
	mv perf.data app.data
	for page in "$MAN"/*.1; do
		cp app.data perf.data
		examples "$page" >examples.sh
		[[ -s examples.sh ]]
		# A busy process to attach to, which ends by itself.
		(grep -q PID examples.sh && ulimit -t 2 && exec yes >/dev/null) 3>&- &
		PID=$! bash -x -e examples.sh >out 2>err || {
			echo "in $page"
			tail err
			return 1
		}
		kill $! 2>/dev/null || :
	done
}
