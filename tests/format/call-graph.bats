# shellcheck disable=SC2016 # a backtick follows a module
load ../support/helpers
load ../support/manual

INFERRED="it holds callers and callees, not stacks: each function's own weight is exact, and deeper stacks are inferred"

# graph LINE...: writes ./in. A line is "FUNCTION COST", or "CALLER CALLEE COST".
graph() {
	lines "$@" | awk 'BEGIN { print "events: Ir" }
		{ print "fn=" $1; if (NF == 3) print "cfn=" $2 "\ncalls=1 1"; print 1, $NF }' >in
}

# leaves: each function's own weight.
leaves() {
	sed -E 's/^.*;//' | fg-collapse --counts 1
}

@test "the manual's recipe: a real run agrees with callgrind_annotate" {
	cat >app.c <<-'END'
		static volatile int sum;
		void leaf(int n) { while (n--) sum += n; }
		void shared(int n) { leaf(n); sum++; }
		int odd(int n);
		int even(int n) { return n ? odd(n - 1) : 1; }
		int odd(int n) { return n ? even(n - 1) : 0; }
		void small(void) { shared(100); }
		void large(void) { shared(9000); leaf(50); }
		int main(void) { small(); large(); return !even(30); }
	END
	cc -gdwarf-4 -o app app.c
	follow callgrind fg-formats.7
	[[ $(grep -c inferred err) == 1 ]]
	annotated() {
		callgrind_annotate --auto=no --threshold=100 --show-percs=no "$@" app.callgrind | grep "$SHOWN" |
			sed -nE "s/'[0-9]+//; s/ \[.*//; s/^ *([0-9,]+) +[^ ]*:(.*)/\2 \1/p" | tr -d , | fg-collapse --counts 1
	}
	fg-collapse --signatures app.callgrind | leaves | diff -u <(SHOWN=. annotated) -
	local function
	for function in main small large shared leaf; do
		[[ $(kept_weight --metric Ir -xe "$function" app.callgrind) == "$(SHOWN='/app]$' annotated --inclusive=yes | awk -v f="$function" '$1 == f { print $2 }')" ]]
	done
	fg-collapse --lines app.callgrind | grep -E 'main \(.*app.c:9\);small \(.*:7\);shared \(.*:3\);leaf \(.*:2\) '
	[[ $(kept_weight --metric calls --leaf '^even$' app.callgrind) == 16 ]]
}

@test "the manual's recipe: a real cProfile agrees with pstats" {
	cat >app.py <<-'END'
		import json
		def fib(n): return n if n < 2 else fib(n - 1) + fib(n - 2)
		def encode(): return json.dumps([fib(n) for n in range(12)])
		encode()
	END
	follow pstats fg-formats.7
	[[ $(grep -c inferred err) == 1 ]]
	fg-collapse --labels metric --lines app.prof >out
	python3 - <<-'END'
		import collections, pstats
		def frame(file, line, name): return name if file == "~" else f"{name} ({file}:{line})"
		own, pairs = collections.Counter(), collections.Counter()
		for text in open("out"):
		    stack, weight = text.rsplit(" ", 1)
		    metric, _, *frames = stack.split(";")
		    own[metric, frames[-1]] += float(weight)
		    pairs[(metric, *frames[-2:])] += float(weight)
		stats = pstats.Stats("app.prof").stats
		assert len(stats) > 20
		for function, (_, calls, time, _, callers) in stats.items():
		    name = frame(*function)
		    assert own["@metric=calls", name] == calls, name
		    assert abs(own["@metric=time", name] - time) < 2e-9, name
		    for caller, (_, _, time, _) in callers.items():
		        assert abs(pairs["@metric=time", frame(*caller), name] - time) < 2e-8, (caller, name)
	END
}

@test "a function's costs are shared among its callers in proportion" {
	graph 'main 1' 'main a 30' 'main b 90' 'a f 30' 'b f 90' 'f 40' 'f g 80' 'g 80'
	exits 0 fg-collapse in
	out_is 'main 1' 'main;a;f 10' 'main;a;f;g 20' 'main;b;f 30' 'main;b;f;g 60'
	err_has "in: $INFERRED"
}

@test "cost that no call explains is a stack of its own" {
	graph 'main f 30' 'f 100'
	exits 0 fg-collapse in
	out_is 'f 70' 'main;f 30'
}

@test "a cycle is entered where most cost comes in, also if the root lies in it" {
	graph 'main a 1' 'main b 99' 'a 60' 'b 40' 'a b 500' 'b a 559' 'a a 70'
	exits 0 fg-collapse in
	out_is 'main;b 40' 'main;b;a 60'
	graph 'load exec 30' 'load 10' 'exec 5' 'exec load 40' 'exec work 60' 'work 60'
	exits 0 fg-collapse in
	out_is 'exec 5' 'exec;load 10' 'exec;work 60'
}

@test "2^60 paths give few stacks, and each call its exact cost" {
	python3 - <<-'END'
		import collections, random, subprocess
		random.seed(1)
		layers = [["main"]] + [[f"f{i}_{j}" for j in range(2)] for i in range(60)]
		own, calls = {}, {}
		for layer, above in zip(layers[::-1], layers[-2::-1] + [[]]):
		    for f in layer:
		        own[f] = random.randrange(10**9)
		        total = own[f] + sum(cost for (caller, _), cost in calls.items() if caller == f)
		        part = random.randrange(total) if len(above) > 1 else total
		        calls.update({(caller, f): cost for caller, cost in zip(above, (part, total - part))})
		text = "events: Ir\n" + "".join(f"fn={f}\n1 {cost}\n" for f, cost in own.items())
		text += "".join(f"fn={f}\ncfn={g}\ncalls=1 1\n1 {cost}\n" for (f, g), cost in calls.items())
		stacks = subprocess.run(["fg-collapse"], input=text, text=True, stdout=subprocess.PIPE, check=True).stdout.splitlines()
		assert len(stacks) < 101000
		found = collections.Counter()
		for line in stacks:
		    stack, weight = line.split()
		    frames = stack.split(";")
		    for key in [frames[-1], *zip(frames, frames[1:])]:
		        found[key] += int(weight)
		assert found == {**own, **calls}
	END
}

@test "the light parts of one callee do not all go to one caller" {
	local lines=('main a 2000' 'main b 2000' 'a f 2000' 'b f 2000' 'f g 2000' 'f h 2000' 'main 1000000000') i
	for i in {1..200}; do lines+=("g g$i 10" "g$i 10" "h h$i 10" "h$i 10"); done
	graph "${lines[@]}"
	local weight
	weight=$(kept_weight --metric Ir --show-stack '^a$' --show-stack '^g$' in)
	((weight > 900 && weight < 1100))
}

@test "functions that all call each other keep their own costs" {
	awk 'BEGIN { print "events: Ir"; for (f = 1; f <= 700; f++) { print "fn=f" f "\n1 " f
		for (g = 1; g <= 700; g += 7) print "cfn=f" (f + g) % 700 + 1 "\ncalls=1 1\n1 " g * f % 1000 } }' >in
	fg-collapse in | leaves | diff -u <(seq 700 | sed 's/.*/f& &/' | fg-collapse) -
}

@test "a stack is cut at 1,000 frames, aloud" {
	awk 'BEGIN { print "events: Ir"; for (f = 1; f < 1500; f++) print "fn=f" f "\ncfn=f" f + 1 "\ncalls=1 1\n1 7"
		print "fn=f1500\n1 7" }' >in
	exits 0 fg-collapse in
	out_is "$(seq -s ';' -f f%g 501 1500) 7"
	err_has 'no more than 1,000 frames are inferred'
}

@test "callgrind: short names, relative positions, jumps, inlined files and units" {
	exits 0 fg-collapse --full --lines "$TESTS_DIR/fuzz/seeds/callgrind/valgrind"
	err_has 'left out a Time of -2'
	grep -Fx '@metric=Time;@unit=10ns;@comm=app;@pid=7;@tid=1;app`main (a.c:3) 1' out
	grep '^@metric=Ir' out | leaves | diff -u - <(lines 'app`f (a.c:1) 10' 'app`f (a.c:9) 10' 'app`f (b.h:2) 5' \
		'app`main (a.c:3) 5' 'l.so`0x1f 20')
}

@test "callgrind: an event's description gives its unit" {
	lines 'event: sysTime : sysTime (elapsed ms)' 'events: sysTime' 'fn=f' '1 2' | exits 0 fg-collapse --labels metric
	out_is '@metric=sysTime;@unit=ms;f 2'
}

@test "callgrind: parts, and a callee whose file is left out" {
	lines 'thread: 1' 'events: Ir' 'fl=a' 'fn=(1) main' 'cfn=(2) f' 'calls=0 1' '1 4' 'note: x' 'fl=b' 'fn=(2)' '1 4' \
		'part: 2' 'thread: 2' 'events: Ir' 'fn=(2)' '1 3' >in
	exits 0 fg-collapse --labels tid in
	out_is '@tid=1;main;f 4' '@tid=2;f 3'
}

@test "callgrind: a cut file and bad lines are named" {
	head -n -4 "$TESTS_DIR/fuzz/seeds/callgrind/valgrind" >in
	exits 0 fg-collapse in
	err_has 'the file is cut short'
	lines 'events: Ir' 'fn=f' '1 2 3' '1 2' >in
	exits 0 fg-collapse in
	out_is 'f 2'
	err_has 'in:3: not the positions and costs that were declared'
	lines 'events: Ir' 'fn=(1)' >in
	exits 2 fg-collapse in
	err_is 'fg-collapse: in:2: the name (1) is used before it is defined'
}

@test "pstats: every version of marshal, and the bare counts of the profile module" {
	local version
	for version in 0 1 2 3 4; do
		python3 - "$version" >in <<-'END'
			import marshal, sys
			f, g, h = ("C:\\src\\a.py", 1, "f"), ("/src/b.py", 5, "g"), ("~", 0, "<len>")
			sys.stdout.buffer.write(marshal.dumps({
			    f: (1, 1, 0.5, 2.5, {}), g: (1, 1, 1.0, 1.25, {f: 1}), h: (2**40, 2**40, 1.0, 1.0, {f: 3 * 2**38, g: 2**38})
			}, int(sys.argv[1])))
		END
		exits 0 fg-collapse --modules in
		out_is 'a.py`f 0.5' 'a.py`f;<len> 0.75' 'a.py`f;b.py`g 1' 'a.py`f;b.py`g;<len> 0.25'
	done
	exits 2 fg-collapse < <(head -c -9 in)
	err_has 'the file is cut short'
	exits 2 fg-collapse < <(cat in in)
	err_has "byte $(wc -c <in): more follows the profile"
}

@test "pstats: code is refused" {
	python3 -c 'import marshal, sys; sys.stdout.buffer.write(marshal.dumps({("a", 1, "f"): compile("1", "", "eval")}))' >in
	exits 2 fg-collapse in
	err_has "pstats has a function's counts, times and callers here"
	python3 -m profile -o in /dev/null
	exits 2 fg-collapse in
	err_has 'record with -m cProfile'
}
