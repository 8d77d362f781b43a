load ../support/helpers

# Several files at one path: each sample gets the names of the file that ran, or else a word on why not.
# apple and pear differ only in the name of a function; their -bare builds have no build id.

setup_file() {
	local name
	for name in apple pear; do
		cc -O0 -DWORK=${name}_work -c "$DATA/programs/named.c" -o "$BATS_FILE_TMPDIR/$name.o"
		cc "$BATS_FILE_TMPDIR/$name.o" -o "$BATS_FILE_TMPDIR/$name" -Wl,--build-id
		cc "$BATS_FILE_TMPDIR/$name.o" -o "$BATS_FILE_TMPDIR/$name-bare" -Wl,--build-id=none
	done
}

setup() {
	cd "$BATS_TEST_TMPDIR" || return
	export HOME=$PWD
	cp "$BATS_FILE_TMPDIR"/{apple,pear}{,-bare} .
	mkfifo go
}

teardown() {
	[[ -z ${recorder:-} ]] || kill -KILL "$recorder" 2>/dev/null || true
	true <>go
}

# named COMM: most of its samples in ./out have its own function, and none has the other's.
named() {
	awk -v comm="$1" 'index($0, "@comm=" comm ";") {
			all += $NF
			if (index($0, comm "_work")) right += $NF; else if (/_work/) wrong += $NF
		}
		END { exit wrong || right <= all / 2 }' out || {
		cat out err
		return 1
	}
}

# nameless COMM: it has samples in ./out, and none has either function.
nameless() {
	grep -qF "@comm=$1;" out && ! grep "@comm=$1;.*_work" out
}

by_perf() {
	needs_perf
	user_perf record -q -N --no-bpf-event -e cpu-clock:u -c 1000000 -g "$@"
}

# start_recorder [COMMAND]...: in the background, with streamed stacks in ./out.
start_recorder() {
	needs_recording
	"${AS[@]}" fg-record -e cpu-clock:u --call-graph fp "$@" >out 2>err 3>&- &
	recorder=$!
}

finish_recorder() {
	wait "$recorder"
	recorder=
}

# holds_copies COUNT: the recorder holds so many of this test's programs. A copy is open until its
# first sample, which may fall in its start, and mapped from then on.
holds_copies() {
	local open mapped
	open=$(find "/proc/$recorder/fd" -lname '/memfd:*' -exec stat -Lc %i {} +)
	mapped=$(awk '$6 ~ "^/memfd:" { print $5 }' "/proc/$recorder/maps")
	(($(lines "$open" "$mapped" | sort -u | grep -c .) == $1))
}

# Threads run on for a while after kill has returned.
has_stopped() {
	[[ $(cut -d ' ' -f 3 "/proc/$recorder"/task/*/stat | sort -u) == T ]]
}

# unseen COMMAND...: runs it while the recorder stands still.
unseen() {
	kill -STOP "$recorder"
	eventually has_stopped
	"$@"
	kill -CONT "$recorder"
}

# run_on: lets those that wait for ./go run, and waits for ./ended.
run_on() {
	true >go
	eventually test -e ended
}

@test "perf.data: the file that is at a path now does not name the one before it" {
	by_perf sh -c 'ln pear app && ./app pear && ln -f apple app && ./app apple'
	exits 0 fg-collapse --labels comm perf.data
	named apple
	nameless pear
	err_has "$PWD/app was several files while it was recorded"
}

@test "perf.data: without a build id, a file with another inode is warned of, in a pipe too" {
	cp apple app
	by_perf -o - ./app apple >stream
	exits 0 fg-collapse --labels comm < <(cat stream)
	named apple
	run ! grep -F "$PWD/app" err
	mv pear app
	exits 0 fg-collapse < <(cat stream)
	err_has "may have a wrong name, as $PWD/app has another inode than in the recording"
}

@test "fg-record: a program that is replaced or overwritten before its samples are read keeps its names" {
	local build replace
	for build in '' -bare; do
		for replace in 'cp --remove-destination' cp; do
			rm -f app ended
			cp "apple$build" app
			start_recorder sh -c "./app apple go; $replace pear$build app; touch ended; ./app pear"
			eventually holds_copies 1
			unseen run_on
			finish_recorder
			named apple
			named pear
		done
	done
}

@test "fg-record: a program that is overwritten before it is opened gets no other's names" {
	local build
	for build in '' -bare; do
		rm -f ended
		cp "apple$build" app
		start_recorder sh -c "touch started; true <go; ./app apple; cp pear$build app; touch ended"
		eventually rm started 2>/dev/null
		unseen run_on
		finish_recorder
		nameless apple
		err_has "$PWD/app"
	done
}

@test "fg-record: an old file that is overwritten once it is in use ends no recording" {
	cp apple app
	touch -d 2001-01-01 app
	start_recorder sh -c './app apple; true <go; cp pear app; ./app pear'
	eventually grep -q apple_work out
	true >go
	finish_recorder
	named apple
	named pear
}

@test "fg-record: two containers that are gone keep their own names for one path" {
	unshare -Urm true || skip "namespaces may not be made here"
	mkdir inside
	cat >contain <<-'END'
		unshare -Urm sh -c "mount -t tmpfs none inside && cp $1$2 inside/app && exec inside/app $1 go"
	END
	local build
	for build in '' -bare; do
		rm -f ended
		start_recorder sh -c "sh contain apple $build & sh contain pear $build; wait; touch ended"
		eventually holds_copies 2
		exec 5<>go
		unseen eventually test -e ended
		exec 5>&-
		finish_recorder
		named apple
		named pear
	done
}

@test "fg-record: a child that has ended is named through its container's shell" {
	unshare -Urm true || skip "namespaces may not be made here"
	mkdir inside
	start_recorder unshare -Urm sh -c 'mount -t tmpfs none inside && cp apple inside/app &&
		touch started && true <go && inside/app apple && touch ended && true <go'
	eventually test -e started
	unseen run_on
	eventually grep -q apple_work out
	true >go
	finish_recorder
	named apple
}

@test "fg-record: -p names a program that was deleted before" {
	local build
	for build in '' -bare; do
		cp "apple$build" app
		./app apple go 3>&- &
		eventually grep -qx apple /proc/$!/comm
		cp --remove-destination "pear$build" app
		start_recorder -p $!
		eventually holds_copies 1
		true >go
		finish_recorder
		named apple
	done
}

@test "fg-record: hundreds of programs take few descriptors" {
	# shellcheck disable=SC2016
	AS=(bash -c 'ulimit -n $((64 + 4 * $(getconf _NPROCESSORS_CONF))) && exec "$@"' -)
	tee app{1..150} <apple-bare >/dev/null
	chmod +x app[0-9]*
	# Each ends at once, as it cannot open its FIFO.
	# shellcheck disable=SC2016
	start_recorder sh -c 'for app in app[0-9]*; do ./$app brief none; done; ./pear pear'
	finish_recorder
	named pear
}
