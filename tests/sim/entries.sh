# shellcheck shell=bash
# The list of the driver's functions against NVIDIA's.
# shellcheck source=tests/lib.sh
. "$PTXIO_SOURCE/tests/lib.sh"

# Prints "NAME VERSION" for each function.
our_functions() {
	$CC -E -P -I"$PTXIO_SOURCE" - <<-'EOF' | tr ';' '\n' | awk NF
		#include "src/cuda/lists.h"
		#define ROW(name, since, ...) name since;
		CUDA_FUNCTIONS(ROW)
	EOF
}

test_nvidias_driver_exports_each_function() {
	local stub=${CUDA_HOME-}/lib64/stubs/libcuda.so
	[ -f "$stub" ] || skip "CUDA's stub library is not installed"
	need nm
	nm -D --defined-only -j "$stub" | sort >theirs
	grep -qx cuCtxGetDevice_v2 theirs || skip "CUDA is older than 13"
	our_functions | awk '{ print $1 }' | sort >ours
	expect_match ours '^cuInit$'
	expect_equal "$(comm -13 theirs ours)" ''
}

# If a later version were missing, cuGetProcAddress would give an earlier one.
test_each_function_has_all_versions_from_its_first() {
	local header=${CUDA_HOME-}/include/cudaTypedefs.h
	grep -qs PFN_cuCtxGetDevice_v13000 "$header" ||
		skip "CUDA 13's headers are not installed"
	our_functions | awk '{ sub(/_v[0-9]$/, "", $1); print $1, $2 }' |
		sort >ours
	sed -En 's/.*\*PFN_(cu[[:alnum:]]+)_v([0-9]+)\).*/\1 \2/p' "$header" |
		awk 'NR == FNR { if (!first[$1] || $2 < first[$1]) first[$1] = $2; next }
			first[$1] && $2 >= first[$1] && $2 <= 13000' ours - |
		sort -u >theirs
	expect_match ours '^cuInit 2000$'
	diff theirs ours
}

run_tests "$@"
