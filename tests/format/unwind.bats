#!/usr/bin/env bats
# --call-graph dwarf: real recordings on this machine; for arm64, stored ones and made-up stacks.
load ../support/helpers
load ../support/programs
load ../support/frameless

# unwind [ARGUMENT]...: records ./app, which has no frame pointers, and collapses that.
unwind() {
	record --call-graph dwarf ./app "$@"
	collapse --no-inline --mark-truncated
}

@test "stacks without frame pointers reach _start, on any number of threads" {
	for flags in '-fPIE -pie' '-fno-PIE -no-pie' '-O2 -static'; do
		# shellcheck disable=SC2086
		build -fomit-frame-pointer $flags
		unwind
		heaviest_is 'app;_start;*;main;outer;spin'
		err_is
	done
	fg-collapse -j1 --no-inline --mark-truncated perf.data | diff -u - out
}

@test "the callers are those that perf finds" {
	build -fomit-frame-pointer
	unwind
	perf script --no-inline -i perf.data | fg-collapse >theirs
	grep -q ';main;' theirs || skip "this perf does not unwind"
	diff -u <(grep ';spin ' theirs) <(grep ';spin ' out)
}

@test "a thread's stack is whole at its entry" {
	build -fomit-frame-pointer
	unwind thread
	heaviest_is 'app;*;worker;spin'
	[[ $(heaviest) != *truncated* ]]
}

@test "rules may be in .debug_frame alone, and that in a debug file" {
	build -fomit-frame-pointer -fno-asynchronous-unwind-tables -fno-unwind-tables
	unwind
	heaviest_is 'app;_start;*;main;outer;spin'
	objcopy --only-keep-debug --compress-debug-sections=zlib app app.dbg
	objcopy --strip-debug --add-gnu-debuglink=app.dbg app
	collapse --no-inline
	heaviest_is 'app;_start;*;main;outer;spin'
	rm app.dbg
	collapse --no-inline --mark-truncated
	heaviest_is 'app;\[truncated\];*spin'
	err_has 'stop early, mostly in app'
}

@test "frame pointers lead through code that has no rule" {
	build -g0 -fno-asynchronous-unwind-tables -fno-unwind-tables
	unwind
	heaviest_is 'app;_start;*;main;outer;spin'
}

@test "a signal handler's stack goes on in the function that was interrupted" {
	build -fomit-frame-pointer
	unwind signal
	heaviest_is 'app;_start;*;main;trap;*;on_trap;handler;spin'
}

@test "a frame that is realigned is found by its expression" {
	build -fomit-frame-pointer
	unwind realign
	heaviest_is 'app;_start;*;main;realign;spin'
}

@test "stacks pass through stubs, the vdso and a library from dlopen" {
	build -fomit-frame-pointer -shared -fPIC
	mv app plugin.so
	build -fomit-frame-pointer
	unwind dlopen ./plugin.so
	heaviest_is 'app;_start;*;main;plugin;outer;spin'
	unwind vdso
	heaviest_is 'app;_start;*;main;tell_time;*'
	err_lacks_early
	unwind stub
	heaviest_is 'app;_start;*;main;call_stub*'
	err_lacks_early
}

err_lacks_early() {
	! grep 'stop early' err
}

@test "a stack that outgrows its copy is marked, with the remedy" {
	build -fomit-frame-pointer
	unwind hog
	heaviest_is 'app;\[truncated\];hog_stack;spin'
	err_has '--call-graph dwarf,65528'
}

@test "a rebuilt program's rules are not used" {
	build -fomit-frame-pointer
	record --call-graph dwarf ./app
	build -fomit-frame-pointer -Wl,--build-id=0x0123456789
	collapse --mark-truncated
	heaviest_is 'app;\[truncated\];*'
	err_has 'its build id differs'
}

# `make test-arm64` leaves these files in build/arm64/job.
@test "arm64: real recordings have perf's stacks, and signed return addresses change nothing" {
	tar -xf "$DATA/recordings/arm64.tar.xz"
	for name in {plain,signed}-{fp,dwarf}; do
		fg-collapse --symfs . --no-inline --no-warnings "$name.data" >out
		has_its_chains "$name" <out
		[[ $name == signed-* ]] || same_as_perf "$name.txt" <out
	done
}

SP=0x7000

# arm64 LINE: collapses one made-up sample in arm64.s, where r29 to r32 are fp, lr, sp and pc.
arm64() {
	make_up 'format arch=aarch64' "mmap start=0 len=0x100000 pgoff=0 path=$PWD/arm64.so" "sample r31=$SP $*"
	collapse --mark-truncated
	sed -i 's/^[^;]*;//' out
}

# The file is laid out so that its own addresses are those of the made-up process.
build_arm64() {
	needs clang ld.lld
	clang --target=aarch64-linux-gnu -c "$DATA/programs/arm64.s"
	ld.lld -shared -Bsymbolic -z separate-code arm64.o -o arm64.so
	leaf=$(address_of arm64.so leaf) in_start=$(address_of arm64.so in_start)
	in_signed=$(address_of arm64.so in_signed) in_bare=$(address_of arm64.so in_bare)
}

@test "arm64: a leaf returns by its link register, and a signed address is cleaned" {
	build_arm64
	arm64 "r32=$leaf r30=$in_signed r29=$SP s8=$((in_start | 0x2a << 48))"
	out_is '_start;signed;leaf 1'
}

@test "arm64: a signature takes all bits above the highest mapping's, however many those are" {
	build_arm64
	for bits in 39 48 52; do
		top=$(((1 << bits) - 0x100000))
		make_up 'format arch=aarch64' "mmap start=$top len=0x100000 pgoff=0 path=$PWD/arm64.so" \
			"sample r31=$SP r32=$((top + leaf)) r30=$((top + in_signed)) r29=$SP s8=$((top + in_start | 5 << bits))"
		collapse --mark-truncated
		heaviest_is '*1;_start;signed;leaf'
	done
}

@test "arm64: with frame pointers, the link register is the caller until the frame pointer is set" {
	build_arm64
	lines 'format arch=aarch64' "event name=cycles fields=ip,tid,time,chain,regs registers=$((1 << 30))" \
		"mmap start=0 len=0x100000 pgoff=0 path=$PWD/arm64.so" \
		"sample chain=user,$leaf,$in_start abi=2 regs=$((in_signed | 0x2a << 48))" \
		"sample chain=user,$(address_of arm64.so saved),$in_start abi=2 regs=$in_bare" \
		"sample chain=user,$(address_of arm64.so framed),$in_start abi=2 regs=$in_start" \
		"sample chain=user,$in_signed,$in_start abi=2 regs=$in_signed" \
		"sample chain=user,$in_bare,$in_start abi=2 regs=$in_bare" |
		node "$TESTS_DIR/support/make-perf-data.js" >perf.data
	collapse
	sed -i 's/^[^;]*;//' out
	out_is '_start;bare 1' '_start;bare;signed 1' '_start;signed 2' '_start;signed;leaf 1'
}

@test "arm64: a stub has no rule, and a frame record need not top its frame" {
	build_arm64
	stub=$((0x$(readelf -SW arm64.so | sed -n 's/.* \.plt  *PROGBITS  *\([0-9a-f]*\).*/\1/p') + 32))
	arm64 "r32=$stub r30=$in_bare r29=$SP s0=$((SP + 64)) s8=$in_signed s72=$in_start"
	out_is '_start;signed;bare;imported@plt 1'
}

@test "arm64: a signal frame is known by its code" {
	build_arm64
	x0=312 # after siginfo_t, and the start of ucontext_t and of its mcontext_t
	arm64 "r32=$leaf r30=$(address_of arm64.so sigreturn) s$((x0 + 30 * 8))=$in_signed" \
		"s$((x0 + 31 * 8))=$((SP + 800)) s$((x0 + 32 * 8))=$leaf s808=$in_start"
	out_is '_start;signed;leaf;sigreturn;leaf 1'
}

@test "arm64: a stack that leads nowhere or in a circle stops, and is marked" {
	build_arm64
	arm64 "r32=$leaf r30=$in_signed s8=0x999999"
	out_is '[truncated];signed;leaf 1'
	arm64 "r32=$in_bare r29=$SP s0=$SP s8=$in_bare"
	out_is '[truncated];bare;bare 1'
}
