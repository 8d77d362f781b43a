# shellcheck disable=SC2016 # backticks are in names
load ../support/helpers

# Names stay text in each format, and text fits a terminal.

teardown() {
	[[ ! -S tmux ]] || tmux -S tmux kill-server || :
}

# named OPTIONS NAME...: reports on one function of each name, in that order.
named() {
	local name weight=$#
	for name in "${@:2}"; do
		printf ';%b; %d\n' "$name" $((--weight))
	done >in
	# shellcheck disable=SC2086 # several words
	exits 0 fg-report $1 in
}

@test "CSV is quoted, and holds no formula" {
	named '--format csv' 'a,"b"' '=1+1' '+x' '-[A b:]' '@x,y' '\tz' ' =2' 'a=b' 'raw\xff\x1b'
	out_is name,selfValue,cumulativeValue '"a,""b""",9,9' "'=1+1,8,8" "'+x,7,7" "'-[A b:],6,6" "\"'@x,y\",5,5" \
		$'"\'\tz",4,4' "' =2,3,3" a=b,2,2 $'raw\xff\x1b,1,1'
}

@test "a metric's name is escaped like any other" {
	lines '@metric=a,"b;f 1' '@metric=c|d;f 1' >in
	exits 0 fg-report --format csv in
	[[ $(head -n 1 out) == 'name,"selfValue_a,""b","cumulativeValue_a,""b",selfValue_c|d,cumulativeValue_c|d' ]]
	exits 0 fg-report --format markdown in
	grep -F '| c\|d self |' out
	exits 0 fg-report --format json in
	grep -F '"selfValue_a,\"b":1' out
}

@test "JSON is valid whatever the bytes" {
	named '--format json' 'a"\\\\b' '\x1b\x00\x7f\xc2\x9b' 'é\xff'
	out_is '[' '{"name":"a\"\\\\b","selfValue":3,"cumulativeValue":3},' \
		'{"name":"\u001b\u0000\u007f\u009b","selfValue":2,"cumulativeValue":2},' \
		'{"name":"é�","selfValue":1,"cumulativeValue":1}' ']'
}

@test "Markdown shows names as they are" {
	named '--format markdown' 'a|b' 'm`f`' '<img src=x>&amp' '__a_b__' '*[x](y)*~$' 'a\\\\|b' '{lambda#1}' 'm`@user' \
		'http://a|b' '\x1b'
	[[ $(head -n 2 out) == $'| self | self% | total | total% | function |\n|--:|--:|--:|--:|:--|' ]]
	tail -n +3 out | sed 's/.*% | //; s/ |$//' >names
	lines 'a\|b' 'm\`f\`' '&lt;img src=x&gt;&amp;amp' '\_\_a_b\_\_' '\*\[x\](y)\*\~\$' 'a\\\\\|b' '`{lambda#1}`' \
		'`` m`@user ``' 'http\://a\|b' '�' | diff -u - names
}

@test "a tree in Markdown is indented" {
	lines 'a;b 1' | exits 0 fg-report --tree --format markdown
	out_is '| self | self% | total | total% | frame |' '|--:|--:|--:|--:|:--|' \
		'| 0 | 0.00% | 1 | 100.00% | a |' '| 1 | 100.00% | 1 | 100.00% | &emsp;b |'
}

@test "text holds no escape, and in a pipe nothing is cut" {
	local long
	long=$(printf 'x%.0s' {1..500})
	COLUMNS=40 named '' 'a\x1b[2J\xff\tb' "$long"
	out_is 'self   self%  total  total%  function' '   2  66.67%      2  66.67%  a�[2J��b' "   1  33.33%      1  33.33%  $long"
}

@test "long names lose template arguments, then parameters, then whole qualifiers" {
	# The numbers take 29 columns, which leaves 26.
	named '--width 55' 'std::map<int, std::pair<int, int> >::find' 'ns::Class::method(int, char const*)' \
		'very::deeply::nested::name::space::run' '<T as core::fmt::Debug>::fmt' 'exactly_twenty_six_columns'
	cut -c30- out >names
	lines function 'std::map<…>::find' 'ns::Class::method…' '…nested::name::space::run' \
		'…fmt' 'exactly_twenty_six_columns' | diff -u - names
}

@test "wide characters take two columns and accents none, whatever the locale" {
	local accented
	accented=$(printf 'e\xcc\x81%.0s' {1..26})
	LC_ALL=C named '--width 55' '一二三四五六七八九十一二三' '一二三四五六七八九十一二三四' "$accented"
	cut -b30- out >names
	lines function '一二三四五六七八九十一二三' '一二三四五六七八九十一二…' "$accented" | diff -u - names
	lines '@metric=周期;a 1' | exits 0 fg-report
	out_is '----------- 周期 ------------' 'self    self%  total   total%  function' '   1  100.00%      1  100.00%  a'
}

@test "weights give way to names, aloud" {
	lines 'a_name_that_needs_some_room 1000000000000' | exits 0 fg-report --width 50
	out_is '  self%   total%  function' '100.00%  100.00%  a_name_that_needs_some_room'
	err_has 'left out 2 columns to fit a width of 50'
}

@test "a deep tree leaves its names room" {
	seq -s ';' 30 | sed 's/$/ 1/' | exits 0 fg-report --tree --width 61
	[[ $(tail -n 1 out) == '   1  100.00%      1  100.00%              [30] 30' ]]
}

screen_is_done() {
	tmux -S tmux capture-pane -p >screen
	grep -q finished screen
}

@test "on a real terminal each row fills one line, and no name acts as an escape" {
	printf '%s 1\n' "$(printf '漢%.0s' {1..40})" "$(printf 'y%.0s' {1..99})" $'\e[2J' >in
	tmux -u -S tmux -f /dev/null new-session -d -x 60 -y 20 \
		'fg-report in; fg-report -n 1 --format csv in; echo finished; sleep 600' 3>&-
	eventually screen_is_done
	grep . screen >out
	out_is 'self   self%  total  total%  function' '   1  33.33%      1  33.33%  �[2J' \
		"   1  33.33%      1  33.33%  $(printf 'y%.0s' {1..30})…" "   1  33.33%      1  33.33%  $(printf '漢%.0s' {1..15})…" \
		name,selfValue,cumulativeValue '�[2J,1,1' finished
}
