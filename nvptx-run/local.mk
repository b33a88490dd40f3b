# The commands: nvptx-run, ptxio-cc and ptxio-sim.

bin_PROGRAMS += bin/nvptx-run
bin_nvptx_run_SOURCES = \
	nvptx-run/arguments.c \
	nvptx-run/arguments.h \
	nvptx-run/file_id.c \
	nvptx-run/file_id.h \
	nvptx-run/main.c \
	nvptx-run/options.c \
	nvptx-run/options.h \
	nvptx-run/reports.c \
	nvptx-run/reports.h
bin_nvptx_run_LDADD = $(LINK_LIBPTXIO)

SHELL_COMMANDS = bin/ptxio-cc bin/ptxio-sim
bin_SCRIPTS += $(SHELL_COMMANDS)
CLEANFILES += $(SHELL_COMMANDS)
EXTRA_DIST += nvptx-run/ptxio-cc.in nvptx-run/ptxio-sim.in
$(SHELL_COMMANDS): bin/%: nvptx-run/%.in Makefile
	@$(MKDIR_P) $(@D)
	$(AM_V_GEN)$(SUBSTITUTE) $< >$@ && chmod +x $@

recipedir = $(pkgdatadir)/cc
dist_recipe_DATA = nvptx-run/cc/clang.sh nvptx-run/cc/gcc.sh \
	nvptx-run/cc/offload.sh
dist_recipe_SCRIPTS = nvptx-run/cc/gcc-wrapper nvptx-run/cc/offload-wrapper

boardsdir = $(pkgdatadir)/boards
dist_boards_DATA = nvptx-run/boards/ptxio.exp nvptx-run/boards/ptxio-gpu.exp \
	nvptx-run/boards/ptxio-sim.exp nvptx-run/boards/site.exp

# So that ordinary C compiles with no C library, each standard header that
# <ptxio/posix.h> covers a part of stands for the whole of it.
libcdir = $(pkgdatadir)/libc
libcsysdir = $(libcdir)/sys
libc_DATA = share/ptxio/libc/assert.h share/ptxio/libc/dirent.h \
	share/ptxio/libc/errno.h \
	share/ptxio/libc/fcntl.h share/ptxio/libc/stdio.h \
	share/ptxio/libc/stdlib.h share/ptxio/libc/string.h \
	share/ptxio/libc/time.h share/ptxio/libc/unistd.h
libcsys_DATA = share/ptxio/libc/sys/stat.h share/ptxio/libc/sys/types.h
CLEANFILES += $(libc_DATA) $(libcsys_DATA)
$(libc_DATA) $(libcsys_DATA):
	@$(MKDIR_P) $(@D)
	$(AM_V_at)echo '#include <ptxio/posix.h>' >$@

# Newlib's <dirent.h> leaves this header to the system, and has only an #error.
newlibsysdir = $(pkgdatadir)/newlib/sys
newlibsys_DATA = share/ptxio/newlib/sys/dirent.h
CLEANFILES += $(newlibsys_DATA)
$(newlibsys_DATA):
	@$(MKDIR_P) $(@D)
	$(AM_V_at)echo '#include <ptxio/bare/dirent.h>' >$@

# Each PLACE:SOURCE is a link in the build tree to a folder of the sources.
MIRRORED = include/ptxio:include/ptxio share/ptxio/cc:nvptx-run/cc \
	share/ptxio/device:device share/ptxio/boards:nvptx-run/boards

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
PTXIO_CC_DEPENDS = bin/ptxio-cc share/ptxio/.mirrored $(libc_DATA) \
	$(libcsys_DATA)

completiondir = $(datadir)/bash-completion/completions
dist_completion_DATA = nvptx-run/completion/nvptx-run \
	nvptx-run/completion/ptxio-cc nvptx-run/completion/ptxio-sim
