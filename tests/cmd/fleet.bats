load ../support/helpers

# Many files in one fg-collapse.

# alike STATUS ARGUMENT...: fg-collapse says and writes the same with any number of threads.
alike() {
	local threads
	exits "$1" fg-collapse -j1 "${@:2}"
	cp out out.1
	cp err err.1
	for threads in 2 7 200; do
		exits "$1" fg-collapse -j "$threads" "${@:2}"
		cmp out.1 out
		diff -au err.1 err
	done
}

# hosts COUNT: webN.folded, each with a stack of its own and two that all have, listed in ./list.
hosts() {
	awk -v count="$1" 'BEGIN {
		for (host = 1; host <= count; host++) {
			file = "web" host ".folded"
			printf "main;job%d 1\nmain;idle 0.1\nmain;read %d\n", host, host >file
			close(file)
			print file
		}
	}' >list
}

@test "5,000 files, plain and compressed, merge within 64 descriptors" {
	hosts 5000
	gzip web*1.folded
	zstd -q --rm web*2.folded
	lines web* >list
	(
		ulimit -n 64
		alike 0 --files-from list
		err_is
		{
			seq -f 'main;job%g 1' 5000
			lines 'main;idle 500' 'main;read 12502500'
		} | LC_ALL=C sort | cmp - out

		alike 0 --files-from list --keep-going --set-label dc=west --label-from-path 'host=(web\d+)'
		err_is
		awk 'BEGIN {
			for (host = 1; host <= 5000; host++) {
				start = "@dc=west;@host=web" host ";main;"
				print start "idle 0.1\n" start "job" host " 1\n" start "read " host
			}
		}' | LC_ALL=C sort | cmp - out
	)
}

@test "warnings come in the order of the list, and a bad file adds nothing" {
	hosts 300
	lines 'main;idle 1' 'cut' >web20.folded
	seq -f 'lost;f%g 1' 50000 | gzip | head -c -9 >web21.folded
	rm web22.folded
	cp "$DATA/shop.perf.txt" web23.folded
	: >web24.folded
	sed -i 's/^web25\./db25./' list
	lines 'lost 9e28' 'lost 9e28' >web290.folded
	alike 0 --keep-going --files-from list --label-from-path 'tier=(web)'
	sed -i 's/byte [0-9]*/byte N/; s/\(wrote cycles:u\).*/\1/; s/\(web290.folded:2\):.*/\1/' err
	err_is 'fg-collapse: web20.folded:2: no weight at the end of the line' \
		'fg-collapse: web20.folded: skipped 1 malformed line of 2; --strict makes that an error' \
		'fg-collapse: web21.folded: byte N: the gzip data is cut short' \
		'fg-collapse: web22.folded: No such file or directory' \
		'fg-collapse: web23.folded: wrote cycles:u' \
		'fg-collapse: web24.folded: no samples' \
		'fg-collapse: db25.folded: the path does not match --label-from-path tier=(web)' \
		'fg-collapse: web290.folded:2' \
		'fg-collapse: skipped 4 of 300 files'
	grep -qx '@tier=web;main;idle 30.3' out
	grep -qx '@tier=web;till_2;main;scan;sys_read 100' out
	run ! grep lost out
}

@test "the first error of the list is reported, though a later one is found sooner" {
	hosts 40
	{ seq -f 'f%g 1' 200000 && echo cut; } >web3.folded
	rm web4.folded
	lines 'a 1' 'unheard of' >web5.folded
	alike 2 --strict --files-from list
	err_is 'fg-collapse: web3.folded:200001: no weight at the end of the line'
	out_is
}

@test "--keep-going does not excuse files that cannot be added up" {
	hosts 40
	lines 'main 1 2' >web30.folded
	alike 2 --keep-going --files-from list
	err_has 'web30.folded: plain and differential lines cannot be mixed'
	lines 'main 9e28' | tee web30.folded >web31.folded
	alike 2 --keep-going --files-from list
	err_has 'web31.folded: '
	err_has '10^29'
}

@test "large files, pipes and standard input take their turn among small files" {
	hosts 3
	repeat 400000 'main;a long way down;read 1' >large
	exits 0 fg-collapse -j4 web1.folded large <(gzip <web2.folded) - web1.folded <web3.folded
	out_is 'main;a long way down;read 400000' 'main;idle 0.4' 'main;job1 2' 'main;job2 1' \
		'main;job3 1' 'main;read 7'
}

@test "each file has its own first time and choice of metric" {
	lines '@metric=a;@time=5;f 1' '@metric=b;@time=6;f 2' '@metric=b;@time=6;g 3' '@metric=b;@time=8;g 4' >one
	lines '@metric=b;@time=8;g 10' '@metric=b;@time=9;g 20' >two
	alike 0 --metric b --relative-time --time 0,2 one two
	out_is '@metric=b;@time=0.000000;g 10' '@metric=b;@time=1.000000;f 2' \
		'@metric=b;@time=1.000000;g 23'
}

@test "a worker that forgets its names still merges by name" {
	awk 'BEGIN { for (i = 0; i < 6000; i++) printf "main;%01000d 1\n", i }' >names
	local copy
	for copy in {1..6}; do
		sed "s/;/;$copy/" names >"copy$copy"
	done
	exits 0 fg-collapse -j1 copy? copy?
	sed 's/1$/2/' copy? | cmp - out
}
