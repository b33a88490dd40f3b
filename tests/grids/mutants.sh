# shellcheck shell=bash
# The strict simulator must notice when the device library's PTX is broken.
# shellcheck source=tests/grids/lib.sh
. "$PTXIO_SOURCE/tests/grids/lib.sh"

export PTXIO_DEVICE=sim PTXIO_SIM_MEMORY_MODEL=weak

# Sets $core to the library's core as the launcher would link it to $program.
unpack() {
	mkdir image
	"$PTXIO_BUILD/tests/tools/link-image" "$program" image
	core=$(grep -l '^\.visible.*ptxio_library_channel' image/*.ptx)
	mv "$core" core.ptx
	make_records 256
}

# works SED_SCRIPT SECONDS: whether the program is right with that edit.
works() {
	sed -E "$1" core.ptx >"$core"
	sed -zn 'w mutant' image/*.ptx
	nvptx-run --timeout "$2" --grid 2 --block 128 mutant diverge \
		<records >out 2>err && cmp records out >>err
}

# A mutant may hang, so it gets several times as long as the original took.
expect_caught() {
	local seed began
	for seed in 1 2 3 4 5; do
		export PTXIO_SIM_SEED=$seed
		began=${EPOCHREALTIME/./}
		works '' 200 || fail "the original fails: $(cat err)"
		works "$1" "$((5 * (${EPOCHREALTIME/./} - began) + 500000))e-6" &&
			continue
		! cmp -s core.ptx "$core" || fail "'$1' changes nothing"
		expect_no_match err 'JIT|mutant:[0-9]+: [a-z]* '
		echo "# ${program##*/} $1: $(tail -n 1 err)" >&3
		return
	done
	fail "'$1' went unnoticed"
}

remove_each_fence() {
	local line lines
	unpack
	mapfile -t lines < <(grep -nE '^\s*(membar|fence)\.' core.ptx)
	[ ${#lines[@]} -ge 4 ] || fail "found only ${#lines[@]} fences"
	for line in "${lines[@]}"; do
		expect_caught "${line%%:*}d"
	done
}

test_removing_any_one_fence_is_caught() {
	on_both remove_each_fence
}

break_the_lock() {
	unpack
	# Always granted; tested and set in two steps; never released.
	expect_caught 's/atom\.cas\.b32 (%\w+),.*/mov.b32 \1, 0;/'
	expect_caught 's/atom\.cas\.b32 (%\w+), (\[%\w+\]).*/ld.volatile.b32 \1, \2; { .reg .pred free; setp.eq.b32 free, \1, 0; @free st.volatile.b32 \2, 1; }/'
	expect_caught '/atom\.exch/d'
}

test_a_broken_lock_is_caught() {
	on_both break_the_lock
}

change_the_flags() {
	unpack
	expect_caught 's/ld\.volatile/ld/'
	expect_caught 's/st\.volatile\.u32 (.*);/{ .reg .b32 old; atom.exch.b32 old, \1; }/'
}

test_a_plain_poll_or_an_atomic_on_mapped_memory_is_caught() {
	program=$new change_the_flags
}

run_tests "$@" 3>&1
