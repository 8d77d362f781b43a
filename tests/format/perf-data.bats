load ../support/helpers
load ../support/perf-data

# The parser, on made-up files and small committed recordings. None of their binaries exists, so a
# frame is [MODULE].

APP='comm name=app
mmap start=0x1000 path=/none/a
mmap start=0x2000 path=/none/b'

@test "committed recordings give perf report's weights by command and module" {
	local file checked=0
	for file in "$DATA"/recordings/*.data.gz; do
		fg-collapse --labels comm --modules "$file" | by_command_and_module |
			diff -u "${file%.data.gz}.report" -
		checked=$((checked + 1))
	done
	((checked == 3))
}

@test "every container gives the same stacks, from a file, a pipe and gzip" {
	local format
	for format in '' pipe zstd=1 zstd=2 'pipe zstd=1' 'pipe zstd=2'; do
		make_data "format $format" "$APP" <<-END
			repeat 500
			sample period=2 chain=user,0x1010,0x2010
			sample period=3 chain=user,0x2010
			round
		END
		gives -- 'app;[b] 1500' 'app;[b];[a] 1000'
		fg-collapse < <(cat data) | cmp - out
		gzip <data | fg-collapse --format perf-data | cmp - out
		dd bs=61 status=none <data | fg-collapse -j 3 | cmp - out
	done
}

@test "a sample sees the maps and name of its time, whatever the order of the file" {
	make_data <<-END
		sample time=30 period=1 chain=user,0x1010
		sample time=50 period=2 chain=user,0x1010
		round
		sample time=70 period=4 chain=user,0x1010
		comm time=10 name=old
		mmap time=20 start=0x1000 path=/none/a
		mmap time=40 start=0x1000 path=/none/b
		round
		comm time=60 name=new
	END
	gives -- 'new;[b] 4' 'old;[a] 1' 'old;[b] 2'
}

@test "without times on its other records, the order of the file counts" {
	make_data 'event name=cycles flags=' "$APP" <<-END
		sample time=9 chain=user,0x1010
		mmap start=0x1000 path=/none/b
		sample time=5 period=2 chain=user,0x1010
	END
	gives -- 'app;[a] 1' 'app;[b] 2'
}

@test "a new map replaces only what it covers, and offsets stay right" {
	make_data <<-END
		comm name=app
		mmap start=0x1000 len=0x3000 pgoff=0x5000 path=/none/a
		mmap start=0x2000 path=/none/b
		sample chain=user,0x1fff,0x2000,0x3000,0x4000
	END
	gives --addrs -- 'app;[unknown <4000>];[a <7000>];[b <0>];[a <5fff>] 1'
}

@test "threads share maps, a child gets a copy and a name, and a pid can be used again" {
	make_data "$APP" <<-END
		fork pid=1 tid=2
		fork pid=3 ppid=1
		mmap start=0x1000 path=/none/c
		comm tid=2 name=worker
		sample tid=2 chain=user,0x1010
		sample pid=3 chain=user,0x1010
		exit pid=3
		sample pid=3 chain=user,0x2010
		fork pid=3 ppid=9
		sample pid=3 chain=user,0x1010
		sample pid=0 chain=user,0x1010
	END
	gives --tid -- ':3-3/3;[unknown] 1' 'app-3/3;[a] 1' 'app-3/3;[b] 1' 'swapper-0/0;[unknown] 1' \
		'worker-1/2;[c] 1'
}

@test "exec ends the old maps, but not for the samples inside it" {
	make_data "$APP" <<-END
		mmap kernel start=0xffff0000 pgoff=0xffff0000 path=[kernel.kallsyms]_none
		comm exec name=next
		mmap start=0x1000 path=/none/c
		sample chain=kernel,0xffff0010,user,0x2010
		sample chain=user,0x1010,0x2010
	END
	lines 'ffff0000 T _none' 'ffff0008 T do_execve' 'ffff0100 T _etext' >kallsyms
	gives --kallsyms kallsyms -- 'next;[b];do_execve 1' 'next;[unknown];[c] 1'
}

@test "kernel frames: modules, BPF programs, a moved kernel, and a guest's" {
	make_data "$APP" <<-END
		mmap kernel start=0xf5000 pgoff=0xf5000 path=[kernel.kallsyms]_text
		mmap kernel start=0xf8000 path=/none/snd-pcm.ko.xz
		ksymbol start=0xf9000 name=bpf_prog_1_filter
		sample chain=kernel,0xf9010,0xf8010,0xf5020,user,0x1010
		sample ip=0 chain=guest,0x1010
	END
	lines 'f1000 T _text' 'f1010 T sys_read' 'f1100 T _etext' >kallsyms
	gives --kernel --kallsyms kallsyms -- \
		'app;[a];sys_read_[k];[[snd_pcm]]_[k];bpf_prog_1_filter_[k] 1' 'app;[unknown] 1'
}

@test "a recording with no map of the kernel says that it was restricted" {
	make_data "$APP" <<<'sample chain=kernel,0xf1020'
	gives -- 'app;[unknown] 1'
	err_has '100% of stacks lack names: the kernel'"'"'s addresses were restricted'
	lines 'f1000 T _text' 'f1010 T sys_read' 'f1100 T _etext' >kallsyms
	gives --kallsyms kallsyms -- 'app;sys_read 1'
	err_is
}

@test "events differ in layout, and the first that has samples is the default" {
	make_data <<-END
		event name=dummy:u type=1 config=9 fields=identifier,tid,time
		event name=unused fields=identifier,tid,time
		event name=cpu-clock type=1 period=250 fields=identifier,ip,tid,time,chain
		event name=faults config=2 fields=identifier,ip,tid,time,cpu,period,chain
		event name=faults config=2 fields=identifier,ip,tid,time,period,chain
		$APP
		sample id=4 period=7 cpu=3 chain=user,0x1010
		sample id=3 chain=user,0x2010
		sample id=5 period=8 chain=user,0x1010
		sample id=77
	END
	gives -- 'app;[b] 250'
	err_has 'wrote cpu-clock and left out faults, faults#5'
	err_has 'left out 1 sample of an event that is not declared'
	gives --labels metric,cpu -- '@metric=cpu-clock;@unit=nanoseconds;app;[b] 250' \
		'@metric=faults#5;app;[a] 8' '@metric=faults;@cpu=3;app;[a] 7'
}

@test "the two kinds of core of a hybrid CPU are one metric" {
	make_data 'event name=cpu_atom/cycles/u' 'event name=cpu_core/cycles/u' "$APP" <<-END
		sample id=1 period=1 chain=user,0x1010
		sample id=2 period=2 chain=user,0x1010
	END
	gives --labels metric -- '@metric=cycles:u;app;[a] 3'
}

@test "an event with no name is called after its type" {
	make_data 'event config=1' 'event type=1 config=2' 'event type=4 config=0xc0' "$APP" <<-END
		sample id=1 chain=user,0x1010
		sample id=2 chain=user,0x1010
		sample id=3 chain=user,0x1010
	END
	gives --labels metric -- '@metric=instructions;app;[a] 1' '@metric=page-faults;app;[a] 1' \
		'@metric=type4/config=0xc0/;app;[a] 1'
}

@test "each member of a group weighs what it counted since the last sample" {
	make_data 'event name=a fields=ip,tid,time,id,period,read,chain' 'event name=b' "$APP" <<-END
		sample period=999 read=1:100,2:7 chain=user,0x1010
		sample period=999 read=1:250,2:7 chain=user,0x2010
		sample period=999 read=1:300,2:10 chain=user,0x1010
	END
	gives --labels metric -- '@metric=a;app;[a] 150' '@metric=a;app;[b] 150' '@metric=b;app;[a] 10'
}

@test "an inherited group counts for each thread" {
	make_data 'event name=a flags=sample_id_all,inherit fields=ip,tid,time,read,chain' "$APP" <<-END
		sample read=1:100 chain=user,0x1010
		sample tid=2 read=1:120 chain=user,0x2010
	END
	gives -- ':2;[b] 120' 'app;[a] 100'
}

@test "branch records are the user's stack only if they are of calls" {
	local sample='sample chain=kernel,0xf0,user,0x1010,0x9999 calls=0x2010:0x1000,0x1020:0x2000'
	make_data 'event name=a fields=ip,tid,time,chain,calls' "$APP" <<<"$sample"
	gives --kernel -- 'app;[a];[b];[a];[unknown]_[k] 1'
	err_has 'the CPU keeps only the last few calls'
	make_data 'event name=a branches fields=ip,tid,time,chain,calls' "$APP" <<<"$sample"
	gives --kernel -- 'app;[unknown];[a];[unknown]_[k] 1'
}

@test "self weight goes to the sampled address, even if the chain starts later" {
	make_data "$APP" <<-END
		sample period=1 ip=0x2010 chain=user,0x1010,0x1020
		sample period=2 ip=0x2010
	END
	gives -- 'app;[a];[b] 1' 'app;[b] 2'
}

@test "a return address is looked up in its call, at the end of a function too" {
	make_data 'comm name=app' <<<'sample chain=kernel,0xf1020,0xf1020'
	lines 'f1000 T _text' 'f1010 T sys_exit' 'f1020 T do_exit' 'f1100 T _etext' >kallsyms
	gives --kallsyms kallsyms -- 'app;sys_exit;do_exit 1'
}

# stacks_end MAX_STACK CHAIN...: a sample for each chain, in which 0x1000 is main and 0x1100 is f.
stacks_end() {
	printf 'sample chain=%s\n' "${@:2}" | make_data "event name=a max_stack=$1" 'comm name=app' \
		'mmap start=0x1000 path=//anon' 'mmap start=0x2000 path=/none/libc.so.6'
	lines '1000 100 main' '1100 100 f' >map
	exits 0 fg-collapse --perf-map 1=map --mark-truncated data
}

@test "stacks that reach an entry or the C library are whole, and so are a kernel thread's" {
	stacks_end 0 user,0x1110,0x1010,0x5 user,0x1110,0x2010,0x5 kernel,0xf0
	out_is 'app;[unknown] 1' 'app;[unknown];[libc.so.6];f 1' 'app;[unknown];main;f 1'
	run ! grep 'stop early' err
}

@test "stacks that stop early are marked, and each cause has its share and remedy" {
	stacks_end 3 user,0x1110,0x1110,0x1110 user,0x1110,0x1110,0x1010 user,0x1110 user,0x1110,0x5,0x5
	out_is 'app;[truncated];[unknown];[unknown];f 1' 'app;[truncated];f 1' 'app;[truncated];f;f;f 1' \
		'app;main;f;f 1'
	err_is 'fg-collapse: data: 50% of stacks stop early, mostly in perf-1.map: record with --call-graph dwarf, or build with -fno-omit-frame-pointer' \
		'fg-collapse: data: 25% of stacks stop early, mostly in perf-1.map: they are deeper than the kernel follows; raise sysctl kernel.perf_event_max_stack'
}

@test "a machine that is not unwound is named as the cause" {
	make_data 'format arch=riscv64' 'event name=a registers=3 fields=ip,tid,time,chain,regs,stack' \
		"$APP" <<<'sample ip=0x1010 abi=2 regs=0x1010,0x7000'
	gives -- 'app;[a] 1'
	err_has 'only x86-64 and arm64 programs are unwound'
}

@test "lost samples are counted once, and a hardware trace is skipped aloud" {
	make_data "$APP" <<-END
		lost count=3
		trace len=5000
		record type=200 len=16
		sample chain=user,0x1010
		lost_samples count=3
	END
	gives -- 'app;[a] 1'
	err_has 'lost 3 samples (75.0%)'
	err_has 'hardware trace is not decoded'
}

@test "--list gives the facts and every metric" {
	make_data 'event name=cpu-clock' 'event name=faults' "$APP" <<-END
		sample time=1000000000 period=5
		sample time=3500000000 period=6
	END
	gives --list -- 'file:     data' 'format:   perf-data' 'host:     example' 'command:  perf record' \
		'date:     1970-01-02 00:00:00 UTC' 'duration: 2.500000 s' '' \
		'metric     unit            samples  total' \
		'cpu-clock  nanoseconds           2  11  (chosen)' 'faults     -                     0  0'
}

SWITCHES='event name=cpu-clock flags=sample_id_all,context_switch
event name=sched:sched_switch type=2'

@test "streamed lines are of the same metric as merged ones" {
	make_data 'event name=cycles' 'event name=instructions' "$APP" <<-END
		sample id=2 time=1000000 chain=user,0x2010
		sample id=1 time=2000000 chain=user,0x1010
	END
	gives -- 'app;[a] 1'
	gives --keep-order -- 'app;[a] 1'
	gives --labels time -- '@time=0.002000;app;[a] 1'
	make_data 'event name=cycles' 'event name=instructions' "$APP" <<-END
		sample id=2 chain=user,0x2010
		sample id=2 chain=user,0x1010
	END
	gives --keep-order -- 'app;[b] 1' 'app;[a] 1'
}

@test "samples taken by frequency without their period have no unit" {
	make_data 'event name=cpu-clock type=1 period=999 flags=sample_id_all,freq fields=ip,tid,time,chain' "$APP" \
		<<<'sample chain=user,0x1010'
	gives --labels metric -- '@metric=cpu-clock;app;[a] 1'
}

@test "--off-cpu weighs a switch by the time until its thread runs again" {
	make_data "$SWITCHES" "$APP" <<-END
		sample time=1000000 id=2 chain=user,0x1010
		switch time=1001000 out
		sample time=2000000 id=2 tid=2 chain=user,0x2010
		switch time=2500000 tid=2
		sample time=3000000 id=2 pid=0 chain=user,0x2010
		switch time=3500000 pid=0
		switch time=4000000
		sample time=5000000 id=1 period=9 chain=user,0x2010
		switch time=6000000
	END
	gives --off-cpu -- ':2;[b] 500000' 'app;[a] 3000000'
	run ! grep 'left out' err
	gives --off-cpu --labels time --relative-time -- '@time=0.001000;:2;[b] 500000' \
		'@time=0.000000;app;[a] 3000000'
	gives --off-cpu --labels metric -- '@metric=cpu-clock;@unit=nanoseconds;app;[b] 9' \
		'@metric=offcpu-time;@unit=nanoseconds;:2;[b] 500000' \
		'@metric=offcpu-time;@unit=nanoseconds;app;[a] 3000000'
}

@test "--time and --time-bucket cut a wait at their bounds" {
	make_data "$SWITCHES" "$APP" <<-END
		sample time=1500000000 id=2 chain=user,0x1010
		switch time=3250000000
	END
	gives --off-cpu --time 2,2.1 -- 'app;[a] 100000000'
	gives --off-cpu --time-bucket 1 -- '@time=1.000000;app;[a] 500000000' '@time=2.000000;app;[a] 1000000000' \
		'@time=3.000000;app;[a] 250000000'
}

@test "--off-cpu names the waits that it cannot weigh" {
	make_data "$SWITCHES" "$APP" <<-END
		sample time=10000 id=2 tid=2 chain=user,0x2010
		sample time=15000 id=2 chain=user,0x2010
		sample time=30000 id=2 chain=user,0x1010
		switch time=40000
	END
	gives --off-cpu -- 'app;[a] 10000'
	err_has 'left out 1 wait that outlasted the recording (at least 75% of the off-CPU time)'
	err_has 'left out 1 of 3 waits, as the record of their end was lost'
}

@test "the remedy for what was lost is in the terms of the recorder" {
	local lossy=('sample time=15000 id=2 chain=user,0x2010' 'sample time=30000 id=2 chain=user,0x1010'
		'switch time=40000' 'lost count=3')
	lines "${lossy[@]}" | make_data "$SWITCHES" "$APP"
	exits 0 fg-collapse --off-cpu data
	[[ $(grep -c 'lost.* with a larger buffer (perf record -m)$' err) == 2 ]]
	lines "${lossy[@]}" | make_data 'format version=1.0' "$SWITCHES" "$APP"
	exits 0 fg-collapse --off-cpu data
	[[ $(grep -c 'lost.* with less of each stack (--call-graph dwarf,4096 or fp)$' err) == 2 ]]
}

@test "--off-cpu never counts switches or time on a CPU" {
	make_data 'event name=sched:sched_switch type=2' "$APP" <<<'sample chain=user,0x1010'
	exits 2 fg-collapse --off-cpu data
	err_has 'add --switch-events to perf record'
	make_data "$APP" <<<'sample chain=user,0x1010'
	exits 2 fg-collapse --off-cpu data
	err_has 'record with -e sched:sched_switch --switch-events'
	make_data "$SWITCHES" "$APP" <<<'sample chain=user,0x1010'
	exits 2 fg-collapse --off-cpu data
	err_has "no samples of the metric 'offcpu-time'"
	lines '@metric=cpu-clock;@unit=nanoseconds;a 5' >folded
	local file
	for file in "$DATA/shop.perf.txt" folded; do
		exits 2 fg-collapse --off-cpu "$file"
		err_has '--off-cpu needs the perf.data itself'
		exits 2 fg-collapse --off-cpu --full "$file"
	done
	lines '@metric=offcpu-time;b 7' >>folded
	exits 0 fg-collapse --off-cpu folded
	out_is '@metric=offcpu-time;b 7'
}

@test "the sums of perf record --off-cpu have no time, and outlive their process" {
	make_data 'event name=cycles' 'event name=offcpu-time type=1 config=10' "$APP" <<-END
		sample time=5000000 chain=user,0x2010
		exit time=6000000
		round
		sample id=2 time=0xffffffff00000000 period=700 chain=user,0x1010
	END
	gives --off-cpu --labels time -- 'app;[a] 700'
	gives --labels metric,time -- '@metric=cycles;@time=0.005000;app;[b] 1' \
		'@metric=offcpu-time;@unit=nanoseconds;app;[a] 700'
}

@test "a long wait of a newer perf record --off-cpu starts before its stamp, with its ids in either order" {
	local ids
	for ids in 'pid=1 waiter=2' 'pid=2 waiter=1'; do
		make_data 'event name=offcpu-time type=1 config=10 fields=ip,tid,time,raw' "$APP" <<-END
			comm tid=2 name=worker
			sample time=900000000 $ids period=700000000 chain=user,0x1010,0x2010
			sample time=0xffffffff00000000 waiter=2 period=5 chain=user,0x2010
		END
		gives --off-cpu --labels pid,tid,time -- '@pid=1;@tid=2;@time=0.200000;worker;[b];[a] 700000000' \
			'@pid=1;@tid=2;worker;[b] 5'
	done
	gives --off-cpu --time 0.1,0.5 -- 'worker;[b];[a] 300000000'
}

DEFERRING='event name=cycles flags=sample_id_all,defer'

@test "a deferred call chain completes the samples that have its cookie, in their thread's order" {
	make_data "$DEFERRING" "$APP" <<-END
		sample period=1 chain=kernel,0xffffffff81000010,deferred,5
		sample period=2 chain=kernel,0xffffffff81000010,deferred,5
		sample period=4 tid=2 ip=0x2010 chain=deferred,7
		callers tid=2 cookie=7 chain=0x2010,0x1010
		round
		round
		round
		callers cookie=5 chain=0x1010,0x2010
		callers cookie=5 chain=0x2010
		sample period=8 chain=user,0x1010
	END
	gives --keep-order -- ':2;[a];[b] 4' 'app;[b];[a];[unknown] 1' 'app;[b];[a];[unknown] 2' 'app;[a] 8'
	run ! grep deferred err
}

@test "a sample whose deferred call chain never comes keeps its weight, aloud" {
	make_data "$DEFERRING" "$APP" <<-END
		sample period=1 chain=kernel,0xffffffff81000010,deferred,5
		sample period=2 chain=kernel,0xffffffff81000010,deferred,7
		callers cookie=3 chain=0x2010
		callers cookie=7 chain=0x1010
		sample period=4 chain=kernel,0xffffffff81000010,deferred,9
		sample period=8 chain=user,0x2010
		sample period=16 chain=kernel,0xffffffff81000010,deferred,11
	END
	gives --keep-order -- 'app;[unknown] 1' 'app;[a];[unknown] 2' 'app;[unknown] 4' 'app;[b] 8' 'app;[unknown] 16'
	err_has '3 samples have no callers in user code, as the deferred call chain was lost'
	make_data "$APP" <<<'record type=22 len=8'
	exits 2 fg-collapse data
	err_has 'too short for its call chain'
}

@test "a wait gets the call chain that is deferred until after its end" {
	make_data 'event name=sched:sched_switch type=2 flags=sample_id_all,context_switch,defer' "$APP" <<-END
		sample time=1000000 chain=kernel,0xffffffff81000010,deferred,5
		switch time=1001000 out
		switch time=4000000
		callers time=4001000 cookie=5 chain=0x1010
	END
	gives --off-cpu -- 'app;[a];[unknown] 3000000'
}

# As perf 6.12 writes them: a caller's mapping has the mode 5 or 3, and the kernel's has a pid.
@test "the mappings of perf inject -B count, whatever their mode and name" {
	lines 'ffffffff81000000 T _text' 'ffffffff81000100 T schedule' 'ffffffff81000200 T _etext' >kallsyms
	make_data <<-END
		comm name=app
		ksymbol start=0xffffffffc0000000 name=bpf_prog_1_filter
		mmap build_id=01 mode=3 start=0xffffffff92000000 path=[kernel.kallsyms]
		mmap build_id=00 mode=1 start=0xffffffffc0000000 len=0x100 path=bpf_prog_1_filter
		mmap build_id=02 mode=5 start=0x1000 path=/none/a
		mmap build_id=00 mode=5 start=0x2000 pgoff=0x2000 path=/tmp/perf-1.map
		sample chain=kernel,0xffffffffc0000010,0xffffffff92000110,user,0x1010,0x2010
	END
	lines '2000 100 jitted' >map
	gives --kallsyms kallsyms --perf-map 1=map -- 'app;jitted;[a];schedule;bpf_prog_1_filter 1'
}

@test "a file cut anywhere gives its whole samples and a warning, or a clear error" {
	local format size cut count last
	for format in '' pipe; do
		make_data "format $format" "$APP" 'repeat 4' <<<'sample chain=user,0x1010'
		size=$(wc -c <data) last=0
		for ((cut = 12; cut < size; cut += 24)); do
			head -c $cut data >part
			run fg-collapse part -o out
			[[ $output == *part:*'cut short'* ]]
			((status == 0)) || continue
			count=$(sed -n 's/^app;\[a\] //p' out)
			((count == last || count == last + 1))
			last=$count
		done
		((last >= 3))
	done
	exits 2 fg-collapse --strict part
	err_has 'the file is cut short'
}

@test "perf's last words after a stream are no damage" {
	make_data 'format pipe' "$APP" <<<'sample chain=user,0x1010'
	lines '[ perf record: Woken up 1 times to write data ]' '[ perf record: Captured 0.0 MB - ]' >>data
	gives --strict -- 'app;[a] 1'
}

# refuses TEXT: ./data is an error that says this.
refuses() {
	exits 2 fg-collapse data
	err_has "$1"
	out_is
}

@test "damage is an error that names the file, the byte and the cause" {
	make_data <<<'bytes hex=0900000000000400'
	refuses 'data: byte 240: a damaged record: it is smaller than its header'
	make_data <<<'record type=9 len=24'
	refuses "data: byte 240: a damaged record: it is too short for its event's fields"
	make_data <<<'record type=1 len=16'
	refuses 'data: byte 240: a damaged record: it is too short for its type'
	make_data <<<'record type=81 len=16'
	refuses 'data: byte 240: damaged zstd data'
	make_data <<<'bytes hex=68656c6c6f2c20776f726c64'
	refuses 'data: byte 240: this is not a record'
}

@test "another byte order or version is refused by name" {
	printf '2ELIFREP\0\0\0\0\0\0\0\150' >data
	refuses 'data: recorded on a big-endian machine'
	printf 'PERFFILE\150\0\0\0\0\0\0\0' >data
	refuses 'version 1 of perf.data cannot be read'
	lines 'PERFILE2;main 1' >data
	gives -- 'PERFILE2;main 1'
	exits 2 fg-collapse --format perf-data data
}

@test "a file that shrinks while it is read is an error, not a crash" {
	make_data "$APP" 'repeat 30000' <<<$'sample chain=user,0x1010\nround'
	mkfifo pipe
	fg-collapse -j 1 --labels all data >pipe 2>err 3>&- &
	# Its output is far more than a pipe holds, so it is held up part of the way through.
	{
		read -r
		: >data
		cat >/dev/null
	} <pipe
	local status=0
	wait $! || status=$?
	((status == 2))
	err_is 'fg-collapse: data: the file shrank while it was read'
}

@test "a stream is written as its rounds become safe" {
	make_data 'format pipe' "$APP" <<<$'sample time=5000000 chain=user,0x1010\nround\nround'
	mkfifo pipe
	fg-collapse --labels time <pipe >out 2>err 3>&- &
	exec 5>pipe
	cat data >&5
	eventually grep -qxF '@time=0.005000;app;[a] 1' out
	exec 5>&-
	wait $!
}

@test "a stream that trickles is written, though it is never silent and fills no buffer" {
	make_data 'format pipe' "$APP" <<<$'sample time=5000000 chain=user,0x1010\nround\nround'
	mkfifo pipe
	fg-collapse --labels time <pipe >out 2>err 3>&- &
	# A mark every 2 ms. 4,000 of them are half of what the format is told by.
	node -e 'const fs = require("fs"), nap = new Int32Array(new SharedArrayBuffer(4));
		fs.writeSync(1, fs.readFileSync("data"));
		for (let marks = 0; !fs.statSync("out").size; Atomics.wait(nap, 0, 0, 2)) {
			if (++marks > 4000) process.exit(1);
			fs.writeSync(1, Buffer.from("4400000000000800", "hex"));
		}' >pipe
	wait $!
	out_is '@time=0.005000;app;[a] 1'
}

# straggle FORMAT: a record comes after a silence, and after a later one has been written.
straggle() {
	local event='event name=cycles fields=ip,tid,time,period,chain wakeup=1'
	make_data "$1" "$event" "$APP" <<<$'sample time=5000000 chain=user,0x1010\nround'
	mv data start
	make_data "$1" "$event" "$APP" \
		<<<$'sample time=5000000 chain=user,0x1010\nround\nsample time=4000000 chain=user,0x1010'
	rm -f pipe out
	mkfifo pipe
	fg-collapse --labels time <pipe >out 2>err 3>&- &
	exec 5>pipe
	cat start >&5
	eventually grep -qxF '@time=0.005000;app;[a] 1' out
	tail -c +$(($(wc -c <start) + 1)) data >&5
	exec 5>&-
	wait $!
}

@test "with --no-buffering, the last round before a silence is written, and a straggler is reported" {
	straggle 'format pipe'
	out_is '@time=0.005000;app;[a] 1' '@time=0.004000;app;[a] 1'
	err_has '1 record came too late to be put in order, so some frames may be wrong: record without --no-buffering'
	straggle 'format pipe version=1.0'
	err_has 'so some frames may be wrong: record with less of each stack'
}

@test "a stream takes far less memory than its size" {
	make_data 'format pipe' "$APP" </dev/null
	mv data start
	make_data 'format pipe' "$APP" 'repeat 1000' <<<"sample chain=user$(printf ',0x1010%.0s' {1..120})"$'\nround'
	tail -c +$(($(wc -c <start) + 1)) data >megabyte
	mkfifo pipe
	ASAN_OPTIONS=quarantine_size_mb=1 fg-collapse -j 2 <pipe >out 2>err 3>&- &
	exec 5>pipe
	cat start >&5
	repeat 200 megabyte | xargs cat >&5
	awk '/^VmHWM:/ { print; small = $2 < 100000 } END { exit !small }' /proc/$!/status
	exec 5>&-
	wait $!
	[[ $(<out) == *'[a] 200000' ]]
}

@test "processes that have ended take no memory, and those that live on keep their names" {
	needs_no_sanitizer
	make_data 'format pipe' "$APP" </dev/null
	mv data start
	make_data 'format pipe' "$APP" <<<$'sample time=900000000 chain=user,0x1010\nround\nround'
	mkfifo pipe
	fg-collapse -j 2 --labels time <pipe >out 2>err 3>&- &
	exec 5>pipe
	cat start >&5
	# FORK and EXIT of each of 500,000 children, and now and then a round's mark.
	node -e 'const words = [];
		for (let pid = 2; pid < 500002; pid++) {
			for (const type of [7, 4]) words.push(type, 48 << 16, pid, 1, pid, 1, 0, 0, pid, pid, 1e6 + pid, 0);
			if (pid % 1000 === 0) words.push(68, 8 << 16);
		}
		process.stdout.write(Buffer.from(Uint32Array.from(words).buffer));' >&5
	tail -c +$(($(wc -c <start) + 1)) data >&5
	eventually test -s out
	awk '/^VmHWM:/ { print; small = $2 < 25000 } END { exit !small }' /proc/$!/status
	exec 5>&-
	wait $!
	out_is '@time=0.900000;app;[a] 1'
}

@test "the flags for symbols refuse what cannot be meant" {
	exits 2 fg-collapse --symfs none
	err_has 'a folder'
	exits 2 fg-collapse --perf-map map
	err_has 'PID=FILE'
}
