# The commands: nvptx-run, ptxio-cc, ptxio-sim and ptxio-check-gcc.

bin_PROGRAMS += bin/nvptx-run
bin_nvptx_run_SOURCES = \
	nvptx-run/arguments.c \
	nvptx-run/arguments.h \
	nvptx-run/checks.c \
	nvptx-run/checks.h \
	nvptx-run/ending.c \
	nvptx-run/ending.h \
	nvptx-run/file_id.c \
	nvptx-run/file_id.h \
	nvptx-run/main.c \
	nvptx-run/options.c \
	nvptx-run/options.h \
	nvptx-run/reports.c \
	nvptx-run/reports.h \
	nvptx-run/signals.c \
	nvptx-run/signals.h
bin_nvptx_run_LDADD = $(LINK_LIBPTXIO)

SHELL_COMMANDS = bin/ptxio-cc bin/ptxio-check-gcc bin/ptxio-sim
bin_SCRIPTS += $(SHELL_COMMANDS)
CLEANFILES += $(SHELL_COMMANDS)
EXTRA_DIST += $(SHELL_COMMANDS:bin/%=nvptx-run/%.in)
$(SHELL_COMMANDS): bin/%: nvptx-run/%.in Makefile
	@$(MKDIR_P) $(@D)
	$(AM_V_GEN)$(SUBSTITUTE) $< >$@ && chmod +x $@

recipedir = $(pkgdatadir)/cc
dist_recipe_DATA = nvptx-run/cc/clang.sh nvptx-run/cc/clang-compile.sh \
	nvptx-run/cc/gcc.sh nvptx-run/cc/libc.sh nvptx-run/cc/linking.sh \
	nvptx-run/cc/nvcc.sh nvptx-run/cc/offload.sh
dist_recipe_SCRIPTS = nvptx-run/cc/debian-source nvptx-run/cc/gcc-wrapper \
	nvptx-run/cc/offload-wrapper

boardsdir = $(pkgdatadir)/boards
dist_boards_DATA = nvptx-run/boards/ptxio.exp nvptx-run/boards/ptxio-gpu.exp \
	nvptx-run/boards/ptxio-sim.exp nvptx-run/boards/site.exp \
	nvptx-run/boards/stock-sim.exp
dist_boards_SCRIPTS = nvptx-run/boards/judge

checkgccdir = $(pkgdatadir)/check_gcc
dist_checkgcc_DATA = \
	nvptx-run/check_gcc/causes.py \
	nvptx-run/check_gcc/compare.py \
	nvptx-run/check_gcc/compilers.py \
	nvptx-run/check_gcc/errors.py \
	nvptx-run/check_gcc/expected.py \
	nvptx-run/check_gcc/main.py \
	nvptx-run/check_gcc/report.py \
	nvptx-run/check_gcc/results.py \
	nvptx-run/check_gcc/run.py \
	nvptx-run/check_gcc/suites.py \
	nvptx-run/check_gcc/worker.exp

# So that ordinary C compiles with no C library, each standard header stands
# for one of ours.
libcdir = $(pkgdatadir)/libc
libcsysdir = $(libcdir)/sys
libc_DATA = share/ptxio/libc/assert.h share/ptxio/libc/dirent.h \
	share/ptxio/libc/errno.h share/ptxio/libc/fcntl.h \
	share/ptxio/libc/poll.h share/ptxio/libc/stdio.h \
	share/ptxio/libc/stdlib.h share/ptxio/libc/string.h \
	share/ptxio/libc/time.h share/ptxio/libc/unistd.h
libcsys_DATA = share/ptxio/libc/sys/file.h share/ptxio/libc/sys/random.h \
	share/ptxio/libc/sys/stat.h share/ptxio/libc/sys/statvfs.h \
	share/ptxio/libc/sys/types.h share/ptxio/libc/sys/uio.h \
	share/ptxio/libc/sys/utsname.h

# Newlib lacks these, or leaves them to the system and has only an #error.
newlibdir = $(pkgdatadir)/newlib
newlibsysdir = $(newlibdir)/sys
newlib_DATA = share/ptxio/newlib/poll.h
newlibsys_DATA = share/ptxio/newlib/sys/dirent.h \
	share/ptxio/newlib/sys/random.h share/ptxio/newlib/sys/statvfs.h \
	share/ptxio/newlib/sys/uio.h share/ptxio/newlib/sys/utsname.h

HEADER_SHIMS = $(libc_DATA) $(libcsys_DATA) $(newlib_DATA) $(newlibsys_DATA)
CLEANFILES += $(HEADER_SHIMS)
$(HEADER_SHIMS): nvptx-run/local.mk
	@$(MKDIR_P) $(@D)
	$(AM_V_at)case $@ in \
	*/fcntl.h | */stat.h | */unistd.h) ours=posix.h ;; \
	*/sys/types.h) ours=bare/base.h ;; \
	*/poll.h | */sys/*) ours=bare/$(@F) ;; \
	*) ours=bare/base.h ;; \
	esac; echo "#include <ptxio/$$ours>" >$@

# Each PLACE:SOURCE is a link in the build tree to a folder of the sources.
MIRRORED = include/ptxio:include/ptxio share/ptxio/cc:nvptx-run/cc \
	share/ptxio/device:device share/ptxio/boards:nvptx-run/boards \
	share/ptxio/check_gcc:nvptx-run/check_gcc

noinst_DATA += share/ptxio/.mirrored
share/ptxio/.mirrored: Makefile
	$(AM_V_at)for pair in $(MIRRORED); do \
		place=$${pair%:*}; \
		if test -L $$place || test ! -e $$place; then \
			$(MKDIR_P) $${place%/*} && rm -f $$place && \
			$(LN_S) "$(abs_srcdir)/$${pair#*:}" $$place || exit; \
		fi; \
	done; touch $@

CLEAN_HOOKS += clean-mirror
clean-mirror:
	rm -f share/ptxio/.mirrored
	for pair in $(MIRRORED); do \
		test ! -L $${pair%:*} || rm $${pair%:*}; \
	done

# What a rule that runs ptxio-cc from the build tree depends on.
PTXIO_CC_DEPENDS = bin/ptxio-cc share/ptxio/.mirrored $(HEADER_SHIMS) \
	$(CALL_FILES) share/ptxio/libc-digest

# Files for build systems.
cmakepackagedir = $(pkgdatadir)/cmake
cmakesystemdir = $(cmakepackagedir)/Platform
mesondir = $(pkgdatadir)/meson
cmakepackage_DATA = share/ptxio/cmake/clang.cmake share/ptxio/cmake/gcc.cmake \
	share/ptxio/cmake/ptxioConfig.cmake \
	share/ptxio/cmake/ptxioConfigVersion.cmake \
	share/ptxio/cmake/ptxioEnableAll.cmake share/ptxio/cmake/toolchain.cmake
cmakesystem_DATA = share/ptxio/cmake/Platform/ptxio.cmake
meson_DATA = share/ptxio/meson/clang.ini share/ptxio/meson/gcc.ini

BUILD_SYSTEM_FILES = $(cmakepackage_DATA) $(cmakesystem_DATA) $(meson_DATA)
CLEANFILES += $(BUILD_SYSTEM_FILES)
EXTRA_DIST += $(BUILD_SYSTEM_FILES:share/ptxio/%=nvptx-run/%.in)
$(BUILD_SYSTEM_FILES): share/ptxio/%: nvptx-run/%.in Makefile
	@$(MKDIR_P) $(@D)
	$(AM_V_GEN)$(SUBSTITUTE) $< >$@

completiondir = $(datadir)/bash-completion/completions
dist_completion_DATA = nvptx-run/completion/nvptx-run \
	nvptx-run/completion/ptxio-cc nvptx-run/completion/ptxio-sim
