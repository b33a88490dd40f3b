#!/bin/bash
# The files of --log and --trace: no use of them may lose data.
# shellcheck disable=SC2094 # Naming a file twice is what is being tested.

# shellcheck source=tests/lib.sh
. "$PTXIO_SOURCE/tests/lib.sh"

probe=$PTXIO_BUILD/tests/nvptx-run/probe.ptx
call='[block 0,0,0 thread 0,0,0] print(1, "[x]\n") = 4'

# A folder ./files with the program, a file "in", and links to what is not there.
set_up() {
	mkdir files files/sub
	cd files
	cp "$probe" program
	echo precious >in
	ln in hard
	ln -s in soft
	ln -s ../new sub/dangling
	ln -s sub/dangling chain
}

contents() {
	find . -printf '%p %y %l\n' -type f -exec cksum {} \; | sort
}

# harmless STATUS MESSAGE ARG...: the launcher fails, and no file changes.
harmless() {
	local status=0 before
	before=$(contents)
	launch "${@:3}" 2>../err || status=$?
	expect_equal "$status: ${*:3}" "$1: ${*:3}"
	expect_match ../err "$2"
	expect_equal "$(contents)" "$before"
}

# refused MESSAGE FILE ARG...: with FILE as either report.
refused() {
	harmless 1 "log would overwrite $1" --log "$2" "${@:3}"
	harmless 1 "trace would overwrite $1" --trace="$2" "${@:3}"
}

test_a_forgotten_name_does_not_cost_the_program() {
	set_up
	harmless 127 'not PTX' --log program in
	harmless 127 'not PTX' --trace=program in
	harmless 127 'No such file' --log in --trace=new.json missing
	sed 's/ret;/bogus.u32 %r1; &/' program >invalid
	harmless 127 'JIT compilation|bogus' --log in --trace=program invalid
}

test_a_load_error_goes_to_a_log_that_holds_nothing() {
	expect_status 127 launch --log new missing
	expect_lines err
	expect_lines new 'nvptx-run: missing: No such file or directory'
	: >empty
	expect_status 127 launch --log empty missing
	cmp new empty
}

test_the_program_and_its_arguments_are_spared_by_any_name() {
	local name
	set_up
	refused 'the program' sub/../program program
	for name in in hard soft "$PWD/sub/../in"; do
		refused '.* argument 2' "$name" program arguments in
	done
	for name in soft --input=in if=hard -iin @in; do
		refused '.* argument 3' in program arguments x "$name"
	done
}

test_a_name_that_does_not_exist_yet_is_spared() {
	set_up
	refused 'the program' new ./new
	refused '.* argument 2' new program arguments --output=sub/../new
	refused '.* argument 2' chain program arguments new
	refused '.* argument 2' new program arguments chain
	launch --trace=chain program arguments x sub/new >../out
	expect_match new 'print\(1, '
}

test_inherited_input_is_spared() {
	set_up
	refused 'the standard input' hard program read <in
	refused 'the standard input' /dev/stdin program read <>in
	refused 'the input on descriptor 7' soft program read 7<in
	refused 'the data on descriptor 7' /dev/fd/7 program read 7<>in
	echo data | refused 'the standard input' /dev/stdin program read
	mkfifo fifo
	refused '.* argument 2' fifo program arguments fifo
}

test_a_library_of_host_calls_is_spared() {
	set_up
	echo 'int one(void) { return 1; }' |
		${CC:-cc} -shared -fPIC -x c - -o libone.so
	ln libone.so alias
	refused 'a library' alias --host-call './libone.so:int one(void)' \
		program arguments
}

test_the_reports_do_not_share_a_file() {
	local names
	set_up
	for names in in,in hard,soft new,./new new,chain t.json,t.json; do
		harmless 1 'name one file' --log "${names%,*}" \
			--trace="${names#*,}" program arguments
	done
	launch --log /dev/null --trace=/dev/null program arguments </dev/null
}

test_a_failure_of_one_report_leaves_the_other_alone() {
	set_up
	harmless 1 'the program' --log new --trace=program program
	harmless 127 'No such file' --log in --trace=no/trace program arguments
	harmless 127 'No such file' --log no/log --trace=in program arguments
	harmless 127 'Is a directory' --log new --trace=sub program arguments
	harmless 127 'trace: cannot create' --log in --trace=/proc/version/x program
	harmless 127 'trace: cannot create' --log in --trace=/proc/new program
	mkfifo fifo.json
	harmless 127 'JSON needs a regular file' --log new --trace=fifo.json program
}

test_a_stream_opened_for_appending_keeps_its_contents() {
	local name
	for name in /dev/stdout /dev/fd/1 app.log; do
		echo earlier >app.log
		launch --trace=$name "$probe" arguments x >>app.log
		expect_lines app.log earlier '[x]' "$call"
	done
	echo earlier >app.log
	launch --trace=/dev/fd/8 "$probe" arguments x 8>>app.log >out
	expect_lines app.log earlier "$call"
	echo earlier >app.log
	expect_status 127 launch --log /dev/fd/8 missing 8>>app.log
	expect_lines app.log earlier 'nvptx-run: missing: No such file or directory'
}

test_output_and_reports_take_turns_in_one_file() {
	{
		echo first
		launch --trace=/dev/stdout "$probe" arguments x
		launch --log all --trace "$probe" arguments x
		launch --log /dev/stdout --trace=/dev/stderr "$probe" arguments x
		echo last
	} >all 2>&1
	expect_lines all first '[x]' "$call" '[x]' "$call" '[x]' "$call" last
	launch --trace=/dev/stdout "$probe" arguments x | cat >piped
	expect_lines piped '[x]' "$call"
}

test_a_trace_to_stderr_is_not_caught_by_the_log() {
	expect_status 0 launch --log log --trace=/dev/stderr "$probe" arguments x
	expect_lines err "$call"
	expect_lines log
}

test_json_shares_its_file_with_no_output() {
	set_up
	ln in in.json
	harmless 127 'not appended to' --trace=in.json program arguments x >>in
	harmless 1 'output on descriptor 1' --trace=t.json program arguments x >t.json
}

test_an_old_report_is_replaced_once_the_program_has_loaded() {
	seq 1000 | tee log >trace
	expect_status 0 launch --log log --trace=trace "$probe" arguments x
	expect_lines log
	expect_lines trace "$call"
}

test_dev_stderr_is_the_programs_and_not_the_log() {
	cat >complain.c <<-'END'
		#include <stdio.h>
		int main(void) { return fputs("mine\n", fopen("/dev/stderr", "w")) < 0; }
	END
	ptxio-cc "$CLANG" complain.c -o complain
	echo earlier >err
	launch --log log complain 2>>err
	expect_lines err earlier mine
	expect_lines log
}

run_tests "$@"
