load ../support/helpers

# fg-collapse's flags, on three samples of two events.

shop() {
	fg-collapse "$DATA/shop.perf.txt" "$@"
}

@test "it writes the first metric and names the others" {
	exits 0 shop
	out_is 'shop;[libpay.so];ring 20' 'till_2;main;scan;sys_read 100'
	err_has 'wrote cycles:u and left out cpu-clock; choose with --metric'
}

@test "--metric chooses one, with or without its modifiers" {
	exits 0 shop --event-filter cpu-clock
	out_is 'till_2;main 4000'
	err_is
	exits 0 shop --metric cycles --weight samples
	out_is 'shop;[libpay.so];ring 1' 'till_2;main;scan;sys_read 1'
	exits 2 shop --metric faults
	err_has "no samples of the metric 'faults'; it has cycles:u, cpu-clock"
}

@test "--metric prefers the exact name, and never adds two that differ in modifiers" {
	lines 'a 1 1.000000: 5 cycles:u:' '' 'a 1 2.000000: 7 cycles:' '' 'a 1 3.000000: 9 cycles:k:' >in
	exits 0 fg-collapse --metric cycles in
	out_is 'a 7'
}

@test "a hybrid CPU's two events are one metric" {
	lines 'a 1 1.000000: 5 cpu_core/cycles/u:' '' 'a 1 2.000000: 7 cpu_atom/cycles:u/:' >in
	exits 0 fg-collapse --labels metric in
	out_is '@metric=cycles:u;a 12'
}

@test "--full writes every metric, thread labels and modules" {
	exits 0 shop --full
	diff -u - out <<-'END'
		@metric=cpu-clock;@unit=nanoseconds;@comm=till 2;@pid=700;@tid=701;shop`main 4000
		@metric=cycles:u;@comm=shop;@pid=700;@tid=700;libpay.so`[unknown];perf-700.map`ring 20
		@metric=cycles:u;@comm=till 2;@pid=700;@tid=701;shop`main;shop`scan;[kernel.kallsyms]`sys_read 100
	END
	err_is
}

@test "--labels time streams a line a sample, in the profile's order" {
	exits 0 shop --labels time --labels cpu,metric --relative-time
	out_is '@metric=cycles:u;@cpu=1;@time=0.000000;till_2;main;scan;sys_read 100' \
		'@metric=cpu-clock;@unit=nanoseconds;@cpu=0;@time=0.250000;till_2;main 4000' \
		'@metric=cycles:u;@cpu=0;@time=1.250000;shop;[libpay.so];ring 20'
}

@test "a streamed sample comes out before the input ends" {
	mkfifo pipe
	fg-collapse --labels time <pipe >out 3>&- &
	exec 5>pipe
	cat "$DATA/shop.perf.txt" >&5
	eventually grep -q '@time=11.500000;shop' out
	exec 5>&-
	wait $!
}

@test "a label or an id that the profile lacks is reported" {
	exits 0 fg-collapse --labels pid --pid "$DATA/cases/perf-no-final-blank-line.in"
	out_is 'mill-?;main;grind 100' 'mill-?;main;sieve 250'
	err_has "no sample has the label 'pid'"
	err_has 'perf script -F +pid'
}

@test "--time keeps A <= t < B, after --relative-time and before --time-bucket" {
	exits 0 shop --time 10.25,11.5
	out_is 'till_2;main;scan;sys_read 100'
	exits 0 shop --time-bucket 0.5 --time 1.25, --relative-time
	out_is '@time=1.000000;shop;[libpay.so];ring 20'
	exits 1 shop --time ,2
	err_has 'no sample is within --time; they run from 10.250000 to 11.500000'
	exits 2 fg-collapse --time 1,2 "$DATA/cases/perf-no-timestamp.in"
	err_has '--time needs times, and no sample has one'
}

@test "the naming flags add lines, addresses, marks and ids" {
	exits 0 shop --lines --mark-inline --all --tid
	out_is 'shop-700/700;[libpay.so];ring_[j] 20' \
		'till_2-700/701;main (shop.c:30);scan (scan.h:9)_[i];sys_read (read.c:5)_[k] 100'
	exits 0 shop --symbol-addrs --addrs --pid
	out_is 'shop-700;[libpay.so <99aa>];ring@0x7f0000001000 20' \
		'till_2-700;main@0x1200;scan;sys_read@0xffffffff81000100 100'
	shop --lines >expected
	shop --context | cmp expected -
	shop --srcline | cmp expected -
}

@test "--list gives the profile's facts and each metric" {
	exits 0 fg-collapse --list <"$DATA/shop.perf.txt"
	out_is 'file:     stdin' 'format:   perf-script' 'host:     example' \
		'command:  perf record -g ./shop' 'date:     Tue Mar  4 10:00:00 2025' \
		'duration: 1.250000 s' '' \
		'metric     unit            samples  total' \
		'cycles:u   -                     2  120  (chosen)' \
		'cpu-clock  nanoseconds           1  4000'
}

@test "files of different metrics merge only with --labels metric" {
	local other=$DATA/cases/perf-no-final-blank-line.in
	exits 2 shop "$other"
	err_has 'its metric, cycles, cannot be added to the cycles:u of'
	exits 0 shop "$other" --labels metric
	grep -qx '@metric=cycles;mill;main;sieve 250' out
}

@test "folded input is never tidied, and keeps its labels and metrics" {
	lines '@metric=a;@time=1.7;my app;f(int)+0x1 1' '@metric=b;@time=1.2;g 2' >in
	fg-collapse --modules in | cmp in -
	exits 0 fg-collapse --metric b --time-bucket 1 in
	out_is '@metric=b;@time=1.000000;g 2'
	exits 2 fg-collapse --weight samples in
	err_has 'this input is summed already'
}

@test "--set-label, --label-from-path and --files-from tag a fleet's files" {
	lines '@dc=old;a 1' >web1.folded
	lines 'a 2' >web2.folded
	printf 'web1.folded\r\n\nweb2.folded\n' >list
	exits 0 fg-collapse --files-from list --set-label 'dc=x;y' --label-from-path 'host=(\w+)\.'
	out_is '@dc=x:y;@host=web1;a 1' '@dc=x:y;@host=web2;a 2'
	exits 2 fg-collapse --label-from-path 'host=(db\d)' web1.folded
	err_has 'web1.folded: the path does not match'
}

@test "--keep-going skips a bad file aloud, and whole" {
	lines 'a 1' >good
	seq -f 'f%g 1' 90000 | gzip | head -c -9 >bad
	exits 2 fg-collapse good bad
	exits 0 fg-collapse --keep-going bad good missing
	out_is 'a 1'
	err_has 'bad: byte'
	err_has 'skipped 2 of 3 files'
	exits 2 fg-collapse --keep-going bad missing
}

@test "an unknown format is an error, and an empty file has no stacks" {
	lines 'Dear reader,' 'this is version 2' 'of a letter.' >in
	exits 2 fg-collapse in
	err_has 'in: not a profile in any known format'
	exits 1 fg-collapse /dev/null
	err_is 'fg-collapse: /dev/null: no samples'
}

@test "--time and --time-bucket cut the spans of folded text, and --per-frame warns of them" {
	local labels='@metric=wall;@unit=ms;@tid=1'
	lines "$labels;@time=1.5;f 2000" "@time=1.5;g 2000" >in
	exits 0 fg-collapse --time 2,3 in
	out_is "$labels;@time=2.000000;f 1000"
	exits 0 fg-collapse --time-bucket 2 in
	out_is "$labels;@time=0.000000;f 500" "$labels;@time=2.000000;f 1500" '@time=0.000000;g 2000'
	head -n 1 in | exits 0 fg-collapse --per-frame 2
	err_has '--per-frame shortens the spans'
}
