#!/bin/bash
# What a release published is still there: headers, symbols, options, the bytes
# of dumps, and the names in traces and statistics.

# shellcheck source=tests/release/compat/lib.sh
. "$PTXIO_SOURCE/tests/release/compat/lib.sh"

here=$PTXIO_SOURCE/tests/release/compat

# still_there FUNCTION ARG...: every line that it prints for the release, given
# that install as its first argument, it prints for today's.
still_there() {
	(cd "$(mktemp -d -p .)" && "$1" "$release" "${@:2}") >old
	(cd "$(mktemp -d -p .)" && "$1" "$today" "${@:2}") >new
	[ -s old ]
	comm -23 <(sort -u old) <(sort -u new) >gone
	expect_lines gone
}

test_the_headers_declare_all_that_they_did() {
	need "$CLANG" nvcc python3
	python3 "$here/headers.py" "$CLANG" "$release" "$today" "$here/exceptions"
}

# The check must see each kind of break in a copy of the release's own headers.
test_a_break_in_the_headers_is_found() {
	local name
	need "$CLANG" nvcc python3
	cp -r "$release" broken
	(
		cd broken/include/ptxio
		rm bare/string.h
		sed -i '/bare\/string.h/d' posix.h
		sed -i 's/X(ENOENT, 2,/X(ENOENT, 222,/' wire/errors.h
		sed -i 's/PTXIO_PORT_SHORT_IO 1/PTXIO_PORT_SHORT_IO 2/
			s/ptxio_u64 start, size/ptxio_u64 size, start/' wire/slot.h
		sed -i 's/int ptxio_server_poll(/long ptxio_server_poll(/' host.h
		sed -i 's/ptxio_printf/ptxio_print/' device/cuda.h
	)
	echo 'PTXIO_PORT_*: it is excused' >exceptions
	expect_status 1 python3 "$here/headers.py" "$CLANG" "$release" broken \
		exceptions wire/{errors,slot}.h bare/string.h host.h
	for name in ptxio/bare/string.h PTXIO_ENOENT 'struct ptxio_region.start' \
		ptxio_server_poll ptxio_printf; do
		expect_match out "^$name: "
	done
	expect_no_match out SHORT_IO
}

test_the_standard_headers_for_clang_can_be_included() {
	need "$CLANG"
	find "$release/share/ptxio/libc" -name '*.h' -printf '#include <%P>\n' >all.c
	expect_match all.c stdio
	ptxio-cc "$CLANG" -fsyntax-only all.c
}

fortran_constants() {
	find "$1" -name ptxio-constants.inc -exec cat {} +
}

test_the_fortran_module_has_its_constants() {
	still_there fortran_constants
}

exported_symbols() {
	nm -D --defined-only "$1/lib/libptxio.so.0" | awk '{ print $3 }' | sed 's/@@/@/'
}

test_the_shared_library_exports_all_that_it_did() {
	need nm
	still_there exported_symbols
}

options() {
	local command
	for command in nvptx-run ptxio-cc ptxio-sim; do
		"$1/bin/$command" --help | grep -Eo -e '^ +(-., )?--[a-z-]+' |
			grep -Eo -e '-[-a-zA-Z]+' | sed "s/^/$command /"
	done
}

test_the_commands_have_all_their_options() {
	still_there options
}

# dumps INSTALL FOLDER: runs ./arrays and ./heat there.
dumps() (
	mkdir "$2"
	cd "$2"
	"$1/bin/nvptx-run" --chunk-size 100 ../arrays types b1 {i,u}{1,2,4,8} f{2,4,8} c{8,16}
	"$1/bin/nvptx-run" --grid 2 --block 40 ../arrays block
	"$1/bin/nvptx-run" --block 32 ../heat 8 >out
)

build_dumpers() {
	build "$CLANG" arrays.c "$@"
	mv program arrays
	build "$CLANG" heat.c "$@"
	mv program heat
}

dumps_are_as_wanted() {
	build_dumpers "$@"
	dumps "$today" found
	diff -r ../wanted found
}

test_dumps_have_the_same_bytes() {
	need "$CLANG"
	builder=$release build_dumpers
	dumps "$release" wanted
	ls wanted/{c16-6.npy,f2.csv,b1-*12.npy,heat-*30.npy,heat.ppm}
	by_each dumps_are_as_wanted
	by_each dumps_are_as_wanted "${own_client[@]}"
}

# reported_names INSTALL ARG...: of calls in both traces, and of counters.
reported_names() {
	local launcher=$1/bin/nvptx-run
	shift
	mkdir text json
	(cd text && "$launcher" --trace --stats --log ../log "$@" <<<input >../out)
	(cd json && "$launcher" --trace=../trace.json "$@" <<<input >../out)
	sed -En 's/^\[[^]]*\] ([a-z0-9_]+)\(.*/call \1/p
		s/^([a-z0-9_.]+): [0-9]+$/counter \1/p' log
	python3 -c 'import json
for event in json.load(open("trace.json"))["traceEvents"]:
    for key in [*event, *event["args"]]:
        print("json", event["name"], key)'
}

names_stay() {
	build "$CLANG" errands.c "$@"
	still_there reported_names --host-call 'libc.so.6:char *basename(const char *)' \
		"$PWD/program"
	expect_match old '^call parcel_put$'
	expect_match old '^counter write\.bytes$'
	expect_match old '^json open string1$'
	build "$CLANG" library.c "$@"
	still_there reported_names "$PWD/program"
	build "$CLANG" random-calls.c "$@"
	still_there reported_names "$PWD/program" 1 1000
	build "$CLANG" arrays.c "$@"
	still_there reported_names --block 40 "$PWD/program" block
}

test_traces_and_statistics_keep_their_names() {
	local builder=$release
	need "$CLANG" python3
	in_folder names_stay
	in_folder names_stay "${own_client[@]}"
}

run_tests "$@"
