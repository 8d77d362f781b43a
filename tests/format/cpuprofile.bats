load ../support/helpers

flat_profile() {
	cat >in <<'EOF'
{"timeDeltas": [10, 20, -5, 1, 1], "samples": [3, 4, 3, 1, 9000000000], "startTime": 1000000, "nodes": [
 {"id": 3, "hitCount": 7, "callFrame": {"functionName": "", "url": "http://h/b.js?v=a/1", "lineNumber": 4, "columnNumber": 2}},
 {"id": 1, "children": [2, 4], "callFrame": {"functionName": "(root)", "url": "", "lineNumber": -1}},
 {"id": 2, "children": [3, 9000000000], "callFrame": {"functionName": "main", "url": "file:///src/a.js", "lineNumber": 0, "columnNumber": 0}},
 {"id": 9000000000, "callFrame": {"functionName": "now", "url": "", "lineNumber": -1, "columnNumber": -1}},
 {"id": 4, "hitCount": 2, "callFrame": {"functionName": "(garbage collector)", "url": null, "lineNumber": -1}}]}
EOF
}

@test "each sample counts once, whatever the hit counts and the order of the keys" {
	flat_profile
	exits 0 fg-collapse in
	out_is '(garbage collector) 1' '(root) 1' 'main;(anonymous) 2' 'main;now 1'
	err_is
}

@test "a script is a module, and lines count from 1" {
	flat_profile
	exits 0 fg-collapse --modules --lines --time ,1.00002 in
	out_is "a.js\`main (/src/a.js:1:1);b.js\`(anonymous) (http://h/b.js?v=a/1:5:3) 1"
}

@test "times add up the deltas, and lines keep the file's order" {
	flat_profile
	exits 0 fg-collapse --labels time in
	out_is '@time=1.000010;main;(anonymous) 1' '@time=1.000030;(garbage collector) 1' \
		'@time=1.000025;main;(anonymous) 1' '@time=1.000026;(root) 1' '@time=1.000027;main;now 1'
}

@test "without samples the hit counts stand in" {
	flat_profile
	sed -i 's/"samples": [^]]*],//' in
	exits 0 fg-collapse in
	out_is '(garbage collector) 2' 'main;(anonymous) 7'
}

@test "the old form nests its nodes, and may count lines from 1" {
	cat >in <<'EOF'
{"title": "old", "head": {"children": [
  {"children": [{"functionName": "b", "id": 3, "children": []}], "functionName": "a", "url": "a.js", "lineNumber": 6, "id": 2}],
  "functionName": "(root)", "lineNumber": 0, "id": 1},
 "startTime": 5, "samples": [3, 2], "timestamps": [5000100, 5000300]}
EOF
	exits 0 fg-collapse --lines --labels time in
	out_is '@time=5.000100;a (a.js:6);b 1' '@time=5.000300;a (a.js:6) 1'
}

@test "cycles, dangling ids and other damage are errors with the byte" {
	collapse_refuses '{"nodes":[{"id":1,"children":[2]},{"id":2,"children":[1]}],"samples":[1]}' \
		'byte 11: frame 1 is its own ancestor'
	collapse_refuses '{"nodes":[{"id":1,"parent":1}]}' 'byte 11: frame 1 is its own ancestor'
	collapse_refuses '{"nodes":[{"id":1}],"samples":[1,5]}' 'byte 34: frame 5 is used but never defined'
	collapse_refuses '{"nodes":[{"id":1,"children":[5]}]}' 'byte 31: frame 5 is used but never defined'
	collapse_refuses '{"nodes":[{"id":1,"children":[3]},{"id":2,"children":[3]},{"id":3}]}' \
		'byte 55: frame 3 has two parents'
	collapse_refuses '{"nodes":[{"id":1},{"id":1,"functionName":"f"}]}' 'byte 20: frame 1 is defined twice'
	collapse_refuses '{"nodes":[{}]}' "byte 12: a node has no 'id'"
	collapse_refuses '{"samples":[1.5]}' "byte 15: an item of 'samples' is '1.5', not a whole number under 2^63"
	collapse_refuses '{"samples":[1]}' "this JSON is no cpuprofile: it has no 'nodes' and no 'head'"
	collapse_refuses '{"nodes":[{"id":1}],"samples":[1,1' 'byte 34: the JSON is cut short'
}

# with_column KEY BEFORE ITEM [MEMBERS]: writes ./in, with a long array that has ITEM after so many others.
with_column() {
	echo "{\"nodes\":[{\"id\":1,\"functionName\":\"f\",\"children\":[2]},{\"id\":2,\"functionName\":\"g\"}],
		\"$1\":[$(repeat "$2" 1 | tr '\n' ,)$3$(repeat 80 ,1 | tr -d '\n')]${4:-}}" >in
}

@test "a long array of numbers is held to JSON's grammar, even where it is not wanted" {
	local before item
	for before in {40..43}; do
		for item in 0 9 12 -1 1.5 1e2 null ' 1' '"a"' '[1]' 123456789012; do
			with_column unwanted "$before" "$item" ',"samples":[2]'
			exits 0 fg-collapse in
			out_is 'f;g 1'
		done
		for item in '' 01 1. - : / nul '1 1' '1]' $'\xb1'; do
			with_column unwanted "$before" "$item" ',"samples":[2]'
			exits 2 fg-collapse in
			err_has 'in: byte '
		done
	done
	for item in 2 2.0 20e-1 ' 2'; do
		with_column samples 40 "$item"
		exits 0 fg-collapse in
		out_is 'f 120' 'f;g 1'
	done
	with_column unwanted 40 1 ',"samples":[7]'
	exits 2 fg-collapse in
	err_has "in: byte $(($(wc -c <in) - 3)): "
}

@test "a stack may have 100,000 frames below the root, and no more" {
	chain() {
		echo "{\"samples\":[$1],\"nodes\":[{\"id\":0,\"functionName\":\"(root)\"}"
		seq "$1" | awk '{ print ",{\"id\":" $1 ",\"parent\":" $1 - 1 "}" } END { print "]}" }'
	}
	chain 100000 >in
	exits 0 fg-collapse in
	(($(tr ';' '\n' <out | wc -l) == 100000))
	chain 100001 >in
	exits 2 fg-collapse in
	err_has 'the stack is over the limit of 100,000 frames'
}

@test "a profile of node --cpu-prof gives the stacks that its own tree has" {
	cat >busy.js <<'EOF'
function inner(n) { let sum = 0; for (let i = 0; i < n; i++) sum += Math.sqrt(i); return sum; }
function outer() { while (process.cpuUsage().user < 5e5) inner(1e6); }
outer();
EOF
	node --no-opt --cpu-prof --cpu-prof-interval 100 --cpu-prof-name busy.cpuprofile busy.js
	node >model <<'EOF'
const { nodes, samples } = JSON.parse(require('fs').readFileSync('busy.cpuprofile'));
const parents = new Map(nodes.flatMap(node => (node.children ?? []).map(id => [id, node])));
const name = node => node.callFrame.functionName.replaceAll(';', ':') || '(anonymous)';
const path = node => parents.has(node.id) ? [...path(parents.get(node.id)), name(node)] : [];
for (const id of samples) console.log(path(nodes.find(node => node.id === id)).join(';') || '(root)', 1);
EOF
	exits 0 fg-collapse busy.cpuprofile
	fg-collapse --counts 1 model | diff -u - out
	exits 0 fg-collapse --lines busy.cpuprofile
	grep -q ';outer (/.*/busy.js:2:15);inner (/.*/busy.js:1) ' out
}

@test "functions may have the names that other JSON formats have as keys" {
	local name id=1 nodes=
	for name in meta stackTable snapshot node_fields traceEvents; do
		nodes+="{\"id\": $id, \"callFrame\": {\"functionName\": \"$name\"}, \"children\": [$((++id))]},"
	done
	echo "{\"nodes\": [$nodes {\"id\": $id, \"callFrame\": {\"functionName\": \"ph\"}}], \"samples\": [$id]}" >in
	exits 0 fg-collapse in
	out_is 'meta;stackTable;snapshot;node_fields;traceEvents;ph 1'
}

@test "--lines shares a leaf's samples by its positionTicks; callers and timed lines keep the start" {
	cat >in <<'EOF'
{"startTime": 0, "samples": [2, 2, 2, 2, 2, 2, 1, 1, 3], "timeDeltas": [1, 1, 1, 1, 1, 1, 1, 1, 1], "nodes": [
 {"id": 1, "children": [2, 3], "callFrame": {"functionName": "main", "url": "a.js", "lineNumber": 0, "columnNumber": 4},
  "positionTicks": [{"line": 2, "ticks": 1}, {"line": 3, "ticks": 0}, {"line": -1, "ticks": 1}]},
 {"id": 2, "positionTicks": [{"ticks": 2, "line": 12}, {"line": 11, "ticks": 5}],
  "callFrame": {"functionName": "f", "url": "a.js", "lineNumber": 9, "columnNumber": 0}},
 {"id": 3, "callFrame": {"functionName": "now", "url": "", "lineNumber": -1}, "positionTicks": [{"line": 2, "ticks": 1}]}]}
EOF
	local shared=('main (a.js:1:5) 1' 'main (a.js:1:5);f (a.js:11) 4' 'main (a.js:1:5);f (a.js:12) 2' 'main (a.js:1:5);now 1' 'main (a.js:2) 1')
	exits 0 fg-collapse --lines in
	out_is "${shared[@]}"
	exits 0 fg-collapse --lines --weight samples in
	out_is "${shared[@]}"
	exits 0 fg-collapse --lines --time-bucket 1 in
	out_is '@time=0.000000;main (a.js:1:5) 2' '@time=0.000000;main (a.js:1:5);f (a.js:10:1) 6' '@time=0.000000;main (a.js:1:5);now 1'

	{ echo '[{"name": "CpuProfile", "ph": "I", "pid": 1, "tid": 1, "ts": 0, "args": {"data": {"cpuProfile":' && cat in && echo '}}}]'; } >trace
	exits 0 fg-collapse --lines trace
	out_is "${shared[@]}"

	sed -i 's/"ticks": 5/"ticks": -5/' in
	exits 2 fg-collapse --lines in
	err_has "'ticks' is '-5'"
}

@test "the hot line of a real program is found, in node's profile and in its trace" {
	cat >app.js <<'EOF'
function work(list) {
	let sum = 0;
	for (let i = 0; i < 2e3; i++) {
		sum += i;
		sum += list.indexOf(-1); // hot
	}
	return sum;
}
const list = Array.from({ length: 2e4 }, (_, i) => i);
while (process.cpuUsage().user < 3e5) work(list);
EOF
	node --cpu-prof --cpu-prof-name profile app.js
	exits 0 fg-report --by line --format csv profile
	sed -n 2p out | grep -E '^app\.js.work,.*/app\.js,5,.*// hot'
	fg-collapse --lines profile | fg-filter --strip lines | diff -u <(fg-collapse profile) -

	node --trace-event-categories disabled-by-default-v8.cpu_profiler --trace-event-file-pattern trace --cpu-prof app.js
	exits 0 fg-report --by line --format csv trace
	sed -n 2p out | grep -E '^app\.js.work,.*/app\.js,5,.*// hot'
	fg-collapse --lines trace | fg-filter --strip lines | diff -u <(fg-collapse trace) -
}
