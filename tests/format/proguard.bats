# shellcheck disable=SC2016 # Java names hold dollars
load ../support/helpers

# text FRAME...: a sample as report_sample.py writes it, from its root; a frame is "NAME (MODULE)".
text() {
	printf 'app\t1/1 [000] 1.000000: 1 cpu-clock:\n'
	printf '\t            1234 %s\n' "$@" | tac
	echo
}

# restores NAME ORIGINAL [OPTION]...: by ./mapping, for an interpreted frame.
restores() {
	text "$1 (/data/base.apk)" | exits 0 fg-collapse --proguard mapping "${@:3}"
	out_is "app;$2 1"
}

write_mapping() {
	cat >mapping <<-'END'
		# compiler: R8
		com.shop.Cart -> a.b:
		# {"id":"sourceFile","fileName":"Cart.kt"}
		    int count -> a
		    1:4:void add(int):10:13 -> a
		    5:6:void add(long):20:21 -> a
		    void foo() -> b
		    7:7:void bar(int) -> b
		    7:7:void foo(long) -> b
		    1:1:int com.shop.Tax.rate():5:5 -> c
		    1:1:int net():40 -> c
		    1:1:int total():30 -> c
		    2:3:int total():31:32 -> c
		    1:2:void com.shop.Moved.run():8:9 -> d
		    void own() -> e
		    void com.shop.CartKt.access$0() -> e
		      # {"id":"com.android.tools.r8.synthesized"}
		com.shop.Kept -> com.shop.Kept:
		    void main() -> main
	END
}

@test "a class and its method get their names back" {
	write_mapping
	restores a.b.a com.shop.Cart.add
	err_is 'fg-collapse: --proguard restored 1 of 1 distinct Java frame'
	restores 'void a.b.a(int, a.b)' com.shop.Cart.add
	restores 'void a.b.a(int, a.b)' 'com.shop.Cart.add(int, a.b)' --signatures
	restores a.b.toString com.shop.Cart.toString
	restores a.b.d com.shop.Moved.run
}

@test "what was inlined into a method is not that method" {
	write_mapping
	restores a.b.c com.shop.Cart.total
}

@test "a short name of several methods gives them all" {
	write_mapping
	restores a.b.b 'com.shop.Cart.foo|bar'
	err_has 'restored 1 of 1 distinct Java frame; 1 could be several methods'
	restores a.b.e 'com.shop.Cart.own|com.shop.CartKt.access$0'
}

@test "mappings add up, and where they disagree a name could be either's" {
	write_mapping
	lines 'org.lib.Pool -> a.b:' '    void get() -> a' 'org.lib.Key -> k:' >other
	restores k.x org.lib.Key.x --proguard other
	restores a.b.a 'com.shop.Cart.add|org.lib.Pool.get' --proguard other
	restores a.b.a com.shop.Cart.add --proguard mapping
}

@test "only Java frames are restored and counted" {
	write_mapping
	text 'a.b.a (/data/libx.so)' 'com.shop.Kept.main (/data/base.vdex)' 'a.b.a (/data/base.odex)' \
		'a.b.c ([JIT app cache])' 'a.b.a (/data/base.apk!/classes2.dex)' 'x.y (/system/core.jar)' >in
	exits 0 fg-collapse --proguard mapping in
	out_is 'app;a.b.a;com.shop.Kept.main;com.shop.Cart.add;com.shop.Cart.total;com.shop.Cart.add;x.y 1'
	err_is 'fg-collapse: --proguard restored 2 of 4 distinct Java frames'
	restores x.y x.y
	err_has 'restored 0 of 1 distinct Java frame: is the mapping of the build that was recorded?'
}

@test "a thread dump is restored too" {
	write_mapping
	lines 'Full thread dump OpenJDK 64-Bit Server VM:' '' '"main" #1 prio=5 tid=0x1 nid=0x2 runnable' \
		'   java.lang.Thread.State: RUNNABLE' $'\tat a.b.a(SourceFile:1)' |
		exits 0 fg-collapse --proguard mapping
	out_is 'com.shop.Cart.add 1'
}

@test "a mapping may have a byte-order mark, CRLF, tabs and empty lines, or be compressed" {
	write_mapping
	{ printf '\xef\xbb\xbf' && sed 's/^    /\t/; s/$/ \r\n/' mapping | tail -n +3; } | gzip >saved
	mv saved mapping
	restores a.b.c com.shop.Cart.total
	err_is 'fg-collapse: --proguard restored 1 of 1 distinct Java frame'
}

@test "bad lines are skipped aloud, and a file that is no mapping is an error" {
	lines 'A -> a:' 'nonsense' 'B -> b' '    void wrong() -> m' >mapping
	restores a.m A.m
	err_has 'mapping:2: not a line of a ProGuard mapping'
	err_has "mapping:3: a class's line lacks its final ':'"
	exits 2 fg-collapse --strict --proguard mapping /dev/null
	err_has mapping:2:
	lines 'main;work 1' >mapping
	exits 2 fg-collapse --proguard mapping /dev/null
	err_has 'mapping: not a ProGuard or R8 mapping'
	exits 2 fg-collapse --proguard absent /dev/null
	err_has 'absent: No such file'
}

@test "ART's frames are hidden in simpleperf's text too, and recursion in JIT code stays" {
	text 'start (/apex/libc.so)' 'nterp (/apex/libart.so)' 'a.f (/data/base.vdex)' 'stub (/apex/libartd.so)' \
		'a.f ([JIT app cache])' 'a.f ([JIT app cache])' 'art_jni_trampoline (/system/boot.oat)' \
		'native (/data/libx.so)' 'NewString (/apex/libart.so)' >in
	exits 0 fg-collapse --jit in
	out_is 'app;start;a.f;a.f_[j];native;NewString 1'
	exits 0 fg-collapse --art-frames in
	out_is 'app;start;nterp;a.f;stub;a.f;a.f;art_jni_trampoline;native;NewString 1'
}
