# shellcheck shell=bash disable=SC2154,SC2034,SC2164 # build-toolchain has the variables, and set -e.
# GCC 12.2 for C and Fortran, from Debian 12's source packages. This release
# builds no full libgfortran for nvptx, so its libraries are adapted here.

packages+=(gcc-12-source newlib-source gcc-12-offload-nvptx nvptx-tools)
steps=(gcc newlib libgfortran)
work=$prefix/ptxio-build

# unpack NAME TARBALL [TAR_OPTION...]: into src/NAME, adapted by adapt_NAME.
unpack() {
	local name=$1 tarball=$2
	shift 2
	[ ! -d "$work/src/$name" ] || return 0
	rm -rf "$work/unpacking"
	mkdir -p "$work/src" "$work/unpacking"
	tar -xf "$tarball" -C "$work/unpacking" --strip-components=1 "$@"
	cd "$work/unpacking"
	"adapt_$name"
	cd "$work"
	mv unpacking "src/$name"
}

unpack_gcc() {
	unpack gcc /usr/src/gcc-12/gcc-12*.tar.xz --exclude='*/'{po,gcc/testsuite} \
		--exclude='*/'{libgo,libphobos,libsanitizer,libstdc++-v3,gcc/ada}
}

adapt_gcc() {
	cd libgfortran
	# shellcheck disable=SC2016 # The dollar is configure's.
	edit configure 's/^ if test "x\$\{target_cpu\}" = xnvptx;/ if false;/'
	# GCC 12 runs no constructors on nvptx.
	edit runtime/main.c 's/__attribute__\(\((con|de)structor\)\)//'
	cat "$helpers/start-runtime.c" >>runtime/main.c
	local start='{ extern void gfor_start_runtime (void); gfor_start_runtime ();'
	edit runtime/main.c "/^set_args /{n;s/^\{/$start/}"
	edit io/lock.c "/^library_start /{n;s/^\{/$start/}"
	# PTX code cannot walk its stack.
	cp "$helpers/no-backtrace.c" runtime/backtrace.c
	edit runtime/compile_options.c 's/(backtrace = )options\[3\]/\10/'
	# The compiler passes these lengths in 64 bits, and PTX checks prototypes.
	edit intrinsics/date_and_time.c 's/GFC_INTEGER_4( __[a-z]+_len)/gfc_charlen_type\1/g
		/^extern void date_and_time /{n;s/GFC_INTEGER_4/gfc_charlen_type/g}'
}

adapt_newlib() {
	local file
	cd newlib
	# The lowest ELIX level leaves out fseeko, mkstemp and wide streams.
	edit configure.host 's/^(\s+newlib_elix_level=)1;/\10;/'
	edit libc/ssp/stack_protector.c 's/defined\(__AMDGCN__\)/defined(__nvptx__)/'
	# PTX has no alloca.
	for file in libc/stdio/vf{,w}scanf.c; do
		edit "$file" 's/\(struct m_ptrs \*\) alloca .*;/\&m_room;/
			s/^  \} \*m_ptr = NULL;/  } m_room, *m_ptr = NULL;/'
	done
	# It goes to "%.*u", and nvptx does not pad variadic arguments.
	edit libc/time/strftime.c 's/unsigned long width;/unsigned int width;/'
	# Declare lstat and clock_gettime, which ptxio-cc links.
	edit libc/include/sys/stat.h 's/defined \(__SPU__\) \|\|/& defined (__nvptx__) ||/'
	edit libc/include/sys/features.h '/^#define _SYS_FEATURES_H/a\
#define _POSIX_TIMERS 1\
#define _POSIX_MONOTONIC_CLOCK 1'
	# Later releases clear the whole block, and have these stubs.
	edit libc/machine/nvptx/calloc.c 's/memset \(p, 0, len\)/memset (p, 0, size * len)/'
	cat "$helpers/more-stubs.c" >>libc/machine/nvptx/misc.c
}

install_assembler_and_linker() {
	local tool bin=$prefix/$target/bin
	mkdir -p "$bin"
	for tool in ar ld ranlib; do
		ln -sf "/usr/bin/$target-$tool" "$bin/$tool"
	done
	rm -f "$bin/as"
	cat >"$bin/as" <<-EOF
		#!/bin/sh
		# A current ptxas refuses the architecture that this assembler asks for.
		exec /usr/bin/$target-as --no-verify "\$@"
	EOF
	chmod +x "$bin/as"
}

# `make install` wants the manuals, which Debian removes.
install_compilers() {
	local source=$work/src/gcc/gcc version
	version=$(<"$source/BASE-VER")
	local lib=$prefix/lib/gcc/$target/$version
	install -Ds xgcc "$prefix/bin/$target-gcc"
	install -Ds gfortran "$prefix/bin/$target-gfortran"
	install -Ds -t "$prefix/libexec/gcc/$target/$version" cc1 f951 collect2
	mkdir -p "$lib"
	cp -r include "$lib"
	cat "$source"/{limitx,glimits,limity}.h >"$lib/include/limits.h"
	cp "$source/gsyslimits.h" "$lib/include/syslimits.h"

	# The offload compiler's run-time files suit this compiler too.
	local offload=(/usr/lib/gcc/*/12/accel/"$target")
	cp -r "${offload[0]}"/{crt0.o,libgcc.a,libatomic.a,mgomp,mptx-3.1} "$lib"
}

build_gcc() {
	unpack_gcc
	install_assembler_and_linker
	configure_in gcc ../src/gcc/configure --target="$target" --prefix="$prefix" \
		--enable-languages=c,fortran --with-newlib --with-system-zlib \
		--without-{isl,zstd} --enable-checking=release \
		--disable-{sjlj-exceptions,lto,nls,analyzer,plugin,gcov,fixincludes} \
		{C,CXX}FLAGS=-O1 {C,CXX}FLAGS_FOR_BUILD=-O0 MAKEINFO=missing
	make -j"$jobs" all-gcc \
		TARGET-gcc='STMP_FIXINC= cc1 f951 xgcc gfortran collect2 stmp-int-hdrs'
	cd gcc
	install_compilers
}

configure_library() {
	export GFORTRAN=$prefix/bin/$target-gfortran AR=$target-ar RANLIB=$target-ranlib
	configure_in "$@" --host="$target" --target="$target" --prefix="$prefix" \
		--build="$(gcc -dumpmachine)" --with-cross-host="$(gcc -dumpmachine)" \
		--disable-{multilib,dependency-tracking}
}

build_newlib() {
	unpack newlib /usr/src/newlib/newlib-*.tar.xz
	local -x CFLAGS=-O2
	local -x CC="$prefix/bin/$target-gcc -isystem $work/newlib/targ-include"
	CC+=" -isystem $work/src/newlib/newlib/libc/include"
	configure_library newlib ../src/newlib/newlib/configure \
		--enable-newlib-{io-c99-formats,io-long-long,global-stdio-streams}
	make -j"$jobs"
	make install
}

build_libgfortran() {
	unpack_gcc
	local -x CC=$prefix/bin/$target-gcc CFLAGS=-O2 FCFLAGS=-O2
	configure_library libgfortran ../src/gcc/libgfortran/configure --with-newlib \
		--disable-{shared,symvers,libquadmath-support} LDFLAGS=-mmainkernel
	cp ../src/gcc/libgcc/gthr-single.h gthr-default.h
	make -j"$jobs" -f Makefile -f "$helpers/libgfortran.mk" install-static \
		TARGET_DIR="$prefix/$target"
}

finish() {
	rm -rf "$work"
	echo "$target-gcc and $target-gfortran are in $prefix/bin"
}
