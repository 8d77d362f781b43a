#!/usr/bin/env bats
# Inlined frames and lines from each toolchain's DWARF, in each place where it may be put.
# shellcheck disable=SC2086 # flags are split
load ../support/helpers
load ../support/programs

INLINED='app;outer;middle;inner'

# agrees [MODEL [STEP]]: at each address of ./app, with llvm-symbolizer, and some are inlined twice.
agrees() {
	needs llvm-symbolizer
	"$TESTS_DIR/property/compare-chains" app "$@" 2>err
	err_is
	grep -qP '^\S+(\t[^\t]+){3}' ours
}

# build_scopes COMPILER [FLAG]...: ./app of ./first.o and ./second.o.
build_scopes() {
	needs "$1"
	"$@" -g -O2 -c "$DATA/programs/scopes.cc" -o first.o
	"$@" -g -O2 -c "$DATA/programs/scopes.cc" -o second.o -DSECOND
	"$@" -O2 first.o second.o -o app
}

# sample_inner [LINE]...: ./perf.data, of one sample in the call that `inner` makes in ./app.
sample_inner() {
	needs_x86_64
	make_up 'comm name=app' "mmap start=0 len=0x10000 path=$PWD/app build_id=$(build_id app)" \
		"sample abi=0 chain=user,$(($(return_into outer) - 1))"
}

@test "gcc's inlined frames and lines are llvm-symbolizer's, in each version of DWARF" {
	for flags in -gdwarf-2 -gdwarf-3 -gdwarf-4 -gdwarf-5 '-gdwarf64 -gno-as-loc-support' \
		'-ffunction-sections -Wl,--gc-sections' -gz=zlib-gnu \
		"-fdebug-prefix-map=$DATA/programs=/ends/in/a/slash/"; do
		build_scopes g++ $flags
		agrees
	done
	build_scopes g++ -flto
	agrees
}

@test "clang's are too" {
	needs ld.lld
	for flags in -gdwarf-4 -gdwarf-5 '-gdwarf64 -ffunction-sections' -flto; do
		build_scopes clang++ -w -fuse-ld=lld $flags
		agrees
	done
}

@test "so are those of 32-bit and big-endian machines" {
	needs clang ld.lld
	for target in i686 aarch64_be; do
		build_scopes clang++ -w --target=$target-linux-gnu -fuse-ld=lld -nostdlib -shared -fPIC
		agrees
	done
}

@test "rustc's are too, also from its packed split debuginfo" {
	needs rustc
	RUSTUP_HOME=${RUSTUP_HOME:-$(getent passwd "$(id -u)" | cut -d: -f6)/.rustup} \
		rustc -O -g -C split-debuginfo=packed "$DATA/programs/words.rs" -o app
	agrees app 41
	"$FG_BUILD/property/chains-driver" "$PWD/app" < <(address_of app "$(nm app | grep -o '_.*words.*longest.*')" |
		while read -r start; do printf '%x\n' $(seq $((start)) $((start + 99))); done) >out
	grep -q 'words.rs:4' out
	grep -q 'Iterator.*max' out
}

@test "a call that begins with an empty range at the unit's first byte is kept whole" {
	needs gcc
	gcc -O1 -gdwarf-5 -shared "$DATA/programs/first-byte.c" -o model
	gcc -O1 -gdwarf-4 -shared "$DATA/programs/first-byte.c" -o app
	agrees model
	grep -qP ' inner\t\S+ middle\t\S+$' ours
	grep -qP '^\S+\t\S+ middle\t\S+$' ours
}

@test "split units are read from .dwo files, from object files and from packages" {
	needs llvm-dwp dwp
	for version in 4 5; do
		for compiler in g++ 'g++ -fdebug-types-section' clang++; do
			build_scopes $compiler -gdwarf-$version
			mv app model
			build_scopes $compiler -gdwarf-$version -gsplit-dwarf
			agrees model
			# Neither tool packs gcc's DWARF 5.
			[[ $version == 4 || $compiler == clang++ ]] || continue
			for packer in llvm-dwp dwp; do
				[[ $version$packer != 5dwp ]] || continue
				$packer -o app.dwp first.dwo second.dwo
				mkdir away && mv ./*.dwo away
				agrees model
				mv away/* . && rm -r away app.dwp
			done
		done
		rm ./*.dwo
		build_scopes clang++ -w -gdwarf-$version -gsplit-dwarf=single
		[[ ! -e first.dwo ]]
		agrees model
	done
}

@test "missing or stale split debug information is named, and its remedy works" {
	needs dwp
	build -gdwarf-4 -gsplit-dwarf -O0
	mv app-chain.dwo stale.dwo
	build -gdwarf-4 -gsplit-dwarf
	sample_inner
	mkdir loose packed
	dwp -o packed/app.dwp app-chain.dwo
	mv app-chain.dwo loose
	collapse
	out_is 'app;outer 1'
	err_has "$PWD/app lacks inlined frames, as its split debug information (app-chain.dwo) was not found: put those files, or app.dwp, in a --symfs folder"
	mv stale.dwo app-chain.dwo
	collapse
	out_is 'app;outer 1'
	err_has '(app-chain.dwo) is of another build'
	dwp -o app.dwp app-chain.dwo
	for folder in loose packed; do
		collapse --symfs $folder
		out_is "$INLINED 1"
		run ! grep -q 'debug information' err
	done
}

@test "what dwz has shared is read, by either kind of link, and is named if it is missing" {
	needs dwz
	mkdir symfs
	for flags in '' -5; do
		build_scopes g++
		cp app model
		cp app other
		dwz $flags -m shared.debug -M shared.debug app other
		agrees model
		build
		cp app other
		dwz $flags -m symfs/common.debug -M /nowhere/common.debug app other
		sample_inner
		collapse --symfs symfs
		out_is "$INLINED 1"
		mv shared.debug symfs/common.debug
		collapse --symfs symfs
		run ! grep -q middle out
		err_has "as /nowhere/common.debug, which it shares with others, was not found: put it in a --symfs folder (build id "
	done
}

@test "sections in zstd give inlined frames, lines and rules to unwind by" {
	build -fomit-frame-pointer -fno-asynchronous-unwind-tables
	mv app model
	objcopy --compress-debug-sections=zstd model app || skip "objcopy lacks zstd"
	[[ $(readelf -tW app | grep -A3 '\.debug_frame') == *ZSTD* ]]
	agrees model
	make_up_spin
	collapse
	heaviest_is '*;outer;middle;inner;spin'
}

@test "damaged debug information is named" {
	for flags in -gz ''; do
		build $flags
		sample_inner
		offset=$(readelf -SW app | sed -nE 's/.* \.debug_info +\S+ +\S+ (\S+) .*/0x\1/p')
		printf '\377%.0s' {1..64} | dd of=app bs=1 seek=$((offset + 100)) conv=notrunc status=none
		collapse
		out_is 'app;outer 1'
		err_has "$PWD/app has damaged debug information"
	done
}

@test "a warning about a missing or stripped file gives its build id" {
	build
	id=$(build_id app)
	sample_inner
	strip app
	collapse
	err_has "or --debuginfod (build id $id)"
	rm app
	collapse
	err_has "$PWD/app was not found: give the recorded file with --symfs (build id $id)"
}

@test "a kernel module has inlined frames and lines, if kallsyms agrees with its file" {
	needs_x86_64
	local start=0xffffffffc0000000 source=$PWD/chain.c
	cp "$DATA/programs/chain.c" .
	for flags in -gdwarf-4 '-gdwarf-5 -gz'; do
		cc -O1 $flags -c -o app chain.c
		cp app snd.ko
		outer=$((start + $(address_of app outer)))
		make_up 'format release=0.1' 'comm name=app' \
			'mmap kernel start=0xffffffff9a000000 len=0x1000 pgoff=0xffffffff9a000000 path=[kernel.kallsyms]_text' \
			"mmap kernel start=$start len=0x1000 pgoff=0 path=$PWD/snd.ko" \
			"sample abi=0 chain=kernel,$(printf 0x%x $((start + $(return_into outer) - 1)))"
		printf '%s\n%x t outer\t[snd]\n' 'ffffffff9a000000 T _text' $outer >kallsyms
		for names in '' '--kallsyms kallsyms'; do
			collapse --lines $names
			out_is "app;outer ($source:42);middle ($source:37);inner ($source:32) 1"
		done
	done
	sed -i s/outer/other/ kallsyms
	collapse --kallsyms kallsyms
	out_is 'app;other 1'
}

@test "code in a second segment is named from the debug file alone" {
	needs ld.lld eu-strip
	cat >far.c <<-'END'
		volatile long zeros[100000], one = 1;
		__attribute__((section(".far"))) void far(void) { zeros[1] = one; }
		int main(void) { far(); }
	END
	mkdir symfs
	for flags in -pie -no-pie -fuse-ld=lld; do
		cc -g $flags far.c -Wl,--build-id,--section-start=.far=0x800000 -o app
		offset=$(readelf -SW app | sed -nE 's/.* \.far +\S+ +\S+ (\S+) .*/0x\1/p')
		make_up 'comm name=app' \
			"mmap start=0x800000 len=0x1000 pgoff=$offset path=/gone/app build_id=$(build_id app)" \
			'sample abi=0 chain=user,0x800004'
		for split in 'objcopy --only-keep-debug app symfs/app' 'eu-strip -f symfs/app app'; do
			$split
			collapse --lines --symfs symfs
			out_is "app;far ($PWD/far.c:2) 1"
		done
	done
}
