# shellcheck shell=bash
# The harness, and the cross compilers.

# shellcheck source=tests/lib.sh
. "$PTXIO_SOURCE/tests/lib.sh"

toolchain=${GCC_TOOLCHAIN:-${XDG_CACHE_HOME:-$HOME/.cache}/ptxio/toolchain}
export PATH=$toolchain/bin:$PATH

need_toolchain() {
	is_prebuilt || compgen -G "$toolchain/share/ptxio-toolchain/lib*" >/dev/null ||
		skip "build-aux/build-toolchain has not built $toolchain"
}

toolchain_release() {
	nvptx-none-gcc -dumpversion | cut -d. -f1
}

# Where gcc-12-offload-nvptx keeps its prebuilt newlib.
debian_libraries() {
	echo /usr/lib/gcc/*/12/accel/nvptx-none/
}

need_musl() {
	is_prebuilt && return
	need_clang
	[[ $(ptxio-cc "$CLANG" -E -dM -x c /dev/null) == *PTXIO_MUSL* ]] ||
		skip "ptxio-cc --build-libc has not built musl"
}

# expect_as_on_the_host SOURCE ARG...: ./program and a native build of SOURCE print
# the same and end alike. They run in ./device and ./host.
expect_as_on_the_host() {
	local status=0
	rm -rf host device
	mkdir host device
	# shellcheck disable=SC2086 # CC may have several words.
	prebuilt $CC -w -D_GNU_SOURCE -I"$PTXIO_BUILD/include" "$1" -lm -latomic -o native
	(cd host && ../native "${@:2}") >wanted || status=$?
	(cd device && expect_status $status launch ../program "${@:2}" && mv out err ..)
	[ -s wanted ]
	diff wanted out
}
