# shellcheck disable=SC2016,SC2094 # a backtick follows a module; a form only reads its file
load ../support/helpers
load ../support/perf-data

# Text as people really save it gives the clean file's result, or a message that names the cause.

SEEDS=$TESTS_DIR/fuzz/seeds

# KIND | SAMPLE | A PART OF ITS RESULT | A COMMAND THAT READS ./palette.map, if not fg-collapse.
# That is the one name that --cp reads, so every sample gets it.
TABLE='
folded|folded/plain|main;parse;read 42|
folded|folded/differential|main;parse;read 42 57|
folded|folded/labels|read;app`main 250000|fg-invert palette.map
blocks|../../data/shop.perf.txt|shop`main (shop.c:28) 4000|
blocks|dtrace/stacks|@comm=sh;app`f 5|
lines|bpftrace/text|main (a.c:9);g (a.c:3);do_syscall_64;vfs_read 1|
lines|gdb/threads|@tid=33;main (a.cc:20:3) 1|
lines|gdb/eu-stack|app`main;app`rest (/src/a.c:5:2);libc.so.6`pause 1|
lines|jstack/dump|@comm=pool-1;@tid=31;java.base`java.lang.Thread.run (Thread.java:833);a.b.a;|
lines|jstack/other-forms|@comm=a;@tid=7;x.Y.z (Y.java:1) 1|
lines|macos-sample/report|@comm=Thread_8;@pid=42;@tid=8;libc.dylib`wait 2|
lines|bcc/offcputime|@comm=ferry;@tid=640;main;await_ticket;|
lines|callgrind/valgrind|app`main (a.c:3) 5|
lines|heaptrack/inlined|app`main (a.c:10);app`[unknown] 256|
lines|massif/peak|grow (a.c:3) 60|
table|vtune/commas.csv|Total;app`idle 2000|
table|vsprof/sampled.csv|app.exe`main 500|
stream|bpftrace/json|@comm=app;main;g;vfs_read 7|
page|../../data/html/version-1-differential.html|@pid=1;a 3 0|
document|chrome-trace/samples|Chrome`main;Skia`draw(int) 0.1|
document|chrome-trace/slices|@comm=stream;k 1|
document|cpuprofile/flat|a.js`main (/a.js:3) 1|
document|dhat/heap|libc.so.6`malloc 30|
document|firefox/processed|app`f (a.c:4) 4|
document|heapprofile/node|(V8 API) 526336|
document|speedscope/sampled|a (a.py:3:1) 2|
document|../../data/xctrace.xml|app`main (/src/main.cc:3)|
symbols|proguard/mapping|com.shop.Cart.add|fg-collapse --proguard palette.map android
symbols|kallsyms/modules|sys_read|fg-collapse --kallsyms palette.map data
symbols|jit/map|app;main;|fg-collapse --perf-map 1=palette.map data
rules|option-files/roles|render 2|fg-group role --roles palette.map stacks
rules|option-files/nameattr|<a xlink:href="main.html" target="_blank"|fg-render --nameattr palette.map stacks
rules|option-files/palette-map|#010203|fg-render --cp stacks
patterns|option-files/patterns|main;read 1|fg-filter -f palette.map stacks
paths|option-files/paths|main;read 2|fg-collapse --files-from palette.map
meta|option-files/meta|@comm=Main;|fg-collapse --meta palette.map --cpu-freq 1 --labels comm data'

make_companions() {
	lines '@tid=1;main;read 1' '@tid=2;main;draw_ui 2' >stacks
	cp "$SEEDS/perf-script/android" .
	make_data 'comm name=app' 'mmap start=0x5000 path=//anon' \
		<<<'sample time=2000000000 chain=kernel,0xf1020,user,0x5010'
}

# each KINDS FORM [MESSAGE]: the samples of these kinds (a glob), saved in that form, give the same
# or else just such an error.
each() {
	local kind sample part command checked=0
	[[ -e data ]] || make_companions
	while IFS='|' read -r kind sample part command; do
		# shellcheck disable=SC2053
		[[ -n $kind && $kind == $1 ]] || continue
		read -ra command <<<"${command:-fg-collapse --full --lines palette.map}"
		echo "$sample, $2"
		cp "$SEEDS/$sample" palette.map
		"${command[@]}" >clean 2>err </dev/null
		grep -qF -- "$part" clean
		"$2" <"$SEEDS/$sample" >palette.map
		if (($# < 3)); then
			exits 0 "${command[@]}" </dev/null
			diff -au clean out
		else
			run ! "${command[@]}" </dev/null
			[[ $output == fg-*': palette.map:'*"$3"* ]]
		fi
		checked=$((checked + 1))
	done <<<"$TABLE"
	((checked))
}

crlf() { sed 's/$/\r/'; }
mixed_ends() { sed '2~2s/$/\r/'; }
bare_cr() { tr '\n' '\r'; }
no_final_newline() { printf %s "$(cat)"; }
marked() { printf '\xef\xbb\xbf' && cat; }
powershell() { marked | crlf | iconv -f UTF-8 -t UTF-16LE; }
big_endian() { marked | iconv -f UTF-8 -t UTF-16BE; }
unmarked_utf16() { iconv -f UTF-8 -t UTF-16LE; }
utf32() { marked | iconv -f UTF-8 -t UTF-32LE; }
padded() { printf '\n\r\n' && cat && printf '\n\r\n'; }
double_spaced() { sed G; }
trailing_blanks() { sed 's/$/ \t/'; }
banner() { lines 'Profile of the nightly run' '[INFO] 3 jobs are done' '' && cat; }
fenced() { lines '```' && cat && lines '```'; }
coloured() { sed -E 's/\<(main|Thread|a\.cc|run)\>/\x1b[01;33m&\x1b[m\x1b[K/g'; }
indented() { sed 's/^./        &/'; }
tab_indented() { sed 's/^/\t/'; }
quoted_in_mail() { sed 's/^/> /; s/^> $/>/'; }
from_pod() { awk '{ printf "web-1  | 2024-03-01T10:00:%02d.%dZ stdout F %s\n", NR % 60, NR * NR, $0 }'; }
from_journal() { sed 's/^/Mar  1 10:00:00 host app[12]: /'; }
from_web_page() { sed -E 's/\t/    /; s/  / \xc2\xa0/g'; }

@test "line ends: CRLF, two kinds, and none at the end" {
	each '*' crlf
	each '*' mixed_ends
	each '*' no_final_newline
}

@test "CR alone is named, but where the syntax allows it" {
	each '!(document|meta|stream)' bare_cr 'lines end in a carriage return alone'
	each '@(document|meta)' bare_cr
}

@test "a byte-order mark, and UTF-16 as PowerShell writes it" {
	each '*' marked
	each '*' powershell
	each '*' big_endian
}

@test "UTF-32, and UTF-16 without its mark, are named" {
	each '!(meta)' unmarked_utf16 'UTF-16 without its byte-order mark'
	each '!(meta)' utf32 'this is UTF-32'
}

@test "empty lines and trailing blanks" {
	each '*' padded
	each '*' double_spaced
	each '!(patterns)' trailing_blanks
}

@test "a banner is passed over, or else its place is named" {
	each '!(document|rules|paths|meta)' banner
	each '@(folded|blocks|lines|table|page|symbols)' fenced
	each document banner '4: the profile starts here, below other text; remove that with tail -n +4'
	each rules banner '1: expected '
	each meta banner ' byte 1: damaged JSON'
}

@test "dumps that were copied from a terminal or a web page" {
	each lines coloured
	each lines from_web_page
}

@test "text that is indented, quoted or taken from a log" {
	local form
	for form in indented tab_indented; do
		each '@(folded|blocks|lines|table)' "$form"
	done
	for form in quoted_in_mail from_pod from_journal; do
		each '@(blocks|lines|table|stream)' "$form"
	done
	in_ticket() { quoted_in_mail | double_spaced | banner; }
	each '@(blocks|lines)' in_ticket
}

@test "JSON as other tools write it again" {
	sorted_keys() { sed -E 's/^\{("type": "[a-z_]*"), (.*)\}$/{\2, \1}/'; }
	floating() { sed -E 's/(: [0-9]+)([,}])/\1.0\2/g'; }
	quoted() { sed -E 's/: (-?[0-9.]+)([,}])/: "\1"\2/g'; }
	each stream sorted_keys
	each '@(document|meta)' floating
	each '@(document|meta)' quoted
}

@test "VTune's and Visual Studio's tables in other locales" {
	local separator decimal group
	# Germany, France in UTF-8 and in Windows-1252, Switzerland in both, and Sweden with tabs.
	while IFS=/ read -r separator decimal group; do
		localize() { tr '|' "$separator" | LC_ALL=C sed "s/\./$decimal/g; s/_/$group/g"; }
		lines 'Function Stack|CPU Time:Self' 'Total|0' ' main|1_234.5' '  f|0.025' | localize >in
		exits 0 fg-collapse --strict in
		out_is 'Total;main 1234500' 'Total;main;f 25'
		lines 'Level|Function Name|Exclusive Samples|Exclusive Samples %' '1|main|1_234_567|99.90' \
			'2|f|1_200|0.10' | localize >in
		exits 0 fg-collapse --strict in
		out_is 'main 1234567' 'main;f 1200'
	done <<-'END'
		;/,/.
		;/,/\xe2\x80\xaf
		;/,/\xa0
		;/./\xe2\x80\x99
		;/./\x92
		\t/,/\xc2\xa0
	END
}

@test "a row of sums under VTune's table is not added again" {
	{ head -n 3 "$SEEDS/vtune/commas.csv" && lines 'Total,,0.0005,0,'; } | exits 0 fg-collapse
	out_is 'Total;main 0.5'
	err_has 'stdin:4: a second Total, taken for a sum of rows'
}
