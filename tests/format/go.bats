#!/usr/bin/env bats
# Stripped Go programs: those in data/go for each layout of the table, and real ones of this Go.
# shellcheck disable=SC2016 # a backtick follows a module
load ../support/helpers
load ../support/programs

# bare NAME: unpacks it as ./app, and sets `text` to the offset of its code.
bare() {
	xz -dc "$DATA/go/$1.xz" >app
	text=$((0x$(readelf -SW app | awk '/ \.text / { sub(/.*PROGBITS/, ""); print $2 }')))
}

# sweep [FLAG]...: the distinct stacks of bare.go over every fourth byte of the code.
sweep() {
	local samples=() at
	for ((at = text; at < text + 0xb0; at += 4)); do samples+=("sample chain=user,$at"); done
	make_up "mmap start=0 len=0x100000 path=$PWD/app" "${samples[@]}"
	collapse "$@"
	sed -i 's/^[^;]*;//; s/ [0-9]*$//' out
}

# has STACK...
has() {
	local stack
	for stack; do
		grep -qxF "$stack" out || {
			echo "no stack $stack in" && cat out
			return 1
		}
	done
}

INNERMOST='main.grind (bare.go:11);main.mix (bare.go:7)_[i];main.sift (bare.go:5)_[i]'

@test "each layout gives functions, inlined frames and lines, also where lld has left out the pointers" {
	local file checked=0
	for file in "$DATA"/go/*.xz; do
		bare "$(basename "$file" .xz)"
		sweep --lines --mark-inline
		has "$INNERMOST" 'main.turn (bare.go:17);main.pour (bare.go:13)_[i]' 'main.main (bare.go:20)'
		checked=$((checked + 1))
	done
	((checked == 8))
}

@test "with --no-inline a function has the line where the inlined code was called" {
	bare 1.26-amd64
	sweep --lines --no-inline
	has 'main.grind (bare.go:11)' 'main.turn (bare.go:17)'
	run ! grep -E ';|:(5|7|13)\)' out
}

@test "inlined calls are found where Go 1.27 has put three more words before their address" {
	bare 1.26-amd64
	local field=$((0x30c0 / 8 + 40)) # .go.module's gofunc
	dd if=app of=moved bs=8 skip=$field count=2 status=none
	head -c 24 /dev/zero | cat - moved | dd of=app bs=8 seek=$field conv=notrunc status=none
	sweep --lines --mark-inline
	has "$INNERMOST"
}

# unwinds FORMAT SAMPLE: from grind, which has no frame, through turn to main.
unwinds() {
	make_up "format $1" "mmap start=0 len=0x100000 path=$PWD/app" "sample $2"
	collapse
	heaviest_is '*;main.main;main.turn;main.pour;main.grind'
}

# The numbers are from objdump: grind's ret, and the return addresses in turn and main.
@test "each layout gives frame sizes to unwind by, with no frame pointer to help" {
	local sp=0x7000
	bare 1.16-amd64
	unwinds arch=x86_64 "r7=$sp r8=0x1022 s0=0x105e s32=0x1085"
	bare 1.21-amd64
	unwinds arch=x86_64 "r7=$sp r8=0x1039 s0=0x1054 s24=0x1089"
	bare 1.19-arm64
	unwinds arch=aarch64 "r31=$sp r32=0x1038 r30=0x105c s0=0x10a0"
	bare 1.26-arm64
	unwinds arch=aarch64 "r31=$sp r32=0x1038 r30=0x1058 s0=0x1090"
}

@test "a table of an unknown layout gives no names, and a remedy for Go" {
	bare 1.21-amd64
	printf '\xfb' | dd of=app bs=1 seek=$((0x2120)) conv=notrunc status=none # the magic before 1.16
	sweep
	out_is '[app]'
	err_has 'app is a stripped Go program, whose own table of names cannot be read: build it without -ldflags=-s'
}

# go_build OUTPUT [FLAG]...
go_build() {
	needs go
	GOCACHE=$BATS_FILE_TMPDIR/cache GOFLAGS='' go build -o "$@" "$DATA/programs/mill.go"
}

@test "a real stripped program is unwound and named as its DWARF would have it, but for its C code" {
	needs_x86_64
	CGO_ENABLED=1 go_build whole -ldflags=-linkmode=external
	mkdir symbols
	cp whole symbols/app
	strip -o app whole
	record --call-graph dwarf ./app
	collapse --symfs symbols
	sed 's/\.abi0//g' out | grep -E ';main.(grind|sift) ' >expected
	collapse
	grep -E ';main.(grind|sift) ' out | diff -u expected -
	err_has 'app is a stripped Go program, whose C code has no names: build it without -ldflags=-s'
	err_has 'Go runs C and parts of its runtime on a second stack, and only one is copied; record with --call-graph fp'
	collapse --lines
	sed -E 's/ \([^)]*\/([^)]*)\)/ \1/g' out | grep -E \
		'^app;runtime.goexit [^;]*;runtime.main [^;]*;main.main mill.go:25;main.turn mill.go:21;main.grind mill.go:15;main.sift mill.go:10 '
}

@test "the remedies work: unstripped and with frame pointers, C code has its name and its callers in Go" {
	CGO_ENABLED=1 go_build app
	record --call-graph fp ./app
	collapse
	grep '^app;runtime.goexit[^;]*;runtime.main;main.main;.*;knead ' out
}
