# shellcheck shell=bash disable=SC2154,SC2034,SC2164 # build-toolchain has the variables, and set -e.
# GCC 16 as released, with its own makefiles. The sources and the build trees
# stay in DIR/src and DIR/build, where GCC's tests can be run.

steps=(sources tools compilers libraries)
! $offload || steps+=(offload-compiler host-compiler)
work=$prefix/build
src=$prefix/src

debian_source() {
	"$helpers/../../nvptx-run/cc/debian-source" "$@"
}

# Debian's gcc-16 tarball holds one of GCC and one of newlib.
from_debian() {
	local outer
	[ "$1" != tools ] || { debian_source nvptx-tools trixie && return; }
	outer=$(debian_source gcc-16 sid) || return
	tar -xOf "$outer" --wildcards "*/$1-*.tar.xz" >"$work/$1.tar.xz" && echo "$work/$1.tar.xz"
}

# Fills src/NAME. A user's folder gets links to its entries, so it stays clean.
place_source() {
	local name=$1 source=${sources[$1]-} proof=$2
	[ -n "$source" ] || source=$(from_debian "$name")
	rm -rf "${src:?}/$name"
	mkdir -p "$src/$name"
	if [ -d "$source" ]; then
		ln -s "$source"/* "$src/$name"
	else
		tar -xf "$source" -C "$src/$name" --strip-components=1 \
			--exclude='*/'{gcc/po,libgo,gotools,libphobos,gcc/ada,libada,gnattools}
	fi
	rm -f "$work/$name.tar.xz"
	[ -e "$src/$name/$proof" ] || die "$source is not the source of $name: it has no $proof"
}

build_sources() {
	place_source gcc gcc/config/nvptx
	place_source newlib newlib/libc/machine/nvptx
	place_source tools nvptx-run.cc
	ln -sfn ../newlib/newlib "$src/gcc/newlib"
	# Debian empties the manuals, and the build compares this one with the code.
	# shellcheck disable=SC2016 # The dollar is make's.
	[[ -L $src/gcc/gcc ]] || grep -q @deftypefn "$src/gcc/gcc/doc/tm.texi" ||
		edit "$src/gcc/gcc/Makefile.in" '/^\$\(srcdir\)\/doc\/tm.texi: s-tm-texi/d'
}

build_tools() {
	configure_in tools "$src/tools/configure" --target="$target" --prefix="$prefix"
	make -j"$jobs"
	make install
	rm "$prefix/$target/bin/as"
	cat >"$prefix/$target/bin/as" <<-EOF
		#!/bin/sh
		# CUDA 13's ptxas refuses the architecture that GCC has this ask for. But
		# unverified, it would pass configure's probes for directives that PTX lacks.
		[ "\$COLLECT_GCC" ] || [ \$# -le 1 ] || exit 1
		exec $prefix/bin/$target-as --no-verify "\$@"
	EOF
	chmod +x "$prefix/$target/bin/as"
}

configure_gcc() {
	local tree=$1
	shift
	configure_in "$tree" "$src/gcc/configure" --prefix="$prefix" "$@" \
		--enable-languages=c,c++,fortran,lto --with-system-zlib --without-{isl,zstd} \
		--disable-{nls,analyzer,plugin,libcc1,libstdcxx-pch} --enable-checking=release \
		{C,CXX}FLAGS=-O1 {C,CXX}FLAGS_FOR_BUILD=-O0 MAKEINFO=missing
}

# libgfortran's configure takes newlib to have no ftruncate.
configure_for_nvptx() {
	configure_gcc "$@" --target="$target" --with-newlib --disable-sjlj-exceptions \
		--enable-newlib-io-{long-long,c99-formats} \
		--with-build-time-tools="$prefix/$target/bin" \
		{C,CXX}FLAGS_FOR_TARGET='-O2 -DHAVE_FTRUNCATE'
}

build_compilers() {
	configure_for_nvptx nvptx
	make -j"$jobs" all-gcc
}

build_libraries() {
	local library
	configure_for_nvptx nvptx
	make -j"$jobs"
	make install-strip-host install-target
	for library in "$prefix/$target"/lib/{,mgomp/}libc.a; do
		"$prefix/bin/$target-ar" r "$library" "$helpers/ftruncate.ptx"
	done
}

# Only its back end is needed, and cc1 for the table of constructors. It shares
# the standalone compiler's libraries, of which only libgcc is not where it looks.
build_offload-compiler() {
	local host version accel programs=(cc1 lto1 collect2 lto-wrapper mkoffload)
	host=$("$src/gcc/config.guess")
	version=$(<"$src/gcc/gcc/BASE-VER")
	accel=gcc/$host/$version/accel/$target
	configure_for_nvptx offload --enable-as-accelerator-for="$host"
	make -j"$jobs" all-gcc TARGET-gcc="xgcc ${programs[*]}"
	cd gcc
	install -Ds xgcc "$prefix/bin/$host-accel-$target-gcc"
	install -Ds -t "$prefix/libexec/$accel" "${programs[@]}"
	mkdir -p "$prefix/lib/$accel"
	cp -r "$prefix/lib/gcc/$target/$version"/{include,libgcc.a,mgomp} "$prefix/lib/$accel"
	rebuild_acc_on_device "$prefix/bin/$host-accel-$target-gcc"
}

# Of all the libraries, only this function asks which compiler it was built by.
rebuild_acc_on_device() {
	local multilib libgomp=$src/gcc/libgomp
	for multilib in '' mgomp; do
		"$1" -O2 ${multilib:+-$multilib} -I"$libgomp" -c "$libgomp/config/accel/oacc-init.c"
		"$prefix/bin/$target-ar" r "$prefix/$target/lib/$multilib/libgomp.a" oacc-init.o
	done
}

# The suffix keeps it from hiding the system's gcc, which host-bin/ does. The run
# path gives its programs this libgomp.
build_host-compiler() {
	local driver
	configure_gcc host --program-suffix=-16 --enable-offload-targets="$target=$prefix" \
		--disable-{bootstrap,multilib,static,libsanitizer,libitm,libvtv,libssp} \
		--with-specs="%{!static:%x{-rpath=$prefix/lib64}}" {C,CXX}FLAGS_FOR_TARGET=-O2
	make -j"$jobs"
	make install-strip
	mkdir -p "$prefix/host-bin"
	for driver in gcc g++ gfortran; do
		ln -sf "../bin/$driver-16" "$prefix/host-bin/$driver"
	done
	ln -sfr "$prefix"/bin/*-accel-"$target"-gcc "$prefix/host-bin"
}

finish() {
	echo "$target-gcc, $target-g++ and $target-gfortran are in $prefix/bin"
	! $offload || echo "So are gcc-16, g++-16 and gfortran-16, which offload"
}
