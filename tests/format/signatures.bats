# --signatures, which parts overloads.
# shellcheck disable=SC2016 # the backticks are those of frames
load ../support/helpers
load ../support/programs

OUTER='Cart::add<void (int)>(Box<void (int)>, int (*)(long))'
CHAIN="main;$OUTER;Cart::add(char) const;Cart::add(int) const"

@test "C++ overloads part in perf.data and its text, and frames still split into their parts" {
	needs c++
	COMPILER=c++ PROGRAM=overloads.cc build
	record --call-graph dwarf,1024 ./app
	collapse
	[[ $(heaviest) == *';main;Cart::add<void (int)>;Cart::add;Cart::add' ]]
	collapse --signatures
	[[ $(heaviest) == *";$CHAIN" ]]

	fg-collapse --signatures --modules --lines --mark-inline perf.data >whole
	fg-filter -F -x --prune "$OUTER" whole | fg-group module,function,file,line >out
	[[ $(heaviest) == "app;$OUTER;$DATA/programs/overloads.cc;24" ]]
	fg-filter --strip modules,lines,marks whole >out
	[[ $(heaviest) == *";$CHAIN" ]]

	user_perf script --no-inline >text
	exits 0 fg-collapse --signatures text
	err_has '--signatures found none'
	exits 0 fg-collapse --signatures --inline text
	[[ $(heaviest) == *";$CHAIN" ]]
}

@test "fg-record takes the flag" {
	needs c++
	needs_recording
	COMPILER=c++ PROGRAM=overloads.cc build
	exits 0 fg-record --signatures -e cpu-clock:u -o all -- ./app
	fg-filter --strip modules all >out
	[[ $(heaviest) == *";$CHAIN" ]]
}

# frame NAME MODULE: a sample of perf script.
frame() {
	printf 'app 1 1.0: 1 cycles:\n\t1 %s+0x1 (%s)\n\n' "$@"
}

@test "text keeps the signatures that it has, but not gcc's clones" {
	{
		frame 'ns::f(int) const &' /app
		frame 'ns::f(int) const & [clone .isra.0] [clone .cold]' /app
		frame 'ns::f(long)' /app
		frame 'int App.add(java.lang.String, long[])' /tmp/perf-1.map
		frame 'Lcom/App;::add(Ljava/lang/String;)V->Lcom/App;::add(I)V' /tmp/perf-1.map
	} >in
	exits 0 fg-collapse --signatures --modules in
	out_is 'app;app`ns::f(int) const & 2' 'app;app`ns::f(long) 1' \
		'app;perf-1.map`com/App:::add(Ljava/lang/String:)V;perf-1.map`com/App:::add(I)V_[i] 1' \
		'app;perf-1.map`int App.add(java.lang.String, long[]) 1'
	err_is
}

@test "a real JVM's overloads part" {
	needs javac
	needs_recording
	cat >Sum.java <<'EOF'
public class Sum {
    static volatile int sum;
    static void add(int n) { for (int i = 0; i < n; i++) sum += i; }
    static void add(String text) { add(text.length() * 30); }
    public static void main(String[] args) { for (int i = 0; i < 100000; i++) add("text"); }
}
EOF
	javac Sum.java
	fg-record --signatures --call-graph fp -e cpu-clock:u -o out -- java -XX:-Inline -Xbatch Sum
	grep -F 'Sum.add(java.lang.String);' out | grep -F 'Sum.add(int) '
}
