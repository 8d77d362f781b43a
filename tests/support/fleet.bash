# For the recipes of "A FLEET" in fg-tools(7): a small fleet, with all that a merge in stages could
# get wrong.

# host_files NUMBER: writes one host's into the current folder.
host_files() {
	# Alone, the second line would pass for a differential one.
	lines 'main;idle 0.000000001' 'app;Thread 1 5' "main;job$(($1 % 2)) 1e-1" >plain
	lines ';@like=a label;f 1' ';# no comment 2' 'main;blank ; 3' | gzip >"it's guarded.gz"
	printf 'caf\xe9;\xff\xfe;a\rb;nul\0;\xe2\x80\xa8 %s\r\n' "$1" | zstd >bytes.zst
	lines '@tid=7;@metric=cycles;@dc=west 1;main 12345678901234567890.5' '@time=1.50;main 1' >labels
	lines '@time=1.5;main 2' 'main;idle 0.000000002' 'app;Thread 1; 1' >shorter
	cp "$DATA/shop.perf.txt" perf
}

# make_fleet: ./profiles and ./files.txt, with collapse-shard on PATH. web3 has no stacks.
make_fleet() {
	mkdir -p bin profiles/web{1,2,3}
	(cd profiles/web1 && host_files 1)
	(cd profiles/web2 && host_files 2)
	touch profiles/web3/empty{1..12}
	lines profiles/*/* >files.txt
	recipe 'A shard' >bin/collapse-shard
	chmod +x bin/collapse-shard
	PATH=$PWD/bin:$PATH
}

# expect_one_process: ./expected is what one fg-collapse makes of ./files.txt.
expect_one_process() {
	follow 'One process'
	mv fleet.folded expected
}

# Other kinds of fleet, each in place of the first.
make_differential() {
	rm profiles/web[12]/*
	lines 'main;a 1 2.5' 'app;Thread 1; 3 4' | tee profiles/web{1,2}/{a,b} >/dev/null
	lines profiles/*/* >files.txt
}

make_mixed() {
	make_differential
	lines 'main 1' | tee profiles/web1/{a,b} >/dev/null
}
