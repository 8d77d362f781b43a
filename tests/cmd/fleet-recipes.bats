load ../support/helpers
load ../support/manual
load ../support/fleet

# The recipes of "A FLEET" in fg-tools(7). Spark's is in spark/.

needs_parallel() {
	parallel --version 2>/dev/null | grep GNU || skip 'GNU parallel is not installed'
	export HOME=$PWD PARALLEL=-j4
}

# agrees TITLE: the recipe gives the bytes of one process.
agrees() {
	rm -rf shards
	expect_one_process
	follow "$1"
	cmp expected fleet.folded
	rm fleet.folded
}

# fails TITLE MESSAGE: the recipe says so, and leaves no result.
fails() {
	rm -rf shards
	recipe "$1" >recipe.sh
	run ! bash recipe.sh
	[[ $output == *"$2"* && ! -e fleet.folded ]]
}

@test "recipe: one process" {
	make_fleet
	follow 'One process'
	grep -a '@host=web2' fleet.folded | grep -av -e shop -e till_2 >out
	{
		lines '@host=web2;;# no comment 2' '@host=web2;;@like=a label;f 1' \
			'@host=web2;app;Thread 1; 6'
		printf '@host=web2;caf\xe9;\xff\xfe;a\rb;nul\0;\xe2\x80\xa8 2\n'
		lines '@host=web2;main;blank ; 3' '@host=web2;main;idle 0.000000003' \
			'@host=web2;main;job0 0.1' \
			'@metric=cycles;@tid=7;@dc=west 1;@host=web2;main 12345678901234567890.5' \
			'@time=1.50;@host=web2;main 3'
	} | diff -au - out
}

@test "recipe: many cores with GNU parallel" {
	needs_parallel
	make_fleet
	local title='Many cores with GNU parallel'
	agrees "$title"
	PARALLEL=-n1 agrees "$title"
	echo profiles/web2/gone >>files.txt
	fails "$title" 'gone: No such file'
	make_differential
	agrees "$title"
	make_mixed
	PARALLEL=-n1 fails "$title" 'cannot be mixed'
}

@test "merging is associative: any lines in any groups give the same bytes" {
	make_fleet
	fg-collapse --labels metric --files-from files.txt --keep-order >all
	fg-collapse all >expected
	local size piece
	for size in 1 2 5; do
		split -l "$size" all "piece$size."
		for piece in "piece$size".*; do
			fg-collapse --counts 1 "$piece" -o "$piece"
		done
		fg-collapse "piece$size".* | cmp expected -
		tac "piece$size".* | fg-collapse | cmp expected -
	done
}

has_started() {
	grep -qE 'Server listening|Cannot bind' sshd.log
}

# start_sshd: a server on loopback that takes only ./key, and an ssh on PATH that knows only it.
# Each webN is that server with a home of its own.
start_sshd() {
	local sshd port host
	sshd=$(PATH=$PATH:/usr/sbin command -v sshd) || skip 'sshd is not installed'
	((EUID != 0)) || mkdir -p /run/sshd
	ssh-keygen -q -t ed25519 -N '' -f key
	ssh-keygen -q -t ed25519 -N '' -f host-key
	# shellcheck disable=SC2016
	lines 'ListenAddress 127.0.0.1' "HostKey \"$PWD/host-key\"" \
		"AuthorizedKeysFile \"$PWD/key.pub\"" 'AuthenticationMethods publickey' \
		'StrictModes no' 'PermitUserRC no' 'PidFile none' 'AcceptEnv HOST' \
		"SetEnv \"HOME=$PWD\" \"PATH=$PATH\"" \
		'ForceCommand HOME=$HOME/homes/$HOST sh -c "$SSH_ORIGINAL_COMMAND"' >sshd_config
	for port in $(shuf -i 20000-32000 -n 20); do
		: >sshd.log
		"$sshd" -D -f "$PWD/sshd_config" -p "$port" -E "$PWD/sshd.log" 3>&- &
		sshd_pid=$!
		eventually has_started
		if grep -q 'Server listening' sshd.log; then break; fi
	done

	echo "fleet $(<host-key.pub)" >known_hosts
	for host in web1 web2 web3; do
		mkdir -p "homes/$host/profiles"
		ln -s "$PWD/profiles/$host" "homes/$host/profiles"
		lines "Host $host" "SetEnv HOST=$host"
	done >ssh_config
	lines 'Host *' 'HostName 127.0.0.1' "Port $port" 'HostKeyAlias fleet' 'BatchMode yes' \
		"UserKnownHostsFile \"$PWD/known_hosts\"" 'GlobalKnownHostsFile /dev/null' \
		"IdentityFile \"$PWD/key\"" 'IdentitiesOnly yes' 'IdentityAgent none' >>ssh_config
	lines '#!/bin/sh' "exec '$(command -v ssh)' -F '$PWD/ssh_config' \"\$@\"" >bin/ssh
	chmod +x bin/ssh
	hash -r
	ssh -n web1 true || skip "sshd does not let $(id -un) in: $(tail -n 1 sshd.log)"
}

teardown() {
	[[ -z ${sshd_pid:-} ]] || kill "$sshd_pid"
}

@test "recipe: many hosts with GNU parallel" {
	needs_parallel
	make_fleet
	start_sshd
	local title='Many hosts with GNU parallel'
	agrees "$title"
	grep -c 'Accepted publickey' sshd.log | awk '{ exit $1 < 4 }'
	make_differential
	agrees "$title"
	ln -s nowhere profiles/web1/gone
	fails "$title" 'gone: No such file'
	rm profiles/web1/gone
	sed -i 's/^Host web2$/&\nPubkeyAuthentication no/' ssh_config
	fails "$title" 'Permission denied'
}
