# shellcheck disable=SC2016 # a backtick follows a module, and Java names hold dollars
load ../support/helpers
load ../support/perf-data

# simpleperf's recordings, made up: see make-simpleperf.js.

EVENT='event name=cpu-clock type=1 fields=ip,tid,time,id,period,chain'

# A stack that ends in $ROOT is whole.
LIBC='comm name=app
map start=0x1000 path=/apex/libc.so
file path=/apex/libc.so type=elf offset=0 symbols=0x10:16:__start_thread,0x20:16:read'
ROOT=0x1010

# recording [LINE]...: with the lines on stdin, a thread of an app.
recording() {
	make_data 'format simpleperf=2' "$EVENT" "$LIBC" "$@"
}

@test "each kind of symbol table names frames, within each symbol's size" {
	local kind
	for kind in 0 1 2 '2 zstd=1'; do
		make_data "format simpleperf=$kind" "$EVENT" "$LIBC" <<-END
			map start=0x5000 path=/data/libgame.so
			sample period=40 chain=user,0x5010,$ROOT
			sample period=2 chain=user,0x5020,$ROOT
			sample period=30 chain=user,0x5040,0x501f,$ROOT
			file path=/data/libgame.so type=elf symbols=0x10:16:_ZN4game4drawEi,0x20:0:label,0x40:1:__dl__Z4linkv
		END
		gives -- 'app;__start_thread;[libgame.so] 2' 'app;__start_thread;game::draw 40' \
			'app;__start_thread;game::draw;__dl_link 30'
		fg-collapse <data | cmp - out
		fg-collapse --no-demangle data | grep -x 'app;__start_thread;_ZN4game4drawEi 40'
	done
}

@test "an address is looked up as its kind of file asks" {
	local kind
	for kind in 1 2; do
		make_data "format simpleperf=$kind" "$EVENT" <<-END
			comm name=app
			file path=/data/base.apk!/lib/arm64/libx.so type=elf min=0x8000 offset=0x3000 symbols=0x9010:4:in_apk
			map start=0x10000 pgoff=0x4000 path=/data/base.apk!/lib/arm64/libx.so
			file path=/system/old.so type=elf min=0x8000 offset=0xffffffffffffffff symbols=0x8010:4:no_offset
			map start=0x20000 pgoff=0x4000 path=/system/old.so
			file path=/system/core.jar type=dex symbols=0x4010:4:a.B.interpreted
			map start=0x30000 pgoff=0x4000 prot=1 data path=/system/core.jar
			file path=perf.data_jit_app_cache:0-9 type=elf min=0x40000 offset=0x100 symbols=0x40010:4:a.B.jitted
			map start=0x40000 pgoff=0x77 prot=0x4000 path=perf.data_jit_app_cache:0-9
			file path=perf-1.map type=map symbols=0x50010:4:listed
			map start=0x50000 path=//anon
			file path=[kernel.kallsyms] type=kernel symbols=0xf0010:4:in_kernel,0xf8020:4:by_kernel
			mmap kernel start=0xf0000 path=[kernel.kallsyms]_stext
			file path=/vendor/wlan.ko type=module min=0x100 offset=0x8 symbols=0x108:4:in_module
			mmap kernel start=0xf8000 path=/vendor/wlan.ko
			sample chain=kernel,0xf8020,0xf8010,0xf0010,user,0x50010,0x40010,0x30010,0x20010,0x10010
			sample pid=2 chain=user,0x50010
		END
		exits 0 fg-collapse --modules --symbol-addrs --all data
		tr ';' '\n' <out | diff -u - <(lines :2 '[unknown] 1' app 'libx.so`in_apk@0x9010' \
			'old.so`no_offset@0x8010' 'core.jar`a.B.interpreted@0x4010' \
			'[JIT app cache]`a.B.jitted@0x40010_[j]' 'perf-1.map`listed@0x50010_[j]' \
			'[kernel.kallsyms]`in_kernel@0xf0010_[k]' 'wlan.ko`in_module@0x108_[k]' \
			'wlan.ko`by_kernel@0xf8020_[k] 1')
	done
}

@test "the stack is the sampled address, then the chain less a repeat of that" {
	recording <<-END
		sample period=1 ip=0x1020 chain=user,0x1020,$ROOT
		sample period=2 ip=0x1020 chain=user,$ROOT
		sample period=4 ip=0x1020 chain=user,0x1024,0x1020,$ROOT
	END
	gives -- 'app;__start_thread;read 3' 'app;__start_thread;read;read;read 4'
}

@test "its own records may be long, odd in size, or split" {
	recording <<-END
		own type=32778 len=70001
		split of=kallsyms size=65001 filler=60000 symbols=f0000:schedule,f0100:end
		own type=32775 len=43
		split of=sample size=9 period=3 chain=kernel,0xf0010,user,$ROOT
		sample period=4 chain=user,$ROOT
	END
	gives -- 'app;__start_thread 4' 'app;__start_thread;schedule 3'
	err_is
}

@test "events are named by the meta info, and may get more ids" {
	recording 'event name=raw-l1d-cache type=4 config=4' <<-END
		meta key=product_props value=Acme:Phone%207:acme7
		meta key=timestamp value=86400
		event_id index=1 new=77
		sample id=77 period=5 chain=user,$ROOT
		sample period=2 chain=user,$ROOT
	END
	gives --labels metric -- '@metric=cpu-clock;@unit=nanoseconds;app;__start_thread 2' \
		'@metric=raw-l1d-cache;app;__start_thread 5'
	fg-collapse --list data >out
	grep -qx 'host:     Acme Phone 7' out
	grep -qx 'date:     1970-01-02 00:00:00 UTC' out
}

@test "the oldest files are known by their command, or by a record" {
	make_data 'format simpleperf=0' 'event fields=ip,tid,time,period' <<<'sample ip=1'
	gives --labels metric -- '@metric=cpu-cycles;:1;[unknown] 1'
	make_data 'format simpleperf=0 program=renamed' "$EVENT" "$LIBC" <<<"sample chain=user,$ROOT"
	gives -- 'app;__start_thread 1'
}

@test "a sample weighs its period, and an added counter what it has counted" {
	make_data 'format simpleperf=2' "$EVENT,read" 'event name=instructions config=1' "$LIBC" <<-END
		sample period=10 read=1:13,2:100 chain=user,$ROOT
		sample period=10 read=1:29,2:150 chain=user,0x1020,$ROOT
	END
	gives -- 'app;__start_thread 10' 'app;__start_thread;read 10'
	gives --metric instructions -- 'app;__start_thread 100' 'app;__start_thread;read 50'
}

@test "maps may be kept in a section, or made up when their process is first met" {
	local format
	for format in '' zstd=1; do
		recording "format $format" <<-END
			first of=comm pid=5 name=early
			first of=map pid=5 start=0x7000 path=/apex/libc.so
			sample pid=5 chain=user,0x7010
			fork pid=6 ppid=5
			map time=0 pid=6 start=0x9000 path=/apex/libc.so
			sample pid=6 chain=user,0x9020,0x7010
		END
		gives -- 'early;__start_thread 1' 'early;__start_thread;read 1'
	done
}

@test "an exec that each event reports keeps the old program's maps until the new one runs" {
	recording <<-END
		comm exec name=next
		comm exec name=next
		sample chain=kernel,0xf0000,user,0x1020,$ROOT
	END
	gives -- 'next;__start_thread;read;[[kernel.kallsyms]] 1'
}

@test "--kallsyms names the kernel, even from another boot, and the running one never does" {
	recording <<-END
		mmap kernel start=0xf5000 path=[kernel.kallsyms]_stext
		sample chain=kernel,0xf5110,user,$ROOT
	END
	gives -- 'app;__start_thread;[[kernel.kallsyms]] 1'
	err_has "the recording lacks the kernel's symbols: record as root"
	lines 'f0000 T _stext' 'f0100 T schedule' 'f0200 T _etext' >kallsyms
	gives --kallsyms kallsyms -- 'app;__start_thread;schedule 1'
	err_is
	gives --symfs . -- 'app;__start_thread;schedule 1'
}

# Builds libgame.so, and ./data with one sample in it, of the build $1 at the path $2.
record_game() {
	cat >game.c <<-END
		static inline __attribute__((always_inline)) void step(void) { __asm__ volatile("spot: nop"); }
		void draw(void) { step(); }
	END
	cc -g -O1 -shared -fPIC -Wl,--build-id=0x0123456789abcdef -o libgame.so game.c
	local draw
	draw=0x$(nm libgame.so | awk '$3 == "draw" { print $1 }')
	SPOT=0x$(nm libgame.so | awk '$3 == "spot" { print $1 }')
	recording <<-END
		file path=$2 type=elf offset=0 ${1:+build_id=$1} ${3:+symbols=$((draw + $3)):64:recorded}
		map start=0x100000 len=0x100000 path=$2
		sample chain=user,$((0x100000 + SPOT)),$ROOT
	END
}

@test "--symfs finds a library by build_id_list, by its path, by its name and in its APK" {
	record_game 0123456789abcdef /data/app/base.apk!/lib/arm64/libgame.so
	gives -- 'app;__start_thread;[libgame.so] 1'
	err_has 'libgame.so is stripped: give an unstripped one with --symfs'

	mkdir -p listed/ab named path/data/app flat lib/arm64
	cp libgame.so listed/ab/renamed.so
	printf '%s\r\n' '0xffff=game.c' '0x0123456789abcdef000000000000000000000000=ab\renamed.so' >listed/build_id_list
	cp libgame.so named
	cp libgame.so lib/arm64
	zip -q0 flat/base.apk game.c lib/arm64/libgame.so
	cp flat/base.apk path/data/app
	local folder
	for folder in listed named path flat; do
		gives --symfs "$folder" -- 'app;__start_thread;draw;step 1'
		err_is
	done
	truncate -s -40 flat/base.apk
	gives --symfs flat -- 'app;__start_thread;[libgame.so] 1'
}

@test "a binary adds to the recorded symbols only where it agrees with them" {
	record_game 0123456789abcdef /data/libgame.so 0
	gives -- 'app;__start_thread;recorded 1'
	gives --symfs . -- 'app;__start_thread;draw;step 1'
	record_game '' /data/libgame.so -8
	gives --symfs . -- 'app;__start_thread;recorded 1'
	record_game ffff /data/libgame.so
	gives --symfs . -- 'app;__start_thread;[libgame.so] 1'
	err_has 'libgame.so is not what was recorded (its build id differs)'
	record_game '' "$PWD/libgame.so"
	gives -- 'app;__start_thread;[libgame.so] 1'
}

@test "ART's frames are hidden beside Java's, and a method that went on in JIT code shows once" {
	recording <<-END
		map start=0x2000 path=/apex/libart.so
		file path=/apex/libart.so type=elf offset=0 symbols=0:1:nterp,1:1:art_jni_trampoline,2:1:wait
		map start=0x3000 prot=1 data path=/data/base.odd
		file path=/data/base.odd type=dex symbols=0:1:a.B.run
		map start=0x4000 prot=0x4000 path=/data/TemporaryFile-x
		file path=/data/TemporaryFile-x type=elf symbols=0x4000:1:a.B.run
		sample period=1 chain=user,0x2000,0x4000,0x2000,0x3000,0x2000,0x2000,$ROOT
		sample period=2 chain=user,0x2000,0x2002,0x2001,0x3000,$ROOT
		sample period=4 chain=user,0x2002,0x2000,$ROOT
	END
	gives -- 'app;__start_thread;a.B.run 1' 'app;__start_thread;a.B.run;wait 2' 'app;__start_thread;nterp;wait 4'
	gives --art-frames -- 'app;__start_thread;a.B.run;art_jni_trampoline;wait;nterp 2' \
		'app;__start_thread;nterp;nterp;a.B.run;nterp;a.B.run;nterp 1' 'app;__start_thread;nterp;wait 4'
}

@test "bytecode that was unpacked in memory belongs to its APK" {
	local path='[anon:dalvik-classes.dex%20extracted%20in%20memory%20from%20/data/base.apk]'
	recording <<-END
		map start=0x3000 prot=1 data path=$path
		file path=$path type=dex symbols=0x10:4:a.B.run
		sample chain=user,0x3010,$ROOT
	END
	gives --modules -- 'app;libc.so`__start_thread;base.apk`a.B.run 1'
}

@test "a 32-bit stack that was left to the host keeps its sampled frame, aloud" {
	make_data 'format simpleperf=2' "$EVENT,regs,stack registers=1" "$LIBC" <<<'sample ip=0x1020 abi=1 regs=0'
	gives -- 'app;read 1'
	err_has 'record without --no-unwind'
}

@test "--off-cpu ends a wait at the thread's switch in, or else at its next sample" {
	local events=("$EVENT" 'event name=sched:sched_switch type=2 config=91')
	make_data 'format simpleperf=2' "${events[@]}" "$LIBC" <<-END
		meta key=trace_offcpu value=true
		sample time=10000 id=2 chain=user,0x1020,$ROOT
		switch time=10001 out
		sample time=10002 tid=2 chain=user,$ROOT
		switch time=10100
		sample time=10150 chain=user,$ROOT
		sample time=11000 id=2 chain=user,$ROOT
		sample time=11020 id=2 chain=user,$ROOT
		sample time=11023 chain=user,$ROOT
	END
	gives --off-cpu -- 'app;__start_thread 23' 'app;__start_thread;read 100'
	err_is
	make_data 'format simpleperf=2' "${events[@]}" <<<'sample id=2'
	exits 2 fg-collapse --off-cpu data
	err_has 'simpleperf record --trace-offcpu'
}

@test "advice fits simpleperf" {
	make_data 'format simpleperf=2' "$EVENT,regs,stack" "$LIBC" <<-END
		meta key=record_stat value=kernelspace_lost_records%3D1,userspace_lost_samples%3D2
		sample abi=0 chain=user,0x99,0x1020
	END
	exits 0 fg-collapse data
	err_has 'lost 3 samples (75.0%)'
	err_has '(simpleperf record -m'
	err_has 'binary_cache_builder.py'
	err_has '100% of stacks stop early, mostly in libc.so: simpleperf could not unwind'
	run ! grep -E '\<perf (record|script|map)' err

	recording 'map start=0x5000 path=/dev/ashmem/dalvik-jit-code-cache' <<<"sample chain=user,0x5010,$ROOT"
	gives -- 'app;__start_thread;[dalvik-jit-code-cache] 1'
	err_has 'dalvik-jit-code-cache is JIT code: ART names that from Android 9 on'
	lines '5000 100 named' >map
	gives --perf-map 1=map -- 'app;__start_thread;named 1'
}

# overwrite OFFSET BYTES
overwrite() {
	printf '%b' "$2" | dd of=data bs=1 seek="$1" conv=notrunc status=none
}

@test "damage is an error with its file, place and cause" {
	local kind at
	for kind in '1:they run past the end of their entry' 2:; do
		make_data "format simpleperf=${kind%%:*}" "$EVENT" sample <<<'file path=/x.so type=elf symbols=1:1:f'
		at=$(grep -abo /x.so data | cut -d : -f 1)
		at=$((at - 2 - 2 * ${kind%%:*}))
		cp data sound
		overwrite "$at" '\x06'
		exits 2 fg-collapse data
		err_has "data: byte $at: a file's symbols are damaged: ${kind##*:}"
		cp sound data
		overwrite "$at" '\xff'
		exits 2 fg-collapse data
		err_is "fg-collapse: data: byte $at: a file's symbols are damaged: they run past the end of their section"
	done

	local line cause
	while IFS=: read -r line cause; do
		make_data 'format simpleperf=2' "$EVENT" <<<"$line"
		exits 2 fg-collapse data
		err_is "fg-collapse: data: byte 240: $cause"
	done <<-END
		own type=32773:a split record lacks its start
		own type=32769 len=8:the kernel's symbols run past the end of their record
		own type=32770 len=8:a file's symbols are damaged: their record is too short
		own type=32771 len=32:a file's symbols are damaged: no earlier record names their file
		event_id index=1 new=5:a damaged record: it has ids for no declared event
	END
}

@test "a file that lost its end says that its symbols went with it" {
	recording <<<"sample chain=user,$ROOT"
	truncate -s -9 data
	gives -- 'app;[libc.so] 1'
	err_has 'the file is cut short; read the records before that, but the symbols that simpleperf'
}
