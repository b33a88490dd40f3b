#!/bin/bash
# ptxio-link, by itself.

# shellcheck source=tests/lib.sh
. "$PTXIO_SOURCE/tests/lib.sh"

readonly header=$'.version 6.0\n.target sm_30\n.address_size 64'

tool() {
	# shellcheck disable=SC2086 # The wrapper is a command with options.
	${PTXIO_TEST_WRAPPER:-} "$PTXIO_BUILD/lib/ptxio/ptxio-link" "$@"
}

# module FILE LINE...
module() {
	printf '%s\n' "$header" "${@:2}" >"$1"
}

test_join_puts_a_nul_between_modules() {
	printf a >one
	printf 'b\0c\n' >two
	tool join one one two one
	cmp one <(printf 'a\0b\0c\n\0a')
}

test_a_failure_is_named_and_leaves_the_output_alone() {
	echo kept >output
	module good
	expect_status 1 tool join output good missing
	expect_match err 'missing: No such file'
	module bad '.func f( {'
	expect_status 1 tool offload-object output bad
	expect_match err 'bad:4: expected'
	expect_status 1 tool offload-image output good
	expect_match err 'needs one of -fopenmp and -fopenacc'
	expect_lines output kept
	expect_status 1 tool join /dev/full good
	expect_match err '/dev/full: No space left'
	expect_status 1 tool debug-names output
	expect_match err '^Usage: ptxio-link'
}

test_placeholders_are_made_for_what_no_archive_defines() {
	need ar
	printf '// BEGIN GLOBAL FUNCTION DEF: close\r\n' >odd.o
	module even.o '// BEGIN GLOBAL FUNCTION DECL: open' \
		'.file 1 "// BEGIN GLOBAL FUNCTION DEF: read"' \
		'// BEGIN GLOBAL VAR DEF: _C_time_locale'
	ar rc libsome.a odd.o even.o
	head -c 100 libsome.a >truncated.a
	tool placeholders all.a
	tool placeholders rest.a libsome.a truncated.a missing.a .
	ar p all.a | sed -n 's/.* DEF: //p' | sort >all
	ar p rest.a | sed -n 's/.* DEF: //p' | sort >rest
	expect_equal "$(comm -3 all rest | xargs)" '_C_time_locale close'
	expect_equal "$(uniq -d all)" ''
	expect_equal "$(grep -cxE 'open|read|ptxio_write' rest)" 3
}

test_an_offload_object_gets_glibcs_names_wherever_it_has_them() {
	module object '// BEGIN GLOBAL FUNCTION DECL: exit' '.extern .func exit;' \
		'//  BEGIN GLOBAL FUNCTION DECL: fopen64' '.extern .func /* fopen64 */ fopen64;' \
		'// BEGIN GLOBAL FUNCTION DECL: other' '.extern .func other;' \
		'.global .u64 table[] = { exit, other };' \
		'.func f { call exit; exit; }'
	module wanted // '.extern .func ptxio_glibc_exit;' \
		// '.extern .func /* fopen64 */ ptxio_glibc_fopen;' \
		'// BEGIN GLOBAL FUNCTION DECL: other' '.extern .func other;' \
		'.global .u64 table[] = { ptxio_glibc_exit, other };' \
		'.func f { call ptxio_glibc_exit; exit; }'
	tool offload-object object object
	diff -u wanted object
}

test_an_offload_objects_variables_regain_their_order() {
	module source.s '//:VAR_MAP "first"' '//:VAR_MAP "second"'
	module object '//:VAR_MAP "second"' '.global .u8 first;' '//:VAR_MAP "first"'
	module wanted '//:VAR_MAP "first"' '.global .u8 first;' '//:VAR_MAP "second"'
	tool offload-object - object source.s | diff -u wanted -
	echo '//:VAR_MAP "third"' >>source.s
	expect_status 1 tool offload-object - object source.s
	expect_match err 'object:1: .* another number of offloaded variables'
}

# shellcheck disable=SC2016 # The dollar signs are PTX's.
test_only_the_names_of_variables_are_mended_in_debug_sections() {
	local variables='.global .u8 f_$_n_$_1, _$_str;'
	module object "$variables" '.section .debug_info {' \
		$'\t.b64\tf.n.1 // f.n.1' '.b64 .str .b64 .debug_line+4' '}'
	module wanted "$variables" '.section .debug_info {' \
		$'\t.b64\tf_$_n_$_1 // f.n.1' '.b64 _$_str .b64 .debug_line+4' '}'
	tool debug-names object object
	diff -u wanted object
}

run_tests "$@"
