#!/usr/bin/env bash
# However a run ends, the launcher tears down if the kernel ends, and else leaves.
# shellcheck source=tests/nvptx-run/lib.sh
. "$PTXIO_SOURCE/tests/nvptx-run/lib.sh"

probe=$PTXIO_BUILD/tests/nvptx-run/probe.ptx

expect_teardown() {
	rm torn-down || fail "the launcher left without teardown"
}

test_exit_lets_the_other_threads_end() {
	export SHIM=patient
	mkfifo input
	expect_status 7 "${shimmed[@]}" "$probe" exit 7
	expect_teardown
	expect_status 7 "${shimmed[@]}" --grid 2 "$probe" exit-beside read 0<>input
	expect_lines err
	expect_teardown
	CUDA_LAUNCH_BLOCKING=1 expect_status 7 "${shimmed[@]}" --grid 2 "$probe" \
		exit-beside read 0<>input
	expect_teardown
}

test_a_fault_after_exit_changes_nothing() {
	SHIM=patient expect_status 7 "${shimmed[@]}" --grid 2 "$probe" exit-beside fault
	expect_lines err
	expect_teardown
}

test_exit_leaves_a_kernel_that_hangs() {
	expect_status 7 "${shimmed[@]}" --stats --grid 2 "$probe" exit-beside hang
	expect_match err '^exit.calls: 1$'
	CUDA_LAUNCH_BLOCKING=1 expect_status 7 "${shimmed[@]}" --grid 2 "$probe" exit-beside hang
	[ ! -e torn-down ]
}

# stop_with SIGNAL STATUS: SIGALRM is what --timeout sends.
stop_with() {
	local status=0
	rm -f input out
	mkfifo input
	SHIM=patient env --default-signal=INT,HUP "${shimmed[@]}" --timeout 600 "$probe" read \
		0<>input >out 2>err &
	await grep -qs before out
	kill -s "$1" $!
	wait $! || status=$?
	expect_equal $status "$2"
	expect_teardown
}

test_a_signal_lets_the_kernel_end() {
	stop_with INT 130
	stop_with TERM 143
	expect_no_match err '^nvptx-run:'
	CUDA_LAUNCH_BLOCKING=1 stop_with HUP 129
}

test_a_time_out_lets_the_kernel_end() {
	stop_with ALRM 124
	expect_equal "$(head -n 1 err)" 'nvptx-run: timed out (--timeout)'
}

test_sigpipe_lets_the_kernel_end_but_not_go_on() {
	local status=0
	mkfifo pipe
	# shellcheck disable=SC2094 # The reader is there only for the open.
	exec 4<>pipe 5>pipe 4<&-
	SHIM=patient env --default-signal=PIPE "${shimmed[@]}" "$probe" write - 1 1 \
		>&5 2>err || status=$?
	expect_equal $status 141
	expect_lines err
	expect_teardown
}

# quit_with ENV-ARG...
quit_with() {
	local status=0
	rm -f input out
	mkfifo input
	ulimit -c 0
	env "$@" nvptx-run "$probe" hang 0<>input >out 2>err &
	await grep -qs before out
	kill -QUIT $!
	wait $! || status=$?
	expect_equal $status 131
}

test_sigquit_shows_the_slots() {
	local slot='^slot 0: request 0x.*: (write|print) by thread \(0,0,0\)'
	quit_with --default-signal=QUIT -u PTXIO_HANG_REPORT
	expect_match err "$slot"
	echo earlier >report
	quit_with --ignore-signal=QUIT PTXIO_HANG_REPORT=report
	expect_lines err
	expect_match report earlier
	expect_match report "$slot"
}

run_tests "$@"
