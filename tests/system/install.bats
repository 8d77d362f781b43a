load ../support/helpers
load ../support/library

# The source as it is now, built as a user would: from its tarball with gcc, and from a clone with
# clang. Both are installed and then removed, before any test runs.

# Without what the make above us was given.
fresh_make() {
	env -i PATH="$PATH" HOME="$HOME" "${VARIABLES[@]}" make -j"$(nproc)" "$@"
}

# commit_source FOLDER: a repository with one commit, of the working tree.
commit_source() {
	mkdir "$1"
	tar -C "$TESTS_DIR/.." -c .ci .make .gitignore .gitattributes LICENSE Makefile README.md \
		cmd lib man tests | tar -C "$1" -x
	git -C "$1" init -q
	git -C "$1" add .
	git -C "$1" -c user.name=test -c user.email=test commit -qm 'The working tree'
}

# Here the variables come from the environment.
install_tarball() {
	fresh_make -C origin dist
	cp origin/build/*.tar.gz .
	mkdir 'un packed'
	tar -C 'un packed' --strip-components=1 -xf ./*.tar.gz
	local VARIABLES=(CC=gcc CPPFLAGS=-DFROM_USER CFLAGS='-O0 -Werror'
		'LDFLAGS=-Wl,--build-id=0xfeedc0de' PREFIX="$OWN"
		DEBFULLNAME='The packagers' DEBEMAIL=packagers@example.org DPKG_DEB_COMPRESSOR_TYPE=none)
	(umask 077 && fresh_make -C 'un packed' install && fresh_make -C 'un packed' deb dist) >gcc.log
	mkdir made
	cp 'un packed'/build/*.{deb,tar.gz} made
	ls -A 'un packed' >top-level
}

# Here from the command line.
install_clone() {
	git clone -q "file://$PWD/origin" clone
	fresh_make -C clone install CC=clang CPPFLAGS=-DFROM_USER CFLAGS='-O0 -Werror' \
		LDFLAGS=-Wl,--build-id=0xfeedc0de DESTDIR="$STAGE" PREFIX=/opt/fg \
		BINDIR=/opt/tools LIBDIR=/opt/fg/lib64 MANDIR=/opt/man >clang.log
	git -C clone status --porcelain >clone-status
}

setup_file() {
	[[ ${FG_CC:-} != *-fsanitize* ]] || return 0
	export TOP=$BATS_FILE_TMPDIR
	export OWN="$TOP/user's own" STAGE=$TOP/stage
	export GIT_CONFIG_GLOBAL=/dev/null GIT_CONFIG_NOSYSTEM=1 LC_ALL=C
	# No command may come from this build instead.
	PATH=${PATH#"$FG_BUILD/bin:"}
	cd "$TOP" || return
	commit_source origin
	install_tarball
	install_clone
	rm -rf origin 'un packed' clone
}

setup() {
	[[ -n ${TOP:-} ]] || skip 'these make builds of their own, without sanitizers'
	cd "$BATS_TEST_TMPDIR" || return
}

unpack() {
	tar --strip-components=1 -xf "$TOP"/*.tar.gz
}

# does_the_main_job BINDIR
does_the_main_job() {
	"$1/fg-collapse" "$DATA/shop.perf.txt" -o shop.folded
	"$1/fg-render" shop.folded | grep '<title>ring (20 '
	"$1/fg-render" shop.folded -o shop.html
	"$1/fg-collapse" shop.html | diff -u shop.folded -
}

# builds_the_example LIBDIR: shared and static, through pkg-config.
builds_the_example() {
	local shared static
	export PKG_CONFIG_LIBDIR=$1/pkgconfig
	write_example 1
	# As in a Makefile, a shell reads what pkg-config prints, with its escapes.
	shared=$(pkg-config --cflags --libs libfg)
	static=$(pkg-config --static --cflags --libs libfg)
	sh -c "cc -o example example.c $shared"
	readelf -d example | grep -F '[libfg.so.0]'
	LD_LIBRARY_PATH=$1 example_1_works
	sh -c "cc -static -o example example.c $static"
	example_1_works
}

@test "from the tarball, under a prefix with a blank and a quote: the commands and the library work" {
	does_the_main_job "$OWN/bin"
	builds_the_example "$OWN/lib"
	[[ "fg-render (fg-tools) $(pkg-config --modversion libfg)" == $("$OWN/bin/fg-render" --version) ]]
}

@test "the static link line of release 0.1.0 still serves a program that reads profiles" {
	cat >read.c <<-'END'
		#include <fg.h>
		int main(void) {
			struct fg_profile *profile;
			return fg_profile_new(&profile) || fg_profile_read(profile, "-", 0) || fg_profile_write(profile, 1);
		}
	END
	local others=(-lpcre2-8 -lzstd -lz -lm -pthread)
	cc -static -I"$OWN/include" read.c -o whole -L"$OWN/lib" -lfg "${others[@]}"
	cc -I"$OWN/include" read.c -o partly "$OWN/lib/libfg.a" "${others[@]}"
	local program
	for program in whole partly; do
		lines 'a;b 1' 'a;b 2' | exits 0 "./$program"
		out_is 'a;b 3'
	done
}

@test "from a clone, under DESTDIR and with folders of one's own: the same" {
	does_the_main_job "$STAGE/opt/tools"
	PKG_CONFIG_SYSROOT_DIR=$STAGE builds_the_example "$STAGE/opt/fg/lib64"
	grep -qx libdir=/opt/fg/lib64 "$STAGE/opt/fg/lib64/pkgconfig/libfg.pc"
	[[ -f $STAGE/opt/man/man1/fg-view.1 && -f $STAGE/opt/fg/include/fg.h ]]
}

@test "the package holds working commands and libraries" {
	dpkg-deb -x "$TOP"/made/*.deb root
	does_the_main_job root/usr/bin
	PKG_CONFIG_SYSROOT_DIR=$PWD/root \
		builds_the_example "$PWD/root/usr/lib/$(dpkg-architecture -qDEB_HOST_MULTIARCH)"
	gzip -t root/usr/share/man/man?/*
	grep -q 'MIT License' root/usr/share/doc/fg-tools/copyright
	[[ -f root/usr/share/zsh/vendor-completions/_fg-render ]]
	dpkg-deb --ctrl-tarfile "$TOP"/made/*.deb | tar -xO ./md5sums | (cd root && md5sum --quiet -c)
}

@test "the package depends on what its programs load, and root owns what all may read" {
	local package
	dpkg-deb -f "$TOP"/made/*.deb Depends >depends
	for package in libc6 libdw1 libelf1 libexpat1 libncursesw6 libpcre2-8-0 libyajl2 libzstd1 zlib1g; do
		grep -qE "(^|, )$package(t64)? \(>= " depends
	done
	exits 0 dpkg-deb -f "$TOP"/made/*.deb Maintainer
	out_is 'The packagers <packagers@example.org>'
	dpkg-deb -c "$TOP"/made/*.deb | cut -d ' ' -f 1,2 | sort -u >out
	out_is {-rw-r--r--,-rwxr-xr-x,drwxr-xr-x,lrwxrwxrwx}' root/root'
}

@test "each command comes with its manual and completions, and all may read them" {
	local source name file
	for source in "$TESTS_DIR"/../cmd/*.c; do
		name=$(basename "$source" .c)
		for file in "bin/$name" share/{man/man1/"$name".1,bash-completion/completions/"$name"} \
			share/{zsh/site-functions/_"$name",fish/vendor_completions.d/"$name".fish}; do
			[[ -s $OWN/$file ]]
		done
	done
	for name in fg-tools fg-folded fg-explorer; do
		man -M "$OWN/share/man" -w "$name"
	done
	man -M "$OWN/share/man" fg_trees_new | grep '^LIBFG(3)'
	name=$(grep -o 'share/fg-tools/.*' "$OWN/share/man/man1/fg-group.1")
	[[ -s $OWN/$name ]]
	find "$OWN" ! -type l ! -perm -o=r >out
	out_is
}

@test "CC, CPPFLAGS, CFLAGS and LDFLAGS reach every step, from the environment and the command line" {
	local compiler file
	for compiler in gcc clang; do
		grep -E -- ' -c .*\.c$' "$TOP/$compiler.log" >compiled
		grep -q lib/base/version.c compiled
		run ! grep -v "^$compiler .* -DFROM_USER .* -O0 -Werror " compiled
		# Once for both libraries and the package.
		sort compiled | uniq -d >out
		out_is
	done
	for file in "$OWN"/{bin/*,lib/libfg.so} "$STAGE"/opt/{tools/*,fg/lib64/libfg.so}; do
		readelf -n "$file" | grep 'Build ID: feedc0de$'
	done
	readelf -p .comment "$STAGE/opt/tools/fg-render" | grep clang
}

# needed FILE: the libraries that it loads, without their versions.
needed() {
	readelf -d "$1" | sed -nE 's/.*NEEDED.*\[(.*)\.so.*/\1/p' | sort
}

@test "a library or a command loads only what it needs" {
	local command
	needed "$OWN/lib/libfg.so" | grep -vE '^(libc|libm|libpthread|ld-.*)$' >out
	out_is libbz2 libdeflate libdw libelf libexpat liblzma libpcre2-8 libyajl libz libzstd
	for command in "$OWN"/bin/*; do
		needed "$command" | sed -nE "s/^lib(fg|ncursesw)\$/${command##*/} &/p"
	done >out
	out_is 'fg-view libncursesw'
}

@test "the tarball makes itself again, byte for byte, and no goal adds to the top level" {
	cmp "$TOP"/*.tar.gz "$TOP"/made/*.tar.gz
	tar -tf "$TOP"/*.tar.gz | cut -d / -f 1 | uniq >out
	out_is "fg-tools-$("$OWN/bin/fg-render" --version | cut -d ' ' -f 3)"
	grep -v '^\.' "$TOP/top-level" >out
	out_is LICENSE Makefile README.md build cmd lib man tests
	[[ ! -s $TOP/clone-status ]]
}

@test "uninstall removes all that was installed and nothing else, and builds nothing" {
	unpack
	mkdir -p "stage$TOP"
	cp -a "$OWN" "stage$TOP"
	touch "stage$OWN/bin/fg-other"
	fresh_make -s uninstall DESTDIR="$PWD/stage" PREFIX="$OWN"
	find stage ! -type d -o -name fg-tools >out
	out_is "stage$OWN/bin/fg-other"
	[[ ! -e build ]]
}

@test "a prefix may be relative, or begin with ~" {
	unpack
	fresh_make -n uninstall PREFIX=here | grep -F "'$(pwd -P)/here/include/fg.h'"
	# shellcheck disable=SC2088
	fresh_make -n uninstall 'PREFIX=~/my apps' | grep -F "'$HOME/my apps/include/fg.h'"
}

@test "every missing library is named with its package, before anything compiles" {
	unpack
	# The compiler's own folders of headers again, as links, without two libraries.
	local folder count=0 flags=-nostdinc
	while read -r folder; do
		mkdir "include$((++count))"
		find "$folder/" -mindepth 1 -maxdepth 1 ! -name zstd.h ! -name yajl \
			-exec ln -s -t "include$count" {} +
		flags+=" -isystem include$count"
	done < <(cc -E -v -x c /dev/null 2>&1 | sed -n '/^#include </,/^End/ s/^ //p')
	mkdir broken
	echo 'not a library' >broken/libexpat.so
	exits 2 fresh_make -j8 CPPFLAGS="$flags" LDFLAGS=-Lbroken
	grep ^Missing err >out
	out_is 'Missing: expat (cannot link -lexpat), in the Debian package libexpat1-dev' \
		'Missing: yajl (no header yajl/yajl_parse.h), in the Debian package libyajl-dev' \
		'Missing: zstd (no header zstd.h), in the Debian package libzstd-dev'
	err_has 'apt-get install libexpat1-dev libyajl-dev libzstd-dev'
	[[ ! -e build/obj ]]

	exits 2 fresh_make CC=no-such-cc
	err_has 'Cannot build a C program with: no-such-cc'
	[[ ! -e build/obj ]]
}
