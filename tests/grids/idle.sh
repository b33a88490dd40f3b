# shellcheck shell=bash
# What the server costs while the kernel has nothing for it.
# shellcheck source=tests/grids/lib.sh
. "$PTXIO_SOURCE/tests/grids/lib.sh"

# ticks PID THREAD: the processor time used so far.
ticks() {
	awk '{ print $14 + $15 }' "/proc/$1/task/$2/stat"
}

# expect_idle PID: over 4 s the thread that serves uses under 5% of a core.
expect_idle() {
	local before used
	before=$(ticks "$1" "$1")
	sleep 4
	used=$(($(ticks "$1" "$1") - before))
	echo "$used ticks"
	[ $((used * 100)) -lt $((5 * 4 * $(getconf CLK_TCK))) ]
}

test_a_silent_kernel_costs_little_and_is_heard_promptly() {
	nvptx-run --timeout 60 "$new" silence 5 >out &
	await test -s out
	expect_idle $!
	wait $!
	# The server sleeps for 4 ms at most; the rest is room for a busy machine.
	expect_match out '^[0-9]{1,3} ms$'
	expect_match out '^speaking$'
}

run_tests "$@"
