#!/usr/bin/env bats
# fg-report --annotate --asm, against perf annotate and objdump.
# shellcheck disable=SC2016 # a backtick follows a module
load ../support/helpers
load ../support/programs
load ../support/terminal

# samples LINE...: ./perf.data, with ./app mapped at its own addresses.
samples() {
	lines "mmap start=0 len=0x100000 path=$PWD/app" "$@" |
		node "$TESTS_DIR/support/make-perf-data.js" >perf.data
}

# at SYMBOL [OFFSET]
at() {
	printf '0x%x' $(($(address_of app "$1") + ${2:-0}))
}

# rows PATTERN COLUMN,... [FLAG]...: ./out gets those columns of each instruction, and ./all the JSON.
rows() {
	exits 0 fg-report --annotate "$1" --asm --format json "${@:3}" perf.data
	mv out all
	node -e 'for (const row of JSON.parse(require("fs").readFileSync("all")))
		console.log(process.argv[1].split(",").map((key) => row[key]).join(" ").replace(/ +/g, " ").trim())' \
		"$2" >out
}

# weighed PATTERN COLUMN,... [FLAG]...: the same, of those with a total.
weighed() {
	rows "$1" "cumulativeValue,$2" "${@:3}"
	sed -i '/^0 /d; s/^[0-9]* //' out
}

# addresses SYMBOL...: those of their instructions, by objdump.
addresses() {
	local symbol
	for symbol; do
		objdump -dw --disassemble="$symbol" app | awk -F '[:\t ]+' '/^ +[0-9a-f]+:\t/ { print "0x" $2 }'
	done
}

# address_with SYMBOL PATTERN: of the first instruction that objdump writes so.
address_with() {
	objdump -dw --disassemble="$1" app | awk -F '[:\t ]+' -v wanted="$2" '/^ / && $0 ~ wanted && !found++ { print "0x" $2 }'
}

hot_loop() {
	needs_x86_64
	PROGRAM=hot-loop.c build -O2 -fPIE -pie "$@"
}

odd_code() {
	needs_x86_64
	cc -shared -nostdlib "$DATA/programs/odd-code.s" -o app
	sample_at() { samples "${@/#/sample chain=user,}"; }
}

@test "the hottest instruction, and every share, are those of perf annotate" {
	hot_loop
	record -g ./app 30000000
	user_perf annotate -i perf.data --stdio --no-source -s churn </dev/null |
		awk '$2 == ":" && $1 > 0 { print $3, $1 }' | tr -d : >theirs
	exits 0 fg-report --annotate '^churn$' --asm perf.data
	grep -oP '[0-9.]+% +[0-9.,]+ \S+ +[0-9.]+% +\K[0-9.]+% +(> )?[0-9a-f]+ ' out |
		tr -d '%>' | awk '{ print $2, $1 }' >ours
	# The two may round a half differently.
	paste ours theirs | awk '$1 != $3 || ($2 - $4) ^ 2 > 0.011 ^ 2 { print; bad = 1 } END { exit bad || !NR }'
	hottest=$(sed -n 's/.* all  hottest at //p' out)
	awk -v hottest="$hottest" '$2 > most { most = $2 } $1 == hottest { share = $2 } END { exit share != most }' theirs
}

@test "addresses are objdump's, the cold part's too, and lines are addr2line's" {
	hot_loop
	nm app | grep -q churn.cold || skip "this compiler splits off no cold part"
	samples "sample chain=user,$(at churn)" "sample period=2 chain=user,$(at churn.cold)"
	rows '^churn$' address
	addresses churn churn.cold | diff -u - out
	rows '^churn$' file,line
	addresses churn churn.cold | addr2line -e app | sed 's/ (disc.*//; s/:/ /' | diff -u - out
	weighed churn name,address,selfValue
	out_is "app\`churn $(at churn) 1" "app\`churn $(at churn.cold) 2"
	fg-report --annotate churn --asm perf.data >out 2>err
	grep -A3 'its cold part$' out | grep -qE "> $(at churn.cold | cut -c3-) "
	grep -qE "↓ je +$(at churn.cold | cut -c3-)$" out
}

@test "source lines stand among the instructions, an inlined one below its call" {
	hot_loop
	samples "sample chain=user,$(address_with churn '\tdiv')"
	exits 0 fg-report --annotate '^churn$' --asm perf.data
	grep -m1 -A1 'hot-loop.c:21' out | sed 's/^ *//' | diff -u - <(lines \
		'hot-loop.c:21: value = scramble(value);' \
		'· hot-loop.c:9: return ~value / divisor; /* the hot line */  [scramble]')
	grep -qE '^ +1 +100.00% +1 +100.00% +100.00% +[0-9a-f]+ +divq ' out
	# The loop's jump leads up, to a marked address.
	target=$(grep -m1 -oP '↑ j\w+ +\K\w+' out)
	grep -q "> $target " out
	exits 0 fg-report --annotate '^churn$' --asm --format markdown perf.data
	grep -qE '^\| 1 \| 100.00% \| 1 \| 100.00% \| 100.00% \| [0-9a-f]+ \| .*divq' out
	exits 0 fg-report --annotate '^churn$' --asm --format csv perf.data
	[[ $(head -n1 out) == name,address,selfValue,cumulativeValue,instruction,target,callee,inlined,file,line,source ]]
}

@test "an inlined function has only its own instructions, in each function that it was inlined into" {
	hot_loop
	samples "sample chain=user,$(address_with churn '\tdiv')" "sample chain=user,$(at churn)"
	rows '^scramble$' name,address
	addresses churn | addr2line -ape app | sed -n 's/^0x0*\([0-9a-f]*\): .*hot-loop.c:9\b.*/app`scramble in churn 0x\1/p' |
		diff -u - out
	rows 'scramble|churn' name
	[[ $(sort -u out) == 'app`churn' ]]
}

@test "a callee's weight is the total of the call, once in a recursion, and under --pivot" {
	hot_loop
	call=$(address_with main 'call.*<churn>')
	back=$((call + 5))
	samples "sample period=4 chain=user,$(at churn),$back" "sample period=2 chain=user,$call,$back" \
		"sample chain=user,$(at complain),$back,$back"
	weighed '^main$' address,selfValue,cumulativeValue,target,callee
	out_is "$call 2 7 $(at churn) churn"
	samples "sample period=4 chain=user,$(at churn),$back" "sample chain=user,$(at churn)"
	weighed '^churn$' selfValue --pivot '^main$'
	out_is 4
}

@test "calls are named through the PLT and through the GOT" {
	for flag in -fplt:plt -fno-plt:got; do
		hot_loop "${flag%:*}"
		samples "sample chain=user,$(at main)"
		rows '^main$' callee
		[[ $(grep . out | sort | xargs) == "churn strtoul@${flag#*:}" ]]
	done
}

@test "several functions come heaviest first, and recordings of one build are added" {
	hot_loop
	lines "mmap start=0 len=0x100000 path=$PWD/app build_id=$(build_id app)" \
		"sample chain=user,$(at churn)" "sample period=3 chain=user,$(at main)" |
		node "$TESTS_DIR/support/make-perf-data.js" >perf.data
	weighed app name,selfValue perf.data
	out_is 'app`main 6' 'app`churn 2'
	weighed app name -n 1
	out_is 'app`main'
	exits 1 fg-report --annotate churm --asm perf.data
	err_has "no frame matches 'churm'"
}

@test "a plain name, which spares the lines of other functions, gives what any pattern does" {
	hot_loop
	back=$(($(address_with main 'call.*<churn>') + 5))
	samples "sample period=2 chain=user,$(address_with churn '\tdiv'),$back" "sample chain=user,$(at churn),$back" \
		"sample chain=user,$(at complain)"
	for pattern in '^churn$' churn '^scramble$' main loop '^app$'; do
		for flag in --asm --no-warnings; do
			fg-report --annotate "(?:$pattern)" "$flag" perf.data >expected 2>err
			fg-report --annotate "$pattern" "$flag" perf.data 2>err | diff -u expected -
		done
	done
	exits 0 fg-report --annotate '^churn$' --pivot 'main \(.*:32\)' perf.data
	exits 0 fg-report --annotate '^churn$' --budget 'c:14=100%' perf.data
}

@test "each metric has its columns" {
	hot_loop
	samples 'event name=cycles' 'event name=instructions' "sample id=1 period=5 chain=user,$(at churn)" \
		"sample id=2 period=10 chain=user,$(at churn)"
	rows '^churn$' selfValue_cycles,selfValue_instructions,selfRatio --ratio instructions/cycles
	[[ $(head -n1 out) == '5 10 2' ]]
}

@test "unknown x86-64 instructions are bytes that keep their weight, and decoding stays in step" {
	odd_code
	sample_at "$(at at_compare)"
	rows vectors address
	addresses vectors | diff -u - out
	weighed vectors address,selfValue
	out_is "$(at at_compare) 1"
	rows vectors instruction
	# objdump's words, or its bytes: capstone 5 knows more than 4.
	objdump -dw --disassemble=vectors app | grep -P '^ +\w+:\t' | paste - out | awk -F '\t' '{
		bytes = $2; sub(/ +$/, "", bytes); gsub(/ /, ",0x", bytes); split($3, words, " ")
		if ($4 != ".byte 0x" bytes && index($4, words[1]) != 1) { print; bad = 1 }
	} END { exit bad }'
	grep -q '^vpgatherdd .*(%rax, %ymm1, 4)' out
	run -1 grep '^vpxorq .*%xmm' out
}

@test "data is not shown as instructions: a sample, a line or a jump brings decoding back in step" {
	odd_code
	sample_at "$(at at_resumed)" "$(at by_line)" "$(at by_jump)" "$(at at_invalid)"
	for function in by_sample by_line by_jump; do
		rows "^$function$" instruction
		sed -i '/^je /d' out
		out_is 'jmpq *%rax' '.byte 0x90,0x48,0xb8' 'addl $1, %ecx' 'addl $2, %ecx' 'addl $3, %ecx' retq
	done
	rows '^invalid$' selfValue,instruction
	out_is '0 nop' '1 .byte 0x06,0x90,0x90' '0 retq'
	err_has '25.00% of the weight is in instructions that capstone cannot decode'
}

@test "time in the kernel is charged to the system call, not to what follows it" {
	odd_code
	samples "sample period=3 chain=kernel,0xffffffff81000000,user,$(at at_returned)" "sample chain=user,$(at at_returned)"
	rows '^waits$' selfValue,cumulativeValue,instruction
	out_is '0 3 syscall' '1 1 retq'
}

@test "arm64: addresses, targets and callees are llvm-objdump's" {
	needs clang ld.lld llvm-objdump
	cat >app.c <<-'END'
		void imported(long);
		__attribute__((visibility("hidden"), noinline)) long helper(long n) { return n * n; }
		void loop(long n) {
			for (long i = 0; i < n; i++) {
				if (i & 8) imported(helper(i));
				__asm__ volatile(".inst 0xffffffff");
			}
		}
	END
	clang --target=aarch64-linux-gnu -O1 -g -fPIC -shared -nostdlib -fuse-ld=lld -Wl,-z,max-page-size=4096,-z,separate-code app.c -o app
	llvm-objdump -d --no-show-raw-insn --disassemble-symbols=loop app | grep -P '^ +\w+:' >theirs
	unknown=0x$(grep -m1 -oP '\w+(?=:.*<unknown>)' theirs) call=0x$(grep -m1 -oP '\w+(?=:.*<helper>)' theirs)
	samples 'format arch=aarch64' "sample period=2 chain=user,$unknown" "sample chain=user,$(at helper),$((call + 4))"
	rows '^loop$' address,target,callee
	sed -E 's/^ *(\w+):.*\s(0x\w+) <(.*)>$/0x\1 \2 \3/; s/ loop\+.*//; s/^ +(\w+):.*/0x\1/' theirs | diff -u - out
	grep -q ' imported@plt$' out
	weighed '^loop$' address,selfValue,cumulativeValue,instruction,line
	sort out | diff -u - <(lines "$call 0 1 bl $(at helper | cut -c3-) <helper> 5" "$unknown 2 2 .byte 0xff,0xff,0xff,0xff 6" | sort)
}

@test "without lines there are instructions alone, and without symbols their unwinding rules bound them" {
	hot_loop -g0
	addresses churn >expected
	samples "sample chain=user,$(address_with churn '\tdiv')"
	rows '^churn$' address,file,line
	addresses churn churn.cold | diff -u - out
	strip app
	rows '^app$' address
	diff -u expected out
}

@test "a separate debug file gives the lines, but alone it has no code" {
	hot_loop
	lines "mmap start=0 len=0x100000 path=$PWD/app build_id=$(build_id app)" \
		"sample chain=user,$(address_with churn '\tdiv')" | node "$TESTS_DIR/support/make-perf-data.js" >perf.data
	objcopy --only-keep-debug app app.debug
	strip app
	weighed '^churn$' inlined,line
	out_is 'scramble 9'
	rm app
	exits 2 fg-report --annotate '^churn$' --asm perf.data
	err_has "cannot show the instructions of 'app\`churn': $PWD/app is missing or not the recorded build, and a debug file has no code"
}

@test "a rebuilt program's code is not shown, until perf's cache has the old one" {
	hot_loop
	record -g ./app 10000000
	addresses churn churn.cold >expected
	mv app old
	hot_loop -O0
	exits 2 fg-report --annotate '^app$' --asm perf.data
	err_has 'its build id differs'
	err_has 'give the recorded file to perf buildid-cache --add'
	user_perf buildid-cache --add old
	rows '^churn$' address
	diff -u expected out
}

@test "source that changed after the build is reported, even if none of its lines has a sample" {
	needs_x86_64
	echo 'static inline __attribute__((always_inline)) int twice(int n) { return n * 2; }' >twice.h
	lines '#include "twice.h"' 'int main(int argc, char **argv) { return twice(argc); }' >app.c
	touch -d '3 hours ago' twice.h app.c
	cc -O0 -g -fPIE -pie app.c -o app
	touch -d '2 hours ago' app
	samples "sample chain=user,$(at main)"
	exits 0 fg-report --annotate '^main$' --asm perf.data
	run -1 grep twice.h err
	echo >>twice.h
	touch -d '1 hour ago' twice.h
	exits 0 fg-report --annotate '^main$' --asm perf.data
	grep -qE 'twice.h (is newer than|has changed since)' err
}

@test "a recording of fg-record, and one from a pipe" {
	needs_recording
	needs_perf
	hot_loop
	fg-record -e cpu-clock:u -o own.data ./app 10000000 2>err
	mv own.data perf.data
	weighed '^main$' callee
	grep -qx churn out
	user_perf record -qN --no-bpf-event -e cpu-clock:u -g -o - ./app 10000000 |
		fg-report --annotate '^churn$' --asm --format csv 2>err | cut -d, -f2 | tail -n+2 >out
	addresses churn churn.cold | diff -u - out
}

@test "a jitdump has the code, and a perf map has not" {
	needs_x86_64
	PROGRAM=jit.c build
	record -g -k mono ./app dump >path
	rows '^second$' instruction
	objdump -dw --no-show-raw-insn -j template app | awk -F '\t' '/^ /{ print substr($2, 1, 2) }' |
		diff -u - <(cut -c1-2 out)
	record -g ./app map >path
	exits 2 fg-report --annotate total --asm perf.data
	rm "$(<path)"
	err_has 'a perf map has only names: have the runtime write a jitdump'
}

@test "a JIT's function may be longer than what is read of a record at once" {
	node -e 'const size = 200000, dump = Buffer.alloc(40 + 58 + size, 0x90);
		dump.fill(0, 0, 98);
		[0x4a695444, 1, 40, 62, 0, 1].forEach((word, i) => dump.writeUInt32LE(word, 4 * i));
		for (const [at, word] of [[44, 58 + size], [56, 1], [64, 0x1000], [72, 0x1000], [80, size], [96, 0x66]])
			dump.writeUIntLE(word, at, at == 96 ? 2 : 4);
		for (let at = 98; at < dump.length - 10; at += 10) dump.writeUInt16LE(0xb848, at);
		dump[dump.length - 1] = 0xc3;
		process.stdout.write(dump)' >jit-1.dump
	lines "mmap start=0x900000 path=$PWD/jit-1.dump" 'mmap start=0x1000 len=0x100000 path=//anon' \
		"sample chain=user,$((0x1000 + 199999))" | node "$TESTS_DIR/support/make-perf-data.js" >perf.data
	weighed '^f$' address,instruction
	out_is "$(printf 0x%x $((0x1000 + 199999))) retq"
}

@test "the kernel needs its vmlinux, wherever the boot moved it" {
	hot_loop -no-pie -Wl,--defsym=_text=__executable_start
	base=0xffffffff9a000000 id=$(build_id app) division=$(address_with churn '\tdiv')
	lines "mmap kernel start=$base len=0x1000000 pgoff=$base path=[kernel.kallsyms]_text build_id=$id" \
		"sample chain=kernel,$(printf 0x%x $((base + division - $(at _text))))" |
		node "$TESTS_DIR/support/make-perf-data.js" >perf.data
	cache=.debug/.build-id/${id:0:2}/${id:2}
	mkdir -p "$cache"
	lines "${base#0x} T _text" 'ffffffff9a000010 T churn' 'ffffffff9a010000 T _etext' >"$cache/kallsyms"
	exits 2 fg-report --annotate '^churn$' --asm perf.data
	err_has 'kallsyms has only names'
	cp app "$cache/elf"
	weighed '^churn$' address,line
	out_is "$division 9"
}

@test "functions without code are left out aloud" {
	hot_loop
	samples 'mmap start=0x200000 path=/nowhere/libapp.so' "sample chain=user,$(at churn)" 'sample period=3 chain=user,0x200010'
	weighed app name
	out_is 'app`churn'
	err_has "left out 1 matching function without instructions, such as 'libapp.so\`[unknown]' with a total of 75.00%"
}

@test "other input is refused" {
	echo 'main (a.c:1) 1' >in
	exits 2 fg-report --annotate main --asm in
	err_is 'fg-report: in: --asm needs the recording itself, from perf record or fg-record -o FILE.data; folded input does not lead to the code'
	exits 2 fg-report --annotate main --asm "$DATA/shop.perf.txt"
	err_has 'perf-script input does not lead to the code'
	exits 2 fg-report --asm in
	err_has '--asm needs --annotate'
}

@test "capstone is loaded for --asm alone, and its lack names the package" {
	hot_loop
	samples "sample chain=user,$(at churn)"
	mkdir broken
	touch broken/libcapstone.so.{4,5,6}
	LD_LIBRARY_PATH=broken exits 0 fg-report --annotate churn perf.data
	LD_LIBRARY_PATH=broken exits 2 fg-report --annotate churn --asm perf.data
	grep -qE -- '--asm needs the library capstone .*: install libcapstone[0-9]$' err
}

@test "a terminal shows hot instructions in red, unless NO_COLOR is set" {
	needs tmux
	hot_loop
	samples "sample chain=user,$(address_with churn '\tdiv')"
	in_terminal 'fg-report --no-warnings --annotate scramble --asm perf.data'
	styled_shows '\e\[(1;)?31m.*divq'
	close_terminal
	in_terminal 'NO_COLOR=1 fg-report --no-warnings --annotate scramble --asm perf.data'
	shows 'finished 0'
	screen_has divq
	run ! styled_has '\e'
}
