# shellcheck disable=SC2016 # backticks are part of frames
load ../support/helpers

# draw FLAG...: renders stdin to ./out, which must be well-formed.
draw() {
	exits 0 fg-render "$@" && xmllint --noout out
}

value() {
	xmllint --xpath "string($1)" out
}

caption() {
	value '//*[@id="caption"]'
}

# of NAME PATH: a value below the first frame of that name.
of() {
	value "//*[@id='frames']/*[starts-with(*[1], '$1 (')]/$2"
}

titles_are() {
	sed -n 's/.*<title>\(.*\)<\/title>.*/\1/p' out | diff -u <(lines "$@") -
}

# boxes_are 'NAME X WIDTH LEVEL'...: all frames, with levels from the top of the graph.
boxes_are() {
	sed -n 's/.*<title>\(.*\) (.*<rect x="\([^"]*\)" y="\([^"]*\)" width="\([^"]*\)".*/\1 \2 \4 \3/p' out |
		awk '{ row[NR] = $0; if (NR == 1 || $NF < top) top = $NF }
		END { for (i = 1; i <= NR; i++) { $0 = row[i]; $NF = ($NF - top) / 16; print } }' |
		diff -u <(lines "$@") -
}

# The strongest channels of a frame's colour, as in "rgb".
hue() {
	local fill
	fill=$(of "$1" '*[2]/@fill')
	lines "$((16#${fill:1:2})) r" "$((16#${fill:3:2})) g" "$((16#${fill:5:2})) b" | sort -rn | awk '{ printf $2 }'
}

@test "fg-render draws each node once, with exact weights and no marks or labels" {
	lines 'a;b 1000' 'a;b.x 0.5' '@pid=1;a;b;c_[k] 999.5' | draw
	titles_are 'all (2,000 samples, 100%)' 'a (2,000 samples, 100.00%)' 'b (1,999.5 samples, 99.98%)' \
		'b.x (0.5 samples, 0.02%)' 'c (999.5 samples, 49.98%)'
	err_is
}

@test "fg-render places frames by name or weight, upward or downward" {
	lines 'a;c 1' 'b 3' >in
	draw --width 120 in
	boxes_are 'all 10 100 2' 'a 10 25 1' 'b 35 75 1' 'c 10 25 0'
	draw --width 120 --sort weight --inverted in
	boxes_are 'all 10 100 0' 'b 10 75 1' 'a 85 25 1' 'c 85 25 2'
	draw --width 120 --reverse in
	boxes_are 'all 10 100 2' 'b 10 75 1' 'c 85 25 1' 'a 85 25 0'
}

@test "fg-render --flamechart keeps order, and self time between callees" {
	lines 'm;z 1' 'm 2' 'm;z 3' 'm;a 4' | draw --width 120 --flamechart
	boxes_are 'all 10 100 2' 'm 10 100 1' 'z 10 10 0' 'z 40 30 0' 'a 70 40 0'
	[[ $(value '//*[@id="title"]') == 'Flame Chart' ]]
}

@test "fg-render --minwidth omits narrower frames and says how much" {
	lines 'a 89' 'b 6' 'c;d 5' >in
	for least in 6% 12; do
		draw --width 220 --minwidth "$least" in
		boxes_are 'all 10 200 1' 'a 10 178 0' 'b 188 12 0'
		[[ $(caption) == *'5.00% ends in frames too narrow'* ]]
	done
}

@test "fg-render --total, --factor and --countname" {
	lines 'a 5' | draw --total 20 --factor 1.5 --countname ms
	titles_are 'all (30 ms, 100%)' 'a (7.5 ms, 25.00%)'
	lines 'a 5' | draw --total 4
	titles_are 'all (5 samples, 100%)' 'a (5 samples, 100.00%)'
	err_has 'ignored --total'
}

@test "fg-render shows one metric, in its unit" {
	lines '@metric=cpu;@unit=nanoseconds;a 1500000' '@metric=heap;@unit=bytes;b 3145728' >in
	draw in
	titles_are 'all (1.5 ms, 100%)' 'a (1.5 ms, 100.00%)'
	err_has heap
	draw --metric heap in
	titles_are 'all (3 MiB, 100%)' 'b (3 MiB, 100.00%)'
}

@test "fg-render draws two sides about one pivot, and never adds sides" {
	lines '@side=callees;p;x 3' '@side=callees;p 1' '@side=callers;p;m 2' '@side=callers;p;n 2' 'q 9' >in
	draw --width 120 in
	boxes_are 'p 10 100 2' 'x 10 75 4' 'm 10 50 0' 'n 60 50 0'
	err_has 'left out 1 of 5 stacks'
	grep -v ';n' in | draw --width 120
	boxes_are 'callees 10 100 4' 'p 10 100 6' 'x 10 75 7' 'callers 10 50 2' 'p 10 50 1' 'm 10 50 0'
}

@test "fg-render --pivot draws what fg-pivot writes, and knows the whole profile" {
	lines 'm;p;x 3' 'n;p 1' 'q 12' >in
	fg-pivot p in | draw
	[[ $(caption) == 'Weight: 4 · for shares of the whole profile, use fg-render --pivot' ]]
	grep '<title>' out >piped
	draw --pivot p in
	grep '<title>' out | diff -u piped -
	[[ $(caption) == 'Weight: 4 · the pivot is 25.00% of the profile' ]]
	exits 2 fg-render --pivot pp in
	err_has "no function matches 'pp'"
	exits 2 fg-render --pivot p --reverse in
	err_has 'cannot take --reverse'
}

@test "a change in the caption is of the whole profile before, where that is known" {
	lines 'main;grew 100 400' 'main;rest 900 800' >in
	draw in
	[[ $(caption) == 'Weight: 1,000 to 1,200 (+20.00% of the whole profile before)' ]]
	draw --pivot grew in
	[[ $(caption) == 'Weight: 100 to 400 (+30.00% of the whole profile before) · the pivot is 33.33% of the profile' ]]
	fg-pivot grew in | draw
	[[ $(caption) == 'Weight: 100 to 400 (+300) · '*--pivot ]]
	fg-pivot grew in | draw --total 1000
	[[ $(caption) == 'Weight: 100 to 400 (+30.00% of the whole profile before)'* ]]
}

@test "the caption names the metric, calls only samples samples, and rounds" {
	for pair in 'a 1|Weight: 1' '@metric=cycles;a 7|cycles: 7' '@metric=samples;a 1|1 sample' \
		'a 1234.123456789|Weight: 1,234.12' 'a 0.000123456|Weight: 0.00012346'; do
		lines "${pair%|*}" | draw
		[[ $(caption) == "${pair#*|}" ]]
	done
}

@test "fg-render raises the default --minwidth to meet a budget, and obeys one that is given" {
	# 2,500 stacks of 0.24 pixels and 10 frames, and one of half the width.
	{ seq -f '%g;a;b;c;d;e;f;g;h;i 1' 2500 && lines 'wide 2500'; } >in
	draw in
	[[ $(grep -c '<title>' out) == 15002 && $(caption) == *'50.00% ends in '*'raised to 0.3 beyond level 6 '* ]]
	draw --minwidth 0.1 in
	[[ $(grep -c '<title>' out) == 25002 && $(caption) == 'Weight: 5,000' ]]
	# Beside them, 500 stacks of 1.18 pixels, which are enough to look at.
	sed -i '$d' in
	seq -f 'w%g;a;b;c;d;e;f;g;h;i 5' 500 >>in
	draw in
	[[ $(grep -c '<title>' out) == 5001 && $(caption) == *'--minwidth raised to 0.3 to open quickly' ]]
}

@test "thin towers stay in the file, but do not set the picture's height" {
	lines 'wide 999' "$(seq -s ';' 100) 1" >in
	draw in
	(($(value '/*/@height') < 150))
	[[ $(grep -c '<title>' out) == 102 && $(value '//*[@id="cut"]') == '99 more levels'* ]]
	for flag in --minwidth=0.1 --flamechart; do
		draw "$flag" in
		(($(value '/*/@height') > 101 * 16))
	done
}

@test "fg-render refuses the ending of a picture that it cannot write" {
	lines 'a 1' >in
	for name in x.png x.JPG x.pdf x.svgz; do
		exits 2 fg-render in -o "$name"
		err_has rsvg-convert
		[[ ! -e $name ]]
	done
	fg-render --format svg in -o x.png
	xmllint --noout x.png
}

@test "fg-render gives both changes of a differential, and shows what vanished" {
	lines 'm;up 2 8' 'm 4 2' 'm;old 5 0' >in
	draw in
	titles_are 'all (10 samples, 100%; self 0 samples, 0.00%; total -1 samples, -10.00%)' \
		'm (10 samples, 100.00%; self -2 samples, -20.00%; total -1 samples, -10.00%)' \
		'up (8 samples, 80.00%; self +6 samples, +60.00%; total +6 samples, +60.00%)' \
		'vanished (5 samples, 50.00%)' 'm (5 samples, 50.00%; on the way to vanished code)' \
		'old (0 samples, 0.00%; self -5 samples, -50.00%; total -5 samples, -50.00%)'
	[[ $(hue up) == rgb && $(hue m) == bgr && $(hue old) == bgr ]]
	draw --negate in
	[[ $(hue up) == bgr && $(of up '*[1]') == *'self -6'* ]]
	lines 'a 1 0' | draw --width 120
	boxes_are 'vanished 10 100 1' 'a 10 100 0'
}

@test "fg-render adds up what vanished in frames too narrow to draw" {
	{ lines 'm 100 100' 'm;up;old 1 0' 'm;up 0 1' && seq -f 'm;gone;f%g;g 1 0' 50; } | draw --minwidth 10%
	[[ $(of vanished '*[1]') == 'vanished (51 samples, 50.50%)' && $(of gone '*[1]') == *'total -50 samples'* ]]
	[[ $(value 'count(//*[@id="frames"]/*)') == 5 ]]
}

@test "wall time is coloured by state, and a frame in several has a band for each" {
	local running='#f2884b' blocked='#92bff2' flag
	printf '@metric=wall;@state=%s\n' 'running;main;work 4' 'blocked;main;work 4' 'blocked;main;read 8' >in
	for flag in --sort=name --flamechart --pivot=main; do
		draw "$flag" in
		[[ $(of read '*[2]/@fill') == "$blocked" && $(of work '*[2]/@fill') == 'url(#fg-states-8-0-8-0) '* ]]
	done
	draw in
	[[ $(of main '*[2]/@fill') == 'url(#fg-states-4-0-12-0) '* && $(value '//*[@id="legend"]') == *running*preempted*blocked* ]]
	[[ $(value '//*[@id="fg-states-4-0-12-0"]/*[2]/@offset') == 0.2500 ]]
	[[ $(value '//*[@id="fg-states-4-0-12-0"]/*[2]/@stop-color') == "$running" ]]
	printf '@state=%s\n' 'running;main;a 1' 'blocked;main;b 1' 'blocked;main;a 1' | draw --flamechart --color-by state
	[[ $(grep -o '<title>[ab] .* fill="#[0-9a-f]*' out | sed 's/.*"//' | xargs) == "$running $blocked $blocked" ]]
	draw --color-by name in
	[[ $(of read '*[2]/@fill') != "$blocked" ]]
	lines 'f 1' | draw --color-by state
	err_has 'no stack has a state'
}

@test "fg-render's palettes tell kinds of code apart" {
	lines 'java/X.run;k_[k];--;w 1' >in
	draw --color java in
	[[ $(hue java/X.run) == g* && $(hue k) == rgb && $(of -- '*[2]/@fill') == '#a0a0a0' ]]
	draw --colors chain in
	[[ $(hue k) == bgr && $(of w '*[2]/@fill') == "$(lines 'w 1' | draw --colors aqua && of w '*[2]/@fill')" ]]
	lines 'x`f;x`g;y`f 1' | draw --color-by module
	[[ $(of 'x`f' '*[2]/@fill') == "$(of 'x`g' '*[2]/@fill')" && $(of 'x`f' '*[2]/@fill') != "$(of 'y`f' '*[2]/@fill')" ]]
	lines 'f;g_[k] 1' | draw --color-by kind
	err_is
	lines 'f;g 1' | draw --color-by kind
	err_has 'no frame has a mark, so kernel and JIT code look native'
	lines 'abc1;abc2 1' | draw --hash
	[[ $(of abc1 '*[2]/@fill') == "$(of abc2 '*[2]/@fill')" ]]
}

@test "fg-render gives the same bytes on each run, unless --random" {
	seq -f 'f%g 1' 50 >in
	draw in
	sort -r in | fg-render -j 1 | cmp - out
	run -1 cmp -s out <(fg-render --random in)
}

@test "fg-render --cp uses, keeps and extends palette.map" {
	lines 'unused->rgb(1,2,3)' 'operator->->rgb(16,32,48)' >palette.map
	lines 'operator->;b 1' | draw --cp
	[[ $(of 'operator->' '*[2]/@fill') == '#102030' ]]
	sed '1,2s/rgb([0-9,]*)$/NEW/' palette.map | diff -u <(lines '->NEW' 'b->NEW' 'operator->->rgb(16,32,48)' 'unused->rgb(1,2,3)') -
}

@test "fg-render takes a typed palette.map, and names line ends that it cannot read" {
	printf 'a -> rgb(16, 32, 48)\r\n \r\n' >palette.map
	lines 'a 1' | draw --cp
	[[ $(of a '*[2]/@fill') == '#102030' ]]
	printf 'a->#102030\rb->#102030\r' >palette.map
	printf 'a\tid=a\rb\tid=b\r' >attrs
	for flag in --cp --nameattr=attrs; do
		exits 2 fg-render "$flag" < <(lines 'a 1')
		err_has 'lines end in a carriage return alone'
	done
}

@test "fg-render keeps the useful end of a long name" {
	lines 'some::very::long::space::Class::useful_end(int, char const*) 1' | draw --width 160
	[[ $(value '//*[@id="frames"]/*[2]/*[3]') == …*::useful_end ]]
	local script=/home/user/project/node_modules/lib/x.js:15:21 label='//*[@id="frames"]/*[2]/*[3]'
	lines "JS:* $script 1" | draw --width 160
	[[ $(value "$label") == …*/x.js:15:21 ]]
	lines "JS:* $script 1" | draw --width 70
	[[ $(value "$label") == x.js*… ]]
	lines "JS:*parse /My Project$script 1" | draw --width 160
	[[ $(value "$label") == 'JS:*parse…' ]]
	for name in 'ns::Widget::serialize_all(int)' 'app`JS:*serialize_all /a/b.js:1:2' 'pkg/x.(*T).serialize_all'; do
		lines "$name 1" | draw --width 80
		[[ $(value "$label") == seria*… ]]
	done
}

@test "fg-render keeps any bytes as text" {
	local text=$'<a b="c">&\'--]]></style>\x01\xff' clean=$'<a b="c">&\'--]]></style>��'
	printf 'f\thref=%s\ttitle=%s\tg_extra=data-x="<&>"\n' "$text" "$text" >attrs
	lines "$text;f 1" | draw --nameattr attrs --{title,subtitle,notes,fonttype,countname,nametype}="$text"
	[[ $(value '//*[@id="frames"]/*[2]/*[1]') == "$clean (1 $clean, 100.00%)" && $(value '//@data-x') == '<&>' ]]
	for path in '*[@id="title"]' '*[@id="subtitle"]' @font-family '@*[name()="xlink:href"]' '*[name()="a"]/*[1]'; do
		[[ $(value "//$path") == "$clean" ]]
	done
	[[ $(value '//*[name()="desc"]') == "NOTES: $clean" ]]
}

@test "fg-render --encoding changes the bytes, not the text" {
	for encoding in UTF-16 US-ASCII ISO-8859-1; do
		lines 'é日 1' | draw --encoding "$encoding"
		[[ $(value '//*[@id="frames"]/*[2]/*[1]') == 'é日 (1 samples, 100.00%)' ]]
	done
	LC_ALL=C grep -qa $'\xe9&#26085;' out
}

@test "fg-render refuses what it cannot do, and leaves the old file" {
	refuses() {
		exits 2 fg-render -o old.svg "${@:2}" && err_has "$1" && [[ $(<old.svg) == old ]]
	}
	echo old >old.svg
	lines 'a 1' >in
	lines 'a 0' >zero
	lines $'a\tid=x' $'a\tg_extra=onclick="f()"' >attrs
	refuses 'no stacks' /dev/null
	refuses 'every weight is zero' zero
	refuses 'unknown encoding' --encoding nope in
	refuses 'expected hot|' --colors nope in
	refuses 'no room' --width 20 in
	refuses 'cannot take --sort' --flamechart --sort weight in
	refuses 'attrs:2: onclick' --nameattr attrs in
}

@test "fg-render draws the deepest stack" {
	{ seq -s ';' 100000 | tr -d '\n' && echo ' 1'; } | exits 0 fg-render
	[[ $(grep -c '<title>' out) == 100001 ]]
}

@test "fg-render gives the total of each folded file in the corpus" {
	needs_corpus
	local file format total count=0
	while IFS=$'\t' read -r file format _ _ _ _ total _; do
		[[ $format == folded && $total == [0-9]* ]] || continue
		draw "$FG_CORPUS/$file" </dev/null
		[[ $(of all '*[1]' | tr -d ,) == "all ($total samples 100%)" ]]
		count=$((count + 1))
	done <"$FG_CORPUS/MANIFEST.tsv"
	((count))
}

@test "a metric's other unit is named, even with --metric" {
	lines '@metric=t;@unit=seconds;a 1' '@metric=t;@unit=nanoseconds;a 9' | exits 0 fg-render --metric t
	err_is 'fg-render: showing t (nanoseconds); fg-filter --label unit=UNIT or --metric chooses another: t (seconds)'
}
