#!/usr/bin/env bats
# Real recordings from Debian's arm64 kernel and perf under qemu, and our commands built for it.
# `make test-arm64` runs this; `init` is what happens in the guest.
# shellcheck disable=SC2016 # a backtick follows a module
load ../support/helpers
load ../support/programs
load ../support/frameless

build_subjects() {
	local cc=(aarch64-linux-gnu-gcc -O2 -g -fno-omit-frame-pointer "-ffile-prefix-map=$DATA/programs=.")
	(cd "$DATA/programs" && "${cc[@]}" -nostartfiles -e main frameless.c -o "$1/plain")
	(cd "$DATA/programs" && "${cc[@]}" -nostartfiles -e main frameless.c -mbranch-protection=pac-ret -o "$1/signed")
	"${cc[@]}" -fno-builtin -pthread "$DATA/programs/chain.c" -o "$1/chain"
}

setup_file() {
	export ROOT=$FG_ARM64/root JOB=$FG_ARM64/job
	cd "$BATS_FILE_TMPDIR" || return
	mkdir -p ours/job
	cp -r "$FG_ARM64/bin" ours/fg
	cp "$BATS_TEST_DIRNAME/init" ours
	build_subjects "$PWD/ours/job"
	for folder in "$ROOT" ours; do
		(cd "$folder" && find . ! -name '*.a' | cpio --quiet -o -H newc)
	done >initramfs
	truncate -s 256M disk
	timeout 900 qemu-system-aarch64 -machine virt -cpu max,pauth-impdef=on,sve=off -m 2G -nographic \
		-nic none -no-reboot -kernel "$ROOT"/boot/vmlinuz-* -initrd initramfs -append 'quiet panic=-1' \
		-drive file=disk,format=raw,if=none,id=disk -device virtio-blk-device,drive=disk | tee "$FG_ARM64/console"
	rm -rf "$JOB"
	mkdir "$JOB"
	tar -xf disk -C "$JOB"
}

# ours NAME [FLAG]...: that recording, read here.
ours() {
	fg-collapse --symfs "$JOB" --symfs "$ROOT" "${@:2}" "$JOB/$1.data" 2>err
}

@test "the stacks are those of perf, with frame pointers and with DWARF" {
	for name in plain-fp plain-dwarf own-data-fp; do
		ours "$name" --no-inline | same_as_perf "$JOB/$name.txt"
		has_its_chains "$name" <ours
	done
}

@test "signed return addresses lead to the same callers" {
	for name in signed-fp signed-dwarf; do
		ours "$name" --no-inline | has_its_chains "$name"
	done
}

@test "stacks pass through the C library and a signal frame" {
	ours libc-dwarf --no-inline --mark-truncated >out
	heaviest_is 'chain;_start;*;main;trap;*;on_trap;handler;spin'
	ours libc-fp --no-inline >out
	heaviest_is 'chain;_start;*;main;tell_time*'
}

# kernel_frames: the stacks on stdin, from the system call on. Where code has no name, perf's text
# gives the module's file, and perf.data its name.
kernel_frames() {
	fg-filter --rename 's/^\[zram\.ko\]$/[[zram]]/' --show-from '^el0t_64_sync$'
}

@test "the kernel and its modules have perf's names, by kallsyms and by their files" {
	fg-collapse "$JOB/kernel.txt" | kernel_frames >expected
	grep -q ';zram_submit_bio;.*;lzo1x_1_do_compress' expected
	ours kernel --kallsyms "$JOB/kallsyms" --no-inline | kernel_frames | diff -u expected -
	# The files have other aliases than kallsyms, and sizes, so both readers get only those.
	local by_files=(--no-inline --symfs "$ROOT" --vmlinux "$ROOT".debug/usr/lib/debug/boot/vmlinux-* -i "$JOB/kernel.data")
	perf script "${by_files[@]}" | fg-collapse | kernel_frames >expected
	grep -q ';zram_submit_bio;.*;lzo1x_1_do_compress' expected
	fg-collapse "${by_files[@]}" | kernel_frames | diff -u expected -
}

@test "vmlinux and a module's debug file give inlined frames and lines" {
	ours kernel --symfs "$ROOT.debug" --lines --mark-inline >out
	grep -qE ';ksys_write \([^)]*fs/read_write.c:[0-9]+\);vfs_write ' out
	grep -qE ';zram_submit_bio \([^)]*zram_drv.c:[0-9]+\);__zram_make_request \([^)]*\)_\[i\]' out
}

@test "fg-record works there" {
	for mode in fp dwarf; do
		fg-filter --metric cpu-clock:u --strip labels,modules --hide-frame '^count$' "$JOB/own-$mode.folded" |
			has_its_chains own
	done
	blocked=$(fg-filter --label state=blocked -c -e nanosleep "$JOB/wall.folded" | grep -oE '[0-9]+$')
	((blocked > 450000000 && blocked < 600000000))
}

@test "the commands give there what they give here" {
	for name in plain-fp plain-dwarf; do
		ours "$name" --full | cmp - "$JOB/$name.folded"
		fg-render "$JOB/$name.folded" | cmp - "$JOB/$name.svg"
		fg-report "$JOB/$name.html" | cmp - <(fg-report "$JOB/$name.folded")
	done
	grep -E '[0-9]%.* (ldr|str|add|subs) ' "$JOB/asm.txt"
}
