load ../support/helpers

# events EVENT...: writes them to ./in as a bare array. Each is an object without its braces.
events() {
	local IFS=, all=("${@/#/\{}")
	echo "[${all[*]/%/\}}]" >in
}

# slice PHASE NAME TS [DUR]: an event of one thread.
slice() {
	echo "\"pid\":1,\"tid\":2,\"ph\":\"$1\",\"name\":\"$2\",\"ts\":$3${4:+,\"dur\":$4}"
}

# call ID NAME [PARENT]
call() {
	echo "{\"callFrame\":{\"functionName\":\"$2\"},\"id\":$1${3:+,\"parent\":$3}}"
}

# chunk PID ID TS NODES SAMPLES DELTAS: with its keys sorted, as Chrome writes them.
chunk() {
	echo "\"args\":{\"data\":{\"cpuProfile\":{\"nodes\":[$4],\"samples\":[$5]},\"timeDeltas\":[$6]}},
		\"id\":\"$2\",\"name\":\"ProfileChunk\",\"ph\":\"P\",\"pid\":$1,\"tid\":99,\"ts\":$3"
}

# profile PID ID TID START
profile() {
	echo "\"args\":{\"data\":{\"startTime\":$4}},\"id\":\"$2\",\"name\":\"Profile\",\"ph\":\"P\",
		\"pid\":$1,\"tid\":$3,\"ts\":1"
}

sampled_trace() {
	cat >in <<'EOF'
{"samples": [
  {"sf": 3, "tid": 8, "cpu": 1, "ts": 2000, "name": "cycles", "weight": 0.1},
  {"sf": "3", "tid": "8", "cpu": "1", "ts": "1000", "name": "cycles", "weight": "0.2"},
  {"sf": "x", "tid": 9, "comm": "own", "ts": 3000, "name": "cycles", "weight": 9007199254740993}],
 "traceEvents": [
  {"ph": "X", "pid": 7, "tid": 8, "ts": 0, "dur": 5, "name": "task"},
  {"ph": "M", "pid": 7, "tid": 8, "name": "thread_name", "args": {"name": "Main; thread"}},
  {"ph": "M", "pid": 7, "name": "process_name", "args": {"name": "Renderer"}}],
 "stackFrames": {
  "3": {"name": "draw(int)", "category": "Skia", "parent": "x"},
  "x": {"name": "main", "category": "Chrome"}}}
EOF
}

@test "samples give exact weights, whatever the order of the keys, and slices are not added" {
	sampled_trace
	exits 0 fg-collapse in
	out_is 'main 9007199254740993' 'main;draw(int) 0.3'
	err_is 'fg-collapse: in: chose the samples and left out 1 slice event; choose those with --metric wall-time'
	exits 0 fg-collapse --metric wall-time --labels metric in
	out_is '@metric=wall-time;@unit=microseconds;task 5'
	err_is
}

@test "a category is a module, and names of processes and threads are labels" {
	sampled_trace
	exits 0 fg-collapse --labels all --modules in
	local ids='@metric=cycles;@comm=Main: thread;@pid=7;@tid=8;@cpu=1'
	local rest="@process_name=Renderer;@thread_name=Main: thread;Chrome\`main;Skia\`draw(int)"
	out_is "$ids;@time=0.001000;$rest 0.2" "$ids;@time=0.002000;$rest 0.1" \
		'@metric=cycles;@comm=own;@tid=9;@time=0.003000;Chrome`main 9007199254740993'
}

@test "--list shows samples and slices as two metrics" {
	sampled_trace
	exits 0 fg-collapse --list in
	grep -Eq '^cycles +- +3 +9007199254740993.3 +\(chosen\)$' out
	grep -Eq '^wall-time +microseconds +- +5$' out
}

@test "chunks belong together by pid and id, and their times follow the Profile event's" {
	events "$(chunk 1 0x1 20 "$(call 3 b 2)" 3,2 30,-10)" \
		"$(chunk 1 0x1 10 "$(call 1 '(root)'),$(call 2 a 1)" 2 100)" \
		"$(chunk 2 0x1 10 "$(call 1 '(root)'),$(call 2 other 1)" 2 5)" \
		"$(profile 1 0x1 5 1000)" "$(profile 2 0x1 6 2000)" \
		'"ph":"P","name":"ProfileChunk","pid":1,"id":"0x1","args":{}'
	exits 0 fg-collapse --labels pid,tid,time in
	out_is '@pid=1;@tid=5;@time=0.001100;a 1' '@pid=1;@tid=5;@time=0.001120;a 1' \
		'@pid=1;@tid=5;@time=0.001130;a;b 1' '@pid=2;@tid=6;@time=0.002005;other 1'
	err_is
	exits 0 fg-collapse in
	out_is 'a 2' 'a;b 1' 'other 1'
}

@test "a second Profile event with the same id starts anew" {
	events "$(profile 1 7 5 0)" "$(chunk 1 7 1 "$(call 1 a)" 1 1)" \
		"$(profile 1 7 5 9)" "$(chunk 1 7 2 "$(call 1 b)" 1 1)"
	exits 0 fg-collapse in
	out_is 'a 1' 'b 1'
}

@test "frames of a missing chunk are [truncated], aloud" {
	events "$(profile 1 1 5 0)" "$(chunk 1 1 1 "$(call 1 a),$(call 9 b 8)" 1,1,1,9 '')"
	exits 0 fg-collapse in
	out_is '[truncated];b 1' 'a 3'
	err_has 'ProfileChunk events are missing, so [truncated] stands for frames of 1 sample (25.0%)'
}

@test "each CpuProfile event is a profile of its own" {
	local start='"ph":"I","name":"CpuProfile","pid":1,"args":{"data":{"cpuProfile":{"startTime":10'
	events "$start,\"nodes\":[$(call 1 a)],\"samples\":[1],\"timeDeltas\":[5]}}},\"tid\":2" \
		"$start,\"nodes\":[$(call 1 b)],\"samples\":[1],\"timeDeltas\":[1]}}},\"tid\":3"
	exits 0 fg-collapse --labels tid,time in
	out_is '@tid=3;@time=0.000011;b 1' '@tid=2;@time=0.000015;a 1'
}

@test "slices weigh their exact self time, in any order" {
	events "$(slice X c 2 0.0001)" "$(slice E '' 10.5)" "$(slice X b 0 4)" "$(slice B a 0)" \
		'"pid":1,"tid":3,"ph":"X","name":"a","ts":1,"dur":1' "$(slice b async 1)" \
		'"ph":"i","name":"Profile","args":{"name":{},"data":"text"}'
	exits 0 fg-collapse in
	out_is 'a 7.5' 'a;b 3.9999' 'a;b;c 0.0001'
	err_is
}

@test "a B may come before the E of the same instant" {
	events "$(slice B a 0)" "$(slice B b 5)" "$(slice E a 5)" "$(slice E b 7)"
	exits 0 fg-collapse in
	out_is 'a 5' 'b 2'
}

@test "slices that are unclosed, stray, unfinished or overlapping are counted aloud" {
	events "$(slice E z 0)" "$(slice B open 1)" "$(slice X unfinished 2)" \
		"$(slice X a 10 10)" "$(slice X child 12 9)" "$(slice X b 30 10)" "$(slice X next 39 11)"
	exits 0 fg-collapse in
	out_is 'open 18' 'open;a 2' 'open;a;child 9' 'open;b 9' 'open;next 11'
	err_has 'in: of 7 slice events: 1 B with no E, taken to last until the trace ends; 1 E with no B, left out; 1 X with no duration, left out; 2 overlapping'
}

@test "the time flags cut slices at their bounds" {
	events "$(slice X a 1500000 3000000)" "$(slice X b 2000000 500000)"
	exits 0 fg-collapse --time 2.25,4 in
	out_is 'a 1500000' 'a;b 250000'
	exits 0 fg-collapse --relative-time --time-bucket 2 in
	out_is '@time=0.000000;a 1500000' '@time=0.000000;a;b 500000' '@time=2.000000;a 1000000'
}

@test "ids that are names become names" {
	events '"ph":"X","pid":"GPU","tid":"stream 7","name":"k","ts":0,"dur":1'
	exits 0 fg-collapse --labels comm,process_name in
	out_is '@comm=stream 7;@process_name=GPU;k 1'
}

@test "a bare array may stop after an event or a comma, but not inside an event" {
	local ending
	for ending in '' ',' $',\r\n' $',\n]\r\n'; do
		printf '\xef\xbb\xbf[{%s}%s' "$(slice X a 0 1)" "$ending" >in
		exits 0 fg-collapse in
		out_is 'a 1'
	done
	printf '[{"ph":"i"},]{' >in
	exits 2 fg-collapse in
	err_has 'byte 13: damaged JSON'
	printf '[{"ph":"X","na' >in
	exits 2 fg-collapse in
	err_is 'fg-collapse: in: byte 14: the JSON is cut short'
	printf '{"traceEvents":[' >in
	exits 2 fg-collapse in
	err_is 'fg-collapse: in: byte 16: the JSON is cut short'
}

@test "a trace is known when its head shows only metadata, and names may hold any byte" {
	{
		printf '{"metadata": {"nodes": [{}], "map": "'
		head -c 3000000 /dev/zero | tr '\0' x
		printf '"}, "traceEvents": [{%s}]}' "$(slice X $'\xff\\u00e9\\n;' 0 1)"
	} | gzip >in
	exits 0 fg-collapse in
	out_is $'\xff\xc3\xa9 : 1'
}

@test "other JSON is no profile, and frames in brackets stay folded text" {
	echo '{"name": "package", "list": [1]}' >in
	exits 2 fg-collapse in
	err_has 'not a profile in any known format'
	{ printf '{"rows": [' && repeat 20000 '{"ph": "X"},' && echo '{}]}'; } >long
	exits 2 fg-report long
	err_has 'long: not a profile in any known format'
	{ printf '[' && repeat 20000 '{"name": "x"},' && echo '{}]'; } >long
	exits 2 fg-collapse long
	err_has 'long: not a profile in any known format'
	exits 2 fg-collapse --format chrome-trace in
	err_has "in: this JSON is no Chrome trace: it has no 'traceEvents'"
	lines '[{closure}];{main} 1' >in
	exits 0 fg-collapse in
	out_is '[{closure}];{main} 1'
}

@test "damage is an error with the byte and the cause" {
	collapse_refuses '{"stackFrames":{"1":{"parent":2},"2":{"parent":1}},"samples":[]}' \
		'byte 21: frame 1 is its own ancestor'
	collapse_refuses '{"stackFrames":{},"samples":[{"sf":"q"}]}' "byte 30: frame 'q' is used but never defined"
	collapse_refuses '{"samples":[{"weight":-1}]}' "byte 25: 'weight' is '-1', not a number from 0"
	collapse_refuses '[{"ph":"X","ts":"soon"}]' "byte 23: 'ts' is 'soon', not a number under 10^29"
	collapse_refuses '[{"ph":"X","ts":1e19}]' "byte 21: 'ts' is '1e19', not a time under 10^19"
	collapse_refuses '[{"ph":"B"}]' "byte 11: the B event has no 'ts'"
	collapse_refuses '{"traceEvents":[7]}' "byte 17: an item of 'traceEvents' is a number, not an object"
	collapse_refuses '{"traceEvents":{}}' "byte 16: 'traceEvents' is an object, not an array"
	collapse_refuses '{"traceEvents":[]}{}' 'byte 19: damaged JSON: trailing garbage'
}

@test "JSON may nest 10,000 deep and no deeper" {
	nested() {
		printf '[{%s,"args":' "$(slice X a 0 1)"
		printf '%*s' "$1" '' | tr ' ' '['
		printf '%*s}]' "$1" '' | tr ' ' ']'
	}
	nested 9998 >in
	exits 0 fg-collapse in
	nested 9999 >in
	exits 2 fg-collapse in
	err_has 'nested over the limit of 10,000 deep'
}

@test "slices nested past the limit of a stack are refused" {
	seq 0 100001 | sed 's/.*/{"ph":"B","name":"f","ts":&},/; 1 s/^/[/' >in
	exits 2 fg-collapse in
	err_has 'in: the stack is over the limit of 100,000 frames'
}

@test "a trace that Node writes has two profiles of its thread, whose shared time counts once" {
	node --no-opt --trace-event-categories node,disabled-by-default-v8.cpu_profiler -e '
		const session = new (require("inspector").Session)();
		session.connect();
		session.post("Profiler.enable");
		session.post("Profiler.start");
		(function spin() { while (process.cpuUsage().user < 5e5); })();
		session.post("Profiler.stop");'
	local listed
	listed=$(node -p '
		const events = JSON.parse(fs.readFileSync("node_trace.1.log")).traceEvents;
		const profiles = events.filter(event => event.name == "Profile").map(({ id, args }) => {
			let time = args.data.startTime;
			const times = events.filter(event => event.name == "ProfileChunk" && event.id == id)
				.flatMap(event => event.args.data.timeDeltas ?? []).map(delta => time += delta);
			return { start: args.data.startTime, end: time, times };
		});
		const [first] = profiles;
		profiles.flatMap(profile => profile.times
			.filter(time => profile == first || time <= first.start || time > first.end)).length')
	exits 0 fg-collapse --labels comm node_trace.1.log
	[[ $(awk '{ sum += $NF } END { print sum }' out) == "$listed" ]]
	grep -q '^@comm=JavaScriptMainThread;.*;spin[; ]' out
}

@test "where profiles of one thread overlap, one counts, aloud" {
	local whole='"ph":"I","name":"CpuProfile","pid":1,"tid":5,"args":{"data":{"cpuProfile":{"startTime":0'
	# a samples at 10, 20 and 30; b at 25, 35 and 45; c at 40 and 50; and another thread at 20.
	events "$(profile 1 1 5 0)" "$(chunk 1 2 2 "$(call 1 b)" 1,1,1 10,10,10)" "$(profile 1 2 5 15)" \
		"$(chunk 1 1 1 "$(call 1 a)" 1,1,1 10,10,10)" \
		"${whole%0}32,\"nodes\":[$(call 1 c)],\"samples\":[1,1],\"timeDeltas\":[8,10]}}}" \
		"$(profile 1 3 6 0)" "$(chunk 1 3 1 "$(call 1 other)" 1 20)"
	exits 0 fg-collapse in
	out_is 'a 3' 'b 2' 'c 1' 'other 1'
	err_has 'in: profiles of one thread overlap in time, so 2 samples of the later one are left out'
	exits 0 fg-collapse --time 0.000025, --labels time in
	out_is '@time=0.000030;a 1' '@time=0.000035;b 1' '@time=0.000045;b 1' '@time=0.000050;c 1'
}

@test "of two slices of clang that start and end together, the later is the outer" {
	events "$(slice X inner 1 5)" "$(slice X outer 1 5)" \
		'"ph":"X","tid":9,"name":"Total outer","ts":0,"dur":5,"args":{"count":1,"avg ms":0}'
	exits 0 fg-collapse in
	out_is 'outer;inner 5'
}

@test "the real clang -ftime-trace weighs as long as the compiler ran" {
	command -v clang >/dev/null || skip "clang is not installed"
	lines '#include <stdio.h>' 'int main(void) { return puts("a"); }' >a.c
	clang -c -ftime-trace -ftime-trace-granularity=0 a.c
	exits 0 fg-collapse a.json
	run ! grep 'Total ' out
	local ran
	ran=$(grep -oE '"dur":[0-9]+,"name":"ExecuteCompiler"' a.json | tr -cd 0-9)
	[[ $(fg-filter -c ExecuteCompiler out) == "$ran" ]]
	grep -q '^ExecuteCompiler;Frontend;Source ' out
}
