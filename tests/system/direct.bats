# shellcheck disable=SC2016 # a backtick follows a module
load ../support/helpers

# Every command reads every format, and gives what it gives behind fg-collapse --full.

# as_piped FILE 'COLLAPSE FLAGS' COMMAND...: the same bytes and the same status both ways.
as_piped() {
	local folded=folded${2// /} direct=0 piped=0
	# shellcheck disable=SC2086
	[[ -e $folded ]] || fg-collapse --no-warnings --full $2 "$1" >"$folded"
	"${@:3}" --no-warnings "$1" >direct 2>err || direct=$?
	"${@:3}" --no-warnings - <"$folded" >piped 2>>err || piped=$?
	((direct == piped && direct < 2)) && cmp direct piped && return
	echo "$1: ${*:3}: status $direct directly, and $piped behind fg-collapse"
	cat err
	return 1
}

# Views start on the metric that a bare fg-collapse writes, which the pipeline must be told.
check_file() {
	local metric=() name
	rm -f folded*
	name=$(fg-collapse --no-warnings --list "$1" | sed -n 's/  .*(chosen)$//p')
	[[ -z $name ]] || metric=(--metric "$name")
	as_piped "$1" '' fg-filter -e .
	as_piped "$1" '' fg-invert
	as_piped "$1" '' fg-pivot .
	as_piped "$1" '' fg-group stack
	as_piped "$1" '' fg-diff folded
	as_piped "$1" '' fg-report "${metric[@]}"
	as_piped "$1" '' fg-render "${metric[@]}"
	as_piped "$1" '' fg-view "${metric[@]}"
	as_piped "$1" '--labels time,state' fg-render --format html "${metric[@]}"
}

@test "each file of the corpus that has weight, with each command" {
	needs_corpus
	local file checked=0
	while read -r file; do
		file=$FG_CORPUS/$file
		[[ $(fg-collapse --list "$file" 2>/dev/null) == *$'\nformat: '* ]] || continue
		fg-collapse --no-warnings "$file" >classic || continue
		check_file "$file"
		checked=$((checked + 1))
	done < <(awk -F '\t' 'NR > 1 && $2 != "folded" && $7 != "0" { print $1 }' "$FG_CORPUS/MANIFEST.tsv")
	((checked > 100))
}

@test "flags bring the labels, lines and order that they need" {
	local text=$DATA/shop.perf.txt
	check_file "$text"
	as_piped "$text" '--labels time' fg-filter --time 0,
	as_piped "$text" '--labels time' fg-report --timeline
	as_piped "$text" '--labels time' fg-render --flamechart
	as_piped "$text" '--labels time' fg-group time,stack
	as_piped "$text" '--keep-order' fg-invert --keep-order
	lines 'Thread 1 (LWP 7):' '#0  f () at a.c:1' '#1  0x01 in main () at a.c:2' >backtrace
	as_piped backtrace --lines fg-group file,line
	as_piped "$text" '' fg-render --format pprof
}

two_events() {
	lines 'app 1/1 1.000001: 7 page-faults:' $'\t1 touch (/bin/app)' '' \
		'app 1/2 1.000002: 5 cycles:' $'\t2 spin (/bin/app)'
}

@test "a view starts on the metric that fg-collapse writes, also from a pipe" {
	two_events | exits 0 fg-render
	grep -q touch out
	err_has cycles
	two_events | fg-collapse --full | exits 0 fg-render
	grep -q spin out
}

@test "a view of several programs says so, and the remedy parts them" {
	lines 'cc 1/1 1.000001: 3 cycles:' $'\t1 main (/bin/x)' '' \
		'worker 1/2 1.000002: 3 cycles:' $'\t1 main (/bin/x)' '' >one
	exits 0 fg-report one
	err_is
	{ cat one && lines 'ld 3/3 1.000003: 4 cycles:' $'\t1 main (/bin/x)'; } >two
	exits 0 fg-report two
	err_has 'two: several programs are shown as one (cc 60%, ld 40%)'
	err_has 'fg-group comm,stack'
	fg-group comm,stack two | exits 0 fg-report
	err_is
	grep -q ' ld$' out
}

@test "folded text and other formats may be given together, but not plain with differential" {
	two_events >perf
	lines 'a;b 1' >plain
	exits 0 fg-filter --metric cycles --strip labels -e . perf plain
	out_is 'app`spin 5'
	lines 'a;b 1 2' >differential
	exits 2 fg-invert differential perf
	err_has 'plain and differential lines cannot be mixed'
}

@test "a remedy that needs a flag of fg-collapse says so" {
	echo '{"name": "package"}' >in
	exits 2 fg-report in
	err_has '--format is a flag of fg-collapse'
}

@test "fg-collapse -i is perf's spelling of an operand" {
	two_events >perf
	exits 0 fg-collapse -i perf
	out_is 'app;touch 7'
}
