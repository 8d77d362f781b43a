# Writing HTML pages and reading them back. What they do in a browser is in browser/.
# shellcheck disable=SC2016 # backticks and dollars are data here
load ../support/helpers

# Lines that are already as our writer spells them.
awkward_lines() {
	lines '@metric=cycles;@comm=a b;@pid=7;@tid=9;@time=812.000250;app`main;libc.so.6`read_[k] 250000' \
		'@metric=cycles;@comm=a b;@pid=7;@tid=9;@time=812.000250;app`main;libc.so.6`read_[k] 250000' \
		'@metric=alloc;@unit=bytes;@time=1700000000.123456789;@zone=x=y;z 0.000000001' \
		'@side=callers;@time=-0.5;b;a 99999999999999999999999999998.999999999' \
		'@time=3;a 0' '@time=1e3;a 1000000000000000' '@time=01.50;a 1.5' '@time=soon;a 2' '@time=;a 3' \
		'@time=-0.0;a 4' '@time=1.0000000001;a 5' '@time=2.;a 6' \
		';@not=label;Thread 1; 5' '</script><!--;"&amp;'\'' 1'
	printf '@comm=\xff\x00;bad\xff\xfe;nul\x00;\x1b[31m;cr\rx 7\n'
}

# with_profile BYTES: a page that holds this message, given as printf's escapes.
with_profile() {
	printf '%b' "$1" | node -e '
		const bytes = fs.readFileSync(0);
		console.log(`<!DOCTYPE html>\n<meta name="generator" content="fg-render">
			<script id="fg-profile" data-version="1" data-size="${bytes.length}">${zlib.deflateSync(bytes).toString("base64")}</script>`)'
}

refuses() {
	exits 2 fg-collapse page.html && err_has "page.html: $1" && out_is
}

@test "a page gives back its lines: labels, times, fractions and any bytes" {
	awkward_lines >in
	exits 0 fg-render in -o page.html
	err_is
	fg-collapse --keep-order page.html | cmp - in
	fg-collapse in | cmp - <(fg-collapse page.html)
	gzip <page.html | fg-collapse --keep-order | cmp - in
	sed 's/$/\r/' page.html | fg-collapse --keep-order | cmp - in
}

@test "a page gives back differential lines" {
	lines 'a;b 0 2.5' '@pid=1;a 3 0' 'a;b 1000000000000001 0.25' >in
	fg-render --format html in | fg-collapse --keep-order | cmp - in
	lines 'a 0 0' >in
	fg-render --format html in | fg-collapse | cmp - in
}

@test "a page gives back a recording, whatever the flags and threads" {
	fg-collapse --full --labels time "$DATA/demo.perf.txt.gz" >in
	fg-render -j1 --reverse --flamechart in -o page.html
	fg-collapse --keep-order page.html | cmp - in
	fg-render -j3 --reverse --flamechart --format html in | cmp - page.html
}

@test "a page holds the deepest stack" {
	{ seq -s ';' 100000 | tr -d '\n' && echo ' 1'; } >in
	fg-render --format html in | fg-collapse | cmp - in
}

@test "--metric chooses what a page shows first, and fg-collapse what it reads" {
	lines '@metric=a;x 1' '@metric=b;y 2' >in
	fg-render --metric b in -o page.html
	fg-collapse page.html | cmp - in
	exits 0 fg-collapse --metric a page.html
	out_is '@metric=a;x 1'
	exits 2 fg-render --metric c in -o page.html
	err_has "no metric 'c'"
}

@test "a page of version 1 still opens" {
	fg-collapse --keep-order "$DATA/html/version-1.html.gz" | cmp - <(awkward_lines)
	exits 0 fg-collapse "$DATA/html/version-1-differential.html"
	out_is '@pid=1;a 3 0' 'a;b 1000000000000001.25 2.5'
}

@test "a page of version 2 opens, and only source makes one" {
	exits 0 fg-collapse --keep-order "$DATA/html/version-2.html.gz"
	out_is '@pid=1;main (/build/a.c:3);f 2' 'main (/build/a.c:4) 0.5'
	fg-render "$DATA/html/version-2.html.gz" -o page.html
	grep -q '^<script id="fg-profile" .*data-version="1"' page.html
	gunzip <"$DATA/html/version-2.html.gz" | sed 's/data-version="2"/data-version="1"/' >page.html
	refuses 'the profile in the page is damaged: it has an unknown field'
}

@test "a newer, cut or damaged page is an error that says so" {
	lines 'a;b 1' | fg-render -o good.html
	sed 's/data-version="1"/data-version="3"/' good.html >page.html
	refuses 'the page holds a profile of version 3, and this release reads up to version 2'
	sed '/^<script id="fg-profile"/{n;q}' good.html >page.html
	refuses 'the page is cut short'
	head -n 20 good.html >page.html
	refuses 'the page holds no profile'
	sed -E '/^<script id="fg-profile"/{n;s/(.{12})..../\1AAAA/}' good.html >page.html
	refuses 'the profile in the page is damaged: it does not decompress'
	sed '/^<script id="fg-profile"/{n;s/^/!/}' good.html >page.html
	refuses 'the profile in the page is damaged: it is not base64'
	sed 's/data-size="/&9/' good.html >page.html
	refuses 'the profile in the page is damaged'
	sed 's/data-size="/&999999999/' good.html >page.html
	refuses 'the profile in the page is over the limit'
}

@test "a profile that decompresses is still checked" {
	local one='\x08\x01' frame='\x1a\x01a' set='\x22\x00' tree='\x3a\x01\x01' node='\x4a\x01\x02'
	with_profile "$one$frame$set$tree$node"'\x62\x01\x07' >page.html
	exits 0 fg-collapse page.html
	out_is 'a 7'
	damaged() { with_profile "$2" >page.html && refuses "the profile in the page is damaged: $1"; }
	damaged 'a frame is malformed' "$one"'\x1a\x03a;b'"$set$tree$node"
	damaged 'a label is malformed' "$one$frame"'\x22\x05@a=\n;'"$tree$node"
	damaged 'a node of its tree is out of range' "$one$frame$set"'\x3a\x01\x02'"$node"
	damaged 'a line is out of range' "$one$frame$set$tree"'\x4a\x01\x04'
	damaged 'a column ends early' '\x08\xff\xff\xff\xff\x7f'"$frame$set$tree$node"
	damaged 'a column is too long' "$one$frame$set$tree"'\x4a\x02\x02\x00'
}

@test "a title cannot end its element, or pass for the profile" {
	lines 'a 1' | fg-render --title '</title><script id="fg-profile" data-version="9">' -o page.html
	grep -qF '<title>&lt;/title&gt;&lt;script id=&quot;fg-profile&quot;' page.html
	exits 0 fg-collapse page.html
	out_is 'a 1'
}

@test "fg-render refuses for a page what only SVG has, and other commands read a page" {
	lines 'a 1' >in
	exits 2 fg-render --width 900 in -o page.html
	err_has '--width is for SVG'
	exits 2 fg-render /dev/null -o page.html
	err_has 'no stacks'
	[[ ! -e page.html ]]
	fg-render in -o page.html
	fg-report page.html | diff -u <(fg-report in) -
	fg-render --format svg in -o page.html
	grep -q '<svg' page.html
}

@test "--open gives the browser the finished file" {
	lines 'a 1' >in
	mkdir bin tmp
	lines '#!/bin/sh' 'cp "$1" part && mv part seen' >bin/xdg-open
	chmod +x bin/xdg-open
	PATH=$PWD/bin:$PATH BROWSER='' exits 0 fg-render --open in -o '-a $b.svg'
	eventually cmp -s seen './-a $b.svg'

	TMPDIR=$PWD/tmp BROWSER='fg-collapse -o back' exits 0 fg-render --open in
	out_is
	eventually cmp -s in back
	[[ $(stat -c %a tmp/fg-*) == 700 ]]
}

@test "--open says why it could not, and opens nothing after an error" {
	lines 'a 1' >in
	mkdir tmp
	BROWSER=no-such-browser exits 2 fg-render --open in -o page.html
	err_has 'wrote page.html, but found no no-such-browser'
	fg-collapse page.html | cmp - in
	TMPDIR=$PWD/tmp BROWSER='touch opened' exits 2 fg-render --open /dev/null
	[[ ! -e opened ]]
	rmdir tmp
	exits 2 fg-render --open in -o -
	err_has '--open needs a file'
}

@test "a page gives back each folded file in the corpus" {
	needs_corpus
	local file format total count=0
	while IFS=$'\t' read -r file format _ _ _ _ total _; do
		[[ $format == folded && $total == [0-9]* ]] || continue
		fg-render --no-warnings "$FG_CORPUS/$file" -o page.html </dev/null
		fg-collapse --no-warnings --keep-order "$FG_CORPUS/$file" | cmp - <(fg-collapse --keep-order page.html)
		count=$((count + 1))
	done <"$FG_CORPUS/MANIFEST.tsv"
	((count))
}
