# shellcheck shell=bash
# Spin explores every interleaving of slots.pml, and of broken copies of it.
# shellcheck source=tests/lib.sh
. "$PTXIO_SOURCE/tests/lib.sh"

model=$PTXIO_SOURCE/tests/core/slots.pml

# verify MODEL: checks the assertions and, under weak fairness, the liveness.
verify() {
	need spin gcc
	spin -a "$1" >/dev/null
	# shellcheck disable=SC2086 # CC may have several words.
	$CC -w -DNFAIR=3 pan.c -o pan
	./pan -a -f -m1000000 -w22 >out
}

# expect_caught SED_SCRIPT REGEX
expect_caught() {
	sed "$1" "$model" >broken.pml
	! cmp -s "$model" broken.pml || fail "'$1' changes nothing"
	verify broken.pml
	expect_match out "^pan:1: $2"
}

test_no_reply_is_lost_repeated_or_misdelivered_and_all_finish() {
	verify "$model"
	expect_match out 'errors: 0$'
	expect_match out 'acceptance +cycles.*fairness enabled'
	expect_no_match out 'too small|not completed'
}

test_a_lock_that_is_not_atomic_is_caught() {
	expect_caught 's/atomic { \(won = .*\) };/\1;/' '(assertion|acceptance)'
}

test_a_flag_raised_before_its_message_is_caught() {
	expect_caught '/kind\[slot\] = op; value\[slot\] = TAG/{h;d};/request\[slot\] = flag/G' \
		'assertion violated'
}

test_a_slot_released_before_its_reply_is_read_is_caught() {
	expect_caught 's/reply\[slot\] == flag;/& sequence[slot] = flag; held[slot] = 0;/
		/^\t\tsequence/d; s/^\t\theld\[slot\] = 0/skip/' 'assertion violated'
}

test_a_lost_reply_is_caught() {
	expect_caught 's/reply\[slot\] = flag/if :: & :: skip fi/' \
		'(assertion|acceptance)'
}

test_a_call_that_is_sent_again_once_begun_is_caught() {
	expect_caught '/COLLECT : op/d' 'assertion violated.*ran\[tag\]'
}

test_blocked_calls_that_may_take_every_slot_are_caught() {
	expect_caught 's|usable = (SLOTS + 1) / 2|skip|' 'acceptance cycle'
}

run_tests "$@"
