# shellcheck disable=SC2016 # a backtick follows a module
load ../support/helpers

# frames FRAME... and count N print as DTrace does.
frames() { printf '              %s\n' "$@"; }
count() { printf ' %16s\n' "$1"; }

@test "a frame keeps its module and whole name, and loses its offset and arguments" {
	frames 'a.out`ns::f<void (*)(int)>(int, char*) const+0x1c' 'a.out`X::operator+(X)+0x4' \
		'a.out`_$LT$$u5b$u8$u3b$$u20$2$u5d$$u20$as$u20$a..B$GT$::c::h0123456789abcdef (.llvm.7)+0x9' \
		'libc.so.1`0xfee1' 0x8040 >in
	count 3 >>in
	exits 0 fg-collapse in
	out_is '0x8040;libc.so.1`0xfee1;a.out`<[u8: 2] as a::B>::c;a.out`X::operator+;a.out`ns::f<void (*)(int)> 3'
	err_is
}

@test "a stack helper's frames are JIT code, and may hold what was inlined" {
	{ frames 'shop/Cart.add->shop/Item.price' 'libjvm.so`call+0x1' && count 1; } >in
	exits 0 fg-collapse --jit in
	out_is 'libjvm.so`call;shop/Cart.add_[j];shop/Item.price_[i] 1'
}

@test "an address for a leaf is summed up as unresolved" {
	{ frames 'app`0x10' 'app`main+0x1' && count 1; } | exits 0 fg-collapse
	err_has '100% of the weight is in code with no symbol (app 100%)'
}

@test "the kernel's stack goes on top and is marked, in either order of the keys" {
	{
		echo && frames 'zfs`zio+0x1' 'unix`sys+0x2' && echo && frames 'app`main+0x3' && count 2
		echo && frames 'app`main+0x3' && echo && frames 'zfs`zio+0x1' 'unix`sys+0x2' && count 5
		echo && frames 'unix`idle+0x2' && echo && count 1
	} | exits 0 fg-collapse --kernel
	out_is 'app`main;unix`sys_[k];zfs`zio_[k] 7' 'unix`idle_[k] 1'
}

@test "other keys are root frames, the first string the command; an empty stack counts" {
	{
		printf '\n  %-50s\n' 'web server' && frames 'app`f+0x1' && count 2
		printf ' %8d\n' 41 && frames 'app`f+0x1' && count 3
		printf ' %8d  %-50s %8d\n' 41 sh 7 && frames 'app`f+0x1' && count 4
		echo && frames 'app`f+0x1' && printf '  %-50s %16d\n' sh 5
		echo && count 6
	} >in
	exits 0 fg-collapse in
	out_is '41;app`f 3' '[unknown] 6' 'sh;41;7;app`f 4' 'sh;app`f 5' 'web_server;app`f 2'
	err_is
	fg-collapse --labels comm in | grep -Fx '@comm=web server;app`f 2'
}

@test "a banner is silent; drops, histograms and a cut stack are not" {
	{
		lines 'Sampling... Hit Ctrl-C to end.' "dtrace: description 'profile-97' matched 1 probe" '^C' ''
		frames 'app`f+0x1' && count 2
		lines 'dtrace: 12 aggregation drops on CPU 0' ''
		frames 'app`g+0x1'
		lines '' '           value  ------------- Distribution ------------- count' \
			'               4 |@@@@                                     9' ''
		frames 'app`h+0x1'
	} >in
	exits 0 fg-collapse in
	out_is 'app`f 2'
	err_has 'in:7: DTrace reports a drop or an error'
	err_has 'in:11: a histogram'
	err_has 'in:14: the text ends before the count of its last stack'
	exits 2 fg-collapse --strict in
}

@test "records that span many blocks give their sums on any number of threads" {
	awk 'BEGIN {
		for (i = 0; i < 30000; i++) {
			printf "%9d\n%14sunix`k%d+0x%x\n\n%14sapp`u%d+0x1\n%17d\n", i % 2, "", i % 7, i, "", i % 5, i >"in"
			sum[i % 2 ";app`u" i % 5 ";unix`k" i % 7] += i
		}
		for (stack in sum) print stack, sum[stack]
	}' | LC_ALL=C sort >expected
	fg-collapse --strict -j1 in | diff -u expected -
	sed 's/$/\r/' in | fg-collapse --strict -j4 | diff -u expected -
}
