#!/usr/bin/env bash
# The table's counts, the benchmarks' own code, and the strict simulator.
# shellcheck source=tests/lib.sh
. "$PTXIO_SOURCE/tests/lib.sh"

here=$PTXIO_BUILD/tests/bench
export PTXIO_DEVICE=sim

# expect_rows COUNT REGEX: the table in ./out has so many rows, all alike.
expect_rows() {
	cat out
	expect_equal "$(tail -n +3 out | wc -l)" "$1"
	expect_equal "$(grep -Ec "$2" out)" "$1"
}

test_32_lines_share_a_system_call_and_are_acknowledged_after_it() {
	expect_status 0 "$here/bench" batching
	expect_rows 1 '\| 1 \| one slot at a time: 32 \|'
}

test_messages_and_accesses_to_host_memory_meet_their_targets() {
	need_speed
	expect_status 0 "$here/bench" counts
	expect_rows "$(tail -n +3 out | wc -l)" '\| yes \|$'
	[ "$(tail -n +3 out | wc -l)" -ge 4 ]
}

test_pinned_memory_does_not_grow_with_the_grid() {
	local blocks
	for blocks in 1 10; do
		expect_status 0 launch --stats --grid $blocks --block 64 \
			"$here/programs/io.ptx" line
		grep '^pinned_bytes: [1-9]' err >$blocks
	done
	cmp 1 10
}

# Pauses grow from 256 ns to 1 ms in some 20 steps. Load only makes them longer.
test_a_blocked_call_retries_at_most_once_a_millisecond() {
	local began=${EPOCHREALTIME/./} retries
	sleep 0.3 | expect_status 0 launch --stats --block 32 \
		"$PTXIO_BUILD/tests/device/cooperative-sm70.ptx" warp cat
	retries=$(sed -n 's/^retries: //p' err)
	[ "$retries" -le $(((${EPOCHREALTIME/./} - began) / 1000 + 25)) ] ||
		fail "$retries retries"
}

test_a_rehearsal_runs_the_benchmarks_and_prints_no_figure() {
	need_speed
	expect_status 0 "$here/bench" --rehearse native simulator grids programs scaling checks
	expect_rows 37 '\| not measured \('
}

test_the_gpu_benchmarks_work_on_the_simulator() {
	need_speed
	expect_status 0 ptxio-sim "$here/bench" --rehearse gpu
	expect_rows 22 '\| GPU \| not measured \(rehearsed\)'
}

test_the_simulator_is_never_measured_as_a_gpu() {
	expect_status 0 ptxio-sim "$here/bench" gpu
	expect_rows 22 '\| GPU \| not measured \(no GPU\)'
}

# strictly COMMAND...: a TAP program passes in each strict mode.
strictly() {
	local schedule seed=0
	for schedule in lockstep independent adversarial; do
		PTXIO_SIM_MEMORY_MODEL=weak PTXIO_SIM_SCHEDULE=$schedule \
			PTXIO_SIM_SEED=$((++seed)) "$@" >tap || :
		grep -v '^ok' tap || :
		expect_equal "1..$(grep -c '^ok ' tap)" "$(grep '^1\.\.' tap)"
	done
}

test_teams_and_overlap_pass_in_the_strict_modes() {
	need_speed
	strictly bash "$PTXIO_SOURCE/tests/device/cooperative.sh" \
		test_teams_move_every_size_at_any_alignment \
		test_teams_take_turns_at_a_single_slot
}

test_registered_buffers_pass_in_the_strict_modes() {
	need_speed
	[ -e "$PTXIO_BUILD/tests/cuda/registered.test" ] || skip "cmocka is not installed"
	CMOCKA_MESSAGE_OUTPUT=TAP strictly "$PTXIO_BUILD/tests/cuda/registered.test"
}

run_tests "$@"
