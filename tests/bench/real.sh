#!/usr/bin/env bash
# real.sh NAME: builds a program of Debian's at -O2 for the device and the host,
# and links ./NAME-device, ./NAME-native and ./NAME-input to the results. Without
# the compiler, it says so and makes no links. The builds are kept for next time.
set -eu -o pipefail
toolchain=${GCC_TOOLCHAIN:-${XDG_CACHE_HOME:-$HOME/.cache}/ptxio/toolchain}
PATH=$PTXIO_BUILD/bin:$toolchain/bin:$PATH
name=$1 kept=$PTXIO_BUILD/tests/bench/real/$1
unset MAKEFLAGS MAKELEVEL MFLAGS

unpack() {
	tar -xf "$("$PTXIO_BUILD/share/ptxio/cc/debian-source" "$1")" --strip-components=1
}

# Some 3 MB of text, the same for both compressors.
sources_as_input() {
	tar -xOf "$("$PTXIO_BUILD/share/ptxio/cc/debian-source" sqlite3)" \
		--wildcards '*/src/[a-s]*.c' >input
}

# Each of these takes the compiler's words, and leaves ./program and ./input.
build_zlib() {
	unpack zlib
	CC=$* CFLAGS=-O2 ./configure --static
	make minigzip
	mv minigzip program
	sources_as_input
}

build_bzip2() {
	unpack bzip2
	make CC="$*" CFLAGS=-O2 bzip2
	mv bzip2 program
	sources_as_input
}

build_lua() {
	unpack lua5.4
	rm src/luac.c
	"$@" -O2 src/*.c -lm -o program
	cp "$PTXIO_SOURCE/tests/bench/programs/mixed.lua" input
}

build_sqlite() {
	unpack sqlite3
	./configure --disable-tcl
	make sqlite3.c
	"$@" -O2 -I. -DSQLITE_THREADSAFE=0 -DSQLITE_OMIT_LOAD_EXTENSION sqlite3.c \
		test/speedtest1.c -lm -o program
	: >input
}

# The driver's arrays are too large for a stack. Its own sizes take no time.
build_blas() {
	unpack lapack
	"$@" -O2 -fno-automatic BLAS/TESTING/zblat3.f BLAS/SRC/{z*,dcabs1,lsame}.f -o program
	sed '1s/zblat3.out/result/; s/^0 1 2 3 5 9 /0 1 2 9 17 33 /' BLAS/TESTING/zblat3.in >input
}

# build SIDE COMPILER...
build() {
	[ ! -e "$kept/$1" ] || return 0
	mkdir -p "$kept" "$name-$1-source"
	(cd "$name-$1-source" && "build_$name" "${@:2}" && mv input "$kept" && mv program "$kept/$1")
}

if [ "$name" = blas ]; then
	type gfortran nvptx-none-gfortran || exit 0
	build native gfortran
	build device ptxio-cc nvptx-none-gfortran
else
	[[ $(ptxio-cc "$CLANG" -E -dM -x c /dev/null) == *PTXIO_MUSL* ]] || exit 0
	build native "$CLANG"
	build device ptxio-cc "$CLANG"
fi
for file in device native input; do
	ln -s "$kept/$file" "$name-$file"
done
