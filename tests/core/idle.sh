# shellcheck shell=bash
# What the server costs while the kernel has nothing for it.
# shellcheck source=tests/device/lib.sh
. "$PTXIO_SOURCE/tests/device/lib.sh"

# ticks TASK: the processor time that a thread has used so far, in 1/100 s.
ticks() {
	awk '{ print $14 + $15 }' "$1/stat"
}

# watch_silence THREAD_NAME: the first thread of that name is the one to serve.
watch_silence() {
	local task before used
	nvptx-run --timeout 60 "$new" silence 5 >"$1.out" &
	await test -s "$1.out"
	task=/proc/$!/task/$!
	[ "$1" = nvptx-run ] ||
		task=$(dirname "$(grep -lx "$1" /proc/$!/task/*/comm)")
	before=$(ticks "$task")
	sleep 4
	used=$(($(ticks "$task") - before))
	wait $!
	[ "$used" -lt 20 ] || fail "$1 used $used ticks in 4 s"
	expect_match "$1.out" '^speaking$'
	# The server sleeps for 4 ms at most; the rest is room for a busy machine.
	expect_match "$1.out" '^[0-9]{1,3} ms$'
}

test_a_silent_kernel_costs_under_5_percent_of_a_core_and_is_heard() {
	local other
	CUDA_LAUNCH_BLOCKING=1 watch_silence ptxio-server &
	other=$!
	watch_silence nvptx-run
	wait $other
}

run_tests "$@"
