load ../support/helpers

@test "a row a bucket, empty ones too, whatever the order of the lines" {
	lines '@time=13.9;m;c 1' '@time=10.5;m;a (x.c:1) 3' '@time=10.999999;m;b 4' '@time=10;a (x.c:2) 3' \
		'@time=11;m;z 2.5' '@time=11.5;m;y 2.5' >in
	exits 0 fg-report --timeline=1 in
	out_is 'time  weight   share                        top function' \
		'  10      10  62.50%  ████████████████████  a (x.c)' \
		'  11       5  31.25%  ██████████            y' \
		'  12       0   0.00%' \
		'  13       1   6.25%  ██                    c'
	err_is
	exits 0 fg-report --timeline=1.5 --format csv in
	out_is time,value,topFunction '9.0,3,a (x.c)' 10.5,12,b 12.0,0, 13.5,1,c
}

@test "times before zero round down" {
	lines '@time=-0.25;a 1' '@time=0.1;b 2' | exits 0 fg-report --timeline=.2 --format json
	out_is '[' '{"time":-0.4,"value":1,"topFunction":"a"},' '{"time":-0.2,"value":0,"topFunction":""},' \
		'{"time":0.0,"value":2,"topFunction":"b"}' ']'
}

@test "the default bucket is round, and no finer than the times" {
	lines '@time=100.000001;a 1' '@time=107.3;a 1' | exits 0 fg-report --timeline --format csv
	[[ $(sed -n '2p; 3p; $p' out | xargs) == '100.0,1,a 100.2,0, 107.2,1,a' ]]
	lines '@time=3;a 1' '@time=6;a 1' '@time=12;a 1' | exits 0 fg-report --timeline --format csv
	out_is time,value,topFunction 3,1,a 6,1,a 9,0, 12,1,a
	lines '@time=1.5;a 1' | exits 0 fg-report --timeline --format csv
	out_is time,value,topFunction 1.500000,1,a
}

@test "a timeline shows one metric, or a ratio's two" {
	lines '@metric=cycles;@time=0;a 2' '@metric=ins;@time=0;b 3' '@metric=ins;@time=1;b 1' >in
	exits 0 fg-report --timeline=1 --format csv in
	out_is time,value,topFunction 0,2,a
	err_is 'fg-report: showing cycles; --metric chooses another: ins'
	exits 0 fg-report --timeline=1 --format csv --ratio ins/cycles in
	out_is time,value_cycles,value_ins,ratio,topFunction 0,2,3,1.5,a 1,0,1,,
}

@test "sides and differential lines" {
	lines '@side=callers;@time=0;leaf;root 1' | exits 0 fg-report --timeline=1 --format csv
	out_is time,value,topFunction 0,1,leaf
	lines '@side=callers;@time=0;f;root 1' '@side=callees;@time=0;f;g 1' | exits 0 fg-report --timeline=1 --format csv
	out_is time,value,topFunction 0,1,g
	lines '@time=0;a 5 2' | exits 0 fg-report --timeline=1 --format csv
	out_is time,value,before,change,topFunction 0,2,5,-3,a
}

@test "missing and bad times are named, and too many buckets refused" {
	lines 'a 1' | exits 2 fg-report --timeline
	err_is "fg-report: no line has the label 'time'; if the profile has times, fg-collapse --labels time writes it"
	lines 'a 1' '@time=0;a 3' | exits 0 fg-report --timeline
	err_has 'left out 25.00% of the weight'
	lines '@time=noon;a 1' | exits 2 fg-report --timeline
	err_has "stdin:1: the time 'noon' is not a number of seconds"
	lines '@time=-4000000000;a 1' '@time=4000000000;a 1' >in
	exits 2 fg-report --timeline=1 in
	err_has 'over the limit of 1,000,000'
	exits 0 fg-report --timeline in
	exits 1 fg-report --timeline /dev/null
}

@test "a span counts in each bucket for its part, and the last bucket is where it ends" {
	local wait='@metric=offcpu-time;@unit=ms'
	lines "$wait;@tid=1;@time=0.75;long 2250" "$wait;@tid=2;@time=1.5;short 1200" "$wait;@time=0;instant 1100" |
		exits 0 fg-report --timeline=1 --format csv
	out_is time,value,topFunction 0,1350,instant 1,1500,long 2,1700,long
	lines "$wait;@tid=1;@time=7;a 100" | exits 0 fg-report --timeline --format csv
	[[ $(sed -n '2p; $p' out | xargs) == '7.000,2,a 7.098,2,a' ]]
	lines "$wait;@tid=1;@time=7;a 1e20" | exits 2 fg-report --timeline
	err_has 'lasts past the latest time'
}
