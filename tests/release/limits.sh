#!/usr/bin/env bash
# Past a stated limit the refusal is clear, and takes little memory and time.
# shellcheck source=tests/lib.sh
. "$PTXIO_SOURCE/tests/lib.sh"

header=$'.version 6.0\n.target sm_30\n.address_size 64'

# capped STATUS ARG...: the launcher, with 10 s of processor time, and with 1 GiB
# of resident memory at most. The simulator reserves much more than it touches.
capped() {
	need /usr/bin/time
	ulimit -t 10
	expect_status "$1" /usr/bin/time -f %M -o peak nvptx-run "${@:2}"
	[ "$(tail -n 1 peak)" -lt $((1 << 20)) ] || fail "it took $(cat peak) KiB"
}

repeat() {
	yes "$1" | head -n "$2" | tr -d '\n'
}

test_an_endless_program_is_refused() {
	capped 127 /dev/zero
	expect_match err 'at most 256 MiB'
}

test_too_many_modules_are_refused() {
	yes "${header//$'\n'/ }" | head -n 70000 | tr '\n' '\0' >program
	capped 127 program
	expect_match err 'at most 65536 modules'
}

test_deep_nesting_is_refused() {
	echo "$header
		.visible .func main() $(repeat '{' 100000) $(repeat '}' 100000)" >blocks
	capped 127 blocks
	expect_match err 'nest'
	echo "$header
		.visible .global .u32 x = $(repeat '(' 100000) 1 $(repeat ')' 100000);
		.visible .func main() { ret; }" >parentheses
	capped 127 parentheses
	expect_match err 'nest'
}

test_an_endless_name_is_refused() {
	echo "$header .visible .func $(repeat abcdefghij 100000)() { ret; }" >program
	capped 127 program
	expect_match err 'program:3: .*65535'
}

test_many_symbols_are_no_burden() {
	need_simulator
	{
		echo "$header .visible .func main() { ret; }"
		seq -f '.visible .global .u32 v%g;' 100000
	} >program
	capped 0 program
}

test_an_impossible_grid_is_refused() {
	local probe=$PTXIO_BUILD/tests/nvptx-run/probe.ptx
	capped 127 --grid 1,65536 "$probe"
	expect_match err 'cannot launch .* grid 1,65536,1'
	capped 127 --block 1,1,65 "$probe"
	expect_match err 'cannot launch .* block 1,1,65'
}

run_tests "$@"
