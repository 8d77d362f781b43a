# shellcheck disable=SC2016 # a backtick follows a module
load ../support/helpers
load ../support/manual

SEEDS=$TESTS_DIR/fuzz/seeds/firefox

# processed SAMPLES [STACKS]: writes ./in, whose frames 0 and 1 are f and g.
processed() {
	local stacks='"frame":[0,1],"prefix":[null,0]'
	echo '{"meta":{"stackwalk":0},"threads":[{"name":"t","samples":{'"$1"'},"stackTable":{'"${2:-$stacks}"'},
		"frameTable":{"func":[0,1]},"funcTable":{"name":[0,1]},"stringArray":["f","g"]}]}' >in
}

@test "the manual's recipe: samply's addresses get the names that its perf.data does" {
	command -v samply >/dev/null || skip "samply is not installed; 'make samply' fetches it"
	needs_perf
	cat >app.c <<-'END'
		const char page[8192] = "samply misplaces code that shares a page with the start of its file";
		static volatile long sum;
		static inline __attribute__((always_inline)) void add(long i) { while (i--) sum += i; }
		__attribute__((noinline)) void spin(void) { add(100000000); }
		int main(void) { spin(); return sum == 1; }
	END
	# With lld, an address in memory is not the offset in the file.
	clang -fuse-ld=lld -Wl,--build-id -no-pie -O1 -g -fno-omit-frame-pointer -o app app.c
	HOME=$PWD user_perf record -q -g -e cpu-clock:u -o perf.data ./app
	HOME=$PWD follow firefox fg-formats.7
	grep -q 'app`spin' out
	own() { fg-collapse --weight samples --lines "$@" | fg-filter --show-from '^spin$'; }
	own perf.data >expected
	grep -q ';add (.*app.c:3)' expected
	own profile.json.gz | diff -u expected -

	mkdir binaries
	mv app binaries
	cc -o app app.c
	exits 0 fg-collapse profile.json.gz
	grep -q 'app`0x' out
	err_has 'app is not what was recorded'
	own --symfs binaries profile.json.gz | diff -u expected -
}

@test "a real Firefox's profile has each thread's samples, and its JavaScript" {
	needs_no_sanitizer
	echo '<script>function spin() { for (const end = Date.now() + 200; Date.now() < end;); } spin()</script>' >page.html
	mkdir settings
	HOME=$PWD MOZ_PROFILER_STARTUP=1 MOZ_PROFILER_STARTUP_FEATURES=js MOZ_PROFILER_STARTUP_INTERVAL=5 \
		MOZ_PROFILER_SHUTDOWN=$PWD/in firefox-esr --headless --profile settings --screenshot "$PWD/page.png" "file://$PWD/page.html"
	node - >expected <<-'END'
		(function count({ threads, processes = [] }) {
			for (const { tid, samples } of threads) if (samples.data.length) console.log(`${tid} ${samples.data.length}`);
			processes.forEach(count);
		})(JSON.parse(require("fs").readFileSync("in")));
	END
	fg-collapse --labels tid in | fg-group tid | diff -u <(fg-collapse expected) -
	fg-collapse --modules --lines in | grep -F ";page.html\`spin (file://$PWD/page.html:1" >/dev/null
}

@test "the processed form: weights, null stacks, inlined frames and the other metrics" {
	exits 0 fg-collapse "$SEEDS/processed"
	out_is '(root) 1' '[unknown] 1' 'app`0x10 35' 'app`0x10;f 4'
	err_has 'with --symfs'
	exits 0 fg-collapse --metric cpu-time --labels metric,comm,pid,tid,time,process_name "$SEEDS/processed"
	out_is '@metric=cpu-time;@unit=microseconds;@comm=main;@pid=7;@tid=8;@time=0.001500;@process_name=app;app`0x10 5'
	exits 0 fg-collapse --metric alloc_space "$SEEDS/processed"
	out_is 'app`0x10 8'
	fg-collapse --lines --mark-inline "$SEEDS/processed" | grep -Fx 'app`0x10;f (a.c:4)_[i] 4'
}

@test "shared tables, offsets for prefixes, and a comparison" {
	exits 0 fg-collapse --labels metric --modules --lines "$SEEDS/shared"
	out_is '@metric=milliseconds;@unit=milliseconds;f (a.js:1) 1.5 0' \
		'@metric=milliseconds;@unit=milliseconds;f (a.js:1);l.so`f (a.js:1) 0 2'
}

@test "the Gecko form: short rows, a late schema, and JSON within strings" {
	exits 0 fg-collapse --modules --lines "$SEEDS/gecko"
	out_is '[unknown] 1' 'l.so`0x10 1' 'l.so`0x10;b.js`f (http://a/b.js:7);l.so`g (g.c:5) 1'
	sed 's/\[3,1.5\]/["3",1.5]/' "$SEEDS/gecko" | exits 2 fg-collapse
	err_has "a row's item 1 is not a number"
}

@test "a child process's times count from the start of the whole" {
	local thread='{"samples":{"schema":{"stack":0,"time":1},"data":[[null,2]]}}'
	echo '{"processes":[{"threads":['"$thread"'],"meta":{"startTime":1500}}],"meta":{"stackwalk":1,"startTime":1000},
		"threads":['"$thread"']}' >in
	exits 0 fg-collapse --labels time --relative-time in
	out_is '@time=0.500000;[unknown] 1' '@time=0.000000;[unknown] 1'
}

@test "long columns are read as JSON is, in whatever pieces they come" {
	local ones
	ones=$(repeat 40000 1 | tr '\n' ,)
	processed '"stack":['"${ones}null,0,1e0, 1,$ones"'0],"weight":[2.5,-0,'"$ones"'1]'
	exits 0 fg-collapse < <(dd if=in bs=997 status=none)
	out_is '[unknown] 1' 'f 2' 'f;g 80002.5'
	local bad
	for bad in '01,' '1.,' '-,' ',' 'nul,' '1 1,'; do
		processed '"stack":['"$ones$bad$ones"'0]'
		exits 2 fg-collapse in
		err_has 'damaged JSON'
	done
	processed '"stack":['"$ones"'],"time":['"$ones"'0]'
	exits 2 fg-collapse in
	err_has 'damaged JSON'
}

@test "so are their numbers, of any length" {
	local weights
	weights=$(printf '%s,' 7 19 908 1234 56789 908070 1234567 87654321 123456789 9007199254740991)
	processed '"stack":['"$(repeat 10 0 | tr '\n' ,)"'1],"weight":['"$weights$(repeat 99 1 | tr '\n' ,)"'1]'
	exits 0 fg-collapse --keep-order in
	diff -u <(tr , '\n' <<<"${weights}1") <(cut -d ' ' -f 2 out)
}

@test "tables that do not fit together are refused" {
	processed '"stack":[2]'
	exits 2 fg-collapse in
	err_has "thread 't': stack 2 is used, but is not in the table"
	processed '"stack":[0]' '"frame":[2]'
	exits 2 fg-collapse in
	err_has 'the frame or the caller of stack 0 is not in the tables'
	processed '"stack":[1]' '"frame":[0,1],"prefix":[1,0]'
	exits 2 fg-collapse in
	err_has 'is its own caller'
}
