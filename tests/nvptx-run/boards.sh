#!/bin/bash
# The DejaGnu boards, under real runtest, and the comparison of results.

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

# compare STATUS SUM_LINE...: against a list that expects a/b.c not to build,
# or to fail as $how says.
compare() {
	local status=$1
	shift
	printf '%s\n' 'compiler: some cause' "${how:-build} a/b.c -O0" >expected
	printf '%s\n' a/b.c a/c.c >tests
	printf '%s\n' "$@" >sum
	expect_status "$status" awk -v expected=expected -v tests=tests \
		-f "$PTXIO_SOURCE/tests/suites/compare.awk" sum
}

test_any_departure_from_the_expected_results_fails() {
	local unbuilt='UNRESOLVED: a/b.c   -O0  compilation failed to produce executable'
	local passed='PASS: a/c.c   -O0  execution test'
	compare 0 'FAIL: a/b.c   -O0  (test for excess errors)' "$unbuilt" "$passed"
	expect_match out '^a -O0 +2 +0 +1 +1$'
	compare 1 "$unbuilt" "$passed" 'FAIL: a/c.c   -O0  output pattern test'
	expect_match out 'a/c.c -O0: run, but expected to pass'
	compare 1 'PASS: a/b.c   -O0  execution test' "$passed"
	expect_match out 'a/b.c -O0: pass, but expected to fail'
	compare 1 "$unbuilt"
	expect_match out 'a/c.c: has no result'
	compare 1 "$unbuilt" "$passed" 'ERROR: tcl error sourcing execute.exp'
}

test_an_undefined_run_counts_as_a_failure_either_way() {
	local how=chance result passed='PASS: a/c.c   -O0  execution test'
	for result in PASS FAIL; do
		compare 0 "$result: a/b.c   -O0  execution test" "$passed"
		expect_match out '^a -O0 +2 +0 +2 +1$'
	done
	compare 1 'UNRESOLVED: a/b.c   -O0  compilation failed to produce executable' "$passed"
}

run_tests "$@"
