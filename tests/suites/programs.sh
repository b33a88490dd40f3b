#!/bin/bash
# Other people's programs, unchanged, against native builds of the same sources.
# They come from Debian's gcc-12-source, which holds zlib.

# shellcheck source=tests/toolchain.sh
. "$PTXIO_SOURCE/tests/toolchain.sh"

zlib=(zlib/{adler32,crc32,deflate,gz{close,lib,read,write},inf{fast,late,trees}}.c
	zlib/{trees,zutil,test/minigzip}.c -Izlib -DHAVE_UNISTD_H -O2)

# Leaves ./zlib, and in ./original a year of GCC's history.
unpack() {
	local tarball=(/usr/src/gcc-12/gcc-12*.tar.xz)
	[ -f "${tarball[0]}" ] || skip "gcc-12-source is not installed"
	tar -xf "${tarball[0]}" --strip-components=1 --wildcards \
		'*/zlib/*' '*/gcc/ChangeLog-2021'
	mv gcc/ChangeLog-2021 original
	[ "$(wc -c <original)" -ge $((1 << 20)) ]
}

# minigzip_matches_native COMPILER
minigzip_matches_native() {
	unpack
	$CC "${zlib[@]}" -o native
	ptxio-cc "$1" "${zlib[@]}" -o minigzip
	./native <original >wanted.gz

	cp original file
	launch minigzip file
	[ ! -e file ]
	cmp file.gz wanted.gz
	gzip -dc file.gz | cmp - original
	launch minigzip -d file.gz
	[ ! -e file.gz ]
	cmp file original

	# Binary data, another level, and pipes at both ends.
	./native -9 <native >wanted.gz
	launch minigzip -9 < <(cat native) | cmp - wanted.gz
	launch minigzip -d < <(cat wanted.gz) | cmp - native
}

test_minigzip_built_by_clang_gives_the_native_bytes() {
	need "$CLANG"
	minigzip_matches_native "$CLANG"
}

test_minigzip_built_by_gcc_gives_the_native_bytes() {
	need_toolchain
	minigzip_matches_native nvptx-none-gcc
}

run_tests "$@"
