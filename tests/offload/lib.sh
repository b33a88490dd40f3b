# shellcheck shell=bash
# The harness, and the two places where a region can run.

# shellcheck source=tests/lib.sh
. "$PTXIO_SOURCE/tests/lib.sh"

# GCC's offloaded code is for sm_30, and relies on that target's lockstep warps.
unset PTXIO_SIM_SCHEDULE

# libgomp frees little, and ptxio-cc names ASan after the program's libraries.
export ASAN_OPTIONS=${ASAN_OPTIONS:+$ASAN_OPTIONS:}detect_leaks=0:verify_asan_link_order=0

# on_device COMMAND...
on_device() {
	local -x PTXIO_SIM_SCHEDULE=${PTXIO_SIM_SCHEDULE:-auto}
	# GCC's code for OpenMP, libgomp's included, counts on lockstep.
	! grep -qs __nvptx_uni -- "$@" || PTXIO_SIM_SCHEDULE=lockstep
	case $PTXIO_DEVICE in
	sim) ptxio-sim timeout 100 "$@" ;;
	gpu:*) CUDA_VISIBLE_DEVICES=${PTXIO_DEVICE#gpu:} timeout 100 "$@" ;;
	*) timeout 100 "$@" ;;
	esac
}

# without_device COMMAND...
without_device() {
	CUDA_VISIBLE_DEVICES='' timeout 100 "$@"
}

# judge_image EXECUTABLE: has NVIDIA's tools link the PTX that is inside it.
judge_image() {
	need ptxas nvlink
	mkdir image
	# mkoffload makes one C string of each module.
	awk -v RS='\0' '/^(\/\/ BEGIN PREAMBLE\n)?\.version [0-9.]+\n/ {
		file = "image/" NR ".ptx"; print >file; close(file) }' "$1"
	grep -q '\.entry' image/*.ptx || fail "$1 has no offload image"
	for module in image/*.ptx; do
		ptxas -c -O0 -arch=sm_90 "$module" -o "$module.cubin"
	done
	nvlink -arch=sm_90 image/*.cubin -o linked.cubin
	rm -r image
}
