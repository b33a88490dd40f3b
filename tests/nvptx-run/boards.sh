#!/bin/bash
# The DejaGnu boards, under real runtest.

# shellcheck source=tests/toolchain.sh
. "$PTXIO_SOURCE/tests/toolchain.sh"

# on_board BOARD BODY: builds main() { BODY } and loads it. Leaves the board's
# verdict in ./verdict and the output that dg-output would see in ./seen.
on_board() {
	need_toolchain
	need runtest
	mkdir -p suite/demo.test
	printf '#include <stdio.h>\n#include <stdlib.h>\nint main(void) { %s }\n' \
		"$2" >main.c
	cat >suite/demo.test/run.exp <<-'EOF'
		remote_download target main.c data
		target_compile main.c main.exe executable {}
		lassign [remote_load target ./main.exe] verdict output
		exec echo $verdict >verdict
		exec cat >seen << $output
	EOF
	rm -f main.exe verdict seen
	DEJAGNU=$PTXIO_BUILD/share/ptxio/boards/site.exp runtest --srcdir suite \
		--tool demo --target=nvptx-unknown-none --target_board="$1"
	[ -s main.exe ] || fail "nothing was built"
}

test_only_the_programs_output_is_seen() {
	on_board ptxio-sim/-O2 'puts("out"); fputs("err\n", stderr); return getchar() != EOF;'
	expect_lines verdict pass
	expect_lines seen out err
}

test_a_test_gets_its_data_files_under_a_variant_too() {
	on_board ptxio-sim/-O2 'return !fopen("data", "r");'
	expect_lines verdict pass
}

test_a_fault_fails_and_its_report_is_only_logged() {
	on_board ptxio-sim 'puts("before"); abort();'
	expect_lines verdict fail
	expect_lines seen before
	expect_match demo.log 'error getting kernel result'
}

test_a_program_may_fail_with_the_launchers_statuses() {
	on_board ptxio-sim 'fputs("nvptx-run: not really\n", stderr); return 127;'
	expect_lines verdict fail
	expect_lines seen 'nvptx-run: not really'
}

test_a_launcher_error_is_unresolved() {
	on_board ptxio-sim 'asm("bogus.u32 %r0;"); return 1;'
	expect_lines verdict unresolved
	expect_match demo.log 'JIT compilation'
	PTXIO_RUN_FLAGS=--no-such-option on_board ptxio-sim 'return 1;'
	expect_lines verdict unresolved
	expect_match demo.log no-such-option
}

test_a_time_out_is_unresolved() {
	PTXIO_RUN_FLAGS='--timeout 0.2' on_board ptxio-sim 'for (;;);'
	expect_lines verdict unresolved
	expect_match demo.log 'program timed out'
}

test_only_the_gpu_board_locks() {
	export NVPTX_NONE_EXECUTION_LOCK_FILE=$PWD/lock
	on_board ptxio-sim 'return 0;'
	[ ! -e lock ] || fail "the simulator's board took the lock"
	# ptxio-sim makes the simulator look like the machine's driver.
	runtest() { ptxio-sim runtest "$@"; }
	on_board ptxio-gpu 'return 0;'
	expect_lines verdict pass
	[ -e lock ]
}

run_tests "$@"
