# The manual.

dist_man_MANS = docs/man/libptxio.3 docs/man/nvptx-run.1 docs/man/ptxio-cc.1 \
	docs/man/ptxio-check-gcc.1 docs/man/ptxio-sim.1

dist_doc_DATA = README.md COPYING

manualdir = $(docdir)/docs
dist_manual_DATA = \
	docs/architecture.md \
	$(srcdir)/docs/call-table.md \
	docs/calls.md \
	docs/checking.md \
	docs/ci.md \
	docs/commands.md \
	docs/comparison.md \
	docs/confinement.md \
	docs/debugging.md \
	docs/development.md \
	docs/dumps.md \
	docs/gcc-failures.md \
	docs/gcc-tests.md \
	docs/gcc.md \
	docs/glossary.md \
	docs/hardware.md \
	docs/host-calls.md \
	docs/library.md \
	docs/offload.md \
	docs/performance.md \
	docs/probe.md \
	docs/programs.md \
	docs/protocol.md \
	docs/python.md \
	docs/reference.md \
	docs/runtime.md \
	docs/simulator.md \
	docs/start-gcc.md \
	docs/start-kernels.md \
	docs/start-programs.md \
	docs/tutorial.md \
	docs/upstream.md

imagesdir = $(manualdir)/images
dist_images_DATA = docs/images/call.svg docs/images/difference.png docs/images/right.png \
	docs/images/wrong.png

tutorialdir = $(docdir)/examples/tutorial
dist_tutorial_DATA = examples/tutorial/blur.cu examples/tutorial/reference.py

# The reference.
EXTRA_DIST += docs/Doxyfile build-aux/to-doxygen.awk
if HAVE_DOXYGEN
noinst_DATA += docs/api/html/index.html
INSTALL_HOOKS += install-reference
UNINSTALL_HOOKS += uninstall-reference
CLEAN_HOOKS += clean-reference
endif

docs/api/html/index.html: docs/Doxyfile build-aux/to-doxygen.awk \
	include/ptxio/host.h include/ptxio/device.h $(srcdir)/include/ptxio/calls.h
	$(AM_V_GEN)rm -rf docs/api && $(MKDIR_P) docs && \
		SOURCE="$$(cd $(srcdir) && pwd)" VERSION=$(PACKAGE_VERSION) \
		$(DOXYGEN) $(srcdir)/docs/Doxyfile

# Doxygen also makes pages for files and fields, under names such as size.3.
REFERENCE_PAGES = docs/api/man/man3/ptxio[-_]*.3

install-reference: docs/api/html/index.html
	$(MKDIR_P) '$(DESTDIR)$(manualdir)/api' '$(DESTDIR)$(mandir)/man3'
	$(INSTALL_DATA) docs/api/html/*.* '$(DESTDIR)$(manualdir)/api'
	$(INSTALL_DATA) $(REFERENCE_PAGES) '$(DESTDIR)$(mandir)/man3'

uninstall-reference:
	rm -rf '$(DESTDIR)$(manualdir)/api'
	rm -f '$(DESTDIR)$(mandir)'/man3/$(notdir $(REFERENCE_PAGES))

clean-reference:
	rm -rf docs/api

.PHONY: install-reference uninstall-reference clean-reference
