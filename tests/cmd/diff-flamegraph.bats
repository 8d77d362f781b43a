load ../support/helpers

# Debian has FlameGraph's renderer only as a part of libdevel-nytprof-perl.
FLAMEGRAPH=/usr/share/perl5/Devel/NYTProf/flamegraph.pl

@test "flamegraph.pl reads what fg-diff writes, fractions and guards included" {
	[[ -e $FLAMEGRAPH ]] || skip 'libdevel-nytprof-perl is not installed'
	lines 'a;Thread 1; 1.6' >old
	lines 'a;Thread 1; 400' >new
	fg-diff old new | exits 0 perl "$FLAMEGRAPH"
	err_is
	grep -F '<title>Thread 1 (400 samples, 100.00%; +99.60%)' out
}
