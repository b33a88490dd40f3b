#!/bin/bash
# <dirent.h>, --dir and --ro-dir. confinement.c has each call that takes a path.

# shellcheck source=tests/toolchain.sh
. "$PTXIO_SOURCE/tests/toolchain.sh"

built=$PTXIO_BUILD/tests/core sources=$PTXIO_SOURCE/tests/core
walk=$built/walk.ptx arrays=$PTXIO_BUILD/tests/extensions/arrays.ptx

need_openat2() {
	[ -z "${PTXIO_TEST_WRAPPER:-}" ] || skip "Valgrind may lack openat2"
}

expect_walk() {
	mkdir -p tree/a/b 'tree/c d'
	touch tree/a/{1..40} "tree/$(printf %0255d 0)" tree/a/b/.é
	ln -s a tree/link
	expect_status 1 launch "$1" tree tree/a/1
	diff <(sort out) <(find tree -mindepth 1 -printf '%p %i\n' | sort)
	expect_lines err 'tree/a/1: Not a directory'
}

test_a_program_walks_its_input_folder() {
	expect_walk "$walk"
}

test_a_newlib_program_walks_it_too() {
	need_toolchain
	ptxio-cc nvptx-none-gcc -O2 -Wall -Werror "$sources/walk.c" -o walk
	expect_walk walk
}

test_only_the_listed_folders_can_be_reached() {
	need_openat2
	mkdir -p one/a two/b other/c
	ln -s two alias
	expect_status 2 launch --dir one --ro-dir alias "$walk" \
		"$PWD/one" alias other .
	expect_equal "$(cut -d' ' -f1 out | xargs)" "$PWD/one/a alias/b"
	expect_lines err 'other: Permission denied' '.: Permission denied'
}

test_a_read_only_folder_takes_no_dump() {
	need_openat2
	expect_status 127 launch --ro-dir . --trace "$arrays" trap
	expect_match err 'dump\("x.npy", NPY, f4\[3,4\], 1\) = -1 EROFS'
	[ ! -e x.npy ]
	expect_status 127 launch --dir . "$arrays" trap
	[ -s x.npy ]
}

test_a_missing_folder_stops_the_launch() {
	expect_status 127 launch --dir $'no\e%n' "$walk" .
	expect_lines out
	expect_lines err 'nvptx-run: --dir: no\033%n: No such file or directory'
}

test_without_openat2_nothing_starts() {
	need strace
	[ -z "$SANITIZERS" ] || skip "the leak checker cannot run under strace"
	strace -o /dev/null true || skip "strace cannot trace here"
	expect_status 127 strace -o /dev/null -e inject=openat2:error=ENOSYS \
		nvptx-run --dir . "$walk" .
	expect_lines out
	expect_match err 'cannot confine device code: openat2'
}

run_tests "$@"
