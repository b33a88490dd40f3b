# shellcheck shell=bash
# The harness, the cross compiler and Python.

# shellcheck source=tests/gcc/lib.sh
. "$PTXIO_SOURCE/tests/gcc/lib.sh"

# shellcheck disable=SC2034 # For the scripts that source this file.
built=$PTXIO_BUILD/tests/debug sources=$PTXIO_SOURCE/tests/debug

need_clang() {
	[ "$CLANG" != no ] || skip "clang is not installed"
}
