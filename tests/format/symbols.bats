#!/usr/bin/env bats
# Names, inlined frames and lines, and where the files that hold them are found.
# shellcheck disable=SC2016
load ../support/helpers
load ../support/programs

INLINED='*;main;outer;middle;inner;spin;count'
CALLED='*;main;outer;spin'
KERNEL_ID=0123456789abcdef0123456789abcdef01234567

teardown() {
	[[ ! -p input ]] || echo 1<>input
	[[ ! -s server.pid ]] || kill "$(<server.pid)"
	[[ ! -s maps ]] || xargs rm -f <maps
}

# at FUNCTION: how --lines writes its frame in chain.c.
at() {
	echo "$1 ($DATA/programs/chain.c:$(grep -n "/\* at:$1 " "$DATA/programs/chain.c" | cut -d: -f1))"
}

lines_are_right() {
	collapse --lines "$@"
	heaviest_is "*;$(at main);$(at outer);$(at middle);$(at inner);$(at spin);$(at count)"
}

split_debug() {
	objcopy --only-keep-debug app app.dbg
	strip app
}

# by_id FOLDER ENDING: a path for ./app's build id, whose folder it makes.
by_id() {
	local id
	id=$(build_id app)
	mkdir -p "$1/.build-id/${id:0:2}"
	echo "$1/.build-id/${id:0:2}/${id:2}$2"
}

@test "programs with and without PIE get perf's names, their inlined frames and their lines" {
	for flags in '-fPIE -pie' '-fno-PIE -no-pie' '-gdwarf-4 -gz' -gsplit-dwarf; do
		# shellcheck disable=SC2086
		build $flags
		record -g ./app
		collapse --mark-inline
		heaviest_is '*;main;outer;middle_\[i\];inner_\[i\];spin;count_\[i\]'
		err_is
		lines_are_right
		collapse --no-inline
		heaviest_is "$CALLED"
	done
}

@test "--no-inline --lines gives each function a line of its own" {
	build
	record -g ./app
	collapse --no-inline --lines
	heaviest_is "*;$(at main);$(at outer);$(at spin)"
}

@test "lines need no .debug_aranges" {
	build
	objcopy --remove-section .debug_aranges app
	record -g ./app
	lines_are_right
}

@test "clang's DWARF and lld's layout are read, from a debug file alone too" {
	needs clang ld.lld
	COMPILER=clang build -fuse-ld=lld
	record -g ./app
	lines_are_right
	mkdir symfs
	objcopy --only-keep-debug app "$(by_id symfs .debug)"
	rm app
	lines_are_right --symfs symfs
}

@test "C++ and both Rust manglings are named as perf names them" {
	needs c++
	COMPILER=c++ PROGRAM=mangled.cc build
	record -g ./app
	collapse
	heaviest_is '*;main;shop::open;shop::open(int)::Clerk::serve;*pay;shop::Till<int>::ring;shop::Till<int>::operator();shop::cart::Cart<T>::total;<shop::cart::Cart<u8>>::total'
	collapse --no-demangle
	heaviest_is '*;_ZN4shop4TillIiE4ringEi;_ZNK4shop4TillIiEclEiPKc;_ZN4shop4cart*;_RNvM*'
	collapse --no-inline
	ours=$(heaviest)
	perf script --no-inline -i perf.data | fg-collapse >out
	[[ $(heaviest) == "$ours" ]]
}

@test "a stub is name@plt, however the linker lays stubs out" {
	needs_x86_64
	for flags in '' '-fcf-protection -Wl,-z,ibtplt' -Wl,-z,now; do
		# shellcheck disable=SC2086
		build $flags
		stubs=$(objdump -d app | sed -n 's/^\([0-9a-f]*\) <\([a-z_]*@plt\)>:$/\1 \2/p')
		samples=()
		while read -r address _; do
			samples+=("sample r7=4096 r8=$((0x$address + 0x10000))")
		done <<<"$stubs"
		make_up "mmap start=0x10000 len=0x10000 pgoff=0 path=$PWD/app" "${samples[@]}"
		collapse
		grep -q 'abs@plt' out
		cut -d' ' -f2 <<<"$stubs" | sort | diff -u - <(sed 's/.*;//; s/ 1$//' out | sort)
	done
}

@test "a library from dlopen has names" {
	build -shared -fPIC
	mv app plugin.so
	build
	record -g ./app dlopen ./plugin.so
	collapse --modules --no-inline
	heaviest_is '*;app`main;plugin.so`plugin;plugin.so`outer;plugin.so`spin'
}

@test "the vdso is named from this process's own, if its build id agrees" {
	needs_x86_64
	build
	record -g ./app vdso
	id=$(perf buildid-list -i perf.data | awk '$2 == "[vdso]" { print $1 }')
	[[ $id ]] || skip "perf gave the vdso no build id"
	samples=()
	for ((offset = 0; offset < 8192; offset += 16)); do
		samples+=("sample r7=4096 r8=$((0x10000 + offset))")
	done
	make_up "mmap start=0x10000 len=0x2000 pgoff=0 path=[vdso] build_id=$id" "${samples[@]}"
	collapse
	grep -q ';__vdso_clock_gettime ' out
	make_up 'mmap start=0x10000 len=0x2000 pgoff=0 path=[vdso] build_id=0123456789' "${samples[@]}"
	collapse
	run ! grep -q clock_gettime out
	err_has '[vdso] is not what was recorded'
}

@test "a stripped program is named from a debug file, by debuglink or by build id" {
	build
	split_debug
	record -g ./app
	collapse
	heaviest_is '*;\[app\];\[app\];\[app\]'
	err_has 'no symbol (app'
	mkdir symfs
	cp app.dbg "$(by_id symfs/usr/lib/debug .debug)"
	lines_are_right --symfs symfs
	objcopy --add-gnu-debuglink=app.dbg app
	lines_are_right
}

@test "without a build id, a debug file must have the checksum of the debuglink" {
	build -Wl,--build-id=none
	split_debug
	objcopy --add-gnu-debuglink=app.dbg app
	record -g ./app
	lines_are_right
	echo >>app.dbg
	collapse
	heaviest_is '*;\[app\]'
	err_has 'app.dbg is not what was recorded (its checksum differs)'
}

@test ".gnu_debugdata names what is not exported" {
	needs xz
	build -Wl,--export-dynamic-symbol=main
	split_debug
	objcopy --strip-debug --strip-symbol=main app.dbg
	xz app.dbg
	objcopy --add-section .gnu_debugdata=app.dbg.xz app
	record -g ./app
	collapse
	heaviest_is "$CALLED"
}

@test "DWARF that dwz moved to a shared file is found under --symfs" {
	needs dwz
	build -gdwarf-4
	cp app other
	mkdir symfs
	dwz -m symfs/common.debug -M /nowhere/common.debug app other
	record -g ./app
	lines_are_right --symfs symfs
}

@test "a rebuilt program is not used; the recorded one is, from --symfs or ~/.debug" {
	build
	record -g ./app
	mkdir -p flat "tree$PWD" "$(by_id cache '')"
	cp app flat
	cp app "tree$PWD"
	cp app "$(by_id cache /elf)"
	build -O0
	collapse
	heaviest_is '*;\[app\];\[app\];\[app\]'
	err_has "$PWD/app is not what was recorded (its build id differs)"
	lines_are_right --symfs flat
	lines_are_right --symfs . --symfs tree
	err_is
	mv cache .debug
	lines_are_right
}

@test "the tarball of perf archive is a --symfs" {
	needs bzip2
	build
	split_debug
	record -g ./app
	perf buildid-cache --add app
	cp app.dbg "$(by_id .debug /debug)"
	perf archive >/dev/null || skip "this perf lacks its archive command"
	rm -r app app.dbg .debug
	lines_are_right --symfs perf.data.tar.bz2
	err_is
}

# pack TARBALL [FLAG]...: ./app and a kallsyms, as perf's cache has them, below a long path.
pack() {
	local folder kernel="cache/[kernel.kallsyms]/$KERNEL_ID"
	folder=cache/$(printf 'folder/%.0s' {1..12})app/$(build_id app)
	mkdir -p "$folder" "$kernel"
	cp app "$folder/elf"
	lines 'f0000 T _text' 'f0100 T schedule' 'f0200 T _etext' >"$kernel/kallsyms"
	tar -C cache -caf "$@" .
}

@test "a tarball may be in any format of tar, and in any of four compressions" {
	needs bzip2 xz zstd
	needs_x86_64
	build
	make_up 'comm name=app' "mmap start=0 len=0x10000 path=/gone/app build_id=$(build_id app)" \
		"mmap kernel start=0xf0000 pgoff=0xf0000 path=[kernel.kallsyms]_text build_id=$KERNEL_ID" \
		"sample abi=0 chain=kernel,0xf0110,user,$(($(return_into outer) - 1))"
	for name in gnu.tar pax.tar.gz ustar.tar.xz gnu.tar.zst gnu.tar.bz2; do
		pack "$name" --format="${name%%.*}"
	done
	split -n 3 --filter=bzip2 gnu.tar >streams.tar.bz2
	for name in *.tar*; do
		collapse --symfs "$name"
		out_is 'app;outer;middle;inner;schedule 1'
	done
}

@test "a --symfs that is no folder, and no whole tarball of perf archive, is an error" {
	needs bzip2
	build
	make_up 'sample abi=0 chain=kernel,1'
	pack whole.tar
	head -c 9000 whole.tar >cut.tar
	bzip2 <whole.tar >whole.tar.bz2
	head -c -3 whole.tar.bz2 >cut.tar.bz2
	{ head -c 10 whole.tar.bz2 && printf 'sum!' && tail -c +15 whole.tar.bz2; } >damaged.tar.bz2
	gzip <app >app.gz
	tar -cf other.tar app
	while IFS=: read -r name cause; do
		exits 2 fg-collapse --symfs "$name" perf.data
		err_has "--symfs $name: $cause"
	done <<-END
		app:is neither a folder nor a tarball of perf archive
		app.gz:byte 0 of the tarball is no header of a file
		cut.tar:the tarball is cut short
		cut.tar.bz2:the tarball is cut short
		damaged.tar.bz2:damaged bzip2 data
		other.tar:has no file under its build id
	END
	exits 2 fg-collapse --symfs nothing perf.data
	err_has "--symfs: expected a folder or a tarball, not 'nothing'"
}

@test "a missing or cut program is named, and a pipe in its place is not opened" {
	build
	record -g ./app
	truncate -s 2000 app
	collapse
	err_has "$PWD/app is not a whole ELF file"
	rm app
	mkfifo app
	collapse
	err_has "$PWD/app was not found: give the recorded file with --symfs"
}

@test "a program that is overwritten while it is read is an error, and one that is replaced is not" {
	build
	cp app built
	make_up_spin 'format pipe' "sample abi=0 chain=user,$(address_of app main)" round round
	mkfifo pipe
	# after_first_sample COMMAND...: runs it before the recording's end, and sets $status.
	after_first_sample() {
		cp built app
		rm -f out
		fg-collapse --no-warnings --labels time pipe >out 2>err 3>&- &
		{ head -c -8 perf.data && eventually test -s out && "$@" && tail -c 8 perf.data; } >pipe
		status=0
		wait $! || status=$?
	}
	after_first_sample rm app
	((status == 0))
	grep -q ';outer;middle;inner;spin 1$' out
	after_first_sample truncate -s 0 app
	((status == 2))
	# Where the recorded pid is alive, the file is opened through its /proc/PID/root.
	err_has "$PWD/app: the file changed while it was read"
	after_first_sample cp /bin/sh app
	((status == 2))
	err_has "$PWD/app: the file changed while it was read"
}

@test "a named file that is not there is an error" {
	make_up 'sample abi=0 chain=kernel,1'
	for flag in --kallsyms=nothing --vmlinux=nothing --perf-map=1=nothing; do
		exits 2 fg-collapse "$flag" perf.data
		err_has "${flag%%=*} nothing: No such file or directory"
	done
}

@test "a JIT is named by its map, or by --perf-map" {
	PROGRAM=jit.c build
	record -g ./app map >maps
	collapse --jit
	heaviest_is '*;JS:\*total shop.js:3_\[j\]'
	pid=$(tr -dc 0-9 <maps)
	mv "$(<maps)" moved
	collapse
	err_has "/tmp/perf-$pid.map was not found"
	collapse --perf-map "$pid=moved"
	heaviest_is '*;JS:\*total shop.js:3'
	exits 2 fg-collapse --perf-map "$pid=maps" perf.data
	err_has 'maps: neither a jitdump nor lines of START SIZE NAME'
}

@test "a map that names an address twice is reported with its share" {
	lines '100 10 old' '100 10 new' '200 10 sure' >twice
	make_up 'mmap start=0 len=0x1000 pgoff=0 path=//anon' 'sample r7=4096 r8=0x100' 'sample r7=4096 r8=0x200'
	collapse --perf-map 1=twice
	err_has '50% of stacks may have a wrong name'
}

# fuzz/found/jit has such a map too.
@test "a line of a map whose end wraps around names nothing" {
	lines '300 ffffffffffffffff wraps' '100 10 sure' >map
	make_up 'mmap start=0 len=0x1000 pgoff=0 path=//anon' 'sample abi=0 chain=user,0x100'
	collapse --perf-map 1=map
	heaviest_is '*sure'
}

@test "a jitdump tells apart two functions that had one address" {
	PROGRAM=jit.c build
	record -g -k mono ./app dump
	collapse
	grep -q ';first ' out
	grep -q ';second ' out
	record -g ./app dump
	collapse
	grep -q ';second ' out
	err_has 'record with -k mono'
}

@test "a running container's program and map are found through /proc, by its inner pid" {
	unshare -pfm true || skip "namespaces may not be made here"
	PROGRAM=jit.c build
	mkdir inside
	mkfifo input
	# The program is seen only inside, where /tmp is a folder of this test's. It outlives perf.
	cat >start <<-'END'
		unshare -pfm sh -c 'mount --bind inside /tmp && cp app /tmp/contained &&
			exec /tmp/contained map wait' <>input >printed &
		until [ -e done ] || ! kill -0 $!; do sleep 0.05; done
	END
	record -g sh start 3>&-
	collapse
	[[ $(<printed) == /tmp/perf-1.map ]]
	heaviest_is 'contained;*main;*JS:\*total shop.js:3'
}

serve() {
	needs node
	node -e 'const fs = require("fs");
		const server = require("http").createServer((request, response) => {
			fs.appendFileSync("requests", request.url + "\n");
			fs.readFile("served" + request.url, (error, bytes) =>
				response.writeHead(error ? 404 : 200).end(bytes));
		}).listen(0, "127.0.0.1", () => fs.writeFileSync("port", `${server.address().port}`));' 3>&- &
	echo $! >server.pid
	eventually test -s port
	export DEBUGINFOD_CACHE_PATH=$PWD/fetched no_proxy=127.0.0.1 DEBUGINFOD_URLS
	DEBUGINFOD_URLS=http://127.0.0.1:$(<port)
}

@test "only --debuginfod asks a server, for debug files and for programs" {
	build -fomit-frame-pointer
	split_debug
	record --call-graph dwarf ./app
	exits 2 fg-collapse --debuginfod perf.data
	err_has 'set DEBUGINFOD_URLS'
	id=$(build_id app)
	mkdir -p "served/buildid/$id"
	mv app.dbg "served/buildid/$id/debuginfo"
	mv app "served/buildid/$id/executable"
	serve
	collapse
	[[ ! -e requests ]]
	lines_are_right --debuginfod
	grep -qx "/buildid/$id/executable" requests
}

@test "damage anywhere in a program gives stacks and no crash" {
	build -fomit-frame-pointer
	record --call-graph dwarf,1024 ./app signal
	mv app whole
	for seed in {1..20}; do
		perl -0777 -pe "srand $seed; for my \$n (1 .. 60) { substr(\$_, rand length, 1) = chr rand 256 }" whole >app
		collapse --lines
	done
}

@test "the running kernel is named as perf names it" {
	perf record -q -N --no-bpf-event -g -e cpu-clock:k -c 100000 -o perf.data -- \
		dd if=/dev/zero of=/dev/null count=100000 status=none || skip "the kernel may not be profiled"
	grep -qv '^00000000' /proc/kallsyms || skip "kallsyms is restricted"
	# Only leaves: perf gives a function's last call to the next function.
	kernel_frames() { grep -o '[^; ]*_\[k\] ' | sort -u; }
	collapse --kernel --no-inline
	grep -q 'vfs_read_\[k\]' out
	perf script --no-inline -i perf.data | fg-collapse --kernel | kernel_frames | diff -u - <(kernel_frames <out)
}

KERNEL='mmap kernel start=0xffffffff9a000000 len=0x1000000 pgoff=0xffffffff9a000000 path=[kernel.kallsyms]_text'

@test "an interrupt at a function's first byte is in it, and a call at its last byte too" {
	lines 'ffffffff9a000000 T _text' 'ffffffff9a000100 t dies' 'ffffffff9a0001f0 t __pfx_work' \
		'ffffffff9a000200 t work' 'ffffffff9a0002f0 t __cfi_read' 'ffffffff9a000300 t read' \
		'ffffffff9a000400 t tick' 'ffffffff9a000500 T _etext' >kallsyms
	make_up "$KERNEL" 'comm name=app' "sample abi=0 chain=kernel$(printf ,0xffffffff9a000%s 410 300 200 1f0)"
	collapse --kallsyms kallsyms
	out_is 'app;dies;work;read;tick 1'
}

@test "another kernel's names are not used, but kallsyms of another boot is" {
	make_up "$KERNEL build_id=0123456789" 'sample abi=0 chain=kernel,0xffffffff9a000110,0xffffffff9a000210'
	collapse
	heaviest_is '*\[\[kernel.kallsyms\]\];\[\[kernel.kallsyms\]\]'
	err_has 'the running kernel is not the recorded one'
	make_up 'format release=0.1' "$KERNEL" 'sample abi=0 chain=kernel,0xffffffff9a000110,0xffffffff9a000210'
	collapse
	err_has 'its release differs'
	lines 'ffffffff81000000 T _text' 'ffffffff81000100 t work' 'ffffffff81000200 T kthread' >kallsyms
	collapse --kallsyms kallsyms
	heaviest_is '*kthread;work'
	sed -i 's/^[0-9a-f]*/0000000000000000/' kallsyms
	exits 2 fg-collapse --kallsyms kallsyms perf.data
	err_has 'kallsyms: no kernel symbol with an address'
}

@test "kallsyms without addresses is reported" {
	unshare -U head -1 /proc/kallsyms | grep '^00000000' || skip "kallsyms cannot be restricted here"
	make_up "format release=$(uname -r)" "$KERNEL" 'sample abi=0 chain=kernel,0xffffffff9a000110'
	exits 0 unshare -U fg-collapse perf.data
	err_has "/proc/kallsyms hides the kernel's addresses"
}

@test "--vmlinux gives inlined frames wherever the boot moved it, unless its build id differs" {
	build -no-pie -Wl,--defsym=_text=__executable_start
	call=$(objdump -d app | awk '/<outer>:/ { inside = 1 } inside && /<spin>/ && !found++ { print "0x" $1 }' | tr -d :)
	sample="sample abi=0 chain=kernel,$((0xffffffff9a000000 + call - $(address_of app _text)))"
	make_up "$KERNEL build_id=$(build_id app)" "$sample"
	collapse --vmlinux app
	heaviest_is '*outer;middle;inner'
	make_up "$KERNEL build_id=0123456789" "$sample"
	collapse --vmlinux app
	heaviest_is '*\[\[kernel.kallsyms\]\]'
	err_has 'app is not what was recorded (its build id differs)'
}

@test "a module is named by kallsyms of the same boot, or else by its file" {
	cc -O1 -c -o snd-pcm.ko "$DATA/programs/chain.c"
	address=$((0xffffffffc0000000 + $(address_of snd-pcm.ko plugin) + 1))
	gzip snd-pcm.ko
	make_up 'format release=0.1' "$KERNEL" "mmap kernel start=0xffffffffc0000000 len=0x1000 pgoff=0 path=$PWD/snd-pcm.ko.gz" "sample abi=0 chain=kernel,$address"
	lines 'ffffffff9a000000 T _text' $'ffffffffc0000000 t play\t[snd_pcm]' >kallsyms
	collapse --kallsyms kallsyms --modules
	heaviest_is '*\[snd_pcm\]`play'
	for change in s/9a/81/ s/snd_pcm/other/; do
		sed "$change" kallsyms >changed
		collapse --kallsyms changed --modules
		heaviest_is '*\[snd_pcm\]`plugin'
	done
	gzip -d snd-pcm.ko.gz
	truncate -s 40M snd-pcm.ko # so much is measured before it is kept
	for compressor in 'xz -0' zstd; do
		$compressor <snd-pcm.ko >snd-pcm.ko.gz
		collapse --kallsyms changed --modules
		heaviest_is '*\[snd_pcm\]`plugin'
	done
}

@test "--inline expands text as perf.data is expanded, and doubles nothing" {
	build -no-pie
	for graph in fp dwarf; do
		record --call-graph $graph ./app
		collapse --lines --inline
		expected=$(heaviest | sed 's/.*;main/main/')
		for flag in --inline --no-inline; do
			perf script $flag -i perf.data >text
			exits 0 fg-collapse --inline text
			heaviest_is "$INLINED"
			exits 0 fg-collapse --inline --context text
			heaviest_is "*;$expected"
		done
	done
}

@test "--inline takes addresses in the process, and leaves the frames of another build alone" {
	build
	record ./app
	perf script -i perf.data >text
	exits 0 fg-collapse --inline text
	heaviest_is 'app;spin;count'
	PROGRAM=spin.c build
	exits 0 fg-collapse --inline text
	heaviest_is 'app;spin'
	err_has "$PWD/app has other functions there"
}
