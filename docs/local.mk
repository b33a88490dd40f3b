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
	docs/commands.md \
	docs/confinement.md \
	docs/debugging.md \
	docs/development.md \
	docs/dumps.md \
	docs/gcc-failures.md \
	docs/gcc-tests.md \
	docs/gcc.md \
	docs/hardware.md \
	docs/host-calls.md \
	docs/library.md \
	docs/offload.md \
	docs/performance.md \
	docs/probe.md \
	docs/programs.md \
	docs/protocol.md \
	docs/python.md \
	docs/runtime.md \
	docs/simulator.md \
	docs/tutorial.md \
	docs/upstream.md

imagesdir = $(manualdir)/images
dist_images_DATA = docs/images/difference.png docs/images/right.png \
	docs/images/wrong.png
