AC_PREREQ([2.69])
AC_INIT([ptxio], m4_normalize(m4_include([VERSION])))
AC_CONFIG_SRCDIR([Makefile.am])
AC_CONFIG_AUX_DIR([build-aux])
AC_REQUIRE_AUX_FILE([tap-driver.sh])
AM_INIT_AUTOMAKE([1.14 foreign subdir-objects tar-ustar -Wall -Wno-portability])
AM_SILENT_RULES([yes])

AC_PROG_CC
AM_PROG_AR
AC_PROG_RANLIB
AC_CHECK_TOOL([NM], [nm], [nm])
AC_CHECK_TOOL([OBJCOPY], [objcopy], [objcopy])
AC_PROG_AWK
AC_PROG_LN_S
AC_PROG_SED
AC_SEARCH_LIBS([dlopen], [dl])
PKG_PROG_PKG_CONFIG
PKG_INSTALLDIR

AC_CHECK_DECL([__x86_64__], [x86_64=yes], [x86_64=no])
AM_CONDITIONAL([X86_64], [test "$x86_64" = yes])

PKG_CHECK_MODULES([FFI], [libffi], [],
	[AC_CHECK_LIB([ffi], [ffi_call], [FFI_LIBS=-lffi],
		[AC_MSG_ERROR([libffi is needed (Debian: libffi-dev)])])])

dnl Only its header: the library is loaded when a kernel dumps a PNG.
PKG_CHECK_MODULES([PNG], [libpng16], [],
	[AC_MSG_ERROR([libpng 1.6 is needed (Debian: libpng-dev)])])

dnl nvcc compresses fat binaries with either.
PKG_CHECK_MODULES([UNPACK], [libzstd liblz4], [],
	[AC_MSG_ERROR([libzstd and liblz4 are needed (Debian: libzstd-dev liblz4-dev)])])

PKG_CHECK_MODULES([CMOCKA], [cmocka], [have_cmocka=yes], [have_cmocka=no])
AM_CONDITIONAL([HAVE_CMOCKA], [test "$have_cmocka" = yes])

dnl Older clangs cannot compile variadic functions to PTX.
AC_ARG_VAR([CLANG], [clang 19 or newer, which compiles the device library])
AC_CACHE_CHECK([for clang 19 or newer], [ac_cv_path_CLANG],
	[AC_PATH_PROGS_FEATURE_CHECK([CLANG],
		[clang-19 clang-20 clang-21 clang-22 clang],
		[clang_major=`echo __clang_major__ | "$ac_path_CLANG" -E -P - 2>/dev/null`
		 AS_IF([test "$clang_major" -ge 19 2>/dev/null],
			[ac_cv_path_CLANG=$ac_path_CLANG ac_path_CLANG_found=:])],
		[ac_cv_path_CLANG=no])])
AC_SUBST([CLANG], [$ac_cv_path_CLANG])
AM_CONDITIONAL([HAVE_CLANG], [test "$CLANG" != no])
AS_IF([test "$CLANG" = no && test ! -f "$srcdir/device/core.ptx"],
	[AC_MSG_ERROR([a git checkout needs clang 19 or newer (Debian: clang-19)])])

dnl Only tests and examples use the CUDA toolkit.
AC_ARG_VAR([NVCC], [NVIDIA's compiler, for the CUDA tests and examples])
AC_PATH_PROG([NVCC], [nvcc], [no], [$PATH:/usr/local/cuda/bin])
AM_CONDITIONAL([HAVE_NVCC], [test "$NVCC" != no])
AS_IF([test "$NVCC" != no],
	[CUDA_HOME=`AS_DIRNAME(["$(readlink -f "$NVCC")"])`/..])
AC_SUBST([CUDA_HOME])

dnl Only tests and examples use GCC's offload compiler.
AC_CACHE_CHECK([whether gcc offloads to nvptx], [ptxio_cv_offload],
	[AS_CASE([`gcc -print-prog-name=accel/nvptx-none/mkoffload 2>/dev/null`],
		[/*], [ptxio_cv_offload=yes], [ptxio_cv_offload=no])])
AM_CONDITIONAL([HAVE_OFFLOAD], [test "$ptxio_cv_offload" = yes])
AC_CHECK_PROG([have_gfortran], [gfortran], [yes], [no])
AM_CONDITIONAL([HAVE_GFORTRAN], [test "$have_gfortran" = yes])

dnl Without it there is no reference, and all else is built.
AC_ARG_VAR([DOXYGEN], [Doxygen, which makes the reference; "no" for none])
AC_CHECK_PROG([DOXYGEN], [doxygen], [doxygen], [no])
AM_CONDITIONAL([HAVE_DOXYGEN], [test "$DOXYGEN" != no])

WARNING_CFLAGS="-Wall -Wextra -Wshadow -Wstrict-prototypes -Wmissing-prototypes"
AC_ARG_ENABLE([werror],
	[AS_HELP_STRING([--enable-werror], [treat warnings as errors])])
AS_IF([test "$enable_werror" = yes], [WARNING_CFLAGS="$WARNING_CFLAGS -Werror"])
AC_SUBST([WARNING_CFLAGS])

AC_ARG_ENABLE([sanitizers],
	[AS_HELP_STRING([--enable-sanitizers=LIST],
		[build with -fsanitize=LIST @<:@address,undefined@:>@])],
	[], [enable_sanitizers=no])
AS_CASE([$enable_sanitizers],
	[no], [SANITIZERS=],
	[yes], [SANITIZERS=address,undefined],
	[SANITIZERS=$enable_sanitizers])
AS_IF([test -n "$SANITIZERS"],
	[SANITIZER_CFLAGS="-fsanitize=$SANITIZERS -fno-sanitize-recover=all"])
AC_SUBST([SANITIZERS])
AC_SUBST([SANITIZER_CFLAGS])

AC_CONFIG_FILES([Makefile])
AC_OUTPUT
