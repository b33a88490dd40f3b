# shellcheck shell=bash
# The harness, and what the tests of offloading share.

# shellcheck source=tests/lib.sh
. "$PTXIO_SOURCE/tests/lib.sh"
# shellcheck source=tests/offload/device.sh
. "$PTXIO_SOURCE/tests/offload/device.sh"

programs=$PTXIO_SOURCE/tests/offload/programs

# build COMPILER ARGUMENT...: makes ./program, and allows no diagnostic.
build() {
	need_offloading "$1"
	expect_status 0 prebuilt ptxio-cc "$1" -I"$programs" -o program "${@:2}"
	expect_lines err
}

gcc_release() {
	gcc -dumpversion | cut -d. -f1
}

# need_gcc RELEASE WHY
need_gcc() {
	is_prebuilt || [ "$(gcc_release)" -ge "$1" ] || skip "before GCC $1, $2"
}

# judge_image EXECUTABLE: has NVIDIA's tools link the PTX that is inside it.
judge_image() {
	need ptxas nvlink
	"$PTXIO_BUILD/share/ptxio/boards/judge" "$1"
}
