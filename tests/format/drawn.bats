# shellcheck disable=SC2016 # a backtick follows a module
load ../support/helpers
load ../support/manual

SEEDS=$TESTS_DIR/fuzz/seeds
THIN='frames that were too thin to draw are now part of their callers'

# picture BOX...: writes ./in. A box is "X Y WIDTH TITLE".
picture() {
	lines "$@" | sed -E 's|(\S+) (\S+) (\S+) (.*)|<g><title>\4</title><rect x="\1" y="\2" width="\3"/></g>|
		1i <svg>
		$a </svg>' >in
}

@test "our own SVG gives back whole frames and exact weights, in whatever unit it shows them" {
	lines 'all;m`f<a&b> (a.c:1)_[k] 3000000.25' 'all;g 999999' 'h 1234567' | fg-collapse >stacks
	sed 's/^/@metric=m;@unit=bytes;/' stacks | fg-render --inverted | exits 0 fg-collapse --labels metric
	sed 's/^/@metric=m;@unit=bytes;/' stacks | diff -u - out
	err_is "fg-collapse: stdin: it is a picture, so $THIN"
}

@test "it is not misled by --total or --reverse, and says so where another tool's may be" {
	lines 'a;b 60' 'a;c 40' | fg-render --total 500 --reverse | exits 0 fg-collapse
	out_is 'a;b 60' 'a;c 40'
	picture '0 0 10 all (500 samples, 100%)' '0 1 2 a (100 samples, 20%)'
	exits 0 fg-collapse in
	err_has "80% of the weight is under no frame"
	exits 0 fg-filter -vFx '[unknown]' in
	out_is 'a 100'
}

@test "what was too thin goes to its caller, or to [unknown]" {
	lines 'a;b 1000000' 'a;c 2' 'd 3' | fg-render | exits 0 fg-collapse
	out_is '[unknown] 3' 'a 2' 'a;b 1000000'
}

@test "the manual's recipe compares a picture with stacks" {
	lines 'a;b 3' 'a;c 1' | fg-render -o old.svg
	lines 'a;b 5' >new.folded
	follow svg fg-formats.7
	exits 0 fg-collapse diff.svg
	out_is 'a;b 5'
	err_has 'it is differential, and only its widths are read'
}

@test "titles in any order, in percent, in handlers of the mouse and in mixed units" {
	exits 0 fg-collapse "$SEEDS/svg/titles"
	out_is '[unknown] 1047676' 'f<T> (a.py:1) 500' 'f<T> (a.py:1);h 100' 'g 300'
}

@test "a function called all is not the root, whichever way the graph grows" {
	local y
	for y in 0 20; do
		picture "0 $y 10 all (4 ms, 100.00%)" '0 10 10 all (4 ms, 100%)'
		exits 0 fg-collapse --labels metric in
		out_is '@metric=ms;@unit=ms;all 4'
	done
}

@test "a box of no width between two callers is given to neither" {
	picture '0 0 10 all (100 samples, 100%)' '0 1 5 a (50 samples, 50%)' '5 1 0 between (1 samples, 1%)' '5 1 5 b (49 samples, 49%)' \
		'5 2 0.1 d (1 samples, 1%)' 		'5 2 0 unsure (1 samples, 1%)' '5 3 0 above (1 samples, 1%)' '7 2 0 c (1 samples, 1%)'
	exits 0 fg-collapse in
	out_is 'a 50' 'b 47' 'b;c 1' 'b;d 1' 'between 1'
}

@test "rounded counts never outweigh the root" {
	picture '0 0 10 all (3 samples, 100%)' '0 1 5 a (2 samples, 50%)' '5 1 5 b (2 samples, 50%)'
	exits 0 fg-collapse in
	out_is 'a 2' 'b 1'
	err_has 'lightened by 1 in all'
}

@test "other pictures are refused by their cause" {
	echo '<svg><circle r="1"/></svg>' | exits 2 fg-collapse
	err_has 'stdin: this SVG is no flame graph'
	picture '0 0 10 all (3 samples, 100%)' '0 1 5 a link'
	exits 2 fg-collapse in
	err_has 'a title without their count'
	lines 'a;f;b 1' | fg-render --pivot f | exits 2 fg-collapse
	err_has "it shows a function's callers"
	echo '<!DOCTYPE svg [<!ENTITY a "b">]><svg/>' | exits 2 fg-collapse
	err_has 'a document type is refused'
	head -n -1 "$SEEDS/svg/titles" | exits 2 fg-collapse
	err_has 'the XML is cut short'
}

@test "async-profiler's pages, old and new, by the manual's recipe too" {
	exits 0 fg-collapse --all --mark-inline "$SEEDS/async-html/version-2"
	out_is 'C::f 3' '[unknown] 1' "a/B.it's_[j] 2" "a/B.it's_[j];read_[k] 3"
	err_has "$THIN"
	cp "$SEEDS/async-html/version-4" flame.html
	exits 0 fg-collapse --all --mark-inline flame.html
	out_is 'a/Bé.f_[1] 1' 'a/Bé.f_[j];a/Bé.g_[i] 5' 'a/Bé.g_[k] 3'
	follow async-html fg-formats.7
	grep -E '^ *8 .* a/Bé.g$' out
}

@test "async-profiler: a page that is cut or may be reversed is named" {
	head -n -2 "$SEEDS/async-html/version-4" | exits 2 fg-collapse
	err_has 'the page is cut short among its frames'
	sed '1a let inverted = true;' "$SEEDS/async-html/version-4" | exits 0 fg-collapse
	err_has fg-invert
	sed '1a <h1>Allocation profile (bytes)</h1>' "$SEEDS/async-html/version-4" | exits 0 fg-collapse --labels metric
	grep -Fx '@metric=bytes;@unit=bytes;a/Bé.g 3' out
}
