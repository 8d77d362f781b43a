# shellcheck disable=SC2016 # a backtick follows a module
load ../support/helpers
load ../support/manual

SEEDS=$TESTS_DIR/fuzz/seeds

# At its peak it holds 300,000 bytes from small and 500,000 from large, and it leaks the former.
build_app() {
	cat >app.c <<-'END'
		#include <stdlib.h>
		void *get(int size) { return malloc(size); }
		void small(void) { for (int i = 0; i < 3; i++) get(100000); }
		void large(void) { free(get(500000)); free(get(400000)); }
		int main(void) { small(); large(); }
	END
	cc -gdwarf-4 -o app app.c
}

# weighs FILE METRIC LINE...: the program's own stacks.
weighs() {
	fg-collapse --metric "$2" "$1" | fg-filter -x get | exits 0 fg-filter --keep-frame '^(main|small|large|get)$'
	out_is "${@:3}"
}

@test "the manual's recipe: a real massif run agrees with ms_print" {
	build_app
	follow massif fg-formats.7
	weighs app.massif peak_space 'main;large;get 500000' 'main;small;get 300000'
	ms_print app.massif | tr -d , >printed
	local peak
	peak=$(sed -nE 's/.*[[ ]([0-9]+) \(peak\).*/\1/p' printed)
	exits 0 fg-collapse --labels metric --lines app.massif
	err_has "this is number $peak, the peak"
	awk -v peak="$peak" '$1 == peak && NF == 6 { print "overhead_space", $5; print "peak_space", $4 }' printed |
		diff -u - <(fg-group metric out | sed 's/.*;//')
	awk -v peak="$peak" 'NF == 6 && $1 ~ /^[0-9]+$/ { shown = $1 == peak } shown' printed |
		sed -nE 's/.*->.*\(([0-9]+)B\) 0x[0-9A-F]+: (.*)/\1 \2/p' >nodes
	[[ $(wc -l <nodes) == 5 ]]
	grep -v ' main ' nodes | while read -r bytes frame; do
		[[ $(kept_weight --metric peak_space -Fxe "$frame" out) == "$bytes" ]]
	done
}

@test "the manual's recipe: a real heaptrack run agrees with its program and heaptrack_print" {
	build_app
	# It opens its viewer if there is one.
	DISPLAY='' follow heaptrack fg-formats.7
	local file=(heap.[gz]*)
	weighs "${file[0]}" alloc_objects 'main;large;get 2' 'main;small;get 3'
	weighs "${file[0]}" alloc_space 'main;large;get 900000' 'main;small;get 300000'
	weighs "${file[0]}" peak_space 'main;large;get 500000' 'main;small;get 300000'
	weighs "${file[0]}" inuse_space 'main;small;get 300000'
	weighs "${file[0]}" temporary_objects 'main;large;get 2'
	heaptrack_print "${file[0]}" >printed
	grep "^calls to allocation functions: $(kept_weight --metric alloc_objects "${file[0]}") " printed
}

@test "the manual's recipe: a real DHAT run agrees with its program and its summary" {
	build_app
	follow dhat fg-formats.7
	tr -d , <err | grep -E "Total: +$(kept_weight --metric alloc_space app.dhat) bytes"
	weighs app.dhat alloc_objects 'main;large;get 2' 'main;small;get 3'
	weighs app.dhat peak_space 'main;large;get 500000' 'main;small;get 300000'
	weighs app.dhat inuse_space 'main;small;get 300000'
}

@test "the stacks that Valgrind cut short are reported, and only those" {
	build_app
	valgrind -q --tool=dhat --num-callers=3 --dhat-out-file=dhat ./app
	valgrind -q --tool=massif --depth=2 --massif-out-file=massif ./app
	local file
	for file in dhat massif; do
		exits 0 fg-collapse --mark-truncated $file
		grep -E '^\[truncated\];large;get' out
		err_has '100% of stacks stop early: record with'
	done
	exits 0 fg-collapse --mark-truncated "$SEEDS/dhat/heap"
	out_is '[unknown] 5' 'main;malloc 30'
}

@test "the manual's recipe: a real node --heap-prof agrees with its own sums" {
	echo 'function fill() { return Array.from({ length: 200000 }, (_, i) => ({ i })); } globalThis.kept = fill();' >app.js
	follow heapprofile fg-formats.7
	node - >expected <<-'END'
		(function walk({ children }, stack) {
			for (const node of children) {
				const frames = [...stack, node.callFrame.functionName || "(anonymous)"];
				if (node.selfSize) console.log(frames.join(";"), node.selfSize);
				walk(node, frames);
			}
		})(JSON.parse(require("fs").readFileSync("app.heapprofile")).head, []);
	END
	grep -q ';fill' expected
	fg-collapse app.heapprofile | diff -u <(fg-collapse expected) -
	exits 2 fg-collapse --weight samples app.heapprofile
}

@test "massif: the peak, or else the largest snapshot that has a tree" {
	exits 0 fg-collapse --labels time "$SEEDS/massif/peak"
	out_is '@time=0.020000;(below main);grow 60' '@time=0.020000;[app] 39' '@time=0.020000;[below threshold] 1'
	sed 's/=peak/=detailed/; $a snapshot=2\nmem_heap_B=999\nheap_tree=empty' "$SEEDS/massif/peak" | exits 0 fg-collapse
	err_has 'of its 3 snapshots, this is number 1, the largest that has a tree'
	sed '/^ *n[0-9]/d; s/=peak\|=detailed/=empty/' "$SEEDS/massif/peak" | exits 2 fg-collapse
	err_has 'no snapshot has a tree'
	sed 's/(none)/xtree.produce_report/' "$SEEDS/massif/peak" | exits 2 fg-collapse
	err_has 'each snapshot is another metric'
}

@test "massif: a cut tree keeps its bytes, and two files in one are refused" {
	head -n -3 "$SEEDS/massif/peak" | exits 0 fg-collapse
	out_is '[unknown] 40' 'grow 60'
	err_has "the snapshot's tree is cut short"
	exits 2 fg-collapse < <(cat "$SEEDS/massif/peak"{,})
	err_has 'stdin:26: a second profile starts here'
}

@test "heaptrack: times and inlined frames" {
	exits 0 fg-collapse --labels time --mark-inline "$SEEDS/heaptrack/inlined"
	out_is '@time=0.000000;main;main;grow_[i] 2' '@time=0.010000;main;[app] 1' '@time=0.010000;main;main;grow_[i] 1'
	exits 0 fg-collapse --no-inline --metric peak_space "$SEEDS/heaptrack/inlined"
	out_is 'main;[app] 256' 'main;main 16'
}

@test "heaptrack: a raw, damaged or cut file is named" {
	lines 'v 10400 3' 'x 4 /app' | exits 2 fg-collapse
	err_has 'stdin:2: this is a raw recording'
	sed '/^t 3/d' "$SEEDS/heaptrack/inlined" | exits 2 fg-collapse
	err_has 'stdin:13: a field is missing, or names what no line has defined'
	head -n -1 "$SEEDS/heaptrack/inlined" | head -c -1 | exits 0 fg-collapse
	out_is 'main;[app] 1' 'main;main;grow 2'
	err_has 'cut short'
}

@test "DHAT: another mode has no allocations, and frames must be in its table" {
	echo '{"dhatFileVersion":2,"mode":"ad-hoc","bsu":"units","pps":[{"tb":7,"tbk":2,"fs":[1]}],"ftbl":["[root]","0x1: f (a.c:1)"]}' >in
	exits 0 fg-collapse --labels metric in
	out_is '@metric=events;@unit=count;f 2' '@metric=weight;@unit=units;f 7'
	sed 's/\[1\]/[2]/' in | exits 2 fg-collapse
	err_has "a frame of 'fs' is not in 'ftbl'"
}
