# shellcheck shell=bash
# 4,096 threads make $SOAK_CALLS calls; `make soak` asks for ten million.
# shellcheck source=tests/device/lib.sh
. "$PTXIO_SOURCE/tests/device/lib.sh"

readonly threads=4096 calls_per_round=5
readonly per_round=$((threads * calls_per_round))

# Each thread's lines must count up from 0, with none missing or repeated.
check_order() {
	awk -v threads=$threads -v rounds="$1" '
		NF != 2 || $2 != count[$1]++ { wrong++ }
		END {
			for (id = 0; id < threads; id++)
				wrong += count[id] != rounds
			print wrong + 0
		}'
}

lingers_or_died() {
	grep -q . err || ! kill -0 "$1"
}

# soak ROUNDS: sets $kib and $descriptors, as they are after the last call.
soak() {
	local pid checker input open
	rm -f input output err
	mkfifo input output
	check_order "$1" <output >wrong &
	checker=$!
	nvptx-run --timeout 3600 --stats --grid 16 --block 256 "$new" soak "$1" \
		2>err <input >output &
	pid=$!
	exec {input}>input
	until lingers_or_died $pid; do
		sleep 0.1
	done
	expect_lines err lingering
	kib=$(awk '/^VmHWM/ { print $2 }' /proc/$pid/status)
	open=("/proc/$pid/fd"/*)
	descriptors=${#open[@]}
	exec {input}>&-
	wait $pid
	wait $checker
	expect_lines wrong 0
	expect_equal "$(counter messages)" $(($1 * per_round + 2))
	echo "# $(counter messages) calls: $kib KiB at most, $descriptors descriptors" >&3
}

test_nothing_is_lost_repeated_or_leaked() {
	local rounds=$(((${SOAK_CALLS:-100000} + per_round - 1) / per_round))
	local kib descriptors first_kib first_descriptors
	[ "$(ulimit -Hn)" -gt $((threads + 200)) ] ||
		skip "each thread needs a descriptor"
	make_records $threads
	soak $((rounds / 10 + 1))
	first_kib=$kib first_descriptors=$descriptors
	soak "$rounds"
	expect_equal "$descriptors" "$first_descriptors"
	# A sanitizer holds on to freed memory.
	[[ -n ${SANITIZERS-} || $kib -lt $((first_kib + first_kib / 10)) ]] ||
		fail "memory grew from $first_kib to $kib KiB"
}

run_tests "$@" 3>&1
