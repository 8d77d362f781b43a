# shellcheck disable=SC2016 # a backtick follows a module
load ../support/helpers

# data/releases has files as each release wrote them: folded text of version 1, and HTML pages of
# version 1. Users keep such files, so never write them again; a new version adds a folder.

OLD=$DATA/releases/0.1.0

@test "folded text and pages of 0.1.0 give back every line" {
	local name file
	for name in plain differential; do
		for file in "$OLD/$name".{folded,html.gz}; do
			exits 0 fg-collapse --strict --keep-order "$file"
			cmp "$OLD/$name.folded" out
			err_is
		done
	done
}

# To give a line back is not yet to understand it. Inverting shows where each part ends.
@test "their labels, frames, guards and weights keep their meaning" {
	exits 0 fg-invert --strict --keep-order "$OLD/plain.folded"
	out_is '@metric=cycles;@comm=a b;@pid=7;@tid=9;@cpu=1;@time=812.000250;vmlinux`read_[k];inner_[i];app`main (a.c:3:1) 250000' \
		'@metric=alloc;@unit=bytes;@zone=x=y;List`1.Add;main 0.000000001' \
		'@side=callees;a;b 99999999999999999999999999998.5' 'größe;main 0' 'Thread 1;app 5' \
		'f;@not=label 2' 'g;# no comment 3' '"&amp;</script><!-- 1' $'cr\rx;bad\xff 7'
	exits 0 fg-invert --strict --keep-order "$OLD/differential.folded"
	out_is 'Thread 1;app 3 0' 'gone;main 2 0' 'kept;main 1.5 4' 'new;main 0 5'
}
