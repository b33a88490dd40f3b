#!/bin/bash
# What the launcher says about a fault.

# shellcheck source=tests/toolchain.sh
. "$PTXIO_SOURCE/tests/toolchain.sh"

built=$PTXIO_BUILD/tests/nvptx-run sources=$PTXIO_SOURCE/tests/nvptx-run
faults=$built/faults.ptx

# place COMMENT: a pattern for the line of faults.c that has it.
place() {
	printf 'faults\\.c:%s\\b' "$(grep -nF "/* $1 */" "$sources/faults.c" | cut -d: -f1)"
}

# fault HOW [OPTION...]: leaves the report in ./err.
fault() {
	expect_status 127 launch --grid 2 --block 3 "${@:2}" "$faults" "$1"
	expect_lines out before
	expect_match err '^nvptx-run: error getting kernel result: '
	expect_match err 'thread \(2,0,0\) of block \(1,0,0\)'
}

test_a_bad_store_has_a_backtrace_with_lines() {
	need_simulator
	fault null
	tr '\n' ' ' <err >line
	expect_match line "store.*$(place 'the store').*go_wrong.*$(place 'the call of store').*main.*$(place 'the call of go_wrong')"
	expect_no_match err 'device sim'
}

test_an_overrun_is_set_against_its_allocation() {
	need_simulator
	fault overrun
	# The block includes the 16 bytes in which malloc keeps its size.
	expect_match err ' 0 bytes after the 56-byte block'
}

test_a_misaligned_store_is_named() {
	need_simulator
	fault misaligned
	expect_match err 'misaligned 4-byte store'
	expect_match err "$(place 'the store')"
}

test_a_use_after_free_is_caught() {
	need_simulator
	fault freed
	expect_match err 'use after free'
	expect_match err "$(place 'the store')"
}

test_a_trap_has_its_line() {
	need_simulator
	fault trap
	expect_match err "$(place 'the trap')"
}

test_an_overflow_points_to_the_stack_option() {
	need_simulator
	fault stack -S 16K
	expect_match err 'stack overflow'
	expect_match err "descend.*faults\.c:"
	expect_match err '16384 bytes: raise it with -S'
	[ "$(wc -l <err)" -lt 50 ]
	launch -S 256K "$faults" stack >out
}

test_an_exhausted_heap_points_to_the_heap_option() {
	need_simulator
	fault heap -H 1M
	expect_match err 'raise it with -H'
	launch -H 4M "$faults" heap >out
}

test_abort_and_assert_name_their_cause_and_thread() {
	fault abort
	expect_match err 'aborted: abort\(\) was called'
	fault assert
	expect_match err "aborted: .*$(place 'the assertion'): go_wrong: Assertion .strcmp"
}

test_a_gpu_suggests_the_simulator() {
	[ "$PTXIO_DEVICE" != sim ] || skip "only a GPU can show this"
	expect_status 127 launch "$faults" null
	expect_match err '--device sim'
}

run_tests "$@"
