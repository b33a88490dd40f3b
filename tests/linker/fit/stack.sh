#!/usr/bin/env bash
# The default stack: nothing where the driver can size it, else a small share.
# shellcheck source=tests/linker/fit/lib.sh
. "$PTXIO_SOURCE/tests/linker/fit/lib.sh"

readonly drivers_own=1024 h100_threads=$((132 * 2048)) gib=$((1 << 30))
probe=$PTXIO_BUILD/tests/nvptx-run/probe.ptx

# program BODY [TOP-LEVEL]: writes ./program, whose main calls f.
program() {
	cat >program <<-END
		.version 7.3
		.target sm_70
		.address_size 64
		.func leaf() { ret; }
		.func f();
		${2-}
		.func f() { .reg .b64 %a; .reg .pred %never; mov.pred %never, 0; $1 ret; }
		.visible .func main() { call f, (); ret; }
	END
}

# stack_for CARD [OPTION...]: sets $stack to the limit that ./program runs with.
stack_for() {
	PTXIO_SIM_CARD=$1 spy nvptx-run "${@:2}" program
	stack=${stacks[-1]}
}

expect_unbounded() {
	program "$@"
	stack_for h100
	expect_between 8192 $((3 * gib / h100_threads)) "$stack"
}

test_a_program_whose_need_is_known_reserves_nothing() {
	cp "$PTXIO_BUILD/examples/cat.ptx" program
	stack_for h100
	expect_equal "$stack" $drivers_own
	# An address that is never called, and recursion that no kernel reaches.
	program 'call leaf, (); call leaf, (); mov.u64 %a, leaf;' \
		'.visible .func unused() { call unused, (); ret; }'
	stack_for h100
	expect_equal "$stack" $drivers_own
}

test_the_driver_provides_a_large_need_that_is_known() {
	program '.local .b8 big[20000]; st.local.u8 [big+19999], 1;'
	expect_status 0 launch program
}

test_recursion_pointers_and_alloca_get_a_small_share() {
	expect_unbounded '@%never call f, ();'
	expect_unbounded '@%never call g, ();' '.func g() { call f, (); ret; }'
	expect_unbounded 'mov.u64 %a, leaf; p: .callprototype _ (); call %a, (), p;'
	expect_unbounded 'alloca.u64 %a, 16;'
}

test_large_variables_add_to_the_share() {
	program 'ld.global.u64 %a, [table]; p: .callprototype _ (); call %a, (), p;' \
		'.func g() { .local .b32 big[100][100]; st.local.u8 [big+39999], 1; ret; }
		.global .u64 table[1] = { g };'
	expect_status 0 launch program
	can_spy || return 0
	stack_for h100
	expect_between 42000 50000 "$stack"
}

test_a_frame_beyond_the_largest_share_gets_its_room() {
	program 'ld.global.u64 %a, [table]; p: .callprototype _ (); call %a, (), p;' \
		'.func g() { .local .b8 big[140000]; st.local.u8 [big+139999], 1; ret; }
		.global .u64 table[1] = { g };'
	need_simulator
	expect_status 0 launch program
}

test_the_share_suits_the_card_and_yields_to_the_option() {
	program '@%never call f, ();'
	stack_for small
	expect_between 16384 $((gib / 2 / (14 * 1024))) "$stack"
	stack_for tiny
	expect_equal "$stack" 131072
	stack_for h100 -S 2K
	expect_equal "$stack" 2048
	stack_for h100 -S 200K
	expect_equal "$stack" 204800
}

# Each may start when the card is empty, and has a heap and a context besides.
test_sixteen_programs_with_newlib_fit_an_h100() {
	need_spy
	need_toolchain
	echo '#include <stdio.h>
		int main(void) { return fprintf(stdout, "%g", 1.5) < 0; }' >main.c
	ptxio-cc nvptx-none-gcc main.c -o program
	stack_for h100
	expect_equal "$(cat out)" 1.5
	expect_between 8192 $(((78 * gib / 16 - gib) / h100_threads)) "$stack"
}

test_an_overflow_names_the_stack_that_was_given() {
	need_simulator
	export PTXIO_SIM_CARD=h100
	expect_status 127 launch "$probe" recurse 100
	stack=$(sed -n 's/.*the limit is \([0-9]*\).*/\1/p' err)
	expect_match err "The stack has ${stack:?} bytes: raise it with -S"
	expect_status 0 launch -S 128K "$probe" recurse 100
}

test_a_known_need_that_is_too_large_does_not_blame_the_option() {
	need_simulator
	program '.local .b8 big[600000]; st.local.u8 [big+599999], 1;'
	PTXIO_SIM_PTXAS=0 expect_status 127 launch program
	expect_match err 'make the large variables static'
	expect_no_match err ' -S'
}

run_tests "$@"
