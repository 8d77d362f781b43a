# Which source files --embed-source puts in a page. What the page does with them is in browser/.
# shellcheck disable=SC2016 # the backticks and dollars are JavaScript's
load ../support/helpers

# All that page.html holds of its profile, to ./held.
unpack() {
	node -e '
		const packed = /<script id="fg-profile"[^>]*>([^<]*)/.exec(fs.readFileSync("page.html", "utf8"))[1];
		fs.writeFileSync("held", zlib.inflateSync(Buffer.from(packed, "base64")))'
}

# holds TEXT...: of the texts of this test's files, each of which starts with "text of", just these.
holds() {
	unpack
	diff -u <(for name; do echo "text of $name"; done) <(grep -ao 'text of [a-z]*' held | sort)
}

write() {
	mkdir -p "$(dirname "$1")"
	echo "text of $2" >"$1"
}

@test "a page holds source only on request, and only of files that have weight" {
	write a.c hot
	write sub/b.c caller
	write c.c weightless
	write d.c unnamed
	lines "b ($PWD/sub/b.c:1);a (a.c:1) 1" 'c (c.c:1) 0' >in
	exits 0 fg-render in -o page.html
	holds
	exits 0 fg-render --embed-source in -o page.html
	err_is 'fg-render: embedded 2 of 2 source files (27 bytes)'
	holds caller hot
	fg-collapse --keep-order page.html | cmp - in
	lines 'a (a.c:1) 0 0' 'c (c.c:1) 1 0' | fg-render --embed-source -o page.html
	holds weightless
}

@test "nothing outside the current folder is embedded, by whatever path or link" {
	write secret/key.c secret
	write project-2/key.c neighbour
	write project/own.c own
	cd project
	ln -s ../secret/key.c link.c
	ln -s ../secret linked
	ln -s own.c alias.c
	printf 'f (%s:1) 1\n' "$(realpath ../secret/key.c)" "$PWD/../secret/key.c" ../secret/key.c "$PWD-2/key.c" \
		"file://$PWD/link.c" link.c link.c linked/key.c alias.c >in
	exits 0 fg-render --embed-source in -o page.html
	err_has 'embedded 1 of 8 source files'
	err_has 'left out 7 source files, outside the current folder and every --source-dir, such as link.c;'
	holds own
	exits 0 fg-render --embed-source --source-dir . in -o page.html
	holds own
}

@test "--source-dir finds files and lets them in, but no link out of it" {
	write secret.c secret
	write tree/lib/a.c moved
	ln -s ../../secret.c tree/lib/b.c
	mkdir here
	cd here
	lines 'f (/build/lib/a.c:1);g (/build/lib/b.c:1) 1' >in
	exits 0 fg-render --embed-source in -o page.html
	err_has 'left out 2 source files, not found, such as /build/lib/a.c; --source-dir says where to look'
	holds
	exits 0 fg-render --embed-source --source-dir ../tree in -o page.html
	err_has 'embedded 1 of 2 source files'
	holds moved
}

@test "a file that cannot be the profiled one is left out, and a profile without lines is told" {
	write a.c short
	mkfifo pipe.c
	lines 'f (a.c:2);g (pipe.c:1) 1' >in
	exits 0 fg-render --embed-source in -o page.html
	err_has 'left out of the page: a.c has no line 2'
	err_has 'left out pipe.c, not found'
	holds
	lines 'f 1' >in
	exits 0 fg-render --embed-source in -o page.html
	err_has 'embedded no source, as no frame has a source line'
}

@test "source that changed after the build is embedded with its warning, also as it is recorded" {
	needs_recording
	cp "$DATA/programs/spin.c" .
	cc -g -o spin spin.c
	exits 0 fg-record -e cpu-clock:u --embed-source -o page.html ./spin
	unpack
	grep -qa 'static void inner' held
	exits 1 grep -a 'wrong lines' held
	touch -d '1 hour ago' spin
	exits 0 fg-record -e cpu-clock:u --embed-source -o page.html ./spin
	err_has 'spin.c is newer than'
	unpack
	grep -qa 'spin.c is newer than .*wrong lines' held
}

@test "--embed-source reads a profiler's format with its lines" {
	exits 0 fg-render --embed-source "$DATA/cases/perf-srcline-lines.in" -o page.html
	fg-collapse page.html | grep -q ' (.*:[0-9]*)'
}

@test "source goes only into a page" {
	lines 'f (a.c:1) 1' >in
	for command in 'fg-render in' 'fg-render in -o a.pb.gz' 'fg-render --format svg in -o a.html'; do
		# shellcheck disable=SC2086 # a command and its words
		exits 2 $command --embed-source
		err_has '--embed-source is for an HTML page'
	done
	exits 125 fg-record --embed-source -o a.svg true
	err_has '--embed-source is for an HTML page'
	exits 2 fg-render --source-dir . in -o a.html
	err_has '--source-dir needs --embed-source'
}
