# shellcheck shell=bash disable=SC2154 # ptxio-cc sets the variables.
# A standalone nvptx GCC, with newlib. The user's options come last, and win.

compile() {
	# Older assemblers ask ptxas for an architecture that it has dropped.
	run "$compiler" -mmainkernel -Wa,--no-verify -idirafter "$includedir" \
		-isystem "$pkgdatadir/newlib" \
		-wrapper "$pkgdatadir/cc/gcc-wrapper,$link_tool" \
		"$@"
}
